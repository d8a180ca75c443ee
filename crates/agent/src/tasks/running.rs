//! Starts tasks when they are due, and notes how their runs ended.
//!
//! One transaction moves a task's next run on and stores the message that starts this one. So a
//! run happens once among any number of servers, and a crash neither loses nor doubles it. The next
//! run is counted from now, so downtime costs one run however many were missed.

use std::time::Duration;

use jiff::SignedDuration;
use jiff::civil::DateTime;
use store::{Job, Tx, User, UserId};

use crate::agent::Agent;
use crate::commands::Sender;
use crate::error::{Error, Result};
use crate::skills::catalog::Catalog;
use crate::storage::task_runs::{self, OpenRun};
use crate::storage::{tasks, threads};
use crate::tasks::run::{Ending, History};
use crate::tasks::task::{MAX_FAILURES, Task};
use crate::thread::event::{Event, Status};
use crate::thread::writer::ThreadWriter;

/// Shorter than the job runner's own round, so that it is due in every round.
const INTERVAL: Duration = Duration::from_secs(30);
/// No change of time zone puts the user's clock back this far.
const MAX_ZONE_SHIFT: SignedDuration = SignedDuration::from_hours(48);

pub fn job(agent: Agent) -> Job {
    Job::new("run-tasks", INTERVAL, move || {
        let agent = agent.clone();
        async move { agent.run_due_tasks().await }
    })
}

/// A run that is about to start.
pub struct Start<'a> {
    task: &'a Task,
    title: String,
    now_ms: i64,
    /// `None` for a run that the user asked for, which leaves the schedule alone.
    next_due: Option<DateTime>,
}

impl Start<'_> {
    /// It is `Busy` if another server has started this run, or the user has just changed the task.
    pub async fn record(&self, tx: &mut Tx, thread: &str) -> Result<()> {
        let mut task = tasks::lock(tx, self.task.user, &self.task.id).await?;
        if self.next_due.is_some() {
            if task.due != self.task.due || task.definition != self.task.definition {
                return Err(Error::Busy);
            }
            task.due = self.next_due;
            tasks::update(tx, &task).await?;
        }
        threads::touch(tx, thread, &self.title, self.now_ms).await?;
        threads::mark_unread(tx, thread).await?;
        task_runs::insert(tx, &task, thread, self.now_ms).await
    }

    /// Without its skill the model would improvise, at a cost, and the task would seem to work.
    pub fn fail_if_skill_is_gone(&self, thread: &mut ThreadWriter, skills: &Catalog) {
        if let Err(refusal) = self.task.definition.check_skills(skills) {
            thread.append(Event::Error {
                is_stuck: false,
                message: refusal.to_string(),
            });
            thread.end(Status::Failed);
        }
    }
}

impl Agent {
    /// Starts the task now, also if it is paused. Returns the new thread's id.
    pub async fn run_task(&self, user: &User, id: &str) -> Result<String> {
        let task = self.tasks().get(user.id, id).await?;
        self.start_task(user, &task, None).await
    }

    /// The user's tasks, oldest first, with their runs.
    pub async fn task_histories(&self, user: UserId) -> Result<Vec<(Task, History)>> {
        self.close_ended_runs(user).await?;
        let mut histories = Vec::new();
        for task in self.tasks().list(user).await? {
            let history = task_runs::history(&self.store, &task.id).await?;
            histories.push((task, history));
        }
        Ok(histories)
    }

    /// One round of the job. A task that cannot be started stays due, and holds up no other.
    pub async fn run_due_tasks(&self) -> Result<()> {
        for user in self.store.users().await? {
            // First, since a third failure pauses its task.
            if let Err(error) = self.close_ended_runs(user.id).await {
                tracing::warn!(%error, "could not note how a task's run ended");
            }
            for task in self.tasks().list(user.id).await? {
                match self.start_if_due(&user, &task).await {
                    Ok(()) | Err(Error::Busy | Error::NotFound(_)) => {}
                    Err(error) => tracing::warn!(%error, "could not start a task"),
                }
            }
        }
        Ok(())
    }

    async fn start_if_due(&self, user: &User, task: &Task) -> Result<()> {
        let now = self.store.clock().now();
        let zone = user.zone();
        let schedule = &task.definition.schedule;
        let Some(next_run) = task.next_run(&zone) else {
            return Ok(());
        };
        if next_run <= now {
            if let Some(next_due) = schedule.next_after_run(now, &zone) {
                self.start_task(user, task, Some(next_due)).await?;
            }
            return Ok(());
        }

        let was_set_by_a_fast_clock = task.due > schedule.next(now + MAX_ZONE_SHIFT, &zone);
        if was_set_by_a_fast_clock {
            self.reschedule_from_now(user, &task.id).await?;
        }
        Ok(())
    }

    async fn reschedule_from_now(&self, user: &User, id: &str) -> Result<()> {
        let now = self.store.clock().now();
        let mut tx = self.store.begin().await?;
        let mut task = tasks::lock(&mut tx, user.id, id).await?;
        if !task.is_paused() {
            task.due = Some(task.definition.first_due(now, &user.zone())?);
            tasks::update(&mut tx, &task).await?;
        }
        Ok(tx.commit().await?)
    }

    async fn start_task(
        &self,
        user: &User,
        task: &Task,
        next_due: Option<DateTime>,
    ) -> Result<String> {
        let today = user.today(self.store.clock());
        let start = Start {
            task,
            title: format!("{} · {}", today.strftime("%-d %b"), task.definition.name()),
            now_ms: self.store.clock().now_ms(),
            next_due,
        };
        let thread = self.threads.create(user.id).await?;
        let message = task.definition.prompt.as_str().into();
        let starting = self.start_turn(user, &thread, message, Sender::Task(&start));
        if let Err(refusal) = starting.await {
            self.threads.delete(user.id, &thread).await?;
            return Err(refusal);
        }
        Ok(thread)
    }

    /// Their logs say how runs ended, whichever server ran them and whether or not it is alive.
    pub(crate) async fn close_ended_runs(&self, user: UserId) -> Result<()> {
        for run in task_runs::open(&self.store, user).await? {
            let ending = match &run.thread_id {
                Some(thread) => match self.threads.read(user, thread).await {
                    Ok(thread) => Ending::of(&thread.log),
                    Err(Error::NotFound(_)) => Some(Ending::of_deleted_thread()),
                    Err(error) => return Err(error),
                },
                None => Some(Ending::of_deleted_thread()),
            };
            if let Some(ending) = ending {
                self.close_run(user, &run, &ending).await?;
            }
        }
        Ok(())
    }

    async fn close_run(&self, user: UserId, run: &OpenRun, ending: &Ending) -> Result<()> {
        let mut tx = self.store.begin().await?;
        let mut task = match tasks::lock(&mut tx, user, &run.task_id).await {
            // It has just been deleted, with its runs.
            Err(Error::NotFound(_)) => return Ok(()),
            locked => locked?,
        };
        let was_open = task_runs::close(&mut tx, run.id, ending).await?;
        if !was_open {
            return Ok(());
        }
        match ending.status {
            Status::Finished | Status::Waiting => task.failures = 0,
            Status::Failed => task.failures += 1,
            Status::Stopped => {}
        }
        if task.failures >= MAX_FAILURES {
            task.due = None;
        }
        tasks::update(&mut tx, &task).await?;
        Ok(tx.commit().await?)
    }
}
