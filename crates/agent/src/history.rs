//! The one place where a log becomes what a model sees. It cannot reach artifacts.

use std::collections::BTreeMap;

use rig_core::message::{
    AssistantContent, AssistantMessage, Message, Origin, ToolCall, ToolResult as SentResult,
    ToolResultContent, UserContent,
};
use sha2::{Digest, Sha256};
use skills_core::{Registry, Skill, estimate_tokens};

use crate::skills::add_instructions;
use crate::{Event, Log, Reply, ToolResult, ToolSpec};

const DROPPED_TURNS: &str =
    "[Earlier messages were left out to fit the context window. Say so if you need them.]";
const DROPPED_RESULT: &str =
    "This result was left out to fit the context window. If you need it, ask for less.";
const TOKENS_PER_MESSAGE: usize = 8;
const TOKENS_PER_DOCUMENT: usize = 1600;

/// Everything besides the log that shapes a request.
pub(crate) struct Window<'a> {
    pub prompt: &'a str,
    pub tools: &'a [ToolSpec],
    pub skills: &'a Registry,
    /// For the latest user message.
    pub documents: &'a [UserContent],
    pub tokens: usize,
}

/// The places in the log before which tool results, and whole turns, are left out.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Cut {
    pub results_before: usize,
    pub turns_before: usize,
}

impl Cut {
    pub fn of(log: &Log, window: &Window) -> Self {
        let latest = log.0.iter().rev().find_map(|event| match **event {
            Event::Trimmed {
                results_before,
                turns_before,
                window: then,
            } if then >= window.tokens => Some(Self {
                results_before,
                turns_before,
            }),
            _ => None,
        });
        latest.unwrap_or_default()
    }
}

pub(crate) struct History {
    pub messages: Vec<Message>,
    /// An estimate.
    pub tokens: usize,
    /// To be stored with the reply.
    pub prefix: String,
}

impl History {
    pub fn build(log: &Log, window: &Window) -> Self {
        Self::build_with(log, window, Cut::of(log, window))
    }

    pub fn build_with(log: &Log, window: &Window, cut: Cut) -> Self {
        let mut out = Builder::new(window);
        let active = log.active_skills().into_iter();
        let bodies: BTreeMap<usize, &Skill> = active
            .filter_map(|(name, place)| Some((place, &**window.skills.get(name)?)))
            .collect();
        if cut.turns_before > 0 {
            out.vary(cut.turns_before.to_string());
            out.user_text(DROPPED_TURNS.into());
            out.skills_to_send
                .extend(bodies.range(..cut.turns_before).map(|(_, skill)| *skill));
        }

        let latest_turn = log.turn_start();
        for (place, event) in log.0.iter().enumerate().skip(cut.turns_before) {
            match &**event {
                Event::User { text, today, files } => {
                    out.end_step();
                    let notes: String = files
                        .iter()
                        .map(|file| format!("\n\n{}", file.note))
                        .collect();
                    out.user_text(format!(
                        "{text}{notes}\n\n[Today is {}]",
                        today.strftime("%A %F")
                    ));
                    if place == latest_turn {
                        window
                            .documents
                            .iter()
                            .for_each(|document| out.document(document));
                    }
                }
                // An unfinished reply is worth knowing of only if the user went on from it.
                Event::Reply(reply) if reply.partial => out.partial = Some(reply),
                Event::Retried => out.partial = None,
                Event::Reply(reply) => {
                    out.end_step();
                    out.reply(reply);
                }
                Event::Result(result) => out.result(result, place < cut.results_before),
                Event::Skill { call, .. } if let Some(skill) = bodies.get(&place) => match call {
                    Some(call) => out.skills_in_results.push((*call, skill)),
                    None => out.skills_to_send.push(skill),
                },
                _ => {}
            }
        }
        out.end_step();
        Self {
            prefix: out.prefix(),
            messages: out.messages,
            tokens: out.tokens,
        }
    }
}

#[derive(Default)]
struct Builder<'a> {
    messages: Vec<Message>,
    tokens: usize,
    /// A digest of the parts so far that can differ from one call to the next.
    variable_parts: Sha256,
    calls: Vec<&'a ToolCall>,
    results: BTreeMap<usize, SentResult>,
    skills_in_results: Vec<(usize, &'a Skill)>,
    skills_to_send: Vec<&'a Skill>,
    partial: Option<&'a Reply>,
}

impl<'a> Builder<'a> {
    fn new(window: &Window) -> Self {
        let mut builder = Self {
            messages: vec![Message::system(window.prompt)],
            ..Self::default()
        };
        let tools = serde_json::to_string(window.tools).unwrap_or_default();
        for fixed in [window.prompt, &tools] {
            builder.count(fixed);
            builder.vary(fixed);
        }
        builder
    }

    fn count(&mut self, text: &str) {
        self.tokens += estimate_tokens(text) + TOKENS_PER_MESSAGE;
    }

    fn vary(&mut self, part: impl AsRef<[u8]>) {
        self.variable_parts.update(part);
    }

    fn prefix(&self) -> String {
        hex::encode(&self.variable_parts.clone().finalize()[..6])
    }

    /// Some chat templates refuse two user messages in a row, so they are joined.
    fn user_text(&mut self, text: String) {
        self.count(&text);
        if let Some(Message::User { content }) = self.messages.last_mut()
            && let Some(UserContent::Text(earlier)) = content.last_mut()
        {
            earlier.text += &format!("\n\n{text}");
        } else {
            self.messages.push(Message::user(text));
        }
    }

    fn document(&mut self, document: &UserContent) {
        self.tokens += TOKENS_PER_DOCUMENT;
        self.vary("document");
        if let Some(Message::User { content }) = self.messages.last_mut() {
            content.push(document.clone());
        }
    }

    fn reply(&mut self, reply: &'a Reply) {
        self.calls = reply.message.tool_calls().collect();
        let mut message = reply.message.clone();
        if has_bound_reasoning(&message) && reply.prefix != self.prefix() {
            let kept = message
                .content
                .iter()
                .filter(|block| block.is_answer())
                .map(AssistantContent::canonical);
            message = AssistantMessage::new(kept.collect());
        }
        for block in &mut message.content {
            match block {
                AssistantContent::Text(text) => {
                    let thought = text.text.len() - crate::model::answer_in(&text.text).len();
                    // Editing a block voids its signature, so leading white space alone stays.
                    if !text.text[..thought].trim().is_empty() {
                        text.text.drain(..thought);
                    }
                    self.count(&text.text);
                }
                AssistantContent::Reasoning(reasoning) => self.count(&reasoning.text),
                AssistantContent::ToolCall(call) => {
                    self.count(&serde_json::to_string(&call.function).unwrap_or_default())
                }
                _ => {}
            }
        }
        self.messages.push(Message::Assistant(message));
    }

    fn result(&mut self, result: &ToolResult, is_old: bool) {
        let Some(&call) = self.calls.get(result.call) else {
            return;
        };
        let whole = result.output.get();
        let text = if let Some(&(_, skill)) = self
            .skills_in_results
            .iter()
            .find(|(call, _)| *call == result.call)
        {
            self.vary(&skill.hash);
            let mut output = result.output();
            add_instructions(&mut output, skill);
            output.to_string()
        } else if is_old && whole.len() > 2 * DROPPED_RESULT.len() {
            self.vary(&result.id);
            serde_json::json!({ "ok": result.ok, "omitted": DROPPED_RESULT }).to_string()
        } else {
            whole.to_owned()
        };
        self.count(&text);
        self.results.insert(
            result.call,
            call.result(vec![ToolResultContent::text(text)]),
        );
    }

    /// Results must follow their calls directly, so what happened in between goes after them.
    fn end_step(&mut self) {
        if !self.results.is_empty() {
            self.messages.push(Message::tool_results(
                std::mem::take(&mut self.results).into_values().collect(),
            ));
        }
        self.skills_in_results.clear();
        if let Some(partial) = self.partial.take() {
            let text = format!("{} [interrupted]", partial.text());
            self.count(&text);
            self.messages.push(Message::assistant(text));
        }
        for skill in std::mem::take(&mut self.skills_to_send) {
            self.vary(&skill.hash);
            let mut loaded = serde_json::json!({ "name": skill.name });
            add_instructions(&mut loaded, skill);
            self.user_text(format!(
                "[This skill is already loaded. Follow it where it applies: {loaded}]"
            ));
        }
    }
}

/// Whether the provider may reject this reasoning under another prefix. Gemini and open models do
/// the opposite: they reject a tool call that comes back without its signature or reasoning.
fn has_bound_reasoning(message: &AssistantMessage) -> bool {
    let binds = |origin: &Origin| {
        ["anthropic.messages", "openai.responses"].contains(&origin.api.as_str())
            || origin.model.contains("claude")
    };
    message
        .content
        .iter()
        .any(|block| matches!(block, AssistantContent::Reasoning(_)))
        && message.origin.as_ref().is_some_and(binds)
}
