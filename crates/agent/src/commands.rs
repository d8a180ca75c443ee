//! What a user can do in a thread.
//!
//! Each command is one transaction: it claims the thread, appends events to its log, and commits.
//! If that leaves the model something to answer, a run of the loop starts in the background.
//! The command returns at once, with a cursor from which to follow the run.

use store::{User, UserId};

use crate::agent::Agent;
use crate::approval::decide::{Decision, Resumed};
use crate::error::{Error, Result};
use crate::files::file::File;
use crate::message::Message;
use crate::skills::catalog::{Catalog, Switch};
use crate::storage::sent_messages;
use crate::tasks::running::Start;
use crate::thread::event::{Attachment, Event, Status};
use crate::thread::follow::Cursor;
use crate::thread::log::Log;
use crate::thread::writer::ThreadWriter;
use crate::tool::context::ToolContext;
use crate::tool::output::ToolError;

/// Who sends a message. What they need noted is stored with it, or not at all.
pub(crate) enum Sender<'a> {
    User,
    /// A caller who may send it again.
    Retrying {
        fingerprint: &'a str,
    },
    /// The user, in place of the message whose index in the log is `turn`.
    Editing {
        fingerprint: &'a str,
        turn: usize,
    },
    Task(&'a Start<'a>),
}

impl Agent {
    /// Stores the message and starts a run. Cards that were waiting are withdrawn.
    pub async fn send(&self, user: &User, thread: &str, message: Message) -> Result<Cursor> {
        self.start_turn(user, thread, message, Sender::User).await
    }

    /// [`Self::send`], for a caller who may not hear the answer and try again. A retry with the
    /// same `id` stores nothing, and is told where the message is. With no `thread`, it starts one.
    pub async fn send_once(
        &self,
        user: &User,
        thread: Option<&str>,
        message: Message,
        id: &str,
    ) -> Result<Resumed> {
        let fingerprint = message.fingerprint(id, thread);
        if let Some(earlier) = self.find_sent(user.id, &fingerprint).await? {
            return Ok(earlier);
        }
        let is_new_thread = thread.is_none();
        let thread = match thread {
            Some(thread) => thread.to_owned(),
            None => self.threads.create(user.id).await?,
        };
        let sender = Sender::Retrying {
            fingerprint: &fingerprint,
        };
        let starting = self.start_turn(user, &thread, message, sender);
        let refusal = match starting.await {
            Ok(cursor) => return Ok(Resumed { thread, cursor }),
            Err(refusal) => refusal,
        };
        if is_new_thread {
            self.threads.delete(user.id, &thread).await?;
        }
        // A copy that came at the same moment may have got in first.
        self.find_sent(user.id, &fingerprint).await?.ok_or(refusal)
    }

    /// Takes back the latest message, whose index in the log is `turn`, and sends it again with
    /// this text. The model no longer sees the old one or its answer. A repeat does nothing.
    pub async fn edit_message(
        &self,
        user: &User,
        thread: &str,
        turn: usize,
        text: String,
    ) -> Result<()> {
        let log = self.thread(user.id, thread).await?.log;
        let Some(Event::User { files, .. }) = log.events().get(turn).map(|event| &**event) else {
            return Err(Error::NotFound("message"));
        };
        let files = files.iter().map(|file| file.id.clone()).collect();
        let message = Message { text, files };
        let fingerprint = message.fingerprint(&format!("edit {turn}"), Some(thread));
        let sender = Sender::Editing {
            fingerprint: &fingerprint,
            turn,
        };
        match self.start_turn(user, thread, message, sender).await {
            Err(refusal) if self.find_sent(user.id, &fingerprint).await?.is_none() => Err(refusal),
            _ => Ok(()),
        }
    }

    async fn find_sent(&self, user: UserId, fingerprint: &str) -> Result<Option<Resumed>> {
        let sent = sent_messages::find(&self.store, user, fingerprint).await?;
        Ok(sent.map(|sent| Resumed {
            thread: sent.thread_id,
            cursor: Cursor::at(sent.seq),
        }))
    }

    pub(crate) async fn start_turn(
        &self,
        user: &User,
        thread: &str,
        message: Message,
        sender: Sender<'_>,
    ) -> Result<Cursor> {
        message.check()?;
        let context = self.tool_context(user);
        let attached = self.attach(&context, &message.files).await?;
        let wanted_skills = [attached.skills, message.named_skills()].concat();
        let catalog = self.skills.sync(user.id).await;
        let text = message.text.trim().to_owned();

        let (mut tx, mut thread) = self.threads.claim(user.id, thread).await?;
        if let Sender::Editing { turn, .. } = sender {
            check_editable(thread.log(), turn)?;
        }
        let start = Cursor::at(thread.log().len());
        match sender {
            Sender::User => {}
            Sender::Retrying { fingerprint } | Sender::Editing { fingerprint, .. } => {
                sent_messages::insert(&mut tx, user.id, fingerprint, thread.id(), start.index)
                    .await?;
            }
            Sender::Task(run) => run.record(&mut tx, thread.id()).await?,
        }
        thread.close_open_calls(ToolError::superseded());
        if matches!(sender, Sender::Editing { .. }) {
            thread.append(Event::Retracted);
        }
        activate_skills(&mut thread, &catalog, &wanted_skills);
        self.threads
            .note_message(&mut tx, thread.id(), &text, &attached.files)
            .await?;
        thread.append(Event::User {
            text,
            today: context.today,
            files: attached.files,
        });
        if let Sender::Task(run) = sender {
            run.fail_if_skill_is_gone(&mut thread, &catalog);
        }
        self.runner
            .commit_and_run_if_due(tx, thread, context, Some(catalog))
            .await?;
        Ok(start)
    }

    /// Approves or denies one card. The run resumes once its last card is decided.
    /// For a card that was made outside any thread there is nothing to follow, and this is `None`.
    pub async fn decide(
        &self,
        user: &User,
        approval: &str,
        decision: Decision,
    ) -> Result<Option<Resumed>> {
        let context = self.tool_context(user);
        self.decider.decide(context, approval, decision).await
    }

    /// Carries on from a run that failed or was stopped.
    pub async fn retry(&self, user: &User, thread: &str) -> Result<Cursor> {
        let (tx, mut thread) = self.threads.claim(user.id, thread).await?;
        let ended_early = matches!(
            thread.log().status(),
            Some(Status::Failed | Status::Stopped)
        );
        if !ended_early {
            return Err(Error::Refused("There is nothing to retry.".into()));
        }
        let start = Cursor::at(thread.log().len());
        thread.append(Event::Retried);
        self.runner
            .commit_and_run_if_due(tx, thread, self.tool_context(user), None)
            .await?;
        Ok(start)
    }

    /// Stops the run, wherever it is, or withdraws the cards that the thread is waiting on.
    pub async fn stop(&self, user: UserId, thread: &str) -> Result<()> {
        if let Some(run) = self.live_runs.find(user, thread) {
            run.stop();
            run.ended().await;
        }
        let (tx, mut thread) = match self.threads.claim(user, thread).await {
            Ok(claimed) => claimed,
            Err(Error::Busy) => return self.threads.ask_other_server_to_stop(thread).await,
            Err(error) => return Err(error),
        };
        if thread.log().status() == Some(Status::Waiting) {
            thread.close_open_calls(ToolError::stopped());
            thread.end(Status::Stopped);
        }
        thread.commit(tx).await
    }

    /// Activates or deactivates a skill in one thread.
    pub async fn set_skill_active(
        &self,
        user: UserId,
        thread: &str,
        name: &str,
        active: bool,
    ) -> Result<()> {
        let is_offered = self.skills.sync(user).await.offered().get(name).is_some();
        let (tx, mut thread) = self.threads.claim(user, thread).await?;
        // A skill that was deleted or switched off while active can still be deactivated.
        let is_left_over = !active && thread.log().is_active(name);
        if !is_offered && !is_left_over {
            return Err(Error::NotFound("skill"));
        }
        if active {
            thread.activate_skill(name, None);
        } else {
            thread.deactivate_skill(name);
        }
        thread.commit(tx).await
    }

    /// Asks the host what to tell the model about each file.
    async fn attach(&self, context: &ToolContext, ids: &[String]) -> Result<AttachedFiles> {
        let mut all = AttachedFiles::default();
        for id in ids {
            let file = File::load(&self.store, context.user.id, id).await?;
            File::mark_used(&self.store, context.user.id, id).await?;
            let attached = self.host.attach(context, &file).await;
            let attached = attached.map_err(Error::Refused)?;
            all.skills.extend(attached.skill);
            all.files.push(Attachment {
                id: file.id,
                name: file.name,
                media_type: file.media_type,
                note: attached.note,
                is_read_by_host: attached.is_read_by_host,
                problem: attached.problem,
            });
        }
        Ok(all)
    }
}

#[derive(Default)]
struct AttachedFiles {
    files: Vec<Attachment>,
    /// The skills that the files call for.
    skills: Vec<String>,
}

fn check_editable(log: &Log, turn: usize) -> Result<()> {
    if turn == log.turn_start() && log.may_edit_latest_message() {
        return Ok(());
    }
    let reason = "That message can no longer be edited. Send this as a new one.";
    Err(Error::Refused(reason.into()))
}

/// Activates the skills that a message wants, and those that are always on.
fn activate_skills(thread: &mut ThreadWriter, catalog: &Catalog, wanted: &[String]) {
    for skill in catalog.offered().iter() {
        let is_always_on = catalog.switch(&skill.name) == Switch::AlwaysOn;
        // Only once in a thread, so that the user can take it out of this one.
        let starts_active = is_always_on && !thread.log().mentions_skill(&skill.name);
        if starts_active || wanted.contains(&skill.name) {
            thread.activate_skill(&skill.name, None);
        }
    }
}
