//! The user's latest message, and the calls that have been made for it.

use agent::{Call, Exchange, Log, ToolError};
use jiff::civil::Date;
use ledger::Locale;
use serde_json::Value;

use super::language::Cursor;
use super::markdown::escape;

/// After these errors the call was not run, and is made again.
const NOT_RUN: [&str; 3] = ["stopped", "interrupted", "read_skill_first"];

pub struct Turn<'a> {
    pub log: &'a Log,
    pub text: &'a str,
    pub words: Cursor<'a>,
    pub has_files: bool,
    pub today: Date,
    pub locale: Locale,
    pub results: Vec<CallResult<'a>>,
}

impl<'a> Turn<'a> {
    pub fn result_of(&self, tool: &str) -> Option<&CallResult<'a>> {
        self.results.iter().find(|result| result.call.name == tool)
    }

    pub fn result_for(&self, tool: &str, arguments: &Value) -> Option<&CallResult<'a>> {
        let mut results = self.results.iter().filter(|it| it.call.name == tool);
        results.find(|it| Some(it.call.arguments) == arguments.as_object())
    }
}

/// A call that has been run or decided.
pub struct CallResult<'a> {
    pub call: Call<'a>,
    pub output: Value,
}

impl<'a> CallResult<'a> {
    pub fn of(exchanges: Vec<Exchange<'a>>) -> Vec<Self> {
        let mut results = Vec::new();
        for exchange in exchanges {
            if let Some(result) = exchange.result {
                results.push(Self {
                    call: exchange.call,
                    output: result.output(),
                });
            }
        }
        results.retain(|result| !NOT_RUN.contains(&result.error_code()));
        results
    }

    pub fn is_ok(&self) -> bool {
        self.output["ok"] == true
    }

    /// Empty if the call succeeded.
    pub fn error_code(&self) -> &str {
        self.text("error")
    }

    /// What a gated call did, or why any call failed.
    pub fn in_words(&self) -> String {
        if self.is_ok() {
            let summary = self.text("summary").trim_end_matches('.');
            format!("Done: {}.", escape(summary))
        } else {
            escape(ToolError::shown_for(&self.output))
        }
    }

    fn text(&self, field: &str) -> &str {
        self.output[field].as_str().unwrap_or_default()
    }
}
