//! The names under which tools are offered. Two skills may each have a tool of the same name.

use sha2::{Digest, Sha256};

use crate::tool::definition::Tool;
use crate::tool::spec::ToolSpec;

/// The longest name that every provider takes.
const MAX_NAME_BYTES: usize = 64;

/// A tool, and what the model is told of it.
pub struct NamedTool {
    pub spec: ToolSpec,
    pub tool: Tool,
}

impl From<Tool> for NamedTool {
    fn from(tool: Tool) -> Self {
        let spec = tool.spec().clone();
        Self { spec, tool }
    }
}

impl NamedTool {
    /// For a tool whose own name could mean another skill's tool: `total__road_trip`.
    pub fn after_skill(tool: Tool, skill: &str) -> Self {
        let own = tool.spec();
        let spec = ToolSpec {
            name: shortened(format!("{}__{}", own.name, skill.replace('-', "_"))),
            description: format!(
                "What the {skill} skill calls {}. {}",
                own.name, own.description
            ),
            parameters: own.parameters.clone(),
        };
        Self { spec, tool }
    }
}

/// A digest stands for what is cut off, so that different names stay different.
fn shortened(name: String) -> String {
    if name.len() <= MAX_NAME_BYTES {
        return name;
    }
    let digest = hex::encode(&Sha256::digest(&name)[..4]);
    let start = &name[..name.floor_char_boundary(MAX_NAME_BYTES - digest.len())];
    format!("{start}{digest}")
}
