//! A host's verdict on the text of a reply, which is stored with that reply.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The agent never looks inside. The host reads its own type back with `Reply::review`.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Review(Value);

impl Review {
    pub fn new(verdict: &impl Serialize) -> Self {
        Self(serde_json::to_value(verdict).expect("a review can be written as JSON"))
    }

    pub(crate) fn read<T: DeserializeOwned>(&self) -> Option<T> {
        // The error is left out of the log, since it may quote the user's figures.
        T::deserialize(&self.0)
            .inspect_err(|_| tracing::error!("a stored review no longer fits its type"))
            .ok()
    }
}
