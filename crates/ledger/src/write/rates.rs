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

/// For the rate edits of an undo or a redo. Other links may since have replaced or removed a rate
/// that the user did not type, which is no conflict.
pub(crate) async fn fit_to_stored(
    ledger: &mut Reader<'_>,
    edits: &mut Vec<Edit<Rate>>,
    unsettled: &Unsettled,
) -> Result<()> {
    let ids: Vec<RateId> = edits.iter().map(Edit::id).collect();
    let mut stored = stored_rates(ledger, &ids).await?;
    for mut edit in std::mem::take(edits) {
        let current = stored.remove(&edit.id());
        let is_users_own = is_typed(edit.before.as_deref()) || is_typed(edit.after.as_deref());
        let follows_links = unsettled.contains_key(&edit.id());
        if follows_links && !is_users_own && is_typed(current.as_ref()) {
            continue;
        }
        if !is_users_own && (follows_links || current.is_none()) {
            edit.before = current.map(Box::new);
        }
        if edit.before != edit.after {
            edits.push(edit);
        }
    }
    Ok(())
}

fn is_typed(rate: Option<&Rate>) -> bool {
    rate.is_some_and(|rate| rate.source == RateSource::Typed)
}

async fn stored_rates(ledger: &mut Reader<'_>, ids: &[RateId]) -> Result<HashMap<RateId, Rate>> {
    let rates: Vec<Rate> = ledger.by_ids(ids).await?;
    Ok(rates.into_iter().map(|rate| (rate.id, rate)).collect())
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
    let mut stored = stored_rates(ledger, &ids).await?;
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
