//! Answers that are sent back to the model, because it can do better.

use crate::skills::tools::SkillTool;
use crate::thread::event::{Event, Reply};
use crate::thread::log::{Exchange, Log};
use crate::tool::spec::ToolSpec;

const MAX_SENT_BACK: usize = 2;
const COULD_NOT: &str = "I could not work that out. Try asking in other words.";
const COULD_NOT_ALL: &str = "I could not work out all of that.";
/// How chat templates start a call. One that reaches us as text was not understood by the provider.
const CALL_MARKERS: [&str; 3] = ["<tool_call>", "<function=", "[TOOL_CALLS]"];
/// The agent's own errors that need nothing but another call.
const ERRORS_TO_FIX: [&str; 2] = ["read_skill_first", "unknown_tool"];

/// What is wrong with an answer.
pub struct Objection {
    /// Tells the model what to do instead.
    pub for_model: String,
    /// What the user gets if the model never does.
    pub last_resort: String,
}

impl Objection {
    /// To an answer of which nothing is worth showing.
    pub fn new(for_model: impl Into<String>) -> Self {
        Self {
            for_model: for_model.into(),
            last_resort: COULD_NOT.into(),
        }
    }

    /// To an answer that follows calls which all failed, one of them with one of these `errors`.
    pub fn to_giving_up(log: &Log, answer: &Reply, errors: &[&str]) -> Option<Self> {
        let mut exchanges = log.turn_exchanges();
        exchanges.retain(|exchange| !is_automatic(log, exchange));
        let latest = exchanges.chunk_by(|a, b| a.reply == b.reply).next_back()?;
        // A call that got as far as a card was made properly.
        let is_slip = |exchange: &Exchange| exchange.has_failed() && exchange.approval.is_none();
        if !latest.iter().all(is_slip) {
            return None;
        }
        let mut results = latest.iter().filter_map(|exchange| exchange.result);
        let fixable = results.find(|result| {
            let output = result.output();
            errors.iter().any(|error| output["error"] == *error)
        })?;
        let mut objection = Self::new(format!(
            "Your {} call failed, and its error says how to fix it. Do not apologise. Make the \
             corrected call now.",
            fixable.name
        ));
        // The answer may rest on a call that did work.
        if exchanges.iter().any(has_found_something) {
            objection.last_resort = format!("{}\n\n{COULD_NOT_ALL}", answer.text());
        }
        Some(objection)
    }

    /// The faults that an answer can have in any application.
    pub(crate) fn to_any_answer(log: &Log, answer: &Reply, tools: &[ToolSpec]) -> Option<Self> {
        if is_call_as_text(&answer.text(), tools) {
            return Some(Self::new(
                "You wrote a tool call as text, so nothing ran. Make it as a real tool call now.",
            ));
        }
        Self::to_giving_up(log, answer, &ERRORS_TO_FIX)
    }
}

/// Whether the model may try again after the latest answer, which was sent back.
pub(crate) fn may_try_again(log: &Log) -> bool {
    let turn = log.events()[log.turn_start()..].iter();
    let sent_back =
        turn.filter(|event| matches!(&***event, Event::Reply(reply) if reply.is_sent_back()));
    sent_back.count() <= MAX_SENT_BACK
}

/// The model neither made such a call nor saw it made.
fn is_automatic(log: &Log, exchange: &Exchange) -> bool {
    matches!(&*log.events()[exchange.reply], Event::Reply(reply) if reply.is_automatic)
}

fn has_found_something(exchange: &Exchange) -> bool {
    let is_about_skills = exchange.call.name.parse::<SkillTool>().is_ok();
    !is_about_skills && exchange.result.is_some_and(|result| result.ok)
}

fn is_call_as_text(text: &str, tools: &[ToolSpec]) -> bool {
    if CALL_MARKERS.iter().any(|marker| text.contains(marker)) {
        return true;
    }
    let has_arguments = text.contains("\"arguments\"") || text.contains("\"parameters\"");
    let start = text.trim_start_matches(|c: char| c == '`' || c.is_whitespace());
    tools.iter().any(|tool| {
        let is_json = has_arguments && text.contains(&format!("\"{}\"", tool.name));
        let after_name = start.strip_prefix(&tool.name);
        is_json || after_name.is_some_and(|rest| rest.trim_start().starts_with(['(', '{']))
    })
}
