//! Making one row of two that record the same payment.

use super::same_payment::{are_near, may_be_paid_from};
use super::state::Draft;
use crate::error::Result;
use crate::ids::TransactionId;
use crate::invalid;
use crate::rows::Transaction;

impl Draft {
    /// The bank's date, account and text stay, with the payee, category, note, split and receipt
    /// that the user gave. Returns the id of the row that remains.
    pub async fn merge(&mut self, a: TransactionId, b: TransactionId) -> Result<TransactionId> {
        let mut rows = [self.transaction(a).await?, self.transaction(b).await?];
        // The bank's row is kept, else the earlier one.
        rows.sort_by_key(|row| (!row.is_imported(), row.id));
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

        // Of two rows of one origin, the earlier is the one that the user has worked on.
        let is_kept_the_users = kept.is_imported() == removed.is_imported() && !kept.is_linked();
        let (users_row, other_row) = if is_kept_the_users {
            (&kept, &removed)
        } else {
            (&removed, &kept)
        };
        let worded = other_row.with_words_of(users_row);
        let link_to_take_over = worded.counterpart_id.filter(|_| !kept.is_linked());
        let merged = Transaction {
            payee: worded.payee,
            note: worded.note,
            file_id: worded.file_id,
            kind: worded.kind,
            category_id: worded.category_id,
            parts: worded.parts,
            sources: worded.sources,
            ..kept.clone()
        };

        let id = kept.id;
        self.delete(&[removed.id]).await?;
        self.replace(kept, merged)?;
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
