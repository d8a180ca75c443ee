//! Starts each run in a task of its own, and sees that it ends in order whatever goes wrong.

use std::panic::{AssertUnwindSafe, resume_unwind};
use std::sync::Arc;

use futures::FutureExt;
use jiff::ToSpan;
use jiff::civil::Date;
use store::{Store, Tx, User};
use tracing::Instrument;

use crate::error::{Error, Result};
use crate::host::Host;
use crate::model::models::Models;
use crate::run::agent_loop;
use crate::run::assistant::Assistant;
use crate::run::halt::Halt;
use crate::run::running_thread::RunningThread;
use crate::skills::catalog::Catalog;
use crate::thread::event::Event;
use crate::thread::live::{LiveRun, LiveRuns};
use crate::thread::writer::ThreadWriter;
use crate::tool::context::ToolContext;
use crate::tool::host_tools::HostTools;
use crate::tool::toolbox::UserTools;

pub struct Runner {
    pub store: Store,
    pub host: Arc<dyn Host>,
    pub tools: Arc<HostTools>,
    pub models: Arc<Models>,
    pub live_runs: Arc<LiveRuns>,
}

impl Runner {
    /// Commits a command and, if the model has something to answer, starts a run.
    /// The user's skills are synced, unless the command passes a `catalog` that it just synced.
    pub async fn commit_and_run_if_due(
        self: &Arc<Self>,
        tx: Tx,
        mut thread: ThreadWriter,
        context: ToolContext,
        catalog: Option<Arc<Catalog>>,
    ) -> Result<()> {
        let runner = self.clone();
        // In a task of its own, so that a client that hangs up now cannot strand the thread.
        let committed = tokio::spawn(async move {
            thread.commit(tx).await?;
            if thread.log().is_running() {
                runner.start(thread, context, catalog).await;
            }
            Ok(())
        });
        committed
            .await
            .unwrap_or_else(|error| resume_unwind(error.into_panic()))
    }

    async fn start(
        self: Arc<Self>,
        thread: ThreadWriter,
        context: ToolContext,
        catalog: Option<Arc<Catalog>>,
    ) {
        let span = tracing::info_span!(
            "invoke_agent",
            gen_ai.operation.name = "invoke_agent",
            gen_ai.conversation.id = thread.id()
        );
        let live = self.live_runs.add(thread.lease().clone(), thread.log());
        let catalog = match catalog {
            Some(catalog) => catalog,
            None => context.skills.sync(context.user.id).await,
        };
        let tools = UserTools {
            host_tools: self.tools.clone(),
            catalog,
            context,
        };
        tokio::spawn(self.run_to_end(thread, tools, live).instrument(span));
    }

    async fn run_to_end(
        self: Arc<Self>,
        thread: ThreadWriter,
        tools: UserTools,
        live: Arc<LiveRun>,
    ) {
        let mut thread = RunningThread::new(self.store.clone(), thread, live.clone());
        let running = AssertUnwindSafe(self.run(&mut thread, tools));
        let outcome = match running.catch_unwind().await {
            Ok(outcome) => outcome,
            Err(_panic) => Err(Halt::Failed("Something went wrong in the server.".into())),
        };
        if let Err(halt) = outcome {
            match thread.end_early(halt, &*self.host).await {
                Ok(()) | Err(Error::Busy) => {}
                // The lease will run out, and whoever opens the thread next closes the run.
                Err(error) => tracing::error!(%error, "could not store the end of a run"),
            }
        }
        self.live_runs.remove(&live);
    }

    async fn run(&self, thread: &mut RunningThread, mut tools: UserTools) -> Result<(), Halt> {
        let user = &tools.context.user;
        let model = self.models.connect(user.id).await?;
        let mut prompt = String::new();
        if let Some(model) = &model {
            prompt = self.prompt(&tools).await?;
            self.pass_on_news(thread, user).await?;
            tools.context.fit_to_window(model.window());
        }
        let assistant = Assistant {
            store: self.store.clone(),
            host: self.host.clone(),
            model,
            prompt,
        };
        agent_loop::run(thread, &assistant, &tools).await
    }

    /// What changes least comes first, for providers' caches.
    async fn prompt(&self, tools: &UserTools) -> Result<String, Halt> {
        let notes = self.host.notes(&tools.context.user).await;
        let mut parts = vec![
            tools.catalog.offered().prompt(self.host.prompt()),
            notes.map_err(Halt::Failed)?,
            dates(tools.context.today),
        ];
        parts.retain(|part| !part.is_empty());
        Ok(parts.join("\n\n"))
    }

    async fn pass_on_news(&self, thread: &mut RunningThread, user: &User) -> Result<(), Halt> {
        let news = self.host.news(user, thread.log()).await;
        let news = news.map_err(Halt::Failed)?;
        if news.is_empty() {
            return Ok(());
        }
        for text in news {
            thread.edit().append(Event::Note { text });
        }
        Ok(thread.save().await?)
    }
}

/// The months are spelt out, since a small model cannot count back from January.
fn dates(today: Date) -> String {
    let last_month = today.saturating_sub(1.month());
    format!(
        "Today is {}. This month is {}. Last month was {}.",
        today.strftime("%A %F"),
        today.strftime("%Y-%m"),
        last_month.strftime("%Y-%m")
    )
}
