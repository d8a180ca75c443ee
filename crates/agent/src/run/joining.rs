//! Lets the cards that a new message withdrew join the calls that the message leads to.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};
use store::Store;

use crate::approval::request::GatedCall;
use crate::error::Result;
use crate::storage::approvals;
use crate::thread::event::Call;
use crate::thread::log::Log;
use crate::tool::output::SUPERSEDED;
use crate::tool::toolbox::Toolbox;

/// New arguments for some of the open calls, by their position.
pub async fn joined_arguments(
    store: &Store,
    log: &Log,
    toolbox: &Toolbox<'_>,
) -> Result<HashMap<usize, Map<String, Value>>> {
    let withdrawn = withdrawn(store, log, toolbox).await?;
    let open = log.open_calls();
    let tools: HashSet<&str> = withdrawn.iter().map(|call| call.tool.as_str()).collect();
    let join = |tool: &str| {
        let earlier: Vec<&GatedCall> = withdrawn.iter().filter(|it| it.tool == tool).collect();
        let later: Vec<&Call> = open.iter().filter(|it| it.name == tool).collect();
        let first = later.first()?.index;
        let arguments = toolbox
            .gate(tool)?
            .join(&earlier, log.latest_message(), &later)?;
        Some((first, arguments))
    };
    Ok(tools.into_iter().filter_map(join).collect())
}

/// The calls that the latest message withdrew, unless their tool has had a card since. They come
/// from their cards, which hold whatever had joined them in turn.
async fn withdrawn(store: &Store, log: &Log, toolbox: &Toolbox<'_>) -> Result<Vec<GatedCall>> {
    let Some(turn) = log.standing_turns().nth(1) else {
        return Ok(Vec::new());
    };
    let since = log.turn_exchanges();
    let has_had_card = |tool| {
        since
            .iter()
            .any(|it| it.call.name == tool && it.approval.is_some())
    };
    let mut calls = Vec::new();
    for exchange in log.exchanges(turn) {
        if let (Some(card), Some(result)) = (exchange.approval, exchange.result)
            && result.output()["error"] == SUPERSEDED
            && !has_had_card(exchange.call.name)
        {
            let stored = approvals::find_call(store, toolbox.context.user.id, card).await?;
            calls.extend(stored.map(|stored| stored.call));
        }
    }
    Ok(calls)
}
