//! The `offline` provider: a strict phrase reader that stands in for a model.
//!
//! It keeps no state. Each step reads the user's latest message again and looks at the calls made
//! since. A message is acted on only if every word of it is understood.

mod entry;
mod import;
mod period;
mod question;
mod report;
mod words;

use agent::{Event, Exchange, Log, OfflineStep, ToolContext};
use ledger::Locale;
use reports::Reports;
use serde_json::Value;

use words::{Words, is_in};

const ABILITIES: &str = "No AI model is connected, so I read only short, plain requests:

- **Log:** “Log 12 for lunch under Dining”, “taxi 20 yesterday”
- **Total:** “How much did I spend on Dining last month?”
- **Rank:** “Top payees this year”
- **Chart:** “Chart my spending by category”, “Chart Groceries by month”
- **Import:** attach a bank file

Categories, payees and accounts in a question must be in your ledger. \
For anything else, connect a model in [Settings](/settings).";

/// After these errors the call was not run, and is made again.
const NOT_RUN: &str = "stopped interrupted read_skill_first";

pub(crate) async fn step(reports: &Reports, context: &ToolContext, log: &Log) -> OfflineStep {
    read(reports, context, log).await.unwrap_or_else(|error| {
        tracing::error!(%error, "the offline provider could not read the ledger");
        OfflineStep::Say("The ledger could not be read, so I did nothing. Try again.".into())
    })
}

async fn read(reports: &Reports, context: &ToolContext, log: &Log) -> reports::Result<OfflineStep> {
    let Some(Event::User { text, today, files }) = log.events().get(log.turn_start()).map(|e| &**e)
    else {
        return Ok(OfflineStep::Say(ABILITIES.into()));
    };
    let results = outcomes(log.turn_exchanges());
    if let Some(logged) = results.iter().find(|outcome| outcome.tool() == entry::TOOL) {
        return Ok(OfflineStep::Say(logged.in_words()));
    }
    let snapshot = reports.snapshot(&context.user).await?;
    let (words, locale) = (Words::new(text), Locale::new(&context.user.locale));
    if words.all().is_too_long() && files.is_empty() {
        return Ok(declined());
    }
    if let Some(step) = import::step(
        words.all(),
        !files.is_empty(),
        snapshot.catalog(),
        log,
        &results,
    ) {
        return Ok(step);
    }
    // Before questions: in "I spent 2000 on rent", 2000 is not a year.
    let entry = entry::read(words.all(), snapshot.catalog(), &locale, *today);
    if let Some(step) = entry.filter(|_| !text.contains('?') || words.is_request) {
        return Ok(step);
    }
    match question::read(words.all(), &snapshot, *today).await? {
        Some(question) => report::step(question, &snapshot, &locale, log, &results).await,
        None if words.all().is_greeting() => Ok(OfflineStep::Say(ABILITIES.into())),
        None => Ok(declined()),
    }
}

fn declined() -> OfflineStep {
    OfflineStep::Say(format!(
        "I did not understand all of that, so I did nothing. {ABILITIES}"
    ))
}

/// A call that has been run or decided.
struct Outcome<'a> {
    exchange: Exchange<'a>,
    output: Value,
}

fn outcomes(exchanges: Vec<Exchange>) -> Vec<Outcome> {
    let with_output = exchanges.into_iter().filter_map(|exchange| {
        Some(Outcome {
            output: exchange.result?.output(),
            exchange,
        })
    });
    with_output
        .filter(|outcome| !is_in(NOT_RUN, outcome.text("error")))
        .collect()
}

impl Outcome<'_> {
    fn tool(&self) -> &str {
        self.exchange.call.name
    }

    fn is_ok(&self) -> bool {
        self.output["ok"] == true
    }

    fn text(&self, field: &str) -> &str {
        self.output[field].as_str().unwrap_or("")
    }

    /// What a gated call did, from its result alone.
    fn in_words(&self) -> String {
        match self.text("error") {
            _ if self.is_ok() => {
                format!(
                    "Done: {}.",
                    plain(self.text("summary").trim_end_matches('.'))
                )
            }
            "denied" => "You denied that, so nothing was changed.".into(),
            _ => plain(self.text("message")),
        }
    }
}

/// Users' text as Markdown that shows just that text, anywhere but at the start of a line.
fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for c in ledger::text::tidy(text).chars() {
        if "\\`*_[]<>|~".contains(c) || (c == '&' && text.contains(';')) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
