//! What a user sends.

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};

const MAX_MESSAGE_KIB: usize = 64;
const MAX_ATTACHMENTS: usize = 10;

#[derive(Debug, Default)]
pub struct Message {
    pub text: String,
    /// Ids from `Agent::save_file`.
    pub files: Vec<String>,
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            files: Vec::new(),
        }
    }
}

impl Message {
    pub(crate) fn check(&self) -> Result<()> {
        if self.text.len() > MAX_MESSAGE_KIB * 1024 {
            return Err(Error::TooLarge(format!(
                "A message can be {MAX_MESSAGE_KIB} KiB at most. Shorten it, or attach a file."
            )));
        }
        if self.files.len() > MAX_ATTACHMENTS {
            return Err(Error::TooLarge(format!(
                "A message can have {MAX_ATTACHMENTS} files at most. Send the rest after it."
            )));
        }
        if self.text.trim().is_empty() && self.files.is_empty() {
            return Err(Error::Refused("The message is empty.".into()));
        }
        Ok(())
    }

    /// The same for a retry, and for nothing else. The content counts too, so that a caller who
    /// uses an id again by mistake loses no message.
    pub(crate) fn fingerprint(&self, id: &str, thread: Option<&str>) -> String {
        let everything = serde_json::json!([id, thread, self.text.trim(), self.files]);
        hex::encode(Sha256::digest(everything.to_string()))
    }

    /// The skills that the message opens with, as in "/haiku about rain".
    pub(crate) fn named_skills(&self) -> Vec<String> {
        self.text
            .split_whitespace()
            .map_while(|word| word.strip_prefix('/'))
            .map(|name| name.trim_end_matches([',', ':', '.']).to_lowercase())
            .collect()
    }
}
