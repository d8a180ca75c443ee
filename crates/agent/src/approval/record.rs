//! A card, and what became of it.

use serde_json::Value;
use strum::{EnumString, IntoStaticStr};

use crate::approval::card::Card;

#[derive(Debug)]
pub struct Approval {
    pub id: String,
    /// `None` if the call came from outside any thread.
    pub thread: Option<String>,
    pub card: Card,
    pub status: ApprovalStatus,
    /// The tool's result, once decided.
    pub receipt: Option<Value>,
    pub created_at: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum ApprovalStatus {
    Pending,
    Approved,
    Denied,
    /// By a new message, a stop or a crash.
    Withdrawn,
    /// What it would change has changed since, so it was previewed again.
    Stale,
    /// Approved, but the change was refused.
    Failed,
}

impl ApprovalStatus {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}
