//! The tools on offer for one model call, given the skills that are active.

use std::sync::Arc;

use serde_json::{Map, Value};
use skills_core::Skill;

use super::{Gate, Kind, Outcome};
use crate::skills::{Catalog, SkillTools};
use crate::{Agent, Log, Tool, ToolContext, ToolError, ToolSpec};

pub(crate) struct HostTools {
    pub core: Vec<Tool>,
    pub hidden: Vec<Tool>,
}

impl HostTools {
    pub fn get(&self, name: &str) -> Option<&Tool> {
        self.core
            .iter()
            .chain(&self.hidden)
            .find(|tool| tool.spec.name == name)
    }

    pub fn gate(&self, name: &str) -> Option<(&Tool, &dyn Gate)> {
        self.get(name).and_then(|tool| match &tool.kind {
            Kind::Gated(gate) => Some((tool, &**gate)),
            Kind::Read(_) => None,
        })
    }
}

pub(crate) struct Toolbox {
    tools: Vec<Tool>,
    skill_tools: SkillTools,
    catalog: Arc<Catalog>,
    /// The skills whose instructions the model has been sent.
    read: Vec<String>,
}

impl Toolbox {
    pub fn new(agent: &Agent, catalog: &Arc<Catalog>, log: &Log) -> Self {
        let read: Vec<String> = log
            .active_skills()
            .into_iter()
            .map(|(name, _)| name.to_owned())
            .collect();
        let skill_tools = SkillTools {
            skills: agent.skills.clone(),
            catalog: catalog.clone(),
            active: Some(read.clone()),
        };
        Self::with_skills(agent, catalog, read, skill_tools)
    }

    pub fn without_thread(agent: &Agent, catalog: &Arc<Catalog>) -> Self {
        let all = catalog
            .offered()
            .iter()
            .map(|skill| skill.name.clone())
            .collect();
        Self::with_skills(
            agent,
            catalog,
            all,
            SkillTools {
                skills: agent.skills.clone(),
                catalog: catalog.clone(),
                active: None,
            },
        )
    }

    fn with_skills(
        agent: &Agent,
        catalog: &Arc<Catalog>,
        read: Vec<String>,
        skill_tools: SkillTools,
    ) -> Self {
        let mut tools = agent.tools.core.clone();
        for skill in read.iter().filter_map(|name| catalog.offered().get(name)) {
            let brought = catalog
                .brought_by(skill)
                .filter_map(|name| agent.tools.get(name).cloned());
            let own = skill
                .tools
                .iter()
                .filter(|tool| !agent.is_taken(&tool.name, skill));
            for tool in brought.chain(own.filter_map(|tool| agent.host.bundled_tool(skill, tool))) {
                if tools
                    .iter()
                    .all(|offered| offered.spec.name != tool.spec.name)
                {
                    tools.push(tool);
                }
            }
        }
        Self {
            tools,
            skill_tools,
            catalog: catalog.clone(),
            read,
        }
    }

    pub fn specs(&self) -> Vec<ToolSpec> {
        self.specs_with_gates()
            .into_iter()
            .map(|(spec, _)| spec)
            .collect()
    }

    /// Each tool, and whether it is gated.
    pub fn specs_with_gates(&self) -> Vec<(ToolSpec, bool)> {
        let own = self.skill_tools.specs().map(|spec| (spec.clone(), false));
        own.chain(
            self.tools
                .iter()
                .map(|tool| (tool.spec().clone(), matches!(tool.kind, Kind::Gated(_)))),
        )
        .collect()
    }

    pub fn offers(&self, name: &str) -> bool {
        self.tools.iter().any(|tool| tool.spec.name == name) || SkillTools::has(name)
    }

    pub async fn call(
        &self,
        context: &ToolContext,
        name: &str,
        arguments: Map<String, Value>,
    ) -> Outcome {
        if let Some(spec) = self.skill_tools.specs().find(|spec| spec.name == name) {
            let arguments = super::arguments::tidy(Value::Object(arguments), &spec.parameters);
            return self
                .skill_tools
                .call(context, name, arguments)
                .await
                .unwrap_or_else(Outcome::from);
        }
        let tool = self.tools.iter().find(|tool| tool.spec.name == name);
        if let Some(skill) = self.unread_skill_for(name, tool.is_some()) {
            let message = format!(
                "Not run: {name} needs the {} skill, now loaded. Follow it and call {name} again.",
                skill.name
            );
            let result =
                Err(ToolError::new("read_skill_first", message).with("name", skill.name.as_str()));
            return Outcome::Activate {
                skill: skill.name.clone(),
                result,
            };
        }
        match tool {
            Some(tool) => tool.call(context, arguments).await,
            None => {
                let names: Vec<String> = self.specs().into_iter().map(|spec| spec.name).collect();
                ToolError::new(
                    "unknown_tool",
                    "There is no such tool. Use one of availableTools.",
                )
                .with("availableTools", names)
                .into()
            }
        }
    }

    /// The skill that governs an offered tool, or that would bring a hidden one.
    fn unread_skill_for(&self, tool: &str, is_offered: bool) -> Option<&Arc<Skill>> {
        let mut unread = self
            .catalog
            .offered()
            .iter()
            .filter(|skill| !self.read.contains(&skill.name));
        unread.find(|skill| match is_offered {
            true => {
                self.catalog.is_built_in(&skill.name) && skill.governs().any(|name| name == tool)
            }
            false => {
                self.catalog.brought_by(skill).any(|name| name == tool)
                    || skill.tools.iter().any(|own| own.name == tool)
            }
        })
    }
}

impl Agent {
    /// Whether a built-in tool, or another skill that is built in, has this tool's name.
    pub(crate) fn is_taken(&self, name: &str, by: &Skill) -> bool {
        let mut built_in = self.skills.built_in().iter();
        let owner = built_in.find(|skill| skill.tools.iter().any(|tool| tool.name == name));
        SkillTools::has(name)
            || self.tools.get(name).is_some()
            || owner.is_some_and(|owner| owner.name != by.name)
    }
}
