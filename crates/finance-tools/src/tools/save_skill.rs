//! `save_skill`: adds one of the user's own skills, once they have read all of it.

use agent::skills::{SAVE_TOOL, saved_output, store_skill};
use agent::{ApplyError, Card, GatedTool, Output, Proposal, Section, ToolContext, ToolError};
use ledger::text::tidy;
use reports::UserQueue;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use skills_core::{Files, Mode, SKILL_FILE, Skill};
use store::Tx;

use crate::tools::failure::invalid;

pub(crate) struct SaveSkill {
    pub heavy_work: UserQueue,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Arguments {
    /// Lowercase words joined by hyphens
    name: String,
    /// What it does and when to use it
    description: String,
    /// The body of SKILL.md, in Markdown, with no frontmatter
    instructions: String,
    /// Other files, such as tools.yaml
    #[serde(default)]
    files: Vec<File>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct File {
    path: String,
    content: String,
}

#[derive(Serialize, Deserialize)]
struct Payload {
    arguments: Arguments,
    /// The hash of the skill that the card said would be replaced.
    replaces: Option<String>,
}

impl Arguments {
    fn skill(&self) -> Result<Skill, ToolError> {
        // A JSON string is also a YAML string, whatever it holds.
        let name = json!(self.name.trim());
        let description = json!(tidy(&self.description));
        let body = self.instructions.trim();
        let manifest = format!("---\nname: {name}\ndescription: {description}\n---\n\n{body}\n");
        let mut files = Files::from([(SKILL_FILE.to_owned(), manifest.into_bytes())]);
        for File { path, content } in &self.files {
            let earlier = files.insert(path.clone(), content.clone().into_bytes());
            if earlier.is_some() {
                let message = "`files` lists a path twice, or SKILL.md, which is written for you.";
                return Err(invalid(message));
            }
        }
        Skill::from_files(None, files, Mode::Lenient).map_err(refused)
    }
}

impl GatedTool for SaveSkill {
    const NAME: &str = SAVE_TOOL;
    const DESCRIPTION: &str = "Save a skill for this user once they approve its text. \
        It replaces their skill of that name, with all its files.";
    type Arguments = Arguments;

    async fn wait_for_turn(&self, context: &ToolContext) -> Box<dyn Send> {
        Box::new(self.heavy_work.turn(context.user.id).await)
    }

    async fn preview(
        &self,
        context: &ToolContext,
        arguments: Arguments,
    ) -> Result<Proposal, ToolError> {
        let skill = checked(context, arguments.skill()?).await?;
        let old = current(context, &skill.name).await?;
        let card = card(&skill, old.as_ref());
        let payload = Payload {
            arguments,
            replaces: old.map(|old| old.hash),
        };
        Ok(Proposal {
            card,
            payload: serde_json::to_vec(&payload).map_err(ToolError::internal)?,
        })
    }

    async fn apply(
        &self,
        tx: &mut Tx,
        context: &ToolContext,
        payload: Vec<u8>,
    ) -> Result<Output, ApplyError> {
        let payload: Payload = serde_json::from_slice(&payload)
            .map_err(|error| ApplyError::Refused(ToolError::internal(error)))?;
        let skill = payload.arguments.skill().map_err(ApplyError::Refused)?;
        let old = current(context, &skill.name)
            .await
            .map_err(ApplyError::Refused)?;
        if old.map(|old| old.hash) != payload.replaces {
            return Err(ApplyError::Stale);
        }
        match store_skill(tx, context.user.id, &skill, skill.pack()).await {
            Ok(()) => Ok(saved_output(&skill)),
            Err(agent::Error::Database(error)) => Err(ApplyError::Database(error)),
            Err(error) => Err(ApplyError::Refused(refused(error))),
        }
    }
}

/// Runs an upload's checks, which block.
async fn checked(context: &ToolContext, skill: Skill) -> Result<Skill, ToolError> {
    let skills = context.skills.clone();
    let check = move || {
        skills.check(&skill).map_err(refused)?;
        Ok(skill)
    };
    tokio::task::spawn_blocking(check)
        .await
        .map_err(ToolError::internal)?
}

/// The user's skill of that name.
async fn current(context: &ToolContext, name: &str) -> Result<Option<Skill>, ToolError> {
    match context.skills.fetch(context.user.id, name).await {
        Ok(skill) => Ok(Some(skill)),
        Err(agent::Error::NotFound(_)) => Ok(None),
        Err(agent::Error::Refused(reason)) => Err(refused(reason)),
        Err(error) => Err(ToolError::internal(error)),
    }
}

fn refused(reason: impl ToString) -> ToolError {
    ToolError::plain("invalid_skill", reason)
}

fn card(skill: &Skill, old: Option<&Skill>) -> Card {
    let mut notes = Vec::new();
    if let Some(old) = old {
        notes.push(format!(
            "This replaces your skill {}, and cannot be undone.",
            old.name
        ));
        let lost: Vec<&str> = old
            .bundled_files()
            .filter(|path| !skill.files.contains_key(*path))
            .collect();
        if !lost.is_empty() {
            notes.push(format!("These files will be removed: {}.", lost.join(", ")));
        }
    }
    notes.extend(skill.warnings.iter().map(ToString::to_string));

    let mut sections: Vec<Section> = notes.into_iter().map(Section::Note).collect();
    for path in [SKILL_FILE].into_iter().chain(skill.bundled_files()) {
        sections.push(Section::Text {
            title: path.to_owned(),
            text: String::from_utf8_lossy(&skill.files[path]).into(),
        });
    }
    let verb = if old.is_some() { "Replace" } else { "Save" };
    Card {
        summary: format!("{verb} the skill {}", skill.name),
        sections,
    }
}
