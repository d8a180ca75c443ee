//! Bringing a row that was imported while it was pending up to date.

use ledger::text::counted;
use ledger::{ImportedLine, Source, Transaction, merchant_of};

use super::rows::{RowIndex, Rows};
use super::state::Plan;
use crate::days::day_of;

/// Gives the row of the line `pending` the day, amount and text of `posted`. Whatever the user has
/// changed stays.
pub(super) fn post(rows: &mut Rows, pending: &ImportedLine, posted: &Transaction) {
    let Some(index) = rows.stored.index_of(pending.transaction_id) else {
        return;
    };
    let index = RowIndex::Stored(index);
    let row = rows.get(index);
    let has_banks_amount = row.flow == pending.flow && row.currency == posted.currency;
    if has_banks_amount && row.flow != posted.flow && free_amount(rows, index) {
        rows.edit(index).set_flow(posted.flow);
    }

    let row = rows.edit(index);
    if day_of(row.date) == pending.day {
        row.date = posted.date;
    }
    let has_banks_payee = row.payee_source() <= Source::Merchant;
    if has_banks_payee && !posted.bank_text.is_empty() {
        row.payee = merchant_of(&posted.bank_text, posted.currency).name;
        row.sources.payee = Source::File;
    }
    row.bank_text.clone_from(&posted.bank_text);
    row.bank_id.clone_from(&posted.bank_id);
}

/// The sides of a link in one currency must be equal, so such a link is undone. Says whether the
/// row's amount may change now.
pub(super) fn free_amount(rows: &mut Rows, index: RowIndex) -> bool {
    let Some(other_id) = rows.get(index).counterpart_id else {
        return true;
    };
    let Some(other) = rows.stored.index_of(other_id).map(RowIndex::Stored) else {
        return false;
    };
    if rows.get(other).currency == rows.get(index).currency {
        rows.edit(other).counterpart_id = None;
        rows.edit(index).counterpart_id = None;
    }
    true
}

/// A row that posted is news, so the report counts it as merged and not as a duplicate.
pub(super) fn report_posted(plan: &mut Plan) {
    let has_posted = |&(&index, now): &(&usize, &Transaction)| {
        let before = &plan.rows.stored.rows[index];
        let was_imported = plan.rows.stored.imported_as.contains_key(&before.id);
        let is_corrected = plan.rows.corrected.contains(&index);
        was_imported && !is_corrected && (before.date, before.flow) != (now.date, now.flow)
    };
    let count = plan.rows.edited.iter().filter(has_posted).count();
    if count == 0 {
        return;
    }
    plan.report.duplicates -= count;
    plan.report.merged += count;
    let rows = counted(count, "pending row", "pending rows");
    plan.report.warnings.push(format!(
        "The bank has since posted {rows} with another date or amount, which this import takes."
    ));
}
