//! Linking new rows with the other sides of their transfers.

use std::collections::BTreeMap;

use ledger::{TransactionType, implied_rate};

use super::rows::{RowIndex, Rows};
use super::state::Plan;
use crate::matching::transfers;
use crate::offer::OfferKind;

pub(super) fn link_transfers(plan: &mut Plan) {
    let nearby = plan.nearby_rows();
    let rows = plan.rows.get_all(&nearby);
    let mut found = transfers::find(&rows, plan.draft.catalog(), &plan.rows.stored.rates);
    // The list of offers is bounded, so those that need a decision go first.
    found.sort_by_key(|transfer| transfer.is_likely);

    // Two currencies have one rate a day, and the last link gives it.
    let mut rates = BTreeMap::new();
    for transfer in found {
        let from = nearby[transfer.from];
        let to = nearby[transfer.to];
        // Two stored rows are left to the Review page.
        if !from.is_new() && !to.is_new() {
            continue;
        }
        let row_of_file = from.max(to);
        let other = from.min(to);
        if !plan.offer(OfferKind::Transfer, row_of_file, other, transfer.is_likely) {
            continue;
        }
        if let Some(rate) = implied_rate(plan.rows.get(from), plan.rows.get(to)) {
            rates.insert(rate.id, rate);
        }
        point_at(&mut plan.rows, from, to);
        point_at(&mut plan.rows, to, from);
        plan.report.transfers += 1;
    }
    plan.implied_rates = rates.into_values().collect();
}

/// What `Draft::link` does to each side, without its query for each pair.
fn point_at(rows: &mut Rows, side: RowIndex, other: RowIndex) {
    let other_id = rows.get(other).id;
    let row = rows.edit(side);
    row.kind = TransactionType::Transfer;
    row.counterpart_id = Some(other_id);
    row.category_id = None;
}
