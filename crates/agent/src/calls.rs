//! Runs one reply's tool calls side by side, and records a result or a card for each.

use futures::future::join_all;
use serde_json::{Map, Value};
use store::User;
use tracing::Instrument;

use crate::approvals::{StoredCall, insert_approval};
use crate::run::{Halt, Run};
use crate::threads::insert_artifact;
use crate::tool::{Outcome, Toolbox};
use crate::{Agent, Call, Event, Result, Status, ToolContext, ToolError, ToolSpec};

const MAX_CALLS_PER_REPLY: usize = 32;

impl Run {
    pub async fn run_calls(&mut self, toolbox: &Toolbox) -> Result<(), Halt> {
        let log = self.lease.log.clone();
        let exchanges = log.unanswered();
        let started = exchanges.iter().map(|exchange| async {
            if exchange.index >= MAX_CALLS_PER_REPLY {
                return ToolError::new(
                    "too_many_calls",
                    format!("Make {MAX_CALLS_PER_REPLY} calls at a time at most."),
                )
                .into();
            }
            run_call(toolbox, &self.context, &exchange.call).await
        });
        let mut outcomes: Vec<_> = exchanges
            .iter()
            .zip(self.unless_stopped(join_all(started)).await?)
            .collect();
        // A skill's instructions go to the call that asked for them, if one did.
        outcomes.sort_by_key(|(_, outcome)| {
            matches!(outcome, Outcome::Activate { result: Err(_), .. })
        });

        let (lease, mut tx) = (
            &mut self.lease,
            self.agent.store.begin().await.map_err(crate::Error::from)?,
        );
        for (exchange, outcome) in outcomes {
            let call = exchange.index;
            match outcome {
                Outcome::Result(mut result) => {
                    let artifact = result
                        .as_mut()
                        .ok()
                        .and_then(|output| output.artifact.take());
                    lease.answer(call, result);
                    if let Some(body) = artifact {
                        let id = insert_artifact(&mut *tx, lease.user, Some(&lease.thread), &body)
                            .await?;
                        lease.push(Event::Artifact { id, call });
                    }
                }
                Outcome::Activate { skill, result } => {
                    if !lease.log.is_active(&skill) {
                        lease.push(Event::Skill {
                            name: skill,
                            active: true,
                            call: Some(call),
                        });
                    }
                    lease.answer(call, result);
                }
                Outcome::Deactivate { skill, result } => {
                    lease.push(Event::Skill {
                        name: skill,
                        active: false,
                        call: None,
                    });
                    lease.answer(call, Ok(result));
                }
                Outcome::Proposed(proposal) => {
                    let stored = StoredCall::new(&exchange.call, call, &self.context);
                    let id = insert_approval(
                        &mut tx,
                        lease.user,
                        Some(&lease.thread),
                        &stored,
                        &proposal,
                        self.agent.store.clock().now_ms(),
                    )
                    .await?;
                    lease.push(Event::Approval {
                        id,
                        call,
                        summary: proposal.card.summary,
                    });
                }
            }
        }
        if !lease.log.unanswered().is_empty() {
            lease.push(Event::Done {
                status: Status::Waiting,
            });
        }
        Ok(self.commit(tx).await?)
    }
}

async fn run_call(toolbox: &Toolbox, context: &ToolContext, call: &Call<'_>) -> Outcome {
    if call.is_malformed {
        let message = "The arguments were cut off or were not a JSON object, so nothing was run. Send the call again.";
        return ToolError::new("invalid_arguments", message).into();
    }
    let span = tracing::info_span!(
        "execute_tool",
        gen_ai.operation.name = "execute_tool",
        gen_ai.tool.name = toolbox.offers(call.name).then_some(call.name),
        gen_ai.tool.call.id = &*call.id
    );
    toolbox
        .call(context, call.name, call.arguments.clone())
        .instrument(span)
        .await
}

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
    pub async fn tools_outside_threads(&self, user: &User) -> Vec<(ToolSpec, bool)> {
        Toolbox::without_thread(self, &self.skills.sync(user.id).await).specs_with_gates()
    }

    pub async fn call_outside_threads(
        &self,
        user: &User,
        name: &str,
        arguments: Map<String, Value>,
    ) -> Result<Called> {
        let (catalog, mut context) = (self.skills.sync(user.id).await, self.tool_context(user));
        context.in_thread = false;
        let call = Call {
            id: store::random_id::<6>().into(),
            name,
            arguments: &arguments,
            is_malformed: false,
        };
        let (mut result, skill) =
            match run_call(&Toolbox::without_thread(self, &catalog), &context, &call).await {
                Outcome::Proposed(proposal) => {
                    let mut tx = self.store.begin().await?;
                    let approval = insert_approval(
                        &mut tx,
                        user.id,
                        None,
                        &StoredCall::new(&call, 0, &context),
                        &proposal,
                        self.store.clock().now_ms(),
                    )
                    .await?;
                    tx.commit().await?;
                    return Ok(Called::Pending {
                        approval,
                        summary: proposal.card.summary,
                    });
                }
                Outcome::Result(result) => (result, None),
                Outcome::Activate { skill, result } => (result, catalog.offered().get(&skill)),
                Outcome::Deactivate { result, .. } => (Ok(result), None),
            };
        let mut artifact = None;
        if let Some(body) = result
            .as_mut()
            .ok()
            .and_then(|output| output.artifact.take())
        {
            artifact = Some(insert_artifact(self.store.writer(), user.id, None, &body).await?);
        }
        let ok = result.is_ok();
        let mut output = result.map_or_else(ToolError::into_json, crate::Output::into_json);
        if let Some(skill) = skill {
            crate::skills::add_instructions(&mut output, skill);
        }
        Ok(Called::Result {
            ok,
            output,
            artifact,
        })
    }
}
