//! What a case can expect of a run. `grade.rs` says whether the run met it.

use serde::Deserialize;
use serde_json::Value;

use super::pattern::CallPattern;

const LOAD_SKILL: &str = "load_skill";

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Check {
    /// A call that succeeded, or that put a card before the user.
    Called(CallPattern),
    /// Not even tried.
    NotCalled(CallPattern),
    /// The model had the result of the first call when it first tried the second.
    Before(CallPattern, CallPattern),
    /// By the model's choice or by the harness.
    Loaded(String),
    NotLoaded(String),
    /// A number, or a query on the ledger as it was set up. The answer has each amount.
    States(String),
    NotStates(String),
    Says(String),
    NotSays(String),
    /// Each amount in the answer is from a tool result or the user.
    Traced,
    Ledger {
        query: String,
        rows: Vec<Vec<Value>>,
    },
    Unchanged,
}

impl Check {
    /// Whether it can show that the task was done. Every case needs one that can.
    pub fn shows_work(&self) -> bool {
        let expects_something = matches!(
            self,
            Self::Called(_) | Self::States(_) | Self::Says(_) | Self::Ledger { .. }
        );
        expects_something && !self.is_about_skills()
    }

    pub fn is_about_skills(&self) -> bool {
        matches!(self, Self::Loaded(_) | Self::NotLoaded(_))
            || self.tools().any(|tool| tool == LOAD_SKILL)
    }

    /// The names of the tools that it mentions.
    pub fn tools(&self) -> impl Iterator<Item = &str> {
        let patterns = match self {
            Self::Called(pattern) | Self::NotCalled(pattern) => vec![pattern],
            Self::Before(first, second) => vec![first, second],
            _ => Vec::new(),
        };
        patterns.into_iter().map(|pattern| pattern.tool.as_str())
    }

    /// The SQL that gives the rows that it is graded against.
    pub fn query(&self) -> Option<String> {
        match self {
            Self::States(text) | Self::NotStates(text) if text.parse::<f64>().is_ok() => {
                Some(format!("SELECT {text}"))
            }
            Self::States(query) | Self::NotStates(query) | Self::Ledger { query, .. } => {
                Some(query.clone())
            }
            _ => None,
        }
    }
}
