//! An amount in a reply and where it came from, as they are stored with the reply.

use agent::Reply;
use serde::{Deserialize, Serialize};

/// An amount in a reply.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub text: String,
    /// With `end`, its byte range in the reply's Markdown.
    pub start: usize,
    pub end: usize,
    /// `None` when it is not from the user's data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The result of the [`agent::Exchange`] with this `reply` and `index`.
    Result {
        reply: usize,
        call: usize,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        row: Option<usize>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        column: Option<usize>,
    },
    User,
    /// Of two traced figures in the same reply, by their text.
    Sum {
        of: [String; 2],
    },
    /// The first less the second.
    Difference {
        of: [String; 2],
    },
}

/// The figures that were found when the reply was written.
pub fn stored(reply: &Reply) -> Vec<Figure> {
    reply.review().unwrap_or_default()
}
