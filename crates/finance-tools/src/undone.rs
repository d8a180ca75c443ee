//! Tells the model when a change that it made has been undone, or redone.

use agent::{Event, Log};
use ledger::{ChangeId, Ledger};
use store::UserId;

/// What the model has not yet been told.
pub(crate) async fn news(ledger: &Ledger, user: UserId, log: &Log) -> ledger::Result<Vec<String>> {
    let made = changes_made(log);
    if made.is_empty() {
        return Ok(Vec::new());
    }
    let standing = ledger.read(user).await?.in_effect(&made).await?;
    let mut news = Vec::new();
    for change in made {
        let undid = format!(
            "The user has since undone changeId {change}. The ledger is as if it was never made."
        );
        let redid = format!("The user has since redone changeId {change}. It stands again.");
        let told = log.events().iter().rev().find_map(|event| match &**event {
            Event::Note { text } if *text == undid || *text == redid => Some(text),
            _ => None,
        });
        let is_thought_undone = told == Some(&undid);
        let is_undone = !standing.contains_key(&change);
        match (is_undone, is_thought_undone) {
            (true, false) => news.push(undid),
            (false, true) => news.push(redid),
            _ => {}
        }
    }
    Ok(news)
}

fn changes_made(log: &Log) -> Vec<ChangeId> {
    let exchanges = log.exchanges(0..log.events().len());
    let approved = exchanges.iter().filter(|it| it.approval.is_some());
    approved
        .filter_map(|exchange| exchange.result?.output()["changeId"].as_i64())
        .map(ChangeId)
        .collect()
}
