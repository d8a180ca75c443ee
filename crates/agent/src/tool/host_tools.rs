//! Every tool that the host can supply: its own, and those that it makes from skills.

use std::sync::Arc;

use skills_core::{Registry, Skill};

use crate::approval::request::GatedCall;
use crate::host::Host;
use crate::skills::library::SkillCheck;
use crate::skills::tools::SkillTool;
use crate::tool::context::ToolContext;
use crate::tool::definition::{Gate, Tool};

pub struct HostTools {
    host: Arc<dyn Host>,
    core: Vec<Tool>,
    hidden: Vec<Tool>,
    built_in_skills: Registry,
}

impl HostTools {
    pub fn new(host: Arc<dyn Host>, built_in_skills: &Registry) -> Self {
        Self {
            core: host.core_tools(),
            hidden: host.hidden_tools(),
            host,
            built_in_skills: built_in_skills.clone(),
        }
    }

    pub fn core(&self) -> &[Tool] {
        &self.core
    }

    /// One of the host's own tools, core or hidden.
    pub fn get(&self, name: &str) -> Option<&Tool> {
        let mut all = self.core.iter().chain(&self.hidden);
        all.find(|tool| tool.name() == name)
    }

    /// The tools of the skill's `tools.yaml`, less any whose name is taken.
    pub fn of_skill(&self, skill: &Skill) -> Vec<Tool> {
        skill
            .tools
            .iter()
            .filter(|definition| !self.is_taken(&definition.name, skill))
            .filter_map(|definition| {
                let tool = self.host.bundled_tool(skill, definition)?;
                Some(tool.defined_by(skill, definition))
            })
            .collect()
    }

    /// The gated tool that this call was to, as it is now.
    pub async fn find_gate(&self, context: &ToolContext, call: &GatedCall) -> Option<Gate> {
        let Some(version) = &call.bundled_in else {
            return self.get(&call.tool)?.gate().cloned();
        };
        let catalog = context.skills.sync(context.user.id).await;
        let tools = self.of_skill(catalog.offered().get(&version.name)?);
        let tool = tools.iter().find(|tool| tool.name() == call.tool)?;
        tool.gate().cloned()
    }

    /// Refuses a user's skill whose tools could not be offered.
    pub fn skill_check(self: &Arc<Self>) -> SkillCheck {
        let tools = self.clone();
        Arc::new(move |skill| {
            for definition in &skill.tools {
                if tools.is_taken(&definition.name, skill) {
                    return Err(format!(
                        "tools.yaml: {} is the name of a built-in tool. Choose another name.",
                        definition.name
                    ));
                }
            }
            tools.host.check_skill(skill)
        })
    }

    /// Whether the name belongs to the agent, the host, or a built-in skill other than this one.
    fn is_taken(&self, name: &str, wanted_by: &Skill) -> bool {
        let is_the_agents = name.parse::<SkillTool>().is_ok();
        let is_the_hosts = self.get(name).is_some();
        let is_another_skills = self
            .built_in_skills
            .iter()
            .find(|skill| skill.tools.iter().any(|tool| tool.name == name))
            .is_some_and(|owner| owner.name != wanted_by.name);
        is_the_agents || is_the_hosts || is_another_skills
    }
}
