//! What can come of a tool call.

use std::sync::Arc;

use skills_core::Skill;

use crate::approval::request::Request;
use crate::tool::output::{Output, ToolError};

pub enum Outcome {
    Result(Result<Output, ToolError>),
    /// A gated tool has worked out a change, and made none.
    Proposed(Box<Request>),
    /// The result will carry the skill's instructions, unless they are in context already.
    /// It is an error if the call was to a tool that cannot run until the skill has been read.
    Activate {
        skill: Arc<Skill>,
        result: Result<Output, ToolError>,
    },
    Deactivate {
        skill: Arc<Skill>,
        output: Output,
    },
}

impl Outcome {
    pub fn is_refused_for_lack_of_skill(&self) -> bool {
        matches!(self, Self::Activate { result: Err(_), .. })
    }
}

impl From<ToolError> for Outcome {
    fn from(error: ToolError) -> Self {
        Self::Result(Err(error))
    }
}
