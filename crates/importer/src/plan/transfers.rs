//! Linking new rows with the other sides of their transfers.

use std::collections::BTreeMap;

use ledger::implied_rate;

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
        // New rows sort after stored ones, and in the order of the file.
        let row_of_file = from.max(to);
        let other = from.min(to);
        if !plan.offer(OfferKind::Transfer, row_of_file, other, transfer.is_likely) {
            continue;
        }
        if let Some(rate) = implied_rate(plan.rows.get(from), plan.rows.get(to)) {
            rates.insert(rate.id, rate);
        }
        for (side, other_side) in [(from, to), (to, from)] {
            let other_id = plan.rows.get(other_side).id;
            plan.rows.edit(side).link_to(other_id);
        }
        plan.report.transfers += 1;
    }
    plan.implied_rates = rates.into_values().collect();
}
