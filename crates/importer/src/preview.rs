//! An import that is worked out, and not yet saved.

use ledger::{Applied, Catalog, ChangeSet, Draft, Ledger, Origin, Revision};
use serde::Serialize;
use statements::TableView;
use store::{Tx, UserId};

use crate::error::Result;
use crate::fingerprint::fingerprint;
use crate::meanwhile::may_double_rows;
use crate::report::{Question, Report};

/// Its JSON is that of the report or the question.
pub enum Outcome {
    Ready(Box<Preview>),
    /// Nothing can be imported until this is answered in the [`Options`](crate::Options).
    Needs(Question),
}

impl Outcome {
    /// The top of the file, if it is a table.
    pub fn table(&self) -> Option<&TableView> {
        match self {
            Self::Ready(preview) => preview.report.table.as_ref(),
            Self::Needs(question) => question.table.as_ref(),
        }
    }
}

impl Serialize for Outcome {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Ready(preview) => preview.report.serialize(serializer),
            Self::Needs(question) => question.serialize(serializer),
        }
    }
}

pub struct Preview {
    pub report: Report,
    /// Empty when the ledger already holds everything in the file.
    pub changes: ChangeSet,
    /// With the accounts and categories that the import adds.
    catalog: Catalog,
    /// That of the ledger which the file was compared with.
    revision: Revision,
}

impl Preview {
    pub(crate) fn new(draft: Draft, mut report: Report, revision: Revision) -> Self {
        let catalog = draft.catalog().clone();
        let mut changes = draft.finish();
        // Only the finished draft knows which rates differ from those that are stored.
        report.rates = changes.rates.len();
        changes.summary = report.summary();
        Self {
            report,
            changes,
            catalog,
            revision,
        }
    }

    /// Equal for two previews that do the same, whatever ids their new rows were given.
    pub fn fingerprint(&self) -> String {
        fingerprint(&self.report.accounts, &self.changes, &self.catalog)
    }

    /// Applies it inside the caller's transaction, which must be dropped after an error. It is
    /// [stale](crate::Error::is_stale) if a change since the preview may have added the same rows.
    pub async fn apply_in(
        &self,
        ledger: &Ledger,
        tx: &mut Tx,
        user: UserId,
        origin: Origin,
    ) -> Result<Applied> {
        let applied = ledger.apply_in(tx, user, &self.changes, origin).await?;
        let has_changed = !applied.revision.follows(self.revision);
        if has_changed && may_double_rows(ledger, user, &self.changes, self.revision).await? {
            return Err(
                ledger::Error::stale("some of these rows may have been added since").into(),
            );
        }
        Ok(applied)
    }

    /// [`apply_in`](Self::apply_in) a transaction of its own.
    pub async fn apply(&self, ledger: &Ledger, user: UserId, origin: Origin) -> Result<Applied> {
        let mut tx = ledger.store().begin().await.map_err(ledger::Error::from)?;
        let applied = self.apply_in(ledger, &mut tx, user, origin).await?;
        tx.commit().await.map_err(ledger::Error::from)?;
        Ok(applied)
    }
}
