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
        /// The call worked it out from numbers that it was given.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_calculated: bool,
    },
    User,
    /// Of traced figures in the same reply, by their text.
    Sum {
        of: Vec<String>,
    },
    /// The first less the second.
    Difference {
        of: [String; 2],
    },
    /// A multiple or a share, as `by` says: "× 12", "÷ 3" or "× 20%".
    Scaled {
        of: String,
        by: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Data,
    Calculated,
    /// By the user.
    Given,
    Unsupported,
}

impl Figure {
    pub fn kind(&self) -> Kind {
        match self.source {
            Some(Source::Result {
                is_calculated: false,
                ..
            }) => Kind::Data,
            Some(Source::User) => Kind::Given,
            Some(_) => Kind::Calculated,
            None => Kind::Unsupported,
        }
    }

    /// How it follows from the reply's other figures, as in "$5 + $6".
    pub fn working(&self) -> Option<String> {
        match self.source.as_ref()? {
            Source::Sum { of } => Some(of.join(" + ")),
            Source::Difference { of } => Some(of.join(" − ")),
            Source::Scaled { of, by } => Some(format!("{of} {by}")),
            Source::Result { .. } | Source::User => None,
        }
    }
}

/// The figures that were found when the reply was written.
pub fn stored(reply: &Reply) -> Vec<Figure> {
    reply.review().unwrap_or_default()
}
