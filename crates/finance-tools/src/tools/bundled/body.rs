//! What a skill's tool runs.

use skills_core::{Skill, ToolDef, ToolKind};

use super::protocol::Script;

pub(super) enum Body {
    Sql(String),
    Script(Script),
}

impl Body {
    pub fn of(skill: &Skill, tool: &ToolDef) -> Result<Self, String> {
        match &tool.kind {
            ToolKind::Sql(sql) => Ok(Self::Sql(sql.clone())),
            ToolKind::Script(path) => {
                let source = skill.text(path).map_err(|error| error.to_string())?;
                Ok(Self::Script(Script {
                    path: path.clone(),
                    source: source.into(),
                }))
            }
        }
    }
}
