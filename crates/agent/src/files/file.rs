//! Saving and loading an upload.

use sha2::{Digest, Sha256};
use store::{Store, UserId};

use crate::error::{Error, Result};
use crate::storage::files::{self, FileRow};

const MIB: usize = 1 << 20;
pub const MAX_FILE_BYTES: usize = 64 * MIB;
const MAX_DOCUMENT_BYTES: usize = 20 * MIB;
const MAX_NAME_CHARS: usize = 200;
pub const DAY_MS: i64 = 24 * 60 * 60 * 1000;

pub const PDF: &str = "application/pdf";
/// What models can be shown. None of them can run script in a browser.
const DOCUMENT_TYPES: [&str; 5] = ["image/png", "image/jpeg", "image/webp", "image/gif", PDF];
/// The media type of every other file.
pub const OTHER_TYPE: &str = "application/octet-stream";

pub struct File {
    pub id: String,
    pub name: String,
    /// Told from the content: a document type, or `application/octet-stream`.
    pub media_type: String,
    /// Of its content, in hex.
    pub sha256: String,
    pub content: Vec<u8>,
}

impl File {
    /// Whether it is an image or a PDF.
    pub fn is_document(&self) -> bool {
        is_document_type(&self.media_type)
    }

    pub async fn load(store: &Store, user: UserId, id: &str) -> Result<Self> {
        let row = files::find(store, user, id).await?;
        let row = row.ok_or(Error::NotFound("file"))?;
        Ok(Self {
            id: id.to_owned(),
            name: row.name,
            media_type: row.media_type,
            sha256: row.sha256,
            content: row.content,
        })
    }

    /// Puts off the day when the file is swept. Uploading it, or attaching it, does so too.
    pub async fn mark_used(store: &Store, user: UserId, id: &str) -> Result<()> {
        // Once a day is enough, and SQLite rewrites the whole row, content and all.
        let a_day_ago = store.clock().now_ms() - DAY_MS;
        files::mark_used(store, user, id, a_day_ago).await
    }

    pub(crate) async fn save(
        store: &Store,
        user: UserId,
        name: &str,
        content: Vec<u8>,
    ) -> Result<String> {
        let media_type = media_type_of(&content);
        if content.is_empty() {
            return Err(Error::Refused("The file is empty.".into()));
        }
        if is_document_type(media_type) && content.len() > MAX_DOCUMENT_BYTES {
            return Err(too_large("An image or PDF", MAX_DOCUMENT_BYTES));
        }
        if content.len() > MAX_FILE_BYTES {
            return Err(too_large("A file", MAX_FILE_BYTES));
        }
        let row = FileRow {
            name: plain_name(name),
            media_type: media_type.to_owned(),
            sha256: hex::encode(Sha256::digest(&content)),
            content,
        };
        files::save(store, user, row).await
    }
}

pub fn is_document_type(media_type: &str) -> bool {
    DOCUMENT_TYPES.contains(&media_type)
}

fn media_type_of(content: &[u8]) -> &'static str {
    match infer::get(content) {
        Some(kind) if is_document_type(kind.mime_type()) => kind.mime_type(),
        _ => OTHER_TYPE,
    }
}

fn too_large(what: &str, limit: usize) -> Error {
    Error::TooLarge(format!(
        "{what} can be {} MiB at most. Send it in smaller parts.",
        limit / MIB
    ))
}

/// Without folders or control characters.
fn plain_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    if name.trim().is_empty() {
        return "file".into();
    }
    name.chars()
        .filter(|c| !c.is_control())
        .take(MAX_NAME_CHARS)
        .collect()
}
