//! A card, and what became of it.

use serde::de::DeserializeOwned;
use serde_json::Value;
use strum::{EnumString, IntoStaticStr};

use crate::approval::card::Card;
use crate::tool::output::ToolError;

#[derive(Debug)]
pub struct Approval {
    pub id: String,
    /// `None` if the call came from outside any thread.
    pub thread: Option<String>,
    pub card: Card,
    pub status: ApprovalStatus,
    pub created_at: i64,
    /// The result that the call was given, once the card was decided.
    pub(crate) result: Option<Value>,
}

impl Approval {
    /// The output of the tool that made the change. `None` if no change was made, or if the output
    /// lacks the fields of `T`.
    pub fn receipt<T: DeserializeOwned>(&self) -> Option<T> {
        if self.status != ApprovalStatus::Approved {
            return None;
        }
        T::deserialize(self.result.as_ref()?).ok()
    }

    /// Why no change was made: the user's words for a denial, and the tool's for a refusal.
    pub fn reason(&self) -> Option<&str> {
        let result = self.result.as_ref()?;
        match self.status {
            ApprovalStatus::Denied => result["reason"].as_str(),
            ApprovalStatus::Failed | ApprovalStatus::Stale => Some(ToolError::shown_for(result)),
            ApprovalStatus::Pending | ApprovalStatus::Approved | ApprovalStatus::Withdrawn => None,
        }
    }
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
