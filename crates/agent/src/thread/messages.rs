//! Puts a history's messages in the order and the shape that providers want.

use std::collections::BTreeMap;
use std::mem::take;

use rig_core::message::{AssistantContent, Message, ToolCall, ToolResultContent, UserContent};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};
use skills_core::{Registry, Skill, estimate_tokens};

use crate::model::reasoning::{has_bound_reasoning, without_reasoning};
use crate::model::thinking::answer_in;
use crate::skills::instructions::add_instructions;
use crate::skills::saving::leave_out_text;
use crate::skills::tools::replacement_if_outdated;
use crate::thread::event::{Reply, ToolResult};
use crate::thread::history::{History, Window};

const DROPPED_RESULT: &str =
    "This result was left out to fit the context window. If you need it, ask for less.";
const AUTOMATIC_RESULTS: &str = "alreadyCalledForYou";
const AUTOMATIC_NOTE: &str = "These are as of now. For a later message, call the tool again.";
const TOKENS_PER_MESSAGE: usize = 8;
const TOKENS_PER_DOCUMENT: usize = 1600;

#[derive(Default)]
pub struct Builder<'a> {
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
    results: BTreeMap<usize, String>,
    /// Of the tools that a skill started with, by name. `None` until any are called.
    automatic_results: Option<Map<String, Value>>,
    /// Skills whose instructions go into a result, by the position of the call.
    skills_in_results: BTreeMap<usize, &'a Skill>,
    /// Skills that no call loaded. Each gets a message of its own.
    other_skills: Vec<&'a Skill>,
    partial_reply: Option<&'a Reply>,
}

impl<'a> Builder<'a> {
    pub fn new(window: &Window) -> Self {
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

    pub fn add_to_prefix(&mut self, part: impl AsRef<[u8]>) {
        self.prefix.update(part);
    }

    fn prefix(&self) -> String {
        hex::encode(&self.prefix.clone().finalize()[..6])
    }

    /// Some chat templates refuse two user messages in a row, so they are joined.
    pub fn add_user_text(&mut self, text: String) {
        self.count_tokens(&text);
        let Some(Message::User { content }) = self.messages.last_mut() else {
            return self.messages.push(Message::user(text));
        };
        match content.last_mut() {
            Some(UserContent::Text(earlier)) => earlier.text += &format!("\n\n{text}"),
            Some(UserContent::ToolResult(_)) => self.messages.push(Message::user(text)),
            _ => content.push(UserContent::text(text)),
        }
    }

    pub fn add_documents(&mut self, documents: &[UserContent]) {
        for document in documents {
            self.tokens += TOKENS_PER_DOCUMENT;
            self.add_to_prefix("document");
            if let Some(Message::User { content }) = self.messages.last_mut() {
                content.push(document.clone());
            }
        }
    }

    pub fn add_reply(&mut self, reply: &'a Reply, is_outdated_save: impl Fn(usize) -> bool) {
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

    pub fn add_skill(&mut self, skill: &'a Skill, loaded_by_call: Option<usize>) {
        if let Some(call) = loaded_by_call {
            self.step.skills_in_results.insert(call, skill);
        } else {
            self.step.other_skills.push(skill);
        }
    }

    pub fn set_partial_reply(&mut self, reply: Option<&'a Reply>) {
        self.step.partial_reply = reply;
    }

    /// Some providers refuse a call that their model did not sign, so the model is never shown
    /// these calls. The results that follow go with the skill's instructions instead.
    pub fn start_automatic_calls(&mut self) {
        self.step.automatic_results.get_or_insert_default();
    }

    pub fn add_result(&mut self, result: &ToolResult, offered: &Registry, is_before_cut: bool) {
        if let Some(results) = &mut self.step.automatic_results {
            if is_before_cut {
                results.insert(result.name.clone(), dropped(result));
                self.add_to_prefix(&result.id);
            } else {
                results.insert(result.name.clone(), result.output());
            }
            return;
        }
        if result.call >= self.calls.len() {
            return;
        }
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
            dropped(result).to_string()
        } else {
            stored.to_owned()
        };
        self.step.results.insert(result.call, text);
    }

    /// Into the result that carries a skill, or any other of the step. With none, after the message
    /// of the user who named the skill.
    fn merge_automatic_results(&mut self) {
        let mut automatic = self.step.automatic_results.take().unwrap_or_default();
        if automatic.is_empty() {
            return;
        }
        automatic.insert("note".into(), AUTOMATIC_NOTE.into());
        self.add_to_prefix(format!("automatic {}", self.messages.len()));
        let step = &mut self.step;
        let mut calls = step.skills_in_results.keys().chain(step.results.keys());
        let carrier = calls.next().copied();
        if let Some(text) = carrier.and_then(|call| step.results.get_mut(&call))
            && let Ok(mut output) = serde_json::from_str::<Map<String, Value>>(text)
        {
            output.insert(AUTOMATIC_RESULTS.into(), automatic.into());
            *text = Value::from(output).to_string();
        } else {
            let results = json!({ AUTOMATIC_RESULTS: automatic });
            self.add_user_text(format!(
                "[Results of tools, not the user's words: {results}]"
            ));
        }
    }

    pub fn end_step(&mut self) {
        self.merge_automatic_results();
        let step = take(&mut self.step);
        let mut results = Vec::new();
        for (call, text) in step.results {
            self.count_tokens(&text);
            results.push(self.calls[call].result(vec![ToolResultContent::text(text)]));
        }
        if !results.is_empty() {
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

    pub fn finish(mut self) -> History {
        self.end_step();
        History {
            prefix: self.prefix(),
            messages: self.messages,
            tokens: self.tokens,
        }
    }
}

fn dropped(result: &ToolResult) -> Value {
    json!({ "ok": result.ok, "omitted": DROPPED_RESULT })
}

fn remove_thinking(text: &mut String) {
    let answer_start = text.len() - answer_in(text).len();
    // Editing a block voids its signature, so leading white space alone stays.
    if !text[..answer_start].trim().is_empty() {
        text.drain(..answer_start);
    }
}
