//! Leaving out the notes that say nothing.

use ledger::Source;

use super::state::Plan;
use crate::wording::adds_nothing;

/// What the user wrote in a finance app is always kept.
pub(super) fn drop_empty_notes(plan: &mut Plan) {
    for row in &mut plan.rows.new {
        let transaction = &mut row.transaction;
        let is_from_bank = row.labels.source != Source::User && !transaction.bank_text.is_empty();
        if is_from_bank && adds_nothing(&transaction.note, &transaction.bank_text) {
            transaction.note.clear();
        }
    }
}
