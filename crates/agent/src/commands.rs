//! What a user can do in a thread. Each command is one transaction, and may start a run.

use store::{User, UserId};

use crate::skills::Switch;
use crate::threads::title_from;
use crate::{Agent, Attachment, Cursor, Error, Event, Result, Status, ToolError};

pub const MAX_MESSAGE_BYTES: usize = 64 << 10;
const MAX_ATTACHMENTS: usize = 10;

#[derive(Debug, Default)]
pub struct Message {
    pub text: String,
    /// Ids from [`Agent::save_file`].
    pub files: Vec<String>,
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            files: Vec::new(),
        }
    }
}

impl Message {
    fn check(&self) -> Result<()> {
        if self.text.len() > MAX_MESSAGE_BYTES {
            let limit = MAX_MESSAGE_BYTES >> 10;
            Err(Error::TooLarge(format!(
                "A message can be {limit} KiB at most. Shorten it, or attach a file."
            )))
        } else if self.files.len() > MAX_ATTACHMENTS {
            Err(Error::TooLarge(format!(
                "A message can have {MAX_ATTACHMENTS} files at most. Send the rest after it."
            )))
        } else if self.text.trim().is_empty() && self.files.is_empty() {
            Err(Error::Refused("The message is empty.".into()))
        } else {
            Ok(())
        }
    }
}

impl Agent {
    /// Stores the message, withdraws pending cards and starts a run. Follow it from the cursor.
    pub async fn send(&self, user: &User, thread: &str, message: Message) -> Result<Cursor> {
        message.check()?;
        let text = message.text.trim().to_owned();
        let (files, mut wanted) = self.attachments(user, &message.files).await?;
        let named = text
            .split_whitespace()
            .map_while(|word| word.strip_prefix('/'));
        wanted.extend(named.map(|name| name.trim_end_matches([',', ':', '.']).to_lowercase()));
        let catalog = self.skills.sync(user.id).await;
        let (mut tx, mut lease) = self.claim(user.id, thread).await?;

        let start = Cursor::at(lease.log.0.len());
        let superseded =
            "The user sent a new message instead of approving this. Nothing was changed.";
        lease
            .close_calls(&mut tx, ToolError::new("superseded", superseded))
            .await?;
        for skill in catalog.offered().iter() {
            let is_mentioned =
                |event: &Event| matches!(event, Event::Skill { name, .. } if *name == skill.name);
            let starts_on = catalog.switch(&skill.name) == Switch::AlwaysOn
                && !lease.log.0.iter().any(|e| is_mentioned(e));
            if starts_on || (wanted.contains(&skill.name) && !lease.log.is_active(&skill.name)) {
                lease.push(Event::Skill {
                    name: skill.name.clone(),
                    active: true,
                    call: None,
                });
            }
        }
        sqlx::query("UPDATE threads SET updated_at = $2, title = CASE WHEN title = '' THEN $3 ELSE title END WHERE id = $1")
            .bind(thread)
            .bind(self.store.clock().now_ms())
            .bind(title_from(files.first().filter(|_| text.is_empty()).map_or(&text, |file| &file.name)))
            .execute(&mut *tx)
            .await?;
        lease.push(Event::User {
            text,
            today: user.today(self.store.clock()),
            files,
        });
        self.commit_and_run(tx, lease, user, Some(catalog)).await?;
        Ok(start)
    }

    /// The files as the log keeps them, and the skills that they call for.
    async fn attachments(
        &self,
        user: &User,
        ids: &[String],
    ) -> Result<(Vec<Attachment>, Vec<String>)> {
        let (mut files, mut skills) = (Vec::new(), Vec::new());
        for id in ids {
            let file = self.file(user.id, id).await?;
            let attached = self
                .host
                .attach(&self.tool_context(user), &file)
                .await
                .map_err(Error::Refused)?;
            skills.extend(attached.skill);
            files.push(Attachment {
                id: file.id,
                name: file.name,
                media_type: file.media_type,
                note: attached.note,
            });
        }
        Ok((files, skills))
    }

    /// Carries on from a run that failed or was stopped.
    pub async fn retry(&self, user: &User, thread: &str) -> Result<Cursor> {
        let (tx, mut lease) = self.claim(user.id, thread).await?;
        if !matches!(lease.log.status(), Some(Status::Failed | Status::Stopped)) {
            return Err(Error::Refused("There is nothing to retry.".into()));
        }
        let start = Cursor::at(lease.log.0.len());
        lease.push(Event::Retried);
        self.commit_and_run(tx, lease, user, None).await?;
        Ok(start)
    }

    /// Stops the run, wherever it is, or withdraws the cards that the thread is waiting on.
    pub async fn stop(&self, user: UserId, thread: &str) -> Result<()> {
        if let Some(live) = self.runs.get(thread).filter(|live| live.user == user) {
            live.stop.cancel();
            let _ = live
                .progress
                .subscribe()
                .wait_for(|progress| progress.ended)
                .await;
        }
        match self.claim(user, thread).await {
            Ok((mut tx, mut lease)) => {
                if lease.log.status() == Some(Status::Waiting) {
                    lease.close_calls(&mut tx, ToolError::stopped()).await?;
                    lease.push(Event::Done {
                        status: Status::Stopped,
                    });
                }
                lease.commit(tx).await
            }
            Err(Error::Busy) => {
                let ask =
                    sqlx::query("UPDATE threads SET stop_requested = 1 WHERE id = $1").bind(thread);
                Ok(ask.execute(self.store.writer()).await.map(drop)?)
            }
            Err(error) => Err(error),
        }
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
        let (tx, mut lease) = self.claim(user, thread).await?;
        // A skill that was deleted or switched off while active can still be deactivated.
        if !is_offered && (active || !lease.log.is_active(name)) {
            return Err(Error::NotFound("skill"));
        }
        // Also recorded when it changes nothing yet, to overrule "always on".
        if !(active && lease.log.is_active(name)) {
            lease.push(Event::Skill {
                name: name.to_owned(),
                active,
                call: None,
            });
        }
        lease.commit(tx).await
    }
}
