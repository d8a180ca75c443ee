//! What a thread's log holds. These are stored as JSON, so changing one needs a migration.

use std::borrow::Cow;
use std::iter::Sum;

use jiff::civil::Date;
use rig_core::message::{AssistantContent, AssistantMessage, ToolName};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use store::random_id;
use strum::{EnumString, IntoStaticStr};

use crate::files::file::is_document_type;
use crate::model::thinking::{answer_in, without_thinking};
use crate::thread::review::Review;

/// The shape of rig's message JSON, which has no version of its own.
const MESSAGE_FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    User {
        text: String,
        today: Date,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        files: Vec<Attachment>,
    },
    Reply(Box<Reply>),
    Result(ToolResult),
    /// A card for call number `call` of the latest reply.
    Approval {
        id: String,
        call: usize,
        summary: String,
    },
    /// Something for the user that call number `call` of the latest reply made.
    Artifact {
        id: String,
        call: usize,
    },
    /// With a `call`, that call's result carries the skill's instructions.
    Skill {
        name: String,
        active: bool,
        call: Option<usize>,
    },
    /// The model no longer sees tool results, or whole turns, before these indexes in the log,
    /// unless it has a larger window.
    Trimmed {
        results_before: usize,
        turns_before: usize,
        window: usize,
    },
    Error {
        message: String,
        /// The model went in circles. Neither its provider nor the server failed.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_stuck: bool,
    },
    /// News from the host, for the model alone.
    Note {
        text: String,
    },
    /// The user asked to carry on after a failure or a stop.
    Retried,
    /// The user took this turn's message back. The next one is its edited form.
    Retracted,
    Done {
        status: Status,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Finished,
    Waiting,
    Stopped,
    Failed,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attachment {
    pub id: String,
    pub name: String,
    pub media_type: String,
    /// What the model is told about the file.
    pub note: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_read_by_host: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

impl Attachment {
    pub fn is_shown_to_model(&self) -> bool {
        is_document_type(&self.media_type) && !self.is_read_by_host
    }
}

/// One message from the model, whole, with the provider's signatures.
#[derive(Debug, Serialize, Deserialize)]
pub struct Reply {
    format: u32,
    pub(crate) message: AssistantMessage,
    /// Identifies what came before this message when it was made.
    pub(crate) prefix: String,
    /// Cut short by a stop, a fault or a crash.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// No model wrote it: it calls the tools that a skill starts with.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_automatic: bool,
    pub usage: Usage,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) review: Option<Review>,
    /// Why it was sent back, as the model was told.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) objection: Option<String>,
}

impl Reply {
    pub(crate) fn new(message: AssistantMessage, usage: Usage) -> Self {
        Self {
            format: MESSAGE_FORMAT,
            message,
            prefix: String::new(),
            partial: false,
            is_automatic: false,
            usage,
            review: None,
            objection: None,
        }
    }

    pub(crate) fn saying(text: String) -> Self {
        Self::new(
            AssistantMessage::new(vec![AssistantContent::text(text)]),
            Usage::default(),
        )
    }

    pub(crate) fn calling(calls: Vec<(&str, Value)>) -> Self {
        let mut blocks = Vec::new();
        for (name, arguments) in calls {
            if let Ok(name) = ToolName::new(name) {
                let id = format!("call_{}", random_id::<6>());
                blocks.push(AssistantContent::tool_call(id, name, arguments));
            }
        }
        Self::new(AssistantMessage::new(blocks), Usage::default())
    }

    /// A later reply takes the place of one that was sent back.
    pub fn is_sent_back(&self) -> bool {
        self.objection.is_some()
    }

    /// The answer, without any thinking.
    pub fn text(&self) -> String {
        answer_in(&self.streamed_text()).to_owned()
    }

    /// What `Host::review` said of the text. `None` if it said nothing, or nothing of this type.
    pub fn review<T: DeserializeOwned>(&self) -> Option<T> {
        self.review.as_ref()?.read()
    }

    /// The text as followers were sent it.
    pub(crate) fn streamed_text(&self) -> String {
        let mut text = String::new();
        for block in &self.message.content {
            if let AssistantContent::Text(block) = block {
                text += &block.text;
            }
        }
        without_thinking(&text).to_owned()
    }

    pub fn calls(&self) -> impl Iterator<Item = Call<'_>> {
        let calls = self.message.tool_calls().enumerate();
        calls.map(|(index, call)| Call {
            index,
            id: call.id.wire(),
            name: call.function.name.as_str(),
            arguments: &call.function.arguments,
            is_malformed: call.function.invalid_arguments.is_some(),
        })
    }
}

#[derive(Debug, Clone)]
pub struct Call<'a> {
    /// Its position in the reply. This tells calls apart, since some models reuse ids.
    pub(crate) index: usize,
    pub id: Cow<'a, str>,
    pub name: &'a str,
    pub arguments: &'a Map<String, Value>,
    /// The arguments were cut off or were not JSON, so `arguments` is only a guess.
    pub(crate) is_malformed: bool,
}

impl Call<'_> {
    /// Arguments that break off count as the same, wherever they break.
    pub(crate) fn is_same_as(&self, other: &Call) -> bool {
        let are_both_malformed = self.is_malformed && other.is_malformed;
        self.name == other.name && (are_both_malformed || self.arguments == other.arguments)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ToolResult {
    /// The call's position in the latest reply.
    pub call: usize,
    pub id: String,
    pub name: String,
    pub ok: bool,
    pub(crate) output: Box<RawValue>,
}

impl ToolResult {
    /// The JSON that the model was given, less any skill instructions.
    pub fn output(&self) -> Value {
        serde_json::from_str(self.output.get()).unwrap_or_default()
    }
}

/// As the provider reported it. `input` includes `cached`.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub input: u64,
    pub cached: u64,
    pub output: u64,
    /// In US dollars: the provider's figure, or an estimate from its list prices.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(each: I) -> Self {
        let mut total = Self::default();
        for usage in each {
            total.input += usage.input;
            total.cached += usage.cached;
            total.output += usage.output;
            if let Some(cost) = usage.cost {
                total.cost = Some(total.cost.unwrap_or(0.0) + cost);
            }
        }
        total
    }
}
