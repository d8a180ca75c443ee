//! Text and its place on the page, in points from the top left.

use serde::{Deserialize, Serialize};

/// Everything on one baseline, from left to right.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// Counting from 1.
    pub page: u32,
    pub baseline: f32,
    pub font_size: f32,
    pub phrases: Vec<Phrase>,
}

/// Words with no more than a space between them, as in one cell of a table. It is never empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phrase(pub Vec<Word>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Word {
    pub span: Span,
    pub text: String,
}

/// A stretch of the page's width.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub left: f32,
    pub right: f32,
}

impl Span {
    /// The width that both cover. It is negative by the gap between them, if there is one.
    pub fn overlap(self, other: Self) -> f32 {
        self.right.min(other.right) - self.left.max(other.left)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.overlap(other) > 0.0
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            right: self.right.max(other.right),
        }
    }
}
