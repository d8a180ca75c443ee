//! Calls `import_statement` for the files last attached, and says what came of each.

use agent::{Attachment, Event, Log, OfflineStep};
use importer::Need;
use ledger::Catalog;
use serde_json::{Value, json};

use super::request::Request;
use crate::offline::markdown::escape;
use crate::offline::turn::{CallResult, Turn};

const TOOL: &str = "import_statement";
const NOT_UNDERSTOOD: &str = "I did not understand the message with that file, so nothing was \
    imported. Say “import it” or “import it into Checking”. To ask about a file, connect a model \
    in [Settings](/settings).";
const NEEDS_MODEL: &str = "Reading this image or PDF needs an AI model. Connect one in [Settings](/settings). If it is a \
    bank statement, the [Import](/import) page says what is wrong with it.";
const GIVE_BALANCE: &str = "Give it on the [Accounts](/accounts) page.";
const CHOOSE_COLUMNS: &str = "Choose its columns on the [Import](/import) page.";

/// `None` if the message is not about importing.
pub fn step(turn: &Turn, catalog: &Catalog) -> Option<OfflineStep> {
    let request = Request::read(turn.words, catalog);
    let speaks_of_import = request.as_ref().is_some_and(|request| !request.is_empty());
    if !turn.has_files && !speaks_of_import {
        return None;
    }
    let files = Files::last_attached(turn.log)?;
    let has_called = turn.result_of(TOOL).is_some();
    if has_called || files.statements.is_empty() {
        return Some(OfflineStep::Say(files.report(turn)));
    }
    let Some(request) = request else {
        return Some(OfflineStep::Say(NOT_UNDERSTOOD.into()));
    };
    let calls = files.calls(&request, turn);
    if calls.is_empty() {
        return None;
    }
    Some(OfflineStep::Call(calls))
}

/// The files of one message.
struct Files<'a> {
    statements: Vec<&'a Attachment>,
    /// Images, and PDFs that are not statements which can be read.
    documents: Vec<&'a Attachment>,
    /// Of every call since that message.
    results: Vec<CallResult<'a>>,
}

impl<'a> Files<'a> {
    fn last_attached(log: &'a Log) -> Option<Self> {
        for start in log.turns().rev() {
            if let Event::User { files, .. } = log.events()[start].as_ref()
                && !files.is_empty()
            {
                let (documents, statements) =
                    files.iter().partition(|file| file.is_shown_to_model());
                return Some(Self {
                    statements,
                    documents,
                    results: CallResult::of(log.exchanges(start..log.events().len())),
                });
            }
        }
        None
    }

    /// One question at a time: two files may need different answers.
    fn open_question(&self) -> Option<(&Attachment, &CallResult<'_>)> {
        self.statements.iter().find_map(|&file| {
            let result = latest_import_of(file, &self.results)?;
            is_question(result).then_some((file, result))
        })
    }

    fn calls(&self, request: &Request, turn: &Turn) -> Vec<(&'static str, Value)> {
        if let Some((_, question)) = self.open_question() {
            // What the user said before the question still holds.
            let mut arguments = question.call.arguments.clone();
            arguments.extend(request.arguments());
            return vec![(TOOL, arguments.into())];
        }
        if !turn.has_files && !request.is_command {
            return Vec::new();
        }
        let mut calls = Vec::new();
        for file in &self.statements {
            let is_imported = latest_import_of(file, &self.results).is_some_and(CallResult::is_ok);
            if !is_imported {
                let mut arguments = request.arguments();
                arguments.insert("file".into(), json!(file.id));
                calls.push((TOOL, arguments.into()));
            }
        }
        calls
    }

    /// A paragraph for each file that this turn has news of, and then any question.
    fn report(&self, turn: &Turn) -> String {
        let mut paragraphs = Vec::new();
        for file in &self.statements {
            let Some(result) = latest_import_of(file, &turn.results) else {
                continue;
            };
            if needs(result, Need::Columns) {
                let text = format!("{} {CHOOSE_COLUMNS}", result.in_words());
                paragraphs.push(about(file, &text));
            } else if !is_question(result) {
                paragraphs.push(about(file, &result.in_words()));
                let unknown = result.output["unknownBalances"].as_str();
                paragraphs.extend(unknown.map(|it| format!("{} {GIVE_BALANCE}", escape(it))));
            }
        }
        if turn.has_files || self.statements.is_empty() {
            for file in &self.documents {
                let problem = file.problem.as_deref().map(escape);
                paragraphs.push(about(file, problem.as_deref().unwrap_or(NEEDS_MODEL)));
            }
        }
        if let Some((file, question)) = self.open_question() {
            let replies = if needs(question, Need::DateOrder) {
                "“day first” or “month first”"
            } else if needs(question, Need::Fees) {
                "“fees are included” or “fees are extra”"
            } else {
                "“positive is spending” or “positive is income”"
            };
            let text = format!("{}\n\nReply {replies}.", question.in_words());
            paragraphs.push(about(file, &text));
        }
        paragraphs.join("\n\n")
    }
}

fn latest_import_of<'r>(
    file: &Attachment,
    results: &'r [CallResult<'r>],
) -> Option<&'r CallResult<'r>> {
    results.iter().rfind(|result| {
        let file_id = result.call.arguments.get("file").and_then(Value::as_str);
        result.call.name == TOOL && file_id == Some(&file.id)
    })
}

fn needs(result: &CallResult, need: Need) -> bool {
    let needs = result.output["needs"].as_array();
    needs.is_some_and(|needs| needs.contains(&json!(need)))
}

/// One that a short reply can answer.
fn is_question(result: &CallResult) -> bool {
    result.error_code() == "needs_answer" && !needs(result, Need::Columns)
}

fn about(file: &Attachment, text: &str) -> String {
    format!("“{}”: {text}", escape(&file.name))
}
