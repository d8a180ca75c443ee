//! Keeps the rates that transfers imply in step with the links that remain.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::civil::Date;

use crate::change::{ChangeSet, Edit};
use crate::error::Result;
use crate::ids::{RateId, TransactionId};
use crate::links::{ImpliedRates, bears_on_link};
use crate::rows::{Rate, RateSource, Transaction};
use crate::tables::{Reader, TransactionFilter, Writer};

/// Pairs of currencies on a day, each by its rate's id, whose rate may have to change.
pub(crate) type Unsettled = BTreeMap<RateId, Date>;

/// It may be asked before or after `changes` are written.
pub(crate) async fn affected_by(ledger: &mut Reader<'_>, changes: &ChangeSet) -> Result<Unsettled> {
    let edits: Vec<&Edit<Transaction>> = changes
        .transactions
        .iter()
        .filter(|edit| bears_on_link(edit))
        .collect();
    let before: Vec<&Transaction> = edits
        .iter()
        .filter_map(|edit| edit.before.as_deref())
        .collect();
    let after: Vec<&Transaction> = edits
        .iter()
        .filter_map(|edit| edit.after.as_deref())
        .collect();
    let unedited = other_sides(ledger, &[before.as_slice(), after.as_slice()].concat()).await?;

    let mut unsettled = Unsettled::new();
    for sides in [before, after] {
        let implied = ImpliedRates::of(sides.into_iter().chain(&unedited));
        unsettled.extend(implied.one_a_day().map(|rate| (rate.id, rate.date)));
    }
    for edit in &changes.rates {
        let may_uncover_a_link = edit.is_delete() && edit.row().source == RateSource::Typed;
        let claims_a_link = !edit.is_delete() && edit.row().source == RateSource::Transfer;
        if may_uncover_a_link || claims_a_link {
            unsettled.insert(edit.id(), edit.row().date);
        }
    }
    Ok(unsettled)
}

/// Writes what those rates should now be, and returns the edits that this took.
pub(crate) async fn settle(
    ledger: &mut Writer<'_>,
    unsettled: &Unsettled,
) -> Result<Vec<Edit<Rate>>> {
    if unsettled.is_empty() {
        return Ok(Vec::new());
    }
    let filter = TransactionFilter::linked_on(unsettled.values().copied().collect());
    let linked = ledger.transactions(&filter).await?;
    let later_sides = other_sides(ledger, &Vec::from_iter(&linked)).await?;
    let implied = ImpliedRates::of(linked.iter().chain(&later_sides));

    let ids: Vec<RateId> = unsettled.keys().copied().collect();
    let stored: Vec<Rate> = ledger.by_ids(&ids).await?;
    let mut stored: HashMap<RateId, Rate> =
        stored.into_iter().map(|rate| (rate.id, rate)).collect();
    let mut edits = Vec::new();
    for id in ids {
        let current = stored.remove(&id);
        let settled = implied.settle(id, current.as_ref());
        if settled != current {
            edits.push(Edit::new(current, settled));
        }
    }
    ledger.write_rows(&edits).await?;
    Ok(edits)
}

/// The stored rows that `rows` are linked to, less those that are among them.
async fn other_sides(ledger: &mut Reader<'_>, rows: &[&Transaction]) -> Result<Vec<Transaction>> {
    let known: HashSet<TransactionId> = rows.iter().map(|row| row.id).collect();
    let mut ids: Vec<TransactionId> = rows.iter().filter_map(|row| row.counterpart_id).collect();
    ids.retain(|id| !known.contains(id));
    ledger.by_ids(&ids).await
}
