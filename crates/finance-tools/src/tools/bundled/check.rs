//! Finds what is wrong with a skill's tools before it is saved.

use serde_json::json;
use skills_core::{Skill, TOOLS_FILE, ToolDef};

use super::body::Body;
use super::script;

/// Compiles each tool, and lists every problem. Blocks.
pub fn check_skill(skill: &Skill) -> Result<(), String> {
    let mut problems = Vec::new();
    for tool in &skill.tools {
        if let Err(problem) = check_tool(skill, tool) {
            let ToolDef { line, name, .. } = tool;
            problems.push(format!("{TOOLS_FILE}:{line}: {name}: {problem}"));
        }
    }
    for name in skill.starts_with() {
        let tool = skill.tools.iter().find(|tool| tool.name == name);
        if tool.is_none_or(|tool| tool.bind(&json!({})).is_err()) {
            problems.push(format!(
                "SKILL.md: starts-with: `{name}` must be a tool in {TOOLS_FILE} whose parameters \
                 all have defaults."
            ));
        }
    }
    if problems.is_empty() {
        Ok(())
    } else {
        Err(problems.join("\n"))
    }
}

fn check_tool(skill: &Skill, tool: &ToolDef) -> Result<(), String> {
    match Body::of(skill, tool)? {
        Body::Sql(sql) => check_sql(&sql, tool),
        Body::Script(script) => script::load(&script).map_err(|error| error.to_string()),
    }
}

fn check_sql(sql: &str, tool: &ToolDef) -> Result<(), String> {
    let used = reports::check_query(sql).map_err(|error| error.to_string())?;
    let declared: Vec<String> = match tool.schema()["properties"].as_object() {
        Some(parameters) => parameters.keys().cloned().collect(),
        None => Vec::new(),
    };
    if let Some(name) = used.iter().find(|name| !declared.contains(name)) {
        return Err(format!(
            "The query uses `{name}`, which is not a parameter. Write placeholders as :name, and \
             list each under `parameters`."
        ));
    }
    if let Some(name) = declared.iter().find(|name| !used.contains(name)) {
        return Err(format!(
            "The query never uses the parameter `{name}`. Write :{name} outside quotes, as in \
             '%' || :{name} || '%', or remove the parameter."
        ));
    }
    Ok(())
}
