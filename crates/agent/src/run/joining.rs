//! Lets the cards that a new message withdrew join the calls that the message leads to.

use std::collections::HashMap;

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
    let calls = log.open_calls();
    let mut joined = HashMap::new();
    // Each goes in front of those after it.
    for earlier in withdrawn(store, log, toolbox).await?.iter().rev() {
        let Some(call) = calls.iter().find(|call| call.name == earlier.tool) else {
            continue;
        };
        let later = Call {
            arguments: joined.get(&call.index).unwrap_or(call.arguments),
            ..call.clone()
        };
        if let Some(arguments) = toolbox.join(earlier, &later, log.latest_message()) {
            joined.insert(call.index, arguments);
        }
    }
    Ok(joined)
}

/// The calls that the latest message withdrew, unless their tool has had a card since. They come
/// from their cards, which hold whatever had joined them in turn.
async fn withdrawn(store: &Store, log: &Log, toolbox: &Toolbox<'_>) -> Result<Vec<GatedCall>> {
    let mut earlier_turns = log.turns_newest_first().skip(1);
    let Some(turn) = earlier_turns.find(|turn| !log.is_retracted(turn.clone())) else {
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
