//! A receipt is its uploader's file. When they leave, the ledger keeps a copy.

use std::collections::BTreeSet;

use futures::TryStreamExt;
use sqlx::FromRow;
use store::{Tx, UserId};

use super::reader::Reader;
use crate::change::{ChangeSet, afters};
use crate::error::Result;
use crate::ledger::Ledger;

#[derive(FromRow)]
pub struct KeptFile {
    pub id: String,
    pub name: String,
    pub media_type: String,
    pub sha256: String,
    pub content: Vec<u8>,
}

impl Ledger {
    /// In the ledger of which `user` is still a member.
    pub async fn keep_file_in(&self, tx: &mut Tx, user: UserId, file: KeptFile) -> Result<()> {
        sqlx::query(
            "INSERT INTO kept_files (ledger_id, id, name, media_type, sha256, content) \
             SELECT ledger_id, $2, $3, $4, $5, $6 FROM ledger_members WHERE user_id = $1 \
             ON CONFLICT DO NOTHING",
        )
        .bind(user.0)
        .bind(file.id)
        .bind(file.name)
        .bind(file.media_type)
        .bind(file.sha256)
        .bind(file.content)
        .execute(&mut **tx)
        .await?;
        Ok(())
    }
}

impl Reader<'_> {
    pub async fn kept_file(&mut self, id: &str) -> Result<Option<KeptFile>> {
        let select = sqlx::query_as(
            "SELECT id, name, media_type, sha256, content FROM kept_files \
             WHERE ledger_id = $1 AND id = $2",
        );
        let select = select.bind(self.ledger_id()).bind(id);
        Ok(select.fetch_optional(self.connection()).await?)
    }

    /// The files of the rows that this user ever wrote. Those of deleted rows count too, since an
    /// undo can bring them back.
    pub async fn files_in_own_changes(&mut self) -> Result<BTreeSet<String>> {
        let mut bodies = sqlx::query_scalar::<_, Vec<u8>>(
            "SELECT body FROM changes WHERE ledger_id = $1 AND author_id = $2",
        )
        .bind(self.ledger_id())
        .bind(self.user_id())
        .fetch(self.connection());
        let mut ids = BTreeSet::new();
        while let Some(body) = bodies.try_next().await? {
            let changes = ChangeSet::from_bytes(&body)?;
            ids.extend(afters(&changes.transactions).filter_map(|row| row.file_id.clone()));
        }
        Ok(ids)
    }
}
