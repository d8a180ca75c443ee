//! Talking to the `offline` provider.

use agent::model::{Choice, Provider};
use agent::{Decision, Event, Log, Resumed};
use finance_tools::figures::Figure;

use crate::support::App;

pub async fn offline(app: App) -> App {
    let choice = Choice {
        provider: Provider::Offline,
        model: None,
        base_url: None,
        context_tokens: None,
    };
    app.agent
        .models()
        .choose(&app.user, choice, None)
        .await
        .unwrap();
    app
}

pub async fn ask(app: &App, text: &str) -> Log {
    app.chat(&app.thread().await, text).await
}

/// The last reply, whose every amount must be traced. Empty while a card waits.
#[track_caller]
pub fn answer(log: &Log) -> String {
    let reply = log.events().iter().rev().find_map(|event| match &**event {
        Event::Reply(reply) => Some(reply),
        _ => None,
    });
    let reply = reply.unwrap();
    let text = reply.text();
    let figures: Vec<Figure> = reply.review().unwrap_or_default();
    assert!(
        figures.iter().all(|figure| figure.source.is_some()),
        "{figures:?} in {text}"
    );
    text
}

/// Each step's tools in the latest turn.
pub fn steps(log: &Log) -> Vec<Vec<&str>> {
    let exchanges = log.turn_exchanges();
    let batches = exchanges.chunk_by(|a, b| a.reply == b.reply);
    batches
        .map(|batch| batch.iter().map(|exchange| exchange.call.name).collect())
        .collect()
}

/// Decides the waiting card, and gives what is said next.
pub async fn decide(app: &App, decision: Decision) -> String {
    let card = &app.pending().await[0];
    let Resumed { thread, cursor } = app
        .agent
        .decide(&app.user, &card.id, decision)
        .await
        .unwrap()
        .unwrap();
    answer(&app.follow(&thread, cursor).await)
}
