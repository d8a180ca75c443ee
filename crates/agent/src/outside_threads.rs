//! Tool calls from a caller that has no thread, such as an assistant connected over MCP.
//! A gated tool needs the user's approval here too.

use serde_json::{Map, Value};
use skills_core::Skill;
use store::{User, UserId, random_id};

use crate::agent::Agent;
use crate::approval::request::Request;
use crate::error::Result;
use crate::skills::instructions::add_instructions;
use crate::storage::{approvals, artifacts};
use crate::thread::event::Call;
use crate::tool::context::ToolContext;
use crate::tool::outcome::Outcome;
use crate::tool::output::{Output, ToolError, result_json};
use crate::tool::toolbox::{OfferedTool, UserTools};

/// What came of a call made outside any thread.
#[derive(Debug)]
pub enum Called {
    Result {
        ok: bool,
        output: Value,
        artifact: Option<String>,
    },
    /// A gated tool has changed nothing: the user decides this approval.
    Pending { approval: String, summary: String },
}

impl Agent {
    /// The tools for a caller that has no thread: those of every skill, and none governed.
    pub async fn tools_outside_threads(&self, user: &User) -> Vec<OfferedTool> {
        let tools = self.user_tools_outside_threads(user).await;
        tools.toolbox_with_every_skill().offered()
    }

    pub async fn call_outside_threads(
        &self,
        user: &User,
        name: &str,
        arguments: Map<String, Value>,
    ) -> Result<Called> {
        let tools = self.user_tools_outside_threads(user).await;
        let call = Call {
            index: 0,
            id: random_id::<6>().into(),
            name,
            arguments: &arguments,
            is_malformed: false,
        };
        match tools.toolbox_with_every_skill().call(&call).await {
            Outcome::Proposed(request) => self.leave_pending(user.id, *request).await,
            Outcome::Result(result) => self.answer(user.id, result, None).await,
            Outcome::Activate { skill, result } => self.answer(user.id, result, Some(&skill)).await,
            Outcome::Deactivate { output, .. } => self.answer(user.id, Ok(output), None).await,
        }
    }

    async fn user_tools_outside_threads(&self, user: &User) -> UserTools {
        UserTools {
            host_tools: self.tools.clone(),
            catalog: self.skills.sync(user.id).await,
            context: ToolContext {
                in_thread: false,
                ..self.tool_context(user)
            },
        }
    }

    async fn leave_pending(&self, user: UserId, request: Request) -> Result<Called> {
        let mut tx = self.store.begin().await?;
        let now = self.store.clock().now_ms();
        approvals::insert_outside_threads(&mut tx, user, &request, now).await?;
        tx.commit().await?;
        Ok(Called::Pending {
            approval: request.id,
            summary: request.proposal.card.summary,
        })
    }

    /// With no history to carry a skill's instructions, they go straight into the result.
    async fn answer(
        &self,
        user: UserId,
        result: Result<Output, ToolError>,
        loaded_skill: Option<&Skill>,
    ) -> Result<Called> {
        let artifact = result.as_ref().ok().and_then(Output::artifact);
        if let Some(artifact) = artifact {
            artifacts::insert(self.store.writer(), user, None, artifact).await?;
        }
        let artifact = artifact.map(|artifact| artifact.id.clone());
        let ok = result.is_ok();
        let mut output = result_json(result);
        if let Some(skill) = loaded_skill {
            add_instructions(&mut output, skill);
        }
        Ok(Called::Result {
            ok,
            output,
            artifact,
        })
    }
}
