//! Something that a tool makes for the user's eyes only. No model ever sees it.

#[derive(Debug, Clone)]
pub struct NewArtifact {
    pub id: String,
    /// JSON.
    pub body: String,
}
