//! The record of one finished run of a case, as `--json` prints it.

use std::sync::Arc;

use agent::{Event, Log, Usage};
use ledger::text::clip;
use serde::Serialize;
use serde_json::json;

const MAX_TRACE_LINE_CHARS: usize = 600;
/// The error with which the agent holds a call back until the model has read a skill.
const READ_SKILL_FIRST: &str = "read_skill_first";

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Failed,
    /// The provider or the app failed, so nothing was graded.
    Error,
}

#[derive(Serialize)]
pub struct Run {
    pub outcome: Outcome,
    pub problems: Vec<String>,
    /// The harness held a call back until the model had read a skill.
    pub governed: bool,
    pub model_calls: usize,
    pub tool_calls: usize,
    pub usage: Usage,
    pub trace: Vec<String>,
}

impl Run {
    pub fn new(outcome: Outcome, problems: Vec<String>, log: &Log) -> Self {
        let events = log.events().iter().map(Arc::as_ref);
        let exchanges = log.exchanges(0..log.events().len());
        let governed = exchanges
            .iter()
            .filter_map(|exchange| exchange.result)
            .any(|result| result.output()["error"] == READ_SKILL_FIRST);
        let model_calls = events
            .clone()
            .filter(|event| matches!(event, Event::Reply(reply) if !reply.is_automatic))
            .count();
        let trace = events
            .flat_map(trace_lines)
            .map(|line| clip(&line, MAX_TRACE_LINE_CHARS))
            .collect();
        Self {
            outcome,
            problems,
            governed,
            model_calls,
            tool_calls: exchanges.len(),
            usage: log.usage(),
            trace,
        }
    }

    pub fn has_passed(&self) -> bool {
        self.outcome == Outcome::Passed
    }
}

fn trace_lines(event: &Event) -> Vec<String> {
    match event {
        Event::User { text, .. } => vec![format!("user: {text}")],
        Event::Reply(reply) => {
            let mut lines = Vec::new();
            let text = reply.text();
            if !text.is_empty() {
                let fate = if reply.is_sent_back() {
                    "sent back"
                } else {
                    "model"
                };
                lines.push(format!("{fate}: {text}"));
            }
            for call in reply.calls() {
                lines.push(format!("call: {} {}", call.name, json!(call.arguments)));
            }
            lines
        }
        Event::Result(result) => vec![format!("result: {} {}", result.name, result.output())],
        Event::Approval { summary, .. } => vec![format!("card: {summary}")],
        _ => Vec::new(),
    }
}
