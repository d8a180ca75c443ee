//! The agent's own tools, with which a model loads and reads skills.

use std::sync::{Arc, LazyLock};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use skills_core::{Registry, Skill};
use strum::{EnumString, IntoStaticStr};

use crate::skills::catalog::Catalog;
use crate::skills::instructions::listed_files;
use crate::thread::event::ToolResult;
use crate::tool::context::ToolContext;
use crate::tool::outcome::Outcome;
use crate::tool::output::{Output, ToolError};
use crate::tool::spec::{ToolSpec, parse_arguments};

pub(super) const OUTDATED: &str = "Left out, because the skill may since have been changed, switched off or deleted. \
    If you need this and the skill is still listed, ask for it again.";
const VERSION_CHARS: usize = 12;

#[derive(Clone, Copy, PartialEq, EnumString, IntoStaticStr)]
pub enum SkillTool {
    #[strum(serialize = "load_skill")]
    Load,
    #[strum(serialize = "unload_skill")]
    Unload,
    #[strum(serialize = "read_skill_file")]
    ReadFile,
}

#[derive(Deserialize, JsonSchema)]
struct SkillName {
    name: String,
}

#[derive(Deserialize, JsonSchema)]
struct FilePage {
    /// The skill
    name: String,
    path: String,
    offset: Option<usize>,
}

static LOAD: LazyLock<ToolSpec> = LazyLock::new(|| {
    let description = "Read a listed skill before starting the work it covers.";
    ToolSpec::of::<SkillName>(SkillTool::Load.into(), description)
});

static UNLOAD: LazyLock<ToolSpec> = LazyLock::new(|| {
    let description = "Drop a loaded skill that is no longer needed.";
    ToolSpec::of::<SkillName>(SkillTool::Unload.into(), description)
});

static READ_FILE: LazyLock<ToolSpec> = LazyLock::new(|| {
    let description = "Read a text file bundled with a skill.";
    ToolSpec::of::<FilePage>(SkillTool::ReadFile.into(), description)
});

impl SkillTool {
    /// Outside a thread nothing stays loaded, so there is nothing to unload.
    pub fn offered(in_thread: bool) -> Vec<Self> {
        if in_thread {
            vec![Self::Load, Self::Unload, Self::ReadFile]
        } else {
            vec![Self::Load, Self::ReadFile]
        }
    }

    pub fn spec(self) -> &'static ToolSpec {
        match self {
            Self::Load => &LOAD,
            Self::Unload => &UNLOAD,
            Self::ReadFile => &READ_FILE,
        }
    }

    pub async fn call(
        self,
        context: &ToolContext,
        catalog: &Catalog,
        loaded_skills: &[&Arc<Skill>],
        arguments: &Map<String, Value>,
    ) -> Result<Outcome, ToolError> {
        let arguments = self.spec().tidy(arguments);
        match self {
            Self::Load => {
                let SkillName { name } = parse_arguments(arguments)?;
                let skill = find(catalog, &name)?;
                let is_loaded = loaded_skills.iter().any(|loaded| loaded.name == skill.name);
                Ok(load(skill, is_loaded))
            }
            Self::Unload => {
                let SkillName { name } = parse_arguments(arguments)?;
                let skill = find(catalog, &name)?;
                let output = Output::new(json!({ "name": skill.name }));
                Ok(Outcome::Deactivate { skill, output })
            }
            Self::ReadFile => {
                let page = parse_arguments(arguments)?;
                Ok(Outcome::Result(read_file(context, catalog, page).await))
            }
        }
    }
}

/// Forgives the ways in which models misspell a skill's name.
fn find(catalog: &Catalog, name: &str) -> Result<Arc<Skill>, ToolError> {
    let name = name.trim().trim_start_matches('/');
    let name = name.to_lowercase().replace('_', "-");
    if let Some(skill) = catalog.offered().get(&name) {
        return Ok(skill.clone());
    }
    let names: Vec<&str> = catalog
        .offered()
        .iter()
        .map(|skill| skill.name.as_str())
        .collect();
    let message = "There is no such skill. Use one of availableSkills.";
    Err(ToolError::new("unknown_skill", message).with("availableSkills", names))
}

fn load(skill: Arc<Skill>, is_loaded: bool) -> Outcome {
    // This is what the log keeps. The history puts the instructions in its place, for as long as
    // this is the result that carries the skill.
    let content = if is_loaded {
        "Already loaded: its instructions are above."
    } else {
        "Not repeated here. If its instructions are nowhere in this conversation, load it again."
    };
    let fields =
        json!({ "name": skill.name, "description": skill.description, "content": content });
    Outcome::Activate {
        skill,
        result: Ok(Output::new(fields)),
    }
}

async fn read_file(
    context: &ToolContext,
    catalog: &Catalog,
    wanted: FilePage,
) -> Result<Output, ToolError> {
    let listed = find(catalog, &wanted.name)?;
    let skill = context.skills.whole(context.user.id, &listed.name).await;
    let skill = skill.map_err(ToolError::internal)?;
    let page = skill
        .read_text(
            &wanted.path,
            wanted.offset.unwrap_or(0),
            context.result_bytes,
        )
        .map_err(|error| {
            ToolError::new("unreadable_file", error).with("files", listed_files(&skill))
        })?;
    let mut fields = json!({
        "name": skill.name,
        "version": version(&listed),
        "path": wanted.path,
        "content": page.text,
    });
    if let Some(next) = page.next_offset {
        fields["nextOffset"] = next.into();
    }
    Ok(Output::new(fields))
}

pub(super) fn version(skill: &Skill) -> &str {
    &skill.hash[..VERSION_CHARS]
}

/// Whether the `name` and `version` in a result are those of a skill on offer.
pub(super) fn is_current_version(output: &Value, offered: &Registry) -> bool {
    let skill = output["name"].as_str().and_then(|name| offered.get(name));
    skill.is_some_and(|skill| output["version"] == version(skill))
}

/// What to send in place of a stored result that quotes a skill, if the skill no longer says that
/// or is no longer on offer.
pub fn replacement_if_outdated(result: &ToolResult, offered: &Registry) -> Option<Value> {
    let tool: SkillTool = result.name.parse().ok()?;
    if !result.ok {
        return None;
    }
    let output = result.output();
    let skill = offered.get(output["name"].as_str()?);
    let is_current = match tool {
        SkillTool::Load => skill.is_some_and(|skill| output["description"] == skill.description),
        SkillTool::ReadFile => is_current_version(&output, offered),
        SkillTool::Unload => true,
    };
    (!is_current).then(|| json!({ "ok": true, "name": output["name"], "omitted": OUTDATED }))
}
