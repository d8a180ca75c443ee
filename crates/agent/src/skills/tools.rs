//! `load_skill`, `unload_skill` and `read_skill_file`.

use std::sync::{Arc, LazyLock};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use skills_core::Skill;

use super::{Catalog, Skills};
use crate::tool::{Outcome, parse};
use crate::{Output, ToolContext, ToolError, ToolSpec};

const LOAD: &str = "load_skill";
const UNLOAD: &str = "unload_skill";
const READ_FILE: &str = "read_skill_file";
const MAX_LISTED_FILES: usize = 200;

static SPECS: LazyLock<[ToolSpec; 3]> = LazyLock::new(|| {
    [
        ToolSpec::of::<Named>(
            LOAD,
            "Read a listed skill before starting the work it covers. Loading a skill approves nothing.",
        ),
        ToolSpec::of::<Named>(UNLOAD, "Drop a loaded skill that is no longer needed."),
        ToolSpec::of::<FilePage>(READ_FILE, "Read a text file bundled with a skill."),
    ]
});

#[derive(Deserialize, JsonSchema)]
struct Named {
    name: String,
}

#[derive(Deserialize, JsonSchema)]
struct FilePage {
    /// The skill
    name: String,
    path: String,
    offset: Option<usize>,
}

pub(crate) struct SkillTools {
    pub skills: Arc<Skills>,
    pub catalog: Arc<Catalog>,
    /// `None` outside a thread, where nothing stays loaded.
    pub active: Option<Vec<String>>,
}

impl SkillTools {
    pub fn has(name: &str) -> bool {
        [LOAD, UNLOAD, READ_FILE].contains(&name)
    }

    pub fn specs(&self) -> impl Iterator<Item = &'static ToolSpec> {
        SPECS
            .iter()
            .filter(|spec| self.active.is_some() || spec.name != UNLOAD)
    }

    pub async fn call(
        &self,
        context: &ToolContext,
        tool: &str,
        arguments: Value,
    ) -> Result<Outcome, ToolError> {
        if tool == READ_FILE {
            return Ok(Outcome::Result(
                self.read_file(context, parse(arguments)?).await,
            ));
        }
        let found = self.find(&parse::<Named>(arguments)?.name)?;
        let skill = found.name.clone();
        if tool == UNLOAD {
            return Ok(Outcome::Deactivate {
                result: Output::new(json!({ "name": skill })),
                skill,
            });
        }
        // The history replaces this content for as long as the result is the one that carries the skill.
        let content = match self
            .active
            .as_ref()
            .is_some_and(|active| active.contains(&skill))
        {
            true => "Already loaded: its instructions are above.",
            false => {
                "Not repeated here. If its instructions are nowhere in this conversation, load it again."
            }
        };
        let result = Ok(Output::new(
            json!({ "name": skill, "description": found.description, "content": content }),
        ));
        Ok(Outcome::Activate { skill, result })
    }

    fn find(&self, name: &str) -> Result<&Arc<Skill>, ToolError> {
        let offered = self.catalog.offered();
        offered
            .get(
                &name
                    .trim()
                    .trim_start_matches('/')
                    .to_lowercase()
                    .replace('_', "-"),
            )
            .ok_or_else(|| {
                let names: Vec<&str> = offered.iter().map(|skill| skill.name.as_str()).collect();
                ToolError::new(
                    "unknown_skill",
                    "There is no such skill. Use one of availableSkills.",
                )
                .with("availableSkills", names)
            })
    }

    async fn read_file(&self, context: &ToolContext, page: FilePage) -> Result<Output, ToolError> {
        let name = &self.find(&page.name)?.name;
        let skill = self
            .skills
            .whole(context.user.id, name)
            .await
            .map_err(ToolError::internal)?;
        let read = skill.read_text(&page.path, page.offset.unwrap_or(0), context.result_bytes);
        let read = read.map_err(|error| {
            ToolError::new("unreadable_file", error).with("files", file_list(&skill))
        })?;
        let mut fields = json!({ "name": name, "path": page.path, "content": read.text });
        if let Some(next) = read.next_offset {
            fields["nextOffset"] = next.into();
        }
        Ok(Output::new(fields))
    }
}

fn file_list(skill: &Skill) -> Vec<&str> {
    // These are for the server, and would only tempt a model to spend a call on them.
    skill
        .bundled_files()
        .filter(|path| !["tools.yaml", "evals.yaml"].contains(path) && !path.starts_with("evals/"))
        .take(MAX_LISTED_FILES)
        .collect()
}

/// Puts a skill's current instructions into a result. They are never stored in the log, so they
/// leave when the skill is unloaded and change when it is replaced.
pub(crate) fn add_instructions(result: &mut Value, skill: &Skill) {
    if let Some(description) = result.get_mut("description") {
        *description = skill.description.as_str().into();
    }
    result["content"] = skill.body.as_str().into();
    let files = file_list(skill);
    if !files.is_empty() {
        result["files"] = files.into();
    }
}
