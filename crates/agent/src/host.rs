//! What an application gives the agent.

use async_trait::async_trait;
use serde_json::Value;
use skills_core::{Skill, ToolDef};
use store::{User, UserId};
use tokio::runtime::{Handle, RuntimeFlavor};

use crate::files::file::File;
use crate::run::objection::Objection;
use crate::thread::event::Reply;
use crate::thread::log::Log;
use crate::thread::review::Review;
use crate::tool::context::ToolContext;
use crate::tool::definition::Tool;

#[async_trait]
pub trait Host: Send + Sync + 'static {
    /// The base system prompt. Providers cache it, so it must not vary.
    fn prompt(&self) -> &str;

    /// Tools that are always offered.
    fn core_tools(&self) -> Vec<Tool>;

    /// Tools offered only while a built-in skill that names them in `metadata.brings` is active.
    fn hidden_tools(&self) -> Vec<Tool> {
        Vec::new()
    }

    /// Makes a tool, read-only or gated, from a skill's `tools.yaml`. `None` leaves it out.
    fn bundled_tool(&self, _skill: &Skill, _tool: &ToolDef) -> Option<Tool> {
        None
    }

    /// Says what is wrong with a skill's bundled tools. It may block.
    fn check_skill(&self, _skill: &Skill) -> Result<(), String> {
        Ok(())
    }

    /// Lasting facts about the user, added after the prompt.
    async fn notes(&self, _user: &User) -> Result<String, String> {
        Ok(String::new())
    }

    /// What has happened outside the thread that its model should now be told.
    async fn news(&self, _user: &User, _log: &Log) -> Result<Vec<String>, String> {
        Ok(Vec::new())
    }

    /// Decides what the model is told about an attached file, or refuses it with a reason.
    async fn attach(&self, _context: &ToolContext, _file: &File) -> Result<Attached, String> {
        Err("Files cannot be attached here.".into())
    }

    /// The ids of the user's uploads that the host's own data refers to. These are kept.
    async fn files_in_use(&self, _user: UserId) -> Result<Vec<String>, String> {
        Ok(Vec::new())
    }

    /// Checks the text of a reply against the log. The verdict is stored with the reply.
    /// It may block.
    fn review(&self, _log: &Log, _text: &str) -> Option<Review> {
        None
    }

    /// Why a model's answer, which has its review, should go back to it.
    fn objection(&self, _prompt: &str, _log: &Log, _answer: &Reply) -> Option<Objection> {
        None
    }

    /// Stands in for the model when the provider is `offline`.
    async fn offline(&self, _context: &ToolContext, _log: &Log) -> OfflineStep {
        OfflineStep::Say("No model is connected.".into())
    }
}

/// Calls [`Host::review`] once this thread has handed its other tasks to another, so that a long
/// review holds up no request. A runtime with a single thread cannot do that.
pub(crate) fn review(host: &dyn Host, log: &Log, text: &str) -> Option<Review> {
    match Handle::current().runtime_flavor() {
        RuntimeFlavor::MultiThread => tokio::task::block_in_place(|| host.review(log, text)),
        _ => host.review(log, text),
    }
}

#[derive(Default)]
pub struct Attached {
    /// Added to the user's message. Images and PDFs are also shown to the model, for one turn.
    pub note: String,
    /// A skill to activate for this file.
    pub skill: Option<String>,
    /// The host reads it, so the model is not shown it even if it is an image or a PDF.
    pub is_read_by_host: bool,
    /// Why the host could not read it, for a user who has no model.
    pub problem: Option<String>,
}

pub enum OfflineStep {
    Say(String),
    /// Tool names with their arguments.
    Call(Vec<(&'static str, Value)>),
}
