//! A thread as the loop sees it: a log to append to and save, with a user who watches it grow
//! and may stop it.

use std::sync::Arc;

use store::Store;

use crate::error::{Error, Result};
use crate::host::Host;
use crate::run::halt::Halt;
use crate::thread::event::{Event, Reply, Status};
use crate::thread::live::LiveRun;
use crate::thread::log::Log;
use crate::thread::writer::ThreadWriter;
use crate::tool::output::ToolError;

pub struct RunningThread {
    store: Store,
    writer: ThreadWriter,
    live: Arc<LiveRun>,
}

impl RunningThread {
    pub fn new(store: Store, writer: ThreadWriter, live: Arc<LiveRun>) -> Self {
        Self {
            store,
            writer,
            live,
        }
    }

    pub fn log(&self) -> &Log {
        self.writer.log()
    }

    /// What is appended here is stored, and shown, by the next [`Self::save`].
    pub fn edit(&mut self) -> &mut ThreadWriter {
        &mut self.writer
    }

    /// Stores everything appended since the last save, all or nothing.
    pub async fn save(&mut self) -> Result<()> {
        let tx = self.store.begin().await?;
        self.writer.commit(tx).await?;
        self.live.show_stored(self.writer.log());
        Ok(())
    }

    /// Appends it, and saves.
    pub async fn add_reply(&mut self, reply: Reply) -> Result<()> {
        self.writer.append(Event::Reply(Box::new(reply)));
        self.save().await
    }

    /// Ends the run with its answer.
    pub async fn finish(&mut self, answer: Reply) -> Result<(), Halt> {
        self.writer.append(Event::Reply(Box::new(answer)));
        self.end(Status::Finished).await
    }

    /// Saves, and ends the run.
    pub async fn end(&mut self, status: Status) -> Result<(), Halt> {
        self.writer.end(status);
        Ok(self.save().await?)
    }

    /// Shows the user more of the reply that is being written.
    pub fn show_text(&self, text: &str) {
        self.live.show_text(text);
    }

    /// Gives up on `work` if the user stops the run. It is for waiting, never for a write.
    pub async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Result<T, Halt> {
        self.live.unless_stopped(work).await.ok_or(Halt::Stopped)
    }

    /// Leaves the log in order after a halt: it keeps the text that was shown, answers every open
    /// call, and says what happened.
    pub async fn end_early(&mut self, halt: Halt, host: &dyn Host) -> Result<()> {
        let is_stuck = matches!(halt, Halt::Stuck(_));
        let failure = match halt {
            Halt::Stopped => None,
            Halt::Failed(message) | Halt::Stuck(message) => Some(message),
            // The thread was deleted or taken over, so it is no longer ours to write to.
            Halt::Storage(Error::Busy) => return Ok(()),
            Halt::Storage(error) => {
                tracing::error!(%error, "a run could not use the database");
                Some("The database could not be reached, so the answer was not finished.".into())
            }
        };
        self.writer.discard_unsaved();
        self.writer.keep_partial_reply(self.live.draft(), host);
        self.writer.close_open_calls(ToolError::stopped());
        match failure {
            None => self.writer.end(Status::Stopped),
            Some(message) => {
                self.writer.append(Event::Error { message, is_stuck });
                self.writer.end(Status::Failed);
            }
        }
        self.save().await
    }
}
