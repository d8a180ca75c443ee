//! A skill as one user has it: its switch, its tools and what it costs.

use std::sync::Arc;

use agent::skills::{Catalog, Switch};
use agent::{Agent, ToolSpec};
use serde_json::Value;
use skills_core::{Skill, estimate_tokens};

pub struct InstalledSkill {
    pub skill: Arc<Skill>,
    pub switch: Switch,
    pub is_own: bool,
    /// It is the user's own, and a built-in skill has since taken its name.
    pub is_shadowed: bool,
    /// Bursar's own tools that come with it. Only a built-in skill can bring any.
    pub brought: Vec<ToolSpec>,
}

impl InstalledSkill {
    pub fn own(skill: Arc<Skill>, catalog: &Catalog) -> Self {
        Self {
            switch: catalog.switch(&skill.name),
            is_own: true,
            is_shadowed: catalog.is_built_in(&skill.name),
            brought: Vec::new(),
            skill,
        }
    }

    pub fn built_in(skill: Arc<Skill>, catalog: &Catalog, agent: &Agent) -> Self {
        let brought = skill.brings().filter_map(|name| agent.host_tool(name));
        Self {
            switch: catalog.switch(&skill.name),
            is_own: false,
            is_shadowed: false,
            brought: brought.cloned().collect(),
            skill,
        }
    }

    pub fn listed_tokens(&self) -> usize {
        estimate_tokens(&self.skill.catalog_line())
    }

    pub fn loaded_tokens(&self) -> usize {
        let mut tokens = estimate_tokens(&self.skill.body);
        for tool in &self.skill.tools {
            tokens += tool_tokens(&tool.description, &tool.schema());
        }
        for tool in &self.brought {
            tokens += tool_tokens(&tool.description, &tool.parameters);
        }
        tokens
    }

    /// Only a built-in skill can govern Bursar's own tools.
    pub fn governed(&self) -> Vec<&str> {
        if self.is_own {
            return Vec::new();
        }
        self.skill.governs().collect()
    }

    pub fn tool_count(&self) -> usize {
        self.skill.tools.len() + self.brought.len()
    }
}

fn tool_tokens(description: &str, schema: &Value) -> usize {
    estimate_tokens(&format!("{description} {schema}"))
}
