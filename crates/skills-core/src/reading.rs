//! Reads a skill's files as text, whole or a page at a time.

use std::borrow::Cow;

use crate::files;
use crate::skill::Skill;
use crate::text::{self, listed, quoted};

/// A stretch of a text file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    pub text: String,
    /// Where the next page starts, or `None` at the end of the file.
    pub next_offset: Option<usize>,
}

/// Why a file of a skill could not be read as text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("The skill has no file {}. Its files are: {available}.", quoted(.path))]
    Missing { path: String, available: String },
    #[error("{} is not UTF-8 text, so it cannot be read.", quoted(.path))]
    Binary { path: String },
    #[error("Offset {offset} is past the end of the file, which has {length} bytes. Start at 0.")]
    PastEnd { offset: usize, length: usize },
}

impl Skill {
    /// The whole of a text file. `path` may start with `./` or be in another case.
    pub fn text(&self, path: &str) -> Result<Cow<'_, str>, ReadError> {
        let (path, content) = files::find(&self.files, path).ok_or_else(|| ReadError::Missing {
            path: path.to_owned(),
            available: listed(self.files.keys().map(String::as_str)),
        })?;
        text::decode(content).ok_or_else(|| ReadError::Binary { path: path.clone() })
    }

    /// Up to `max_bytes` of [`Skill::text`] from byte `offset`, and at least one whole character.
    pub fn read_text(
        &self,
        path: &str,
        offset: usize,
        max_bytes: usize,
    ) -> Result<Page, ReadError> {
        let text = self.text(path)?;
        if offset > text.len() {
            return Err(ReadError::PastEnd {
                offset,
                length: text.len(),
            });
        }
        let start = text.floor_char_boundary(offset);
        let last_that_fits = text.floor_char_boundary(start.saturating_add(max_bytes));
        let first_character_end = text.ceil_char_boundary(start + 1);
        let end = last_that_fits.max(first_character_end);
        Ok(Page {
            text: text[start..end].to_owned(),
            next_offset: (end < text.len()).then_some(end),
        })
    }
}
