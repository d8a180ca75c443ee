//! Making one row of two that record the same payment.

use super::same_payment::{are_near, may_be_paid_from};
use super::state::Draft;
use crate::error::Result;
use crate::ids::TransactionId;
use crate::invalid;
use crate::rows::{Source, Transaction};

impl Draft {
    /// The bank's date, account and text stay, with the payee, category, note, tags, split and receipt
    /// that the user gave to either row. Returns the id of the row that remains.
    pub async fn merge(&mut self, a: TransactionId, b: TransactionId) -> Result<TransactionId> {
        let mut rows = [self.transaction(a).await?, self.transaction(b).await?];
        rows.sort_by_key(keeping_order);
        let [kept, removed] = rows;
        if kept.id == removed.id || kept.money() != removed.money() {
            return Err(invalid!(
                "Choose two different transactions of the same amount to merge."
            ));
        }
        if kept.account_id != removed.account_id && !self.is_bank_row_of(&kept, &removed) {
            return Err(invalid!(
                "One is in {} and the other in {}, so they are two payments. If they are one, put both in the same account first.",
                self.catalog().account_name(kept.account_id),
                self.catalog().account_name(removed.account_id)
            ));
        }

        let mut merged = merged_row(&kept, &removed);
        let link_to_take_over = merged.counterpart_id.filter(|_| !kept.is_linked());
        merged.counterpart_id = kept.counterpart_id;

        let id = kept.id;
        self.delete(&[removed.id]).await?;
        self.replace(kept.clone(), merged.clone())?;
        self.update_paybacks(&[(kept, merged.clone()), (removed, merged)])
            .await?;
        if let Some(other_side) = link_to_take_over {
            self.link(id, other_side).await?;
        }
        Ok(id)
    }

    fn is_bank_row_of(&self, bank: &Transaction, logged: &Transaction) -> bool {
        let is_one_from_each = bank.is_imported() && !logged.is_imported();
        is_one_from_each && are_near(bank, logged) && may_be_paid_from(bank, logged, self.catalog())
    }
}

/// What [`Draft::merge`] makes of two rows.
pub fn merged_row(a: &Transaction, b: &Transaction) -> Transaction {
    let mut rows = [a, b];
    rows.sort_by_key(|row| keeping_order(row));
    let [kept, removed] = rows;
    // Where nothing tells whose word is stronger, the logged or earlier row's stands.
    let is_kept_preferred = kept.is_imported() == removed.is_imported() && !kept.is_linked();
    let (preferred, other) = if is_kept_preferred {
        (kept, removed)
    } else {
        (removed, kept)
    };

    let mut worded = other.with_words_of(preferred);
    if !other.payee.is_empty() && other.payee_source() > preferred.payee_source() {
        worded.payee.clone_from(&other.payee);
        worded.sources.payee = other.sources.payee;
    }
    if !worded.is_linked() && is_filed_more_firmly(other, preferred) {
        worded.kind = other.kind;
        worded.category_id = other.category_id;
        worded.parts.clone_from(&other.parts);
        worded.sources.kind = other.sources.kind;
        worded.sources.category = other.sources.category;
    }
    let mut merged = Transaction {
        payee: worded.payee,
        note: worded.note,
        file_id: worded.file_id,
        cardholder: worded.cardholder,
        member: worded.member,
        kind: worded.kind,
        category_id: worded.category_id,
        parts: worded.parts,
        counterpart_id: worded.counterpart_id,
        sources: worded.sources,
        pays_back: preferred.pays_back.or(other.pays_back),
        ..kept.clone()
    };
    merged.take_tags_of(kept);
    merged.take_tags_of(removed);
    merged.without_lapsed_payback()
}

/// The bank's row is kept, else the earlier one.
fn keeping_order(row: &Transaction) -> (bool, TransactionId) {
    (!row.is_imported(), row.id)
}

/// Whether the type, category and split of `row` have more behind them than those of `rival`. Of
/// equals, a split says more.
fn is_filed_more_firmly(row: &Transaction, rival: &Transaction) -> bool {
    if row.kind != rival.kind {
        let is_users = |row: &Transaction| {
            row.sources.kind == Source::User || category_source(row) == Source::User
        };
        return is_users(row) && !is_users(rival);
    }
    (category_source(row), row.is_split()) > (category_source(rival), rival.is_split())
}

fn category_source(row: &Transaction) -> Source {
    match row.sources.category {
        _ if row.category_id.is_none() && !row.is_split() => Source::Unknown,
        Source::Unknown if row.is_split() || !row.is_imported() => Source::User,
        // An old row's category may be the user's, so only their word outranks it.
        Source::Unknown => Source::Rule,
        known => known,
    }
}
