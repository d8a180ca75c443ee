//! Importing a statement: a file and options become a [`Preview`], or a question.
//!
//! Every page, tool and command calls [`preview`]. A preview depends only on the file, the options
//! and the ledger, so a caller can show it, keep just its [fingerprint](Preview::fingerprint), and
//! later apply the same thing on any server.

mod accounts;
mod convert;
mod duplicates;
mod error;
mod filing;
mod merges;
mod pairing;
mod plan;
mod rates;
mod reading;
mod record;
mod refunds;
mod report;
mod review;
mod stored;
mod transfers;
mod wording;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use store::{Tx, User, UserId};

pub use error::{Error, Result};
pub use report::{AccountReport, Brief, Offer, OfferKind, Question, Report};
pub use review::{Suggestion, Suggestions, bank_row_for, suggestions};
pub use statements::{
    Columns, DateOrder, MAX_BYTES, Need, PositiveIs, ReadError, Role, Skipped, TableView,
};

use ledger::{AccountKind, Applied, Catalog, ChangeSet, Currency, Ledger, Origin, Revision};

/// How often an unattended import is worked out again when another change gets in first.
const ATTEMPTS: usize = 5;

#[derive(Clone)]
pub struct Upload {
    pub name: String,
    pub bytes: Arc<Vec<u8>>,
}

impl Upload {
    pub fn new(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self {
            name: name.into(),
            bytes: Arc::new(bytes),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// A name; created if new. Without it, the account is recognised from the file.
    pub account: Option<String>,
    /// For an account that is created.
    pub kind: Option<AccountKind>,
    /// Where the file names none.
    pub currency: Option<Currency>,
    pub date_order: Option<DateOrder>,
    pub positive_is: Option<PositiveIs>,
    pub columns: Option<Columns>,
    /// Takes the likely merges with logged rows, without a choice for each.
    pub merge: bool,
    /// Brings back rows that were imported before and then deleted.
    pub restore_deleted: bool,
    /// Whether to take each [`Offer`], by its key.
    pub choices: BTreeMap<String, bool>,
}

/// Its JSON is that of the report or the question.
pub enum Outcome {
    Ready(Box<Preview>),
    /// Nothing can be imported until this is answered in the [`Options`].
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
    revision: Revision,
}

impl Preview {
    /// Equal for two previews that do the same, whatever ids their new rows were given.
    pub fn fingerprint(&self) -> String {
        let catalog = &self.catalog;
        let mut hash = Sha256::new();
        hash.update(record::encode(&(
            &self.report.accounts,
            catalog.chosen_home(),
        )));
        for edit in &self.changes.transactions {
            let row = edit.row();
            let categories: Vec<_> = row
                .category_ids()
                .map(|id| catalog.category_name(Some(id)))
                .collect();
            let place = (
                catalog.account_name(row.account_id),
                record::day(row.date),
                categories,
            );
            let texts = (&row.payee, &row.bank_text, &row.note);
            let is_linked = row.counterpart_id.is_some();
            hash.update(record::encode(&(
                (&edit.before, place, texts),
                (row.money(), row.kind, is_linked),
            )));
        }
        hash.update(record::encode(&self.changes.rates));
        hex::encode(hash.finalize())
    }

    /// Applies it inside the caller's transaction, which must be dropped after an error. Any
    /// change since the preview makes it [`Error::Stale`], as it may have added the same rows.
    pub async fn apply_in(
        &self,
        ledger: &Ledger,
        tx: &mut Tx,
        user: UserId,
        origin: Origin,
    ) -> Result<Applied> {
        let applied = ledger.apply_in(tx, user, &self.changes, origin).await?;
        if !applied.revision.follows(self.revision) {
            return Err(ledger::Error::stale("another change was saved").into());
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

/// Changes nothing.
pub async fn preview(
    ledger: &Ledger,
    user: &User,
    upload: &Upload,
    options: &Options,
) -> Result<Outcome> {
    // Read first: whatever is saved while the rest is loaded then makes the preview stale.
    let revision = ledger.revision(user.id).await?;
    let draft = ledger.draft(user).await?;
    let (draft, report) = if statements::is_ecb_rates(&upload.bytes) {
        rates::plan(draft, upload).await?
    } else {
        match plan::statement(ledger, user.id, draft, upload, options).await? {
            Ok(planned) => planned,
            Err(question) => return Ok(Outcome::Needs(question)),
        }
    };
    let catalog = draft.catalog().clone();
    let mut changes = draft.finish();
    let report = Report {
        rates: changes.rates.len(),
        ..report
    };
    changes.summary = report.summary();
    Ok(Outcome::Ready(Box::new(Preview {
        report,
        changes,
        catalog,
        revision,
    })))
}

/// Previews and applies in one step. [`Report::change`] is set if anything was saved.
pub async fn import(
    ledger: &Ledger,
    user: &User,
    upload: &Upload,
    options: &Options,
    origin: Origin,
) -> Result<Outcome> {
    let mut attempts = 0;
    loop {
        attempts += 1;
        let mut outcome = preview(ledger, user, upload, options).await?;
        if let Outcome::Ready(preview) = &mut outcome
            && !preview.changes.is_empty()
        {
            match preview.apply(ledger, user.id, origin).await {
                Err(error) if error.is_stale() && attempts < ATTEMPTS => continue,
                applied => preview.report.change = Some(applied?.id),
            }
        }
        return Ok(outcome);
    }
}
