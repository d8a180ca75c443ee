//! Finds the row in the ledger that records the same payment as a receipt.

use ledger::{
    Draft, Ledger, NewTransaction, Period, Transaction, TransactionFilter, TransactionId,
};
use store::User;

use crate::tools::failure::Failure;
use crate::tools::files::has_receipt;
use crate::tools::repeats::row_in_words;

/// Serves the receipts of one file, and gives no row to two of them.
pub(super) struct Matcher<'a> {
    ledger: &'a Ledger,
    user: &'a User,
    claimed: Vec<TransactionId>,
    notes: Vec<String>,
}

impl<'a> Matcher<'a> {
    pub fn new(ledger: &'a Ledger, user: &'a User) -> Self {
        Self {
            ledger,
            user,
            claimed: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// The bank's row for this payment, else one that the user typed in for the same day.
    pub async fn claim(&mut self, new: &NewTransaction) -> Result<Option<Transaction>, Failure> {
        let mut trial = self.ledger.draft(self.user).await?;
        let id = trial.log(new)?;
        while let Some((bank_row, is_likely)) = importer::bank_row_for(&trial, id).await? {
            if self.is_free(&bank_row).await? {
                self.take(&trial, &bank_row, is_likely);
                return Ok(Some(bank_row));
            }
            // The trial is never saved; this only uncovers the next candidate.
            trial.delete(&[bank_row.id]).await?;
        }

        let receipt = trial.transaction(id).await?;
        let twins = self.twins_of(&receipt).await?;
        for twin in &twins {
            if !twin.is_imported() && self.is_free(twin).await? {
                let is_likely = twin.payee.eq_ignore_ascii_case(&receipt.payee);
                self.take(&trial, twin, is_likely);
                return Ok(Some(twin.clone()));
            }
        }
        Ok(None)
    }

    pub fn claimed_count(&self) -> usize {
        self.claimed.len()
    }

    /// What the card must say about the rows that were found.
    pub fn into_notes(self) -> Vec<String> {
        self.notes
    }

    /// The unclaimed rows of the same day and amount.
    async fn twins_of(&self, receipt: &Transaction) -> ledger::Result<Vec<Transaction>> {
        let same_day = TransactionFilter::within(Period {
            from: receipt.date,
            to: receipt.date,
        });
        let mut reader = self.ledger.read(self.user.id).await?;
        let mut rows = reader.transactions(&same_day).await?;
        rows.retain(|row| row.money() == receipt.money() && !self.claimed.contains(&row.id));
        Ok(rows)
    }

    /// A row holds one file. A receipt may take the place of a statement, never of another receipt.
    async fn is_free(&self, row: &Transaction) -> Result<bool, Failure> {
        if row.is_linked() || self.claimed.contains(&row.id) {
            return Ok(false);
        }
        Ok(!has_receipt(self.ledger, self.user.id, row).await?)
    }

    fn take(&mut self, draft: &Draft, row: &Transaction, is_likely: bool) {
        let verb = if is_likely {
            "matches"
        } else {
            "may be the same payment as"
        };
        self.notes.push(format!(
            "This {verb} {}. Approving merges the two, so it counts once. To keep both, deny and \
             say so.",
            row_in_words(draft, row)
        ));
        self.claimed.push(row.id);
    }
}
