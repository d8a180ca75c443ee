//! The graders. Each reads the thread's log or the ledger; none asks a model.

use std::sync::Arc;

use agent::{Event, Exchange, Log, Reply};
use finance_tools::figures::{self, Figure, Source};
use serde_json::{Value, json};

use super::check::Check;
use super::matching::{Extent, rows_fit, text_fits};
use super::pattern::CallPattern;

/// What a finished run left behind.
pub struct Evidence<'a> {
    pub log: &'a Log,
    pub is_ledger_changed: bool,
    /// The rows of the check's query.
    pub rows: &'a [Vec<Value>],
}

/// What is wrong, if anything.
pub fn find_problem(check: &Check, evidence: &Evidence) -> Option<String> {
    match check {
        Check::Called(call) => evidence
            .first_made(call)
            .is_none()
            .then(|| format!("did not call {call}")),
        Check::NotCalled(call) => evidence
            .first_tried(call)
            .is_some()
            .then(|| format!("called {call}")),
        Check::Before(first, second) => {
            let is_in_order = evidence.made_before(first, second);
            (!is_in_order).then(|| format!("did not call {first} and, in a later step, {second}"))
        }
        Check::Loaded(skill) => (!evidence.loaded(skill)).then(|| format!("did not load {skill}")),
        Check::NotLoaded(skill) => evidence.loaded(skill).then(|| format!("loaded {skill}")),
        Check::States(_) => evidence
            .amounts_in_rows()
            .find(|amount| !evidence.states(*amount))
            .map(|amount| format!("did not state {amount:.2}")),
        Check::NotStates(_) => evidence
            .amounts_in_rows()
            .find(|amount| evidence.states(*amount))
            .map(|amount| format!("stated {amount:.2}")),
        Check::Says(words) => (!evidence.says(words)).then(|| format!("did not say {words:?}")),
        Check::NotSays(words) => evidence.says(words).then(|| format!("said {words:?}")),
        Check::Traced => evidence
            .untraced_figure()
            .map(|figure| format!("stated {}, which is not from the data", figure.text)),
        Check::Ledger { rows: wanted, .. } => {
            let found = evidence.rows;
            let is_as_wanted = rows_fit(found, wanted);
            (!is_as_wanted)
                .then(|| format!("the ledger has {}, not {}", json!(found), json!(wanted)))
        }
        Check::Unchanged => evidence
            .is_ledger_changed
            .then(|| "changed the ledger".to_owned()),
    }
}

impl Evidence<'_> {
    fn calls_like(&self, pattern: &CallPattern) -> impl Iterator<Item = Exchange<'_>> {
        let exchanges = self.log.exchanges(0..self.log.events().len());
        exchanges
            .into_iter()
            .filter(|exchange| pattern.matches(&exchange.call))
    }

    fn first_tried(&self, pattern: &CallPattern) -> Option<Exchange<'_>> {
        self.calls_like(pattern).next()
    }

    fn first_made(&self, pattern: &CallPattern) -> Option<Exchange<'_>> {
        self.calls_like(pattern).find(|exchange| {
            let showed_card = exchange.approval.is_some();
            let succeeded = exchange.result.is_some_and(|result| result.ok);
            showed_card || succeeded
        })
    }

    fn made_before(&self, first: &CallPattern, second: &CallPattern) -> bool {
        match (self.first_made(first), self.first_tried(second)) {
            (Some(first), Some(second)) => first.reply < second.reply,
            _ => false,
        }
    }

    fn loaded(&self, skill: &str) -> bool {
        let mut events = self.log.events().iter().map(Arc::as_ref);
        events.any(|event| matches!(event, Event::Skill { name, .. } if name == skill))
    }

    fn replies_to_last_message(&self) -> impl Iterator<Item = &Reply> {
        let last_turn = &self.log.events()[self.log.turn_start()..];
        last_turn.iter().filter_map(|event| match event.as_ref() {
            Event::Reply(reply) if !reply.is_sent_back() => Some(reply.as_ref()),
            _ => None,
        })
    }

    fn answer(&self) -> String {
        let texts: Vec<String> = self.replies_to_last_message().map(Reply::text).collect();
        texts.join("\n\n")
    }

    fn says(&self, words: &str) -> bool {
        text_fits(&self.answer(), words, Extent::Anywhere)
    }

    fn amounts_in_rows(&self) -> impl Iterator<Item = f64> {
        self.rows.iter().flatten().filter_map(Value::as_f64)
    }

    /// Traces the answer as if a user had given this amount, so that formats and rounding are read
    /// as they are in chat.
    fn states(&self, amount: f64) -> bool {
        let mut log = Log::default();
        log.push(Arc::new(Event::User {
            text: format!("I paid {:.2}", amount.abs()),
            today: Default::default(),
            files: Vec::new(),
        }));
        figures::trace(&log, &self.answer())
            .iter()
            .any(|figure| figure.source == Some(Source::User))
    }

    fn untraced_figure(&self) -> Option<Figure> {
        self.replies_to_last_message()
            .flat_map(figures::stored)
            .find(|figure| figure.source.is_none())
    }
}
