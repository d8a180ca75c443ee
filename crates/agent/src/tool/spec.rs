//! What a model is told about a tool, and reading the arguments that it sends.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::tool::arguments;
use crate::tool::output::ToolError;

#[derive(Debug, Clone, Serialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub parameters: Value,
}

impl ToolSpec {
    pub(crate) fn of<Arguments: JsonSchema>(name: &str, description: &str) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            parameters: arguments::schema::<Arguments>(),
        }
    }

    /// The arguments as the model meant them, such as 3 for "3" where a number is wanted.
    pub(crate) fn tidy(&self, sent: &Map<String, Value>) -> Value {
        arguments::tidy(Value::Object(sent.clone()), &self.parameters)
    }
}

/// The error names the argument that is wrong.
pub fn parse_arguments<Arguments: DeserializeOwned>(tidied: Value) -> Result<Arguments, ToolError> {
    serde_path_to_error::deserialize(tidied).map_err(|error| {
        let message = format!("{error}. Fix the arguments and call again.");
        ToolError::new("invalid_arguments", message)
    })
}
