//! What a tool makes for the user's eyes only. No model ever sees it.

use serde::Serialize;
use serde::de::DeserializeOwned;
use store::random_id;

use crate::error::Result;

/// One kind of artifact. It is stored as JSON, so those already stored must keep loading.
pub trait Artifact: Serialize + DeserializeOwned {
    /// Stored with each one, so it must never change.
    const KIND: &str;
    /// True for the kind that a host was storing before artifacts had kinds.
    const PREDATES_KINDS: bool = false;
}

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct StoredArtifact {
    pub id: String,
    pub kind: Option<String>,
    pub body: String,
}

impl StoredArtifact {
    pub fn new<A: Artifact>(artifact: &A) -> Self {
        Self {
            id: random_id::<8>(),
            kind: Some(A::KIND.to_owned()),
            body: serde_json::to_string(artifact).expect("an artifact can be written as JSON"),
        }
    }

    /// `None` if it is of another kind.
    pub fn read<A: Artifact>(&self) -> Result<Option<A>> {
        let is_that_kind = match &self.kind {
            Some(kind) => kind == A::KIND,
            None => A::PREDATES_KINDS,
        };
        if !is_that_kind {
            return Ok(None);
        }
        Ok(Some(serde_json::from_str(&self.body)?))
    }
}
