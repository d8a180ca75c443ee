//! The one place where a log becomes what a model sees. It cannot reach artifacts.

use std::collections::BTreeMap;
use std::mem::take;

use jiff::civil::Date;
use rig_core::message::{
    AssistantContent, Message, ToolCall, ToolResult as SentResult, ToolResultContent, UserContent,
};
use serde_json::json;
use sha2::{Digest, Sha256};
use skills_core::{Registry, Skill, estimate_tokens};

use crate::model::reasoning::{has_bound_reasoning, without_reasoning};
use crate::model::thinking::answer_in;
use crate::skills::instructions::add_instructions;
use crate::skills::saving::{leave_out_text, outdated_saves};
use crate::skills::tools::replacement_if_outdated;
use crate::thread::event::{Attachment, Event, Reply, ToolResult};
use crate::thread::log::Log;
use crate::tool::spec::ToolSpec;

const DROPPED_TURNS: &str =
    "[Earlier messages were left out to fit the context window. Say so if you need them.]";
const DROPPED_RESULT: &str =
    "This result was left out to fit the context window. If you need it, ask for less.";
const TOKENS_PER_MESSAGE: usize = 8;
const TOKENS_PER_DOCUMENT: usize = 1600;

/// Everything besides the log that shapes a request.
pub struct Window<'a> {
    pub prompt: &'a str,
    pub tools: &'a [ToolSpec],
    pub skills: &'a Registry,
    /// For the latest user message.
    pub documents: &'a [UserContent],
    pub tokens: usize,
}

/// The indexes in the log before which tool results, and whole turns, are left out.
#[derive(Clone, Copy, Default)]
pub struct Cut {
    pub results_before: usize,
    pub turns_before: usize,
}

impl Cut {
    /// The latest cut. One that was made for a smaller window does not count. Nor does one whose
    /// run ended with no reply to it: the history may not have been what was too long.
    pub fn in_force(log: &Log, window: &Window) -> Self {
        let mut ended_unanswered = false;
        for event in log.events().iter().rev() {
            match **event {
                Event::Done { .. } => ended_unanswered = true,
                Event::Reply(_) => ended_unanswered = false,
                Event::Trimmed {
                    results_before,
                    turns_before,
                    window: tokens_then,
                } if tokens_then >= window.tokens && !ended_unanswered => {
                    return Self {
                        results_before,
                        turns_before,
                    };
                }
                _ => {}
            }
        }
        Self::default()
    }
}

pub struct History {
    pub messages: Vec<Message>,
    /// An estimate.
    pub tokens: usize,
    /// Identifies these messages. It is stored with the reply to them.
    pub prefix: String,
}

impl History {
    pub fn build(log: &Log, window: &Window) -> Self {
        Self::build_with(log, window, Cut::in_force(log, window))
    }

    pub fn build_with(log: &Log, window: &Window, cut: Cut) -> Self {
        let mut builder = Builder::new(window);
        let skills = skills_by_activation(log, window.skills);
        if cut.turns_before > 0 {
            builder.add_to_prefix(cut.turns_before.to_string());
            builder.add_user_text(DROPPED_TURNS.into());
            // A skill stays in force when the turn that loaded it is left out.
            for (_, skill) in skills.range(..cut.turns_before) {
                builder.step.other_skills.push(skill);
            }
        }

        let outdated = outdated_saves(log, window.skills);
        let latest_turn = log.turn_start();
        for (index, event) in log.events().iter().enumerate().skip(cut.turns_before) {
            match &**event {
                Event::User { text, today, files } => {
                    builder.end_step();
                    builder.add_user_text(user_text(text, files, *today));
                    if index == latest_turn {
                        builder.add_documents(window.documents);
                    }
                }
                // An unfinished reply is worth knowing of only if the user went on from it.
                Event::Reply(reply) if reply.partial => builder.step.partial_reply = Some(reply),
                Event::Retried => builder.step.partial_reply = None,
                Event::Reply(reply) => {
                    builder.end_step();
                    builder.add_reply(reply, |call| outdated.contains(&(index, call)));
                }
                Event::Result(result) => {
                    builder.add_result(result, window.skills, index < cut.results_before);
                }
                Event::Skill { call, .. } => {
                    if let Some(skill) = skills.get(&index) {
                        builder.add_skill(skill, *call);
                    }
                }
                // These are for the user.
                Event::Approval { .. }
                | Event::Artifact { .. }
                | Event::Trimmed { .. }
                | Event::Error { .. }
                | Event::Done { .. } => {}
            }
        }
        builder.end_step();
        Self {
            prefix: builder.prefix(),
            messages: builder.messages,
            tokens: builder.tokens,
        }
    }
}

/// The current text of each active skill, by the index of the event that activated it.
fn skills_by_activation<'a>(log: &Log, offered: &'a Registry) -> BTreeMap<usize, &'a Skill> {
    let mut skills = BTreeMap::new();
    for active in log.active_skills() {
        if let Some(skill) = offered.get(active.name) {
            skills.insert(active.since, &**skill);
        }
    }
    skills
}

/// The date goes here and not in the prompt, which providers cache.
fn user_text(text: &str, files: &[Attachment], today: Date) -> String {
    let date = format!("[Today is {}]", today.strftime("%A %F"));
    let mut parts = vec![text];
    parts.extend(files.iter().map(|file| file.note.as_str()));
    parts.push(&date);
    parts.join("\n\n")
}

#[derive(Default)]
struct Builder<'a> {
    messages: Vec<Message>,
    tokens: usize,
    /// A digest of the parts so far that can differ from one request to the next.
    prefix: Sha256,
    /// The calls of the latest reply.
    calls: Vec<&'a ToolCall>,
    step: Step<'a>,
}

/// What has happened since the latest message. It is held back, because providers want results
/// together and directly after their calls.
#[derive(Default)]
struct Step<'a> {
    /// By the position of the call.
    results: BTreeMap<usize, SentResult>,
    /// Skills whose instructions go into a result, by the position of the call.
    skills_in_results: BTreeMap<usize, &'a Skill>,
    /// Skills that no call loaded. Each gets a message of its own.
    other_skills: Vec<&'a Skill>,
    partial_reply: Option<&'a Reply>,
}

impl<'a> Builder<'a> {
    fn new(window: &Window) -> Self {
        let mut builder = Self {
            messages: vec![Message::system(window.prompt)],
            ..Self::default()
        };
        let tools = serde_json::to_string(window.tools).unwrap_or_default();
        for part in [window.prompt, &tools] {
            builder.count_tokens(part);
            builder.add_to_prefix(part);
        }
        builder
    }

    fn count_tokens(&mut self, text: &str) {
        self.tokens += estimate_tokens(text) + TOKENS_PER_MESSAGE;
    }

    fn add_to_prefix(&mut self, part: impl AsRef<[u8]>) {
        self.prefix.update(part);
    }

    fn prefix(&self) -> String {
        hex::encode(&self.prefix.clone().finalize()[..6])
    }

    /// Some chat templates refuse two user messages in a row, so they are joined.
    fn add_user_text(&mut self, text: String) {
        self.count_tokens(&text);
        if let Some(Message::User { content }) = self.messages.last_mut()
            && let Some(UserContent::Text(earlier)) = content.last_mut()
        {
            earlier.text += &format!("\n\n{text}");
        } else {
            self.messages.push(Message::user(text));
        }
    }

    fn add_documents(&mut self, documents: &[UserContent]) {
        for document in documents {
            self.tokens += TOKENS_PER_DOCUMENT;
            self.add_to_prefix("document");
            if let Some(Message::User { content }) = self.messages.last_mut() {
                content.push(document.clone());
            }
        }
    }

    fn add_reply(&mut self, reply: &'a Reply, is_outdated_save: impl Fn(usize) -> bool) {
        self.calls = reply.message.tool_calls().collect();
        for position in (0..self.calls.len()).filter(|&position| is_outdated_save(position)) {
            self.add_to_prefix(format!("outdated save {} {position}", self.messages.len()));
        }
        let would_be_rejected =
            has_bound_reasoning(&reply.message) && reply.prefix != self.prefix();
        let mut message = if would_be_rejected {
            without_reasoning(&reply.message)
        } else {
            reply.message.clone()
        };
        let mut position = 0;
        for block in &mut message.content {
            match block {
                AssistantContent::Text(block) => {
                    remove_thinking(&mut block.text);
                    self.count_tokens(&block.text);
                }
                AssistantContent::Reasoning(reasoning) => self.count_tokens(&reasoning.text),
                AssistantContent::ToolCall(call) => {
                    if is_outdated_save(position) {
                        leave_out_text(&mut call.function);
                    }
                    position += 1;
                    self.count_tokens(&serde_json::to_string(&call.function).unwrap_or_default());
                }
                _ => {}
            }
        }
        self.messages.push(Message::Assistant(message));
    }

    fn add_skill(&mut self, skill: &'a Skill, loaded_by_call: Option<usize>) {
        if let Some(call) = loaded_by_call {
            self.step.skills_in_results.insert(call, skill);
        } else {
            self.step.other_skills.push(skill);
        }
    }

    fn add_result(&mut self, result: &ToolResult, offered: &Registry, is_before_cut: bool) {
        let Some(&call) = self.calls.get(result.call) else {
            return;
        };
        let stored = result.output.get();
        let is_worth_dropping = stored.len() > 2 * DROPPED_RESULT.len();
        let text = if let Some(&skill) = self.step.skills_in_results.get(&result.call) {
            self.add_to_prefix(&skill.hash);
            let mut output = result.output();
            add_instructions(&mut output, skill);
            output.to_string()
        } else if let Some(replacement) = replacement_if_outdated(result, offered) {
            self.add_to_prefix(format!("outdated {}", result.id));
            replacement.to_string()
        } else if is_before_cut && is_worth_dropping {
            self.add_to_prefix(&result.id);
            json!({ "ok": result.ok, "omitted": DROPPED_RESULT }).to_string()
        } else {
            stored.to_owned()
        };
        self.count_tokens(&text);
        let sent = call.result(vec![ToolResultContent::text(text)]);
        self.step.results.insert(result.call, sent);
    }

    fn end_step(&mut self) {
        let step = take(&mut self.step);
        if !step.results.is_empty() {
            let results = step.results.into_values().collect();
            self.messages.push(Message::tool_results(results));
        }
        if let Some(reply) = step.partial_reply {
            let text = format!("{} [interrupted]", reply.text());
            self.count_tokens(&text);
            self.messages.push(Message::assistant(text));
        }
        for skill in step.other_skills {
            self.add_to_prefix(&skill.hash);
            let mut loaded = json!({ "name": skill.name });
            add_instructions(&mut loaded, skill);
            self.add_user_text(format!(
                "[This skill is already loaded. Follow it where it applies: {loaded}]"
            ));
        }
    }
}

fn remove_thinking(text: &mut String) {
    let answer_start = text.len() - answer_in(text).len();
    // Editing a block voids its signature, so leading white space alone stays.
    if !text[..answer_start].trim().is_empty() {
        text.drain(..answer_start);
    }
}
