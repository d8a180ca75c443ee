//! The loop: ask the model, run the tools it calls, and repeat until it answers or must wait.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::FutureExt;
use rig_core::message::{AssistantContent, AssistantMessage, ToolName};
use store::{Tx, User, random_id};
use tracing::Instrument;

use crate::history::{History, Window};
use crate::lease::Lease;
use crate::live::LiveRun;
use crate::model::{Failure, FailureKind, Model};
use crate::skills::Catalog;
use crate::tool::Toolbox;
use crate::{
    Agent, Error, Event, OfflineStep, Reply, Result, Status, ToolContext, ToolError, Usage, trim,
};

const MAX_MODEL_CALLS: usize = 25;
const MAX_REPEATED_FAILURES: usize = 3;

pub(crate) struct Run {
    pub agent: Agent,
    pub lease: Lease,
    pub context: ToolContext,
    pub catalog: Arc<Catalog>,
    live: Arc<LiveRun>,
}

/// Why a run ended early.
pub(crate) enum Halt {
    Stopped,
    Failed(String),
    Storage(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Storage(error)
    }
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure.message)
    }
}

impl Agent {
    /// Commits a command and, if the model has something to answer, starts a run.
    /// The user's skills are synced, unless the command has just done that.
    pub(crate) async fn commit_and_run(
        &self,
        tx: Tx,
        mut lease: Lease,
        user: &User,
        catalog: Option<Arc<Catalog>>,
    ) -> Result<()> {
        let (agent, context) = (self.clone(), self.tool_context(user));
        // In a task of its own: a client that hangs up during the commit must not strand the thread.
        let started = tokio::spawn(async move {
            lease.commit(tx).await?;
            if lease.log.status().is_none() {
                let span = tracing::info_span!(
                    "invoke_agent",
                    gen_ai.operation.name = "invoke_agent",
                    gen_ai.conversation.id = lease.thread
                );
                let live = agent.runs.add(&lease);
                let catalog = match catalog {
                    Some(catalog) => catalog,
                    None => agent.skills.sync(lease.user).await,
                };
                tokio::spawn(
                    Run {
                        agent,
                        lease,
                        context,
                        catalog,
                        live,
                    }
                    .drive()
                    .instrument(span),
                );
            }
            Ok(())
        });
        started
            .await
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic.into_panic()))
    }
}

impl Run {
    async fn steps(&mut self) -> Result<(), Halt> {
        let user = &self.context.user;
        let (model, notes) = tokio::join!(
            self.agent.models.connect(user.id),
            self.agent.host.notes(user)
        );
        let (model, notes) = (model?, notes.map_err(Halt::Failed)?);
        let mut prompt = self.catalog.offered().prompt(self.agent.host.prompt());
        if !notes.is_empty() {
            prompt = format!("{prompt}\n\n{}", notes.trim());
        }
        if let Some(model) = &model {
            self.context.fit_to(model.window);
        }
        let first = self.lease.log.0.len();

        for _ in 0..MAX_MODEL_CALLS {
            let toolbox = Toolbox::new(&self.agent, &self.catalog, &self.lease.log);
            let mut reply = match &model {
                Some(model) => self.ask(model, &prompt, &toolbox).await?,
                None => self.ask_offline().await?,
            };
            reply.review = self.agent.host.review(&self.lease.log, &reply.text());
            let (is_answer, is_cut_off) = (reply.calls().next().is_none(), reply.partial);
            self.lease.push(Event::Reply(Box::new(reply)));
            if is_cut_off {
                self.save().await?;
                return Err(Failure::cut_off().into());
            } else if is_answer {
                self.lease.push(Event::Done {
                    status: Status::Finished,
                });
            }
            self.save().await?;
            if !is_answer {
                self.run_calls(&toolbox).await?;
            }
            if self.lease.log.status().is_some() {
                return Ok(());
            }
            self.check_progress(first)?;
        }
        Err(Halt::Failed(format!(
            "The model took {MAX_MODEL_CALLS} steps without finishing. Retry lets it go on."
        )))
    }

    /// One reply. If the provider finds the history too long, it is trimmed further and sent again.
    async fn ask(&mut self, model: &Model, prompt: &str, toolbox: &Toolbox) -> Result<Reply, Halt> {
        let documents = self
            .agent
            .documents(self.context.user.id, &self.lease.log, model)
            .await?;
        let (specs, catalog) = (toolbox.specs(), self.catalog.clone());
        let window = Window {
            prompt,
            tools: &specs,
            skills: catalog.offered(),
            documents: &documents,
            tokens: model.window,
        };
        let mut budget = model.input_budget();
        loop {
            let mut history = History::build(&self.lease.log, &window);
            if history.tokens > budget {
                let trimmed =
                    trim::plan(&self.lease.log, &window, budget).ok_or_else(|| model.too_long())?;
                self.lease.push(trimmed);
                self.save().await?;
                history = History::build(&self.lease.log, &window);
            }
            let History {
                messages,
                tokens,
                prefix,
            } = history;
            let show = |text: &str| {
                self.live
                    .progress
                    .send_modify(|progress| progress.draft.push_str(text))
            };
            match self
                .unless_stopped(model.reply(messages, &specs, show))
                .await?
            {
                Err(failure) if failure.kind == FailureKind::TooLong => budget = tokens * 3 / 4,
                replied => return Ok(Reply { prefix, ..replied? }),
            }
        }
    }

    async fn ask_offline(&self) -> Result<Reply, Halt> {
        Ok(
            match self
                .unless_stopped(self.agent.host.offline(&self.context, &self.lease.log))
                .await?
            {
                OfflineStep::Say(text) => Reply::saying(text),
                OfflineStep::Call(calls) => {
                    let blocks = calls.into_iter().filter_map(|(name, arguments)| {
                        let id = format!("call_{}", random_id::<6>());
                        Some(AssistantContent::tool_call(
                            id,
                            ToolName::new(name).ok()?,
                            arguments,
                        ))
                    });
                    Reply::new(AssistantMessage::new(blocks.collect()), Usage::default())
                }
            },
        )
    }

    /// Ends a run whose model keeps making the same failing call.
    fn check_progress(&self, first: usize) -> Result<(), Halt> {
        let exchanges = self.lease.log.exchanges(first..self.lease.log.0.len());
        let failed: Vec<_> = exchanges
            .iter()
            .filter(|e| e.result.is_some_and(|result| !result.ok))
            .map(|e| &e.call)
            .collect();
        for call in &failed {
            let repeats = failed
                .iter()
                .filter(|other| other.name == call.name && other.arguments == call.arguments);
            if repeats.count() >= MAX_REPEATED_FAILURES {
                return Err(Halt::Failed(format!(
                    "The model made the same failing call to {} {MAX_REPEATED_FAILURES} times. \
                     Rephrase the request, or try another model.",
                    call.name
                )));
            }
        }
        Ok(())
    }

    /// Only waiting is ever cancelled, never a write.
    pub async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Result<T, Halt> {
        self.live
            .stop
            .run_until_cancelled(work)
            .await
            .ok_or(Halt::Stopped)
    }

    async fn save(&mut self) -> Result<()> {
        let tx = self.agent.store.begin().await?;
        self.commit(tx).await
    }

    /// Followers see an event only once it is stored.
    pub async fn commit(&mut self, tx: Tx) -> Result<()> {
        self.lease.commit(tx).await?;
        self.live.progress.send_modify(|progress| {
            progress
                .events
                .extend_from_slice(&self.lease.log.0[progress.events.len()..]);
            progress.draft.clear();
        });
        self.live.stored.send_replace(());
        Ok(())
    }

    async fn drive(mut self) {
        let outcome = AssertUnwindSafe(self.steps()).catch_unwind().await;
        let outcome = outcome
            .unwrap_or_else(|_| Err(Halt::Failed("Something went wrong in the server.".into())));
        // If this fails too, the lease runs out and whoever opens the thread next closes the run.
        if let Err(halt) = outcome
            && let Err(error) = self.end_early(halt).await
            && !matches!(error, Error::Busy)
        {
            tracing::error!(%error, "could not store the end of a run");
        }
        self.agent.runs.remove(&self.lease.thread, self.lease.run);
        self.live
            .progress
            .send_modify(|progress| progress.ended = true);
    }

    async fn end_early(&mut self, halt: Halt) -> Result<()> {
        let message = match halt {
            Halt::Stopped => None,
            Halt::Failed(message) => Some(message),
            Halt::Storage(Error::Busy) => return Ok(()),
            Halt::Storage(error) => {
                tracing::error!(%error, "a run could not use the database");
                Some("The database could not be reached, so the answer was not finished.".into())
            }
        };
        self.lease.log.0.truncate(self.lease.stored);
        let draft = self.live.progress.borrow().draft.clone();
        self.agent.keep_partial(&mut self.lease, draft);
        let mut tx = self.agent.store.begin().await?;
        self.lease
            .close_calls(&mut tx, ToolError::stopped())
            .await?;
        let status = if message.is_some() {
            Status::Failed
        } else {
            Status::Stopped
        };
        if let Some(message) = message {
            self.lease.push(Event::Error { message });
        }
        self.lease.push(Event::Done { status });
        self.commit(tx).await
    }
}
