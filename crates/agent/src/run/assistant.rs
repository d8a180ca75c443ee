//! Gets the next reply to a thread: from the user's model, or from the host if there is none.

use std::sync::Arc;

use store::Store;

use crate::host::{Host, OfflineStep, review};
use crate::model::client::Model;
use crate::model::failure::{Failure, FailureKind};
use crate::run::documents;
use crate::run::halt::Halt;
use crate::run::objection::Objection;
use crate::run::running_thread::RunningThread;
use crate::thread::event::Reply;
use crate::thread::history::{History, Window};
use crate::thread::log::Log;
use crate::thread::trim;
use crate::tool::toolbox::Toolbox;

pub struct Assistant {
    pub store: Store,
    pub host: Arc<dyn Host>,
    /// `None` when the provider is `offline`.
    pub model: Option<Model>,
    pub prompt: String,
}

impl Assistant {
    /// The next reply, reviewed by the host. Its text is shown to the user as it arrives.
    pub async fn reply(
        &self,
        thread: &mut RunningThread,
        toolbox: &Toolbox<'_>,
    ) -> Result<Reply, Halt> {
        let mut reply = match &self.model {
            Some(model) => self.ask_model(model, thread, toolbox).await?,
            None => self.ask_host(thread, toolbox).await?,
        };
        reply.review = review(&*self.host, thread.log(), &reply.text());
        Ok(reply)
    }

    /// What is wrong with an answer, if a model wrote it and could do better.
    pub fn objection(&self, log: &Log, answer: &Reply, toolbox: &Toolbox) -> Option<Objection> {
        self.model.as_ref()?;
        Objection::to_any_answer(log, answer, &toolbox.specs())
            .or_else(|| self.host.objection(&self.prompt, log, answer))
    }

    /// An answer that no model wrote.
    pub fn saying(&self, log: &Log, text: String) -> Reply {
        let mut reply = Reply::saying(text);
        reply.review = review(&*self.host, log, &reply.text());
        reply
    }

    async fn ask_model(
        &self,
        model: &Model,
        thread: &mut RunningThread,
        toolbox: &Toolbox<'_>,
    ) -> Result<Reply, Halt> {
        let user = toolbox.context.user.id;
        let documents =
            documents::of_latest_message(&self.store, user, thread.log(), model).await?;
        let tools = toolbox.specs();
        let window = Window {
            prompt: &self.prompt,
            tools: &tools,
            skills: toolbox.catalog.offered(),
            documents: &documents,
            tokens: model.window(),
            today: toolbox.context.today,
        };

        let mut budget = model.input_budget();
        // What the user is told if no trim is enough.
        let mut too_long = model.too_long();
        loop {
            let mut history = History::build(thread.log(), &window);
            if history.tokens > budget {
                let Some(trimmed) = trim::plan(thread.log(), &window, budget) else {
                    return Err(too_long.into());
                };
                thread.edit().append(trimmed);
                thread.save().await?;
                history = History::build(thread.log(), &window);
            }

            let output_cap = model.output_cap(history.tokens);
            let show = |text: &str| thread.show_text(text);
            let asking = model.reply(history.messages, &tools, output_cap, show);
            match thread.unless_stopped(asking).await? {
                Ok(mut reply) => {
                    reply.prefix = history.prefix;
                    return Ok(reply);
                }
                // Our count of tokens was too low, or the provider takes less than we thought.
                Err(failure) if trimming_may_help(&failure, &window) => {
                    budget = history.tokens * 3 / 4;
                    too_long = failure;
                }
                Err(failure) => return Err(failure.into()),
            }
        }
    }

    async fn ask_host(&self, thread: &RunningThread, toolbox: &Toolbox<'_>) -> Result<Reply, Halt> {
        let asking = self.host.offline(toolbox.context, thread.log());
        match thread.unless_stopped(asking).await? {
            OfflineStep::Say(text) => Ok(Reply::saying(text)),
            OfflineStep::Call(calls) => Ok(Reply::calling(calls)),
        }
    }
}

fn trimming_may_help(failure: &Failure, window: &Window) -> bool {
    match failure.kind {
        FailureKind::TooLong => true,
        // Beside an image or a PDF, the bytes of the text count for nothing.
        FailureKind::TooLarge => window.documents.is_empty(),
        FailureKind::Passing { .. } | FailureKind::Lasting => false,
    }
}
