//! The tools on offer for one step, given the skills that are loaded, and calling them.

use std::sync::Arc;

use skills_core::Skill;
use tracing::Instrument;

use crate::skills::catalog::Catalog;
use crate::skills::tools::SkillTool;
use crate::thread::event::Call;
use crate::thread::log::Log;
use crate::tool::context::ToolContext;
use crate::tool::definition::{Gate, Tool};
use crate::tool::host_tools::HostTools;
use crate::tool::naming::NamedTool;
use crate::tool::outcome::Outcome;
use crate::tool::output::ToolError;
use crate::tool::spec::ToolSpec;

const MAX_CALLS_PER_REPLY: usize = 32;

/// Every tool that one user could be offered.
pub struct UserTools {
    pub host_tools: Arc<HostTools>,
    pub catalog: Arc<Catalog>,
    pub context: ToolContext,
}

impl UserTools {
    /// The core tools, and those of the skills that are active in the thread.
    pub fn toolbox(&self, log: &Log) -> Toolbox<'_> {
        let active = log.active_skills().into_iter();
        let skills = active.filter_map(|skill| self.catalog.offered().get(skill.name));
        self.toolbox_with(skills.collect())
    }

    pub fn toolbox_with_every_skill(&self) -> Toolbox<'_> {
        self.toolbox_with(self.catalog.offered().iter().collect())
    }

    fn toolbox_with<'a>(&'a self, loaded_skills: Vec<&'a Arc<Skill>>) -> Toolbox<'a> {
        let core = self.host_tools.core().iter().cloned();
        let mut tools: Vec<NamedTool> = core.map(NamedTool::from).collect();
        for skill in &loaded_skills {
            for tool in self.tools_of(skill, &loaded_skills) {
                // Two skills can bring the same tool of the host's.
                if tools.iter().all(|other| other.spec.name != tool.spec.name) {
                    tools.push(tool);
                }
            }
        }
        Toolbox {
            context: &self.context,
            catalog: &self.catalog,
            skill_tools: SkillTool::offered(self.context.in_thread),
            tools,
            loaded_skills,
        }
    }

    fn tools_of(&self, skill: &Skill, loaded_skills: &[&Arc<Skill>]) -> Vec<NamedTool> {
        let mut tools = Vec::new();
        for name in self.catalog.brought_by(skill) {
            tools.extend(self.host_tools.get(name).cloned().map(NamedTool::from));
        }
        for tool in self.host_tools.of_skill(skill) {
            let owners = self.catalog.owners_of(tool.name());
            let loaded_owners = owners.iter().filter(|owner| is_among(owner, loaded_skills));
            if loaded_owners.count() > 1 {
                tools.push(NamedTool::after_skill(tool, &skill.name));
            } else {
                tools.push(tool.into());
            }
        }
        tools
    }
}

pub struct Toolbox<'a> {
    pub context: &'a ToolContext,
    pub catalog: &'a Catalog,
    skill_tools: Vec<SkillTool>,
    tools: Vec<NamedTool>,
    /// The skills whose instructions the model has been sent.
    loaded_skills: Vec<&'a Arc<Skill>>,
}

#[derive(Debug, Clone)]
pub struct OfferedTool {
    pub spec: ToolSpec,
    /// Whether a call to it needs the user's approval.
    pub is_gated: bool,
}

impl Toolbox<'_> {
    pub fn offered(&self) -> Vec<OfferedTool> {
        let skill_tools = self.skill_tools.iter().map(|tool| OfferedTool {
            spec: tool.spec().clone(),
            is_gated: false,
        });
        let others = self.tools.iter().map(|named| OfferedTool {
            spec: named.spec.clone(),
            is_gated: named.tool.gate().is_some(),
        });
        skill_tools.chain(others).collect()
    }

    pub fn specs(&self) -> Vec<ToolSpec> {
        self.offered().into_iter().map(|tool| tool.spec).collect()
    }

    pub fn is_read_only(&self, name: &str) -> bool {
        self.tool(name).is_some_and(|tool| tool.gate().is_none())
    }

    /// `None` unless a gated tool of this name is offered.
    pub fn gate(&self, name: &str) -> Option<&Gate> {
        self.tool(name)?.gate()
    }

    /// Whatever the model got wrong comes back as an error for it to read.
    pub async fn call(&self, call: &Call<'_>) -> Outcome {
        if call.index >= MAX_CALLS_PER_REPLY {
            let message = format!("Make {MAX_CALLS_PER_REPLY} calls at a time at most.");
            return ToolError::new("too_many_calls", message).into();
        }
        if call.is_malformed {
            let message = "The arguments were cut off or were not a JSON object, \
                so nothing was run. Send the call again.";
            return ToolError::new("invalid_arguments", message).into();
        }
        // A name that the model made up could hold the user's data, so it is not logged.
        let is_offered = self.skill_tool(call.name).is_some() || self.tool(call.name).is_some();
        let span = tracing::info_span!(
            "execute_tool",
            gen_ai.operation.name = "execute_tool",
            gen_ai.tool.name = is_offered.then_some(call.name),
            gen_ai.tool.call.id = &*call.id
        );
        self.dispatch(call).instrument(span).await
    }

    async fn dispatch(&self, call: &Call<'_>) -> Outcome {
        if let Some(tool) = self.skill_tool(call.name) {
            let calling = tool.call(
                self.context,
                self.catalog,
                &self.loaded_skills,
                call.arguments,
            );
            return calling.await.unwrap_or_else(Outcome::from);
        }
        if let Some(tool) = self.tool(call.name) {
            return match self.unloaded_skill_that_governs(call.name) {
                Some(skill) => read_skill_first(skill, call.name),
                None => tool.call(self.context, call).await,
            };
        }
        let error = match self.catalog.owners_of(call.name)[..] {
            [skill] if !is_among(skill, &self.loaded_skills) => {
                return read_skill_first(skill, call.name);
            }
            [] | [_] => {
                let message = "There is no such tool. Use one of availableTools.";
                ToolError::new("unknown_tool", message)
            }
            ref several => {
                let message = "Several skills have a tool of this name. Load the one that you \
                    mean, or if it is loaded, use the name that its tool has in availableTools.";
                let skills: Vec<&str> = several.iter().map(|skill| skill.name.as_str()).collect();
                ToolError::new("ambiguous_tool", message).with("skills", skills)
            }
        };
        let names: Vec<String> = self.specs().into_iter().map(|spec| spec.name).collect();
        error.with("availableTools", names).into()
    }

    fn skill_tool(&self, name: &str) -> Option<SkillTool> {
        let tool = name.parse().ok()?;
        self.skill_tools.contains(&tool).then_some(tool)
    }

    fn tool(&self, name: &str) -> Option<&Tool> {
        let named = self.tools.iter().find(|named| named.spec.name == name)?;
        Some(&named.tool)
    }

    fn unloaded_skill_that_governs(&self, tool: &str) -> Option<&Arc<Skill>> {
        let offered = self.catalog.offered().iter();
        offered
            .filter(|skill| !is_among(skill, &self.loaded_skills))
            .find(|skill| self.catalog.governed_by(skill).contains(&tool))
    }
}

fn is_among(skill: &Skill, skills: &[&Arc<Skill>]) -> bool {
    skills.iter().any(|other| other.name == skill.name)
}

/// Loads the skill in place of running the tool.
fn read_skill_first(skill: &Arc<Skill>, tool: &str) -> Outcome {
    let name = skill.name.as_str();
    let message = format!(
        "Not run: {tool} needs the {name} skill, now loaded. Follow it and call {tool} again."
    );
    let error = ToolError::new("read_skill_first", message)
        .for_user(format!("Put off until the {name} skill was read."));
    Outcome::Activate {
        skill: skill.clone(),
        result: Err(error.with("name", name)),
    }
}
