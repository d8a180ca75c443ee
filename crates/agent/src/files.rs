//! Uploaded files, kept in the database.

use base64::prelude::{BASE64_STANDARD, Engine};
use rig_core::message::{DocumentMediaType, ImageMediaType, MimeType, UserContent};
use sha2::{Digest, Sha256};
use store::{Store, UserId, random_id};

use crate::model::Model;
use crate::run::Halt;
use crate::{Agent, Error, Event, Log, Result};

pub const MAX_FILE_BYTES: usize = 64 << 20;
/// For images and PDFs.
pub const MAX_DOCUMENT_BYTES: usize = 20 << 20;
const MAX_NAME_CHARS: usize = 200;
const PDF: &str = "application/pdf";
/// What models can be shown. None of them can run script in a browser.
const DOCUMENT_TYPES: [&str; 5] = ["image/png", "image/jpeg", "image/webp", "image/gif", PDF];

pub struct File {
    pub id: String,
    pub name: String,
    /// Told from the content: a document type, or `application/octet-stream`.
    pub media_type: String,
    pub content: Vec<u8>,
}

impl File {
    /// Whether it is an image or a PDF.
    pub fn is_document(&self) -> bool {
        DOCUMENT_TYPES.contains(&self.media_type.as_str())
    }

    pub async fn load(store: &Store, user: UserId, id: &str) -> Result<Self> {
        let select = sqlx::query_as(
            "SELECT name, media_type, content FROM files WHERE id = $1 AND user_id = $2",
        );
        let row = select
            .bind(id)
            .bind(user.0)
            .fetch_optional(store.reader())
            .await?;
        let (name, media_type, content) = row.ok_or(Error::NotFound("file"))?;
        Ok(Self {
            id: id.to_owned(),
            name,
            media_type,
            content,
        })
    }
}

impl Agent {
    /// Returns the file's id. The same content always gets the same id.
    pub async fn save_file(&self, user: UserId, name: &str, content: Vec<u8>) -> Result<String> {
        let document_type = infer::get(&content)
            .map(|kind| kind.mime_type())
            .filter(|mime| DOCUMENT_TYPES.contains(mime));
        let (what, limit) = document_type.map_or(("A file", MAX_FILE_BYTES), |_| {
            ("An image or PDF", MAX_DOCUMENT_BYTES)
        });
        if content.len() > limit {
            return Err(Error::TooLarge(format!(
                "{what} can be {} MiB at most. Send it in smaller parts.",
                limit >> 20
            )));
        } else if content.is_empty() {
            return Err(Error::Refused("The file is empty.".into()));
        }
        let name = name
            .rsplit(['/', '\\'])
            .next()
            .filter(|name| !name.trim().is_empty())
            .unwrap_or("file");
        let ids: Vec<String> = sqlx::query_scalar(
            "INSERT INTO files (id, user_id, name, media_type, sha256, created_at, content) \
             VALUES ($1, $2, $3, $4, $5, $6, $7) \
             ON CONFLICT (user_id, sha256) DO UPDATE SET name = excluded.name RETURNING id",
        )
        .bind(random_id::<8>())
        .bind(user.0)
        .bind(
            name.chars()
                .filter(|c| !c.is_control())
                .take(MAX_NAME_CHARS)
                .collect::<String>(),
        )
        .bind(document_type.unwrap_or("application/octet-stream"))
        .bind(hex::encode(Sha256::digest(&content)))
        .bind(self.store.clock().now_ms())
        .bind(content)
        .fetch_all(self.store.writer())
        .await?;
        ids.into_iter().next().ok_or(Error::NotFound("file"))
    }

    pub async fn file(&self, user: UserId, id: &str) -> Result<File> {
        File::load(&self.store, user, id).await
    }

    /// The images and PDFs of the user's latest message. Later turns do not resend them.
    pub(crate) async fn documents(
        &self,
        user: UserId,
        log: &Log,
        model: &Model,
    ) -> Result<Vec<UserContent>, Halt> {
        let mut documents = Vec::new();
        let Some(Event::User { files, .. }) = log.0.get(log.turn_start()).map(AsRef::as_ref) else {
            return Ok(documents);
        };
        for attached in files
            .iter()
            .filter(|file| DOCUMENT_TYPES.contains(&file.media_type.as_str()))
        {
            let data = BASE64_STANDARD.encode(self.file(user, &attached.id).await?.content);
            let (kind, document) = match attached.media_type.as_str() {
                PDF => (
                    "PDFs",
                    UserContent::document_base64(data, Some(DocumentMediaType::PDF)),
                ),
                image => (
                    "images",
                    UserContent::image_base64(data, ImageMediaType::from_mime_type(image), None),
                ),
            };
            if !model.reads(&document) {
                return Err(Halt::Failed(format!(
                    "{} cannot read {kind}, so {} was not sent. Choose a model that can in Settings, then retry.",
                    model.name(),
                    attached.name
                )));
            }
            documents.push(document);
        }
        Ok(documents)
    }
}
