//! Rows from before sources were recorded. The upgrade noted how imports left each, so whatever
//! differs from that is the user's doing.

use std::collections::HashMap;

use sqlx::FromRow;

use super::reader::Reader;
use crate::calendar::Period;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::ids::{CategoryId, TransactionId};
use crate::rows::{Source, Sources, Transaction, TransactionType};

/// The type, link and category that imports gave a row.
#[derive(Clone, Debug)]
pub struct ImportedFiling {
    kind: TransactionType,
    counterpart_id: Option<TransactionId>,
    category_id: Option<CategoryId>,
    category_name: String,
}

impl ImportedFiling {
    /// The row's sources, with each that is unknown put down to the file or to the user.
    pub fn sources_of(&self, row: &Transaction) -> Sources {
        let settled = |known: Source, is_as_imported: bool| match known {
            Source::Unknown if is_as_imported => Source::File,
            Source::Unknown => Source::User,
            known => known,
        };
        let has_same_type = (row.kind, row.counterpart_id) == (self.kind, self.counterpart_id);
        let has_same_category = row.category_id == self.category_id && !row.is_split();
        Sources {
            payee: row.payee_source(),
            category: settled(row.sources.category, has_same_category),
            kind: settled(row.sources.kind, has_same_type),
        }
    }

    /// Its category, if the user has since given that another name.
    pub fn renamed_category(&self, catalog: &Catalog) -> Option<CategoryId> {
        let category = catalog.category(self.category_id?)?;
        (category.name != self.category_name).then_some(category.id)
    }
}

impl Reader<'_> {
    pub async fn has_imported_filings(&mut self) -> Result<bool> {
        let found: Option<i64> = sqlx::query_scalar(
            "SELECT transaction_id FROM imported_filings WHERE ledger_id = $1 LIMIT 1",
        )
        .bind(self.ledger_id())
        .fetch_optional(self.connection())
        .await?;
        Ok(found.is_some())
    }

    /// Those of the rows that are dated in `period`, and of the rows that were deleted.
    pub async fn imported_filings(
        &mut self,
        period: Period,
    ) -> Result<HashMap<TransactionId, ImportedFiling>> {
        #[derive(FromRow)]
        struct FilingRow {
            transaction_id: i64,
            kind: String,
            counterpart_id: Option<i64>,
            category_id: Option<i64>,
            category_name: String,
        }
        if !self.has_imported_filings().await? {
            return Ok(HashMap::new());
        }
        let rows: Vec<FilingRow> = sqlx::query_as(
            "SELECT f.transaction_id, f.kind, f.counterpart_id, f.category_id, f.category_name \
             FROM imported_filings AS f \
             LEFT JOIN transactions AS t ON t.ledger_id = f.ledger_id AND t.id = f.transaction_id \
             WHERE f.ledger_id = $1 AND (t.id IS NULL OR t.date BETWEEN $2 AND $3)",
        )
        .bind(self.ledger_id())
        .bind(period.from.to_string())
        .bind(period.to.to_string())
        .fetch_all(self.connection())
        .await?;
        let mut filings = HashMap::with_capacity(rows.len());
        for row in rows {
            let filing = ImportedFiling {
                kind: row.kind.parse()?,
                counterpart_id: row.counterpart_id.map(TransactionId),
                category_id: row.category_id.map(CategoryId),
                category_name: row.category_name,
            };
            filings.insert(TransactionId(row.transaction_id), filing);
        }
        Ok(filings)
    }
}
