//! Puts the parts together, and passes each request to the part that serves it.
//! What a user can do in a thread is in `commands.rs`.

use std::sync::Arc;

use futures::Stream;
use skills_core::{Registry, Skill};
use store::{Job, Store, User, UserId};

use crate::approval::decide::Decider;
use crate::approval::record::Approval;
use crate::error::{Error, Result};
use crate::files::deleted_thread::ThreadDocuments;
use crate::files::file::File;
use crate::files::sweep;
use crate::host::Host;
use crate::model::choice::ServerSettings;
use crate::model::models::Models;
use crate::run::runner::Runner;
use crate::skills::library::Skills;
use crate::storage::threads::ThreadSummary;
use crate::storage::{approvals, artifacts, leases, threads};
use crate::tasks::{Tasks, running};
use crate::thread::follow::{self, Cursor, Update};
use crate::thread::live::LiveRuns;
use crate::thread::threads::{Thread, Threads};
use crate::tool::artifact::Artifact;
use crate::tool::context::{MAX_RESULT_BYTES, ToolContext};
use crate::tool::definition::Tool;
use crate::tool::host_tools::HostTools;
use crate::tool::spec::ToolSpec;

/// Cheap to clone.
#[derive(Clone)]
pub struct Agent {
    pub(crate) store: Store,
    pub(crate) host: Arc<dyn Host>,
    pub(crate) tools: Arc<HostTools>,
    pub(crate) skills: Arc<Skills>,
    pub(crate) threads: Arc<Threads>,
    pub(crate) runner: Arc<Runner>,
    pub(crate) decider: Arc<Decider>,
    pub(crate) live_runs: Arc<LiveRuns>,
    models: Arc<Models>,
    tasks: Tasks,
}

impl Agent {
    pub fn new(
        store: Store,
        host: Arc<dyn Host>,
        built_in: Registry,
        models: ServerSettings,
    ) -> Self {
        let tools = Arc::new(HostTools::new(host.clone(), &built_in));
        let skills = Arc::new(Skills::new(store.clone(), built_in, tools.skill_check()));
        let models = Arc::new(Models::new(store.clone(), models));
        let live_runs = LiveRuns::start(store.clone());
        let threads = Arc::new(Threads {
            store: store.clone(),
            host: host.clone(),
            live_runs: live_runs.clone(),
        });
        let runner = Arc::new(Runner {
            store: store.clone(),
            host: host.clone(),
            tools: tools.clone(),
            models: models.clone(),
            live_runs: live_runs.clone(),
        });
        let decider = Arc::new(Decider {
            store: store.clone(),
            tools: tools.clone(),
            threads: threads.clone(),
            runner: runner.clone(),
        });
        Self {
            tasks: Tasks::new(store.clone()),
            store,
            host,
            tools,
            skills,
            threads,
            runner,
            decider,
            live_runs,
            models,
        }
    }

    pub fn models(&self) -> &Models {
        &self.models
    }

    pub fn skills(&self) -> &Skills {
        &self.skills
    }

    pub fn tasks(&self) -> &Tasks {
        &self.tasks
    }

    /// One of the host's own tools, core or hidden.
    pub fn host_tool(&self, name: &str) -> Option<&ToolSpec> {
        self.tools.get(name).map(Tool::spec)
    }

    /// Adds the skill, or replaces the user's skill of that name.
    pub async fn save_skill(&self, user: UserId, skill: Arc<Skill>) -> Result<()> {
        self.skills.save(user, skill).await
    }

    pub(crate) fn tool_context(&self, user: &User) -> ToolContext {
        ToolContext {
            user: user.clone(),
            today: user.today(self.store.clock()),
            result_bytes: MAX_RESULT_BYTES,
            in_thread: true,
            skills: self.skills.clone(),
        }
    }
}

/// Threads.
impl Agent {
    pub async fn create_thread(&self, user: UserId) -> Result<String> {
        self.threads.create(user).await
    }

    /// Threads with a message, newest first. `search` looks in titles, messages and answers.
    pub async fn threads(
        &self,
        user: UserId,
        search: &str,
        limit: usize,
    ) -> Result<Vec<ThreadSummary>> {
        self.threads.list(user, search, limit).await
    }

    pub async fn thread(&self, user: UserId, id: &str) -> Result<Thread> {
        self.threads.read(user, id).await
    }

    pub async fn thread_title(&self, user: UserId, id: &str) -> Result<String> {
        Ok(self.threads.state(user, id).await?.title)
    }

    /// How many threads tasks have started that the user has yet to open.
    pub async fn unread_thread_count(&self, user: UserId) -> Result<i64> {
        threads::count_unread(&self.store, user).await
    }

    pub async fn mark_thread_read(&self, user: UserId, id: &str) -> Result<()> {
        threads::mark_read(&self.store, user, id).await
    }

    pub async fn mark_all_threads_read(&self, user: UserId) -> Result<()> {
        threads::mark_all_read(&self.store, user).await
    }

    pub async fn rename_thread(&self, user: UserId, id: &str, title: &str) -> Result<()> {
        self.threads.rename(user, id, title).await
    }

    /// Changes that were approved in the thread stay. Images and PDFs that only it used do not.
    pub async fn delete_thread(&self, user: UserId, id: &str) -> Result<()> {
        // If a task started it, how that run ended is still only in its log.
        self.close_ended_runs(user).await?;
        let documents = ThreadDocuments::find(&self.store, user, id).await?;
        self.threads.delete(user, id).await?;
        documents.delete_unused(&self.store, &*self.host).await
    }

    /// Everything after `cursor`, in batches, until no run is left to wait for.
    pub fn follow(
        &self,
        user: UserId,
        thread: &str,
        cursor: Cursor,
    ) -> impl Stream<Item = Result<Vec<Update>>> + Send + use<> {
        follow::follow(self.threads.clone(), user, thread.to_owned(), cursor)
    }
}

/// Approvals, artifacts and files.
impl Agent {
    pub async fn approval(&self, user: UserId, id: &str) -> Result<Approval> {
        let approval = approvals::find(&self.store, user, id).await?;
        approval.ok_or(Error::NotFound("approval"))
    }

    /// Oldest first.
    pub async fn pending_approvals(&self, user: UserId) -> Result<Vec<Approval>> {
        approvals::pending(&self.store, user).await
    }

    pub async fn pending_approval_count(&self, user: UserId) -> Result<i64> {
        approvals::count_pending(&self.store, user).await
    }

    /// What a tool made for the user's eyes only. `None` if it is of another kind than `A`.
    pub async fn artifact<A: Artifact>(&self, user: UserId, id: &str) -> Result<Option<A>> {
        let artifact = artifacts::find(&self.store, user, id).await?;
        artifact.ok_or(Error::NotFound("artifact"))?.read()
    }

    /// Returns the file's id. The same content always gets the same id.
    pub async fn save_file(&self, user: UserId, name: &str, content: Vec<u8>) -> Result<String> {
        File::save(&self.store, user, name, content).await
    }

    pub async fn file(&self, user: UserId, id: &str) -> Result<File> {
        File::load(&self.store, user, id).await
    }
}

/// Starting and stopping a server.
impl Agent {
    /// For a server's start-up. SQLite has one server, so any run it lists is dead.
    pub async fn release_dead_runs(&self) -> Result<()> {
        if !self.store.is_shared() {
            leases::expire_all(&self.store).await?;
        }
        Ok(())
    }

    /// The work to do on a schedule, for [`Store::run_jobs`].
    pub fn jobs(&self) -> Vec<Job> {
        vec![
            sweep::job(self.store.clone(), self.host.clone()),
            running::job(self.clone()),
        ]
    }

    /// Stops the runs in this process, and waits until each has stored what it had.
    pub async fn shut_down(&self) {
        self.live_runs.stop_all().await;
    }
}
