//! Rows from before sources were recorded. Only the change log tells what the user did to them.

use std::collections::HashMap;

use futures::TryStreamExt;

use super::reader::Reader;
use crate::change::ChangeSet;
use crate::error::Result;
use crate::ids::{CategoryId, TransactionId};
use crate::rows::{Transaction, TransactionType};

/// The type, category and link of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImportedFiling {
    kind: TransactionType,
    category_id: Option<CategoryId>,
    counterpart_id: Option<TransactionId>,
}

impl ImportedFiling {
    pub fn of(row: &Transaction) -> Self {
        Self {
            kind: row.kind,
            category_id: row.category_id,
            counterpart_id: row.counterpart_id,
        }
    }
}

impl Reader<'_> {
    pub async fn has_imported_rows_without_sources(&mut self) -> Result<bool> {
        // The type's source is the last in the column.
        let found: Option<i64> = sqlx::query_scalar(
            "SELECT id FROM transactions WHERE ledger_id = $1 AND import_key IS NOT NULL \
             AND (sources = '' OR sources LIKE '%,') LIMIT 1",
        )
        .bind(self.ledger_id())
        .fetch_optional(self.connection())
        .await?;
        Ok(found.is_some())
    }

    /// How imports alone left each row that they added. It reads the whole log.
    pub async fn imported_filings(&mut self) -> Result<HashMap<TransactionId, ImportedFiling>> {
        let sql = "SELECT body FROM changes WHERE ledger_id = $1 ORDER BY revision";
        let query = sqlx::query_scalar::<_, Vec<u8>>(sql).bind(self.ledger_id());
        let mut bodies = query.fetch(self.connection());
        let mut filings = HashMap::new();
        while let Some(body) = bodies.try_next().await? {
            let changes = ChangeSet::from_bytes(&body)?;
            if !changes.imports.iter().any(|edit| edit.before.is_none()) {
                continue;
            }
            for edit in &changes.transactions {
                let was_as_imported = edit.before.as_deref().is_none_or(|before| {
                    filings.get(&before.id) == Some(&ImportedFiling::of(before))
                });
                if let Some(after) = edit.after.as_deref().filter(|_| was_as_imported) {
                    filings.insert(after.id, ImportedFiling::of(after));
                }
            }
        }
        Ok(filings)
    }
}
