//! What makes two rows the sides of one transfer, and the exchange rates that follow from that.

use std::collections::{BTreeMap, HashMap};

use crate::change::Edit;
use crate::error::Result;
use crate::ids::{RateId, TransactionId};
use crate::invalid;
use crate::money::RateValue;
use crate::rows::{Rate, RateSource, Transaction};

/// Why two rows cannot be the sides of one transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(crate) enum Obstacle {
    #[strum(to_string = "they are in the same account. Choose rows in two accounts")]
    SameAccount,
    #[strum(to_string = "one must be money out and the other money in. Choose another pair")]
    SameDirection,
    #[strum(
        to_string = "their amounts differ. Correct one, or set the type of each to transfer without linking them"
    )]
    DifferentAmounts,
    #[strum(to_string = "one is already linked. Unlink it first")]
    LinkedElsewhere,
    #[strum(to_string = "one is split. End the split first")]
    Split,
}

pub(crate) fn obstacle(a: &Transaction, b: &Transaction) -> Option<Obstacle> {
    let is_linked_elsewhere = |row: &Transaction, other: &Transaction| {
        row.counterpart_id.is_some_and(|id| id != other.id)
    };
    if a.account_id == b.account_id {
        Some(Obstacle::SameAccount)
    } else if a.flow.signum() * b.flow.signum() != -1 {
        Some(Obstacle::SameDirection)
    } else if a.currency == b.currency && a.flow != -b.flow {
        Some(Obstacle::DifferentAmounts)
    } else if is_linked_elsewhere(a, b) || is_linked_elsewhere(b, a) {
        Some(Obstacle::LinkedElsewhere)
    } else if a.is_split() || b.is_split() {
        Some(Obstacle::Split)
    } else {
        None
    }
}

pub fn check_linkable(a: &Transaction, b: &Transaction) -> Result<()> {
    match obstacle(a, b) {
        Some(obstacle) => Err(invalid!(
            "These cannot be linked as a transfer: {obstacle}."
        )),
        None => Ok(()),
    }
}

/// Whether the edit makes or breaks a link, or changes something that a link depends on.
pub(crate) fn bears_on_link(edit: &Edit<Transaction>) -> bool {
    match (&edit.before, &edit.after) {
        (Some(before), Some(after)) if before.is_linked() => {
            before.counterpart_id != after.counterpart_id
                || before.kind != after.kind
                || before.money() != after.money()
                || before.account_id != after.account_id
                || before.date != after.date
        }
        _ => edit.row().is_linked(),
    }
}

/// The rate of an exchange, dated at its earlier side so that both sides convert by it.
pub fn implied_rate(a: &Transaction, b: &Transaction) -> Option<Rate> {
    if a.currency == b.currency {
        return None;
    }
    // The dearer currency is the base, as in 1 USD = 150 JPY.
    let a_is_dearer = a.money().to_major().abs() < b.money().to_major().abs();
    let (base, quote) = if a_is_dearer { (a, b) } else { (b, a) };
    let value = RateValue::implied(base.money(), quote.money())?;
    Some(Rate::new(
        a.date.min(b.date),
        base.currency,
        quote.currency,
        value,
        RateSource::Transfer,
    ))
}

/// The rates that some links imply, for each pair and day, oldest link first.
#[derive(Default)]
pub(crate) struct ImpliedRates(BTreeMap<RateId, Vec<Rate>>);

impl ImpliedRates {
    /// Of the links that have both their sides among `rows`.
    pub fn of<'a>(rows: impl IntoIterator<Item = &'a Transaction>) -> Self {
        let linked: HashMap<TransactionId, &Transaction> = rows
            .into_iter()
            .filter(|row| row.is_linked())
            .map(|row| (row.id, row))
            .collect();
        let mut sides: Vec<&Transaction> = linked.values().copied().collect();
        sides.sort_by_key(|side| side.id);
        let mut rates = Self::default();
        for side in sides {
            let other = side.counterpart_id.and_then(|id| linked.get(&id));
            if let Some(rate) = other.and_then(|other| implied_rate(side, other)) {
                rates.0.entry(rate.id).or_default().push(rate);
            }
        }
        rates
    }

    /// One for each pair and day.
    pub fn one_a_day(self) -> impl Iterator<Item = Rate> {
        self.0.into_values().filter_map(|mut rates| rates.pop())
    }

    /// What the rate of a pair and day should be, if these are all its links.
    pub fn settle(&self, id: RateId, current: Option<&Rate>) -> Option<Rate> {
        let implied = self.0.get(&id).map_or(&[][..], Vec::as_slice);
        let still_holds = current.is_some_and(|rate| match rate.source {
            RateSource::Typed => true,
            RateSource::Transfer => implied.contains(rate),
            RateSource::Statement | RateSource::Ecb => implied.is_empty(),
        });
        if still_holds {
            current.cloned()
        } else {
            implied.last().cloned()
        }
    }
}
