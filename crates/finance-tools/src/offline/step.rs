//! Decides what kind of request a message is.

use agent::{Event, Log, OfflineStep, ToolContext};
use ledger::Locale;
use reports::Reports;

use super::language::Sentence;
use super::turn::{CallResult, Turn};
use super::{importing, logging, questions};

/// No request that is understood is longer. This bounds the work for a long message.
const MAX_WORDS: usize = 60;

pub(crate) async fn step(reports: &Reports, context: &ToolContext, log: &Log) -> OfflineStep {
    next_step(reports, context, log)
        .await
        .unwrap_or_else(|error| {
            tracing::error!(%error, "the offline provider could not read the ledger");
            OfflineStep::Say("The ledger could not be read, so I did nothing. Try again.".into())
        })
}

async fn next_step(
    reports: &Reports,
    context: &ToolContext,
    log: &Log,
) -> reports::Result<OfflineStep> {
    let message = log.events().get(log.turn_start()).map(AsRef::as_ref);
    let Some(Event::User { text, today, files }) = message else {
        return Ok(OfflineStep::Say(questions::abilities()));
    };
    let sentence = Sentence::new(text);
    let turn = Turn {
        log,
        text,
        words: sentence.words(),
        has_files: !files.is_empty(),
        today: *today,
        locale: Locale::new(&context.user.locale),
        results: CallResult::of(log.turn_exchanges()),
    };
    let change = turn.result_of(logging::TOOL);
    if let Some(decided) = change.or(turn.result_of("set_budgets")) {
        return Ok(OfflineStep::Say(decided.in_words()));
    }
    if turn.words.len() > MAX_WORDS && !turn.has_files {
        let text = format!("That is too long for me. {}", questions::abilities());
        return Ok(OfflineStep::Say(text));
    }

    let snapshot = reports.snapshot(&context.user).await?;
    if let Some(step) = importing::step(&turn, snapshot.catalog()) {
        return Ok(step);
    }
    // Before questions: in "I spent 2000 on rent", 2000 is not a year.
    if !sentence.is_question
        && questions::commanded(&turn).is_none()
        && let Some(step) = logging::step(&turn, snapshot.catalog())
    {
        return Ok(step);
    }
    questions::step(&turn, &snapshot).await
}
