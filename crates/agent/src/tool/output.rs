//! A tool's result: its output, or an error that the model can recover from.

use serde_json::{Map, Value, json};

use crate::tool::artifact::{Artifact, StoredArtifact};

#[derive(Debug, Clone)]
pub struct Output {
    fields: Value,
    artifact: Option<StoredArtifact>,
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
    pub fn with_artifact(mut self, artifact: &impl Artifact) -> Self {
        self.artifact = Some(StoredArtifact::new(artifact));
        self
    }

    pub(crate) fn artifact(&self) -> Option<&StoredArtifact> {
        self.artifact.as_ref()
    }
}

#[derive(Debug, Clone)]
pub struct ToolError(Value);

impl ToolError {
    /// `message` says how to recover.
    pub fn new(code: &str, message: impl ToString) -> Self {
        Self(json!({ "ok": false, "error": code, "message": message.to_string() }))
    }

    /// Adds a field that helps the model to recover.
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

    pub(crate) fn interrupted() -> Self {
        Self::new("interrupted", "The server stopped. This call was not run.")
    }

    pub(crate) fn superseded() -> Self {
        Self::new(
            "superseded",
            "The user sent a new message instead of approving this. Nothing was changed.",
        )
    }
}

/// A result as a model reads it, and as the log and a card keep it.
pub fn result_json(result: Result<Output, ToolError>) -> Value {
    let output = match result {
        Ok(output) => output,
        Err(ToolError(json)) => return json,
    };
    let mut json = Map::new();
    json.insert("ok".into(), Value::Bool(true));
    if let Value::Object(fields) = output.fields {
        json.extend(fields.into_iter().filter(|(name, _)| name != "ok"));
    } else {
        json.insert("result".into(), output.fields);
    }
    Value::Object(json)
}
