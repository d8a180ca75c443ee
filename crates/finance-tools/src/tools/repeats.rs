//! Rows in the ledger that may record a payment that is about to be logged. One with a receipt
//! refuses it, and the others are a warning on its card.

use agent::{Section, ToolError};
use ledger::{Draft, Ledger, NewTransaction, Transaction};
use store::User;

use crate::tools::card::omitted_note;
use crate::tools::failure::Failure;
use crate::tools::files::has_receipt;

const MAX_WARNINGS: usize = 5;

/// A draft that only logs the payments, to find what they may repeat. It is never saved.
pub(crate) async fn trial_of(
    ledger: &Ledger,
    user: &User,
    payments: &[NewTransaction],
) -> ledger::Result<Draft> {
    let mut trial = ledger.draft(user).await?;
    for payment in payments {
        trial.log(payment)?;
    }
    Ok(trial)
}

/// Leave out the payments that the user has called another purchase.
pub(crate) async fn refuse_if_receipt_is_logged(
    ledger: &Ledger,
    user: &User,
    payments: &[NewTransaction],
) -> Result<(), Failure> {
    let trial = trial_of(ledger, user, payments).await?;
    for row in trial.possibly_repeated().await? {
        // The very same file has a refusal of its own, which nothing overrides.
        let is_same_file = payments.iter().any(|new| new.file_id == row.file_id);
        if is_same_file || !has_receipt(ledger, user.id, &row).await? {
            continue;
        }
        let payment = row_in_words(&trial, &row);
        let fact = format!("The ledger already has a receipt for {payment}.");
        let message = format!(
            "{fact} Nothing was proposed. Tell the user, and log the rest without it. Only if \
             they say that it is another purchase, send it with `anotherPurchase` true."
        );
        let for_user = format!(
            "{fact} If this is another purchase, say so, or add it on the Transactions page."
        );
        let error = ToolError::new("already_logged", message).for_user(for_user);
        return Err(error.into());
    }
    Ok(())
}

/// Only the user knows whether they paid the same amount twice.
pub(crate) fn repeat_warnings(draft: &Draft, rows: &[Transaction]) -> Vec<Section> {
    let mut warnings = Vec::new();
    for row in rows.iter().take(MAX_WARNINGS) {
        let payment = row_in_words(draft, row);
        warnings.push(Section::Note(format!(
            "The ledger already has {payment}. Deny this if it is the same payment."
        )));
    }
    if rows.len() > MAX_WARNINGS {
        warnings.push(omitted_note(rows.len() - MAX_WARNINGS));
    }
    warnings
}

pub(crate) fn row_in_words(draft: &Draft, row: &Transaction) -> String {
    let amount = draft.locale().money(row.amount());
    let account = draft.catalog().account_name(row.account_id);
    let mut text = format!("{amount} on {} in {account}", row.date);
    let labels = [&row.bank_text, &row.payee, &row.note];
    if let Some(label) = labels.iter().find(|label| !label.is_empty()) {
        text += &format!(" ({label})");
    }
    text
}
