//! What a gated tool proposes, and how that is shown to the user.
//! Cards are stored as JSON, and those already stored must keep loading.

use serde::{Deserialize, Serialize};

use crate::approval::cell::Cell;

pub struct Proposal {
    pub card: Card,
    /// The change itself, stored until it is decided.
    pub payload: Vec<u8>,
}

/// What the user sees before deciding. The server writes it, never the model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub summary: String,
    pub sections: Vec<Section>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    Table {
        title: String,
        columns: Vec<String>,
        rows: Vec<Vec<Cell>>,
    },
    Note(String),
    /// Shown in full, as written.
    Text {
        title: String,
        text: String,
    },
    /// An uploaded image or PDF, shown beside the values.
    Document {
        id: String,
        name: String,
        media_type: String,
    },
}
