//! What a card says of rows in the ledger that may record the payment it would log.

use agent::Section;
use ledger::{Draft, Transaction};

use crate::tools::card::omitted_note;

const MAX_WARNINGS: usize = 5;

/// Only the user knows whether they paid the same amount twice, so this warns and never refuses.
pub(crate) async fn repeat_warnings(draft: &Draft) -> ledger::Result<Vec<Section>> {
    let rows = draft.possibly_repeated().await?;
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
    Ok(warnings)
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
