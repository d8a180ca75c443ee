//! What a tool gives back: a result, an error the model can recover from, or a proposal.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

#[derive(Debug, Clone)]
pub struct Output {
    fields: Value,
    pub(crate) artifact: Option<Value>,
}

impl Output {
    /// An object's fields go beside `"ok": true`; anything else goes under `result`.
    pub fn new(fields: Value) -> Self {
        Self {
            fields,
            artifact: None,
        }
    }

    /// Adds something for the user that no model will ever see.
    pub fn with_artifact(self, artifact: Value) -> Self {
        Self {
            artifact: Some(artifact),
            ..self
        }
    }

    pub(crate) fn into_json(self) -> Value {
        let mut json = Map::from_iter([("ok".to_owned(), Value::Bool(true))]);
        match self.fields {
            Value::Object(fields) => {
                json.extend(fields.into_iter().filter(|(name, _)| name != "ok"))
            }
            other => json.extend([("result".to_owned(), other)]),
        }
        Value::Object(json)
    }
}

#[derive(Debug, Clone)]
pub struct ToolError(Value);

impl ToolError {
    /// `message` says how to recover.
    pub fn new(code: &str, message: impl ToString) -> Self {
        Self(json!({ "ok": false, "error": code, "message": message.to_string() }))
    }

    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.0[name] = value.into();
        self
    }

    /// For a fault that the model cannot fix. The cause is logged and not shown.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!(%cause, "a tool failed");
        Self::new(
            "unavailable",
            "The server could not do this just now. Tell the user to try again.",
        )
    }

    pub(crate) fn stopped() -> Self {
        Self::new("stopped", "The run was stopped. This call changed nothing.")
    }

    pub(crate) fn into_json(self) -> Value {
        self.0
    }
}

pub struct Proposal {
    pub card: Card,
    /// The change itself, stored until it is decided.
    pub payload: Vec<u8>,
}

/// What the user sees before deciding. The server writes it, never the model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub summary: String,
    pub sections: Vec<Section>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    Table {
        title: String,
        columns: Vec<String>,
        rows: Vec<Vec<String>>,
    },
    Note(String),
    /// Shown in full, as written.
    Text {
        title: String,
        text: String,
    },
    /// An uploaded image or PDF, shown beside the values.
    Document {
        id: String,
        name: String,
        media_type: String,
    },
}

#[derive(Debug)]
pub enum ApplyError {
    /// What the preview showed no longer holds, so it is previewed again.
    Stale,
    Refused(ToolError),
    /// Nothing is decided, and the card stays.
    Database(sqlx::Error),
}

impl From<sqlx::Error> for ApplyError {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error)
    }
}

pub(crate) enum Outcome {
    Result(Result<Output, ToolError>),
    Proposed(Proposal),
    /// The result will carry the skill's instructions, unless they are in context already.
    Activate {
        skill: String,
        result: Result<Output, ToolError>,
    },
    Deactivate {
        skill: String,
        result: Output,
    },
}

impl From<ToolError> for Outcome {
    fn from(error: ToolError) -> Self {
        Self::Result(Err(error))
    }
}
