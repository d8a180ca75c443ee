//! Decides what kind of request a message is.

use agent::{Event, Log, OfflineStep, ToolContext};
use ledger::Locale;
use reports::Reports;

use super::language::{Cursor, Sentence};
use super::turn::{CallResult, Turn};
use super::{digest, importing, logging, questions};

/// No request that is understood is longer. This bounds the work for a long message.
const MAX_WORDS: usize = 60;

const ABILITIES: &str = "No AI model is connected, so I read only short, plain requests:

- **Log:** “Log 12 for lunch under Dining”, “taxi 20 yesterday”
- **Total:** “How much did I spend on Dining last month?”
- **Rank:** “Top payees this year”
- **Chart:** “Chart my spending by category”, “Chart Groceries by month”
- **Digest:** “Weekly digest”, now or [every week](/tasks)
- **Import:** attach a bank file

Categories, payees and accounts in a question must be in your ledger. \
For anything else, connect a model in [Settings](/settings).";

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
        return Ok(OfflineStep::Say(ABILITIES.into()));
    };
    let sentence = Sentence::new(text);
    let turn = Turn {
        log,
        words: sentence.words(),
        has_files: !files.is_empty(),
        today: *today,
        locale: Locale::new(&context.user.locale),
        results: CallResult::of(log.turn_exchanges()),
    };
    if let Some(logged) = turn.result_of(logging::TOOL) {
        return Ok(OfflineStep::Say(logged.in_words()));
    }
    if turn.words.len() > MAX_WORDS && !turn.has_files {
        return Ok(declined());
    }

    let snapshot = reports.snapshot(&context.user).await?;
    if let Some(step) = importing::step(&turn, snapshot.catalog()) {
        return Ok(step);
    }
    // Before logging: "/weekly-digest for 2" is not a payment.
    if let Some(step) = digest::step(&turn, text, snapshot.catalog().home()) {
        return Ok(step);
    }
    // Before questions: in "I spent 2000 on rent", 2000 is not a year.
    if !sentence.is_question
        && let Some(step) = logging::step(&turn, snapshot.catalog())
    {
        return Ok(step);
    }
    if let Some(step) = questions::step(&turn, &snapshot).await? {
        return Ok(step);
    }
    if is_greeting(turn.words) {
        return Ok(OfflineStep::Say(ABILITIES.into()));
    }
    Ok(declined())
}

/// A [`Sentence`] has dropped "hello" and the like already.
fn is_greeting(mut words: Cursor) -> bool {
    words.take("help|what can you do|there|thank you");
    words.is_empty()
}

fn declined() -> OfflineStep {
    OfflineStep::Say(format!(
        "I did not understand all of that, so I did nothing. {ABILITIES}"
    ))
}
