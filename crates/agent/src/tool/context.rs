//! What a tool is told about the call that it serves.

use std::sync::Arc;

use jiff::civil::Date;
use store::User;

use crate::skills::library::Skills;

pub const MAX_RESULT_BYTES: usize = 16 << 10;

#[derive(Clone)]
pub struct ToolContext {
    pub user: User,
    /// In the user's time zone.
    pub today: Date,
    /// The most that a result should hold; less for a model with a small window.
    pub result_bytes: usize,
    /// False for a call from outside any chat.
    pub in_thread: bool,
    /// For a tool that works on the user's skills.
    pub skills: Arc<Skills>,
}

impl ToolContext {
    pub(crate) fn fit_to_window(&mut self, window_tokens: usize) {
        self.result_bytes = MAX_RESULT_BYTES.min(window_tokens / 2);
    }
}
