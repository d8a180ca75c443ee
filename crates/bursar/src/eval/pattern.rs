//! A tool call as a case describes it: `run_sql`, or `render_chart: { chartType: line }`.

use std::fmt;

use agent::Call;
use serde::Deserialize;
use serde_json::{Value, json};

use super::matching::value_fits;

#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct CallPattern {
    pub tool: String,
    /// The call may have more than these.
    arguments: Option<Value>,
}

impl CallPattern {
    pub fn matches(&self, call: &Call) -> bool {
        if call.name != self.tool {
            return false;
        }
        match &self.arguments {
            Some(wanted) => value_fits(&json!(call.arguments), wanted),
            None => true,
        }
    }
}

impl TryFrom<Value> for CallPattern {
    type Error = &'static str;

    fn try_from(written: Value) -> Result<Self, Self::Error> {
        if let Value::String(tool) = written {
            return Ok(Self {
                tool,
                arguments: None,
            });
        }
        if let Value::Object(fields) = written
            && fields.len() == 1
            && let Some((tool, arguments)) = fields.into_iter().next()
            && arguments.is_object()
        {
            return Ok(Self {
                tool,
                arguments: Some(arguments),
            });
        }
        Err("write a tool's name, or { tool: { argument: value } }")
    }
}

impl fmt::Display for CallPattern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.arguments {
            Some(arguments) => write!(out, "{} {arguments}", self.tool),
            None => write!(out, "{}", self.tool),
        }
    }
}
