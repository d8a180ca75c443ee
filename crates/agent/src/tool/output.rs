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

/// The error of a call whose card a new message withdrew.
pub(crate) const SUPERSEDED: &str = "superseded";
/// The field of an error that pages show.
const FOR_USER: &str = "forUser";

/// Its `message` is for the model, and no page shows it.
#[derive(Debug, Clone)]
pub struct ToolError(Value);

impl ToolError {
    /// `message` says how to recover.
    pub fn new(code: &str, message: impl ToString) -> Self {
        Self(json!({ "ok": false, "error": code, "message": message.to_string() }))
    }

    /// For a reason that the user and the model can both act on.
    pub fn plain(code: &str, reason: impl ToString) -> Self {
        Self::new(code, reason.to_string()).for_user(reason)
    }

    /// Says what went wrong in the user's terms.
    pub fn for_user(self, words: impl ToString) -> Self {
        self.with(FOR_USER, words.to_string())
    }

    /// What a page says of the result of a call that failed.
    pub fn shown_for(result: &Value) -> &str {
        result[FOR_USER]
            .as_str()
            .unwrap_or("This did not work, and nothing was changed.")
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
        .for_user("The server could not do this just now. Try again.")
    }

    pub(crate) fn stopped() -> Self {
        Self::plain("stopped", "The run was stopped. This call changed nothing.")
    }

    pub(crate) fn interrupted() -> Self {
        Self::plain("interrupted", "The server stopped. This call was not run.")
    }

    pub(crate) fn superseded() -> Self {
        Self::new(
            SUPERSEDED,
            "The user sent a new message instead of approving this. Nothing was changed.",
        )
        .for_user("You sent a new message instead, so nothing was changed.")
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
