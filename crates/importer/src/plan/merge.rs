//! Joining new rows with those that the user has logged for the same payments.

use std::collections::HashSet;

use ledger::Transaction;

use super::rows::RowIndex;
use super::state::Plan;
use crate::matching::merges;
use crate::offer::OfferKind;

/// A merged row is the bank's, with the user's words. It keeps the logged row's id.
pub(super) fn merge_with_logged(plan: &mut Plan) {
    let mut logged = plan.nearby_rows();
    logged.retain(|&index| !index.is_new() && is_logged(plan, plan.rows.get(index)));
    let bank: Vec<&Transaction> = plan.rows.new_transactions().collect();
    let found = merges::find(&plan.rows.get_all(&logged), &bank, plan.draft.catalog());

    let mut merged_ids = HashSet::new();
    for merge in found {
        let logged_index = logged[merge.logged];
        let bank_index = RowIndex::New(merge.bank);
        let by_default = merge.is_likely && plan.context.options.merge;
        if !plan.offer(OfferKind::Merge, bank_index, logged_index, by_default) {
            continue;
        }
        let logged_row = plan.rows.get(logged_index);
        let bank_row = &plan.rows.new[merge.bank];
        let merged = Transaction {
            id: logged_row.id,
            ..bank_row.transaction.with_words_of(logged_row)
        };
        merged_ids.insert(bank_row.transaction.id);
        let line = plan.recorded_line(bank_row.position);
        line.transaction_id = merged.id;
        line.kind = merged.kind;
        *plan.rows.edit(logged_index) = merged;
    }
    plan.report.merged = merged_ids.len();
    plan.rows.remove_new(&merged_ids);
}

/// Whether no import has brought or claimed a stored row.
fn is_logged(plan: &Plan, row: &Transaction) -> bool {
    !row.is_imported() && !plan.rows.stored.imported_as.contains_key(&row.id)
}
