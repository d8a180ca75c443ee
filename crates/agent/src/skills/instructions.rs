//! What a model is told of a skill that is loaded.

use serde_json::Value;
use skills_core::Skill;

const MAX_LISTED_FILES: usize = 200;

/// Puts a skill's current instructions into a result. They are never stored in the log, so they
/// leave when the skill is unloaded and change when it is replaced.
pub fn add_instructions(result: &mut Value, skill: &Skill) {
    if let Some(description) = result.get_mut("description") {
        *description = skill.description.as_str().into();
    }
    result["content"] = skill.body.as_str().into();
    let files = listed_files(skill);
    if !files.is_empty() {
        result["files"] = files.into();
    }
}

pub fn listed_files(skill: &Skill) -> Vec<&str> {
    skill
        .bundled_files()
        .filter(|path| !is_for_the_server(path))
        .take(MAX_LISTED_FILES)
        .collect()
}

/// Listing these would only tempt a model to spend a call on them.
fn is_for_the_server(path: &str) -> bool {
    path == "tools.yaml" || path == "evals.yaml" || path.starts_with("evals/")
}
