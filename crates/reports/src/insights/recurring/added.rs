//! Items that the user added. Each takes up its payments as they arrive, so none counts twice.

use std::collections::HashSet;

use jiff::civil::Date;
use ledger::{Money, RecurringItem, TransactionId, TransactionType, days_between};

use super::cadence::Cadence;
use super::plan::NEW_PRICE;
use super::schedule::due_dates;
use super::series::{Payment, Series, Status};
use crate::insights::balances::Balances;
use crate::insights::charges::{self, Charge};
use crate::insights::total::Total;
use crate::source::Source;

pub(super) fn add_items(
    all: &mut Vec<Series>,
    by_payee: &[Vec<Charge>],
    source: &Source,
    balances: &Balances,
) {
    for item in &source.catalog.recurring_items {
        let Some(first_due) = item.first_due else {
            continue;
        };
        let added = Added {
            item,
            first_due,
            cadence: Cadence::of(item.frequency),
            payee_key: charges::key(&item.payee),
        };
        let paid = added.payments(by_payee, &added.charges_of_other_bills(all));
        match all
            .iter_mut()
            .find(|series| added.is_found_as(series, &paid))
        {
            Some(found) => found.item = Some(item.clone()),
            None => all.push(added.series(&paid, source, balances)),
        }
    }
}

struct Added<'a> {
    item: &'a RecurringItem,
    first_due: Date,
    cadence: Cadence,
    payee_key: String,
}

impl Added<'_> {
    /// Those of series under other names that were listed already when the user added this item.
    /// They would not have added one of those, even at the same price.
    fn charges_of_other_bills(&self, all: &[Series]) -> HashSet<TransactionId> {
        let was_listed = |series: &Series| {
            // Ids grow with time.
            let earlier = series.ids().filter(|id| id.0 < self.item.id.0);
            earlier.count() >= series.cadence.min_charges
        };
        all.iter()
            .filter(|series| was_listed(series) && !self.is_named(&series.payee))
            .flat_map(Series::ids)
            .collect()
    }

    /// In date order, and one for each day that was due.
    fn payments<'c>(
        &self,
        by_payee: &'c [Vec<Charge>],
        of_other_bills: &HashSet<TransactionId>,
    ) -> Vec<&'c Charge> {
        let all = by_payee.iter().flatten();
        let mut paid: Vec<&Charge> = all.filter(|charge| self.is_paid_by(charge)).collect();
        paid.retain(|charge| !of_other_bills.contains(&charge.id));
        paid.sort_by_cached_key(|charge| {
            (
                self.period_of(charge.date),
                charge.flow.minor.abs_diff(self.item.flow),
                !self.is_named(&charge.name),
            )
        });
        paid.dedup_by_key(|charge| self.period_of(charge.date));
        paid
    }

    /// The bank may have another name for the payee, so the very amount in its account counts too.
    fn is_paid_by(&self, charge: &Charge) -> bool {
        if !self.is_near_in_price(charge.flow) {
            return false;
        }
        let period = self.period_of(charge.date);
        let due = self.cadence.about_after(self.first_due, period.max(0));
        let days_off = days_between(due, charge.date).abs() as f64;
        let is_exact =
            charge.flow == self.item.money() && charge.account_id == self.item.account_id;
        (is_exact && days_off <= self.cadence.slack)
            || (days_off <= self.cadence.grace_days() && self.is_named(&charge.name))
    }

    fn is_near_in_price(&self, flow: Money) -> bool {
        let change = flow.minor as f64 / self.item.flow as f64 - 1.0;
        flow.currency == self.item.currency && change.abs() <= NEW_PRICE
    }

    fn is_named(&self, name: &str) -> bool {
        let key = charges::key(name);
        self.payee_key
            .split(' ')
            .all(|word| key.split(' ').any(|other| other == word))
    }

    fn period_of(&self, date: Date) -> i64 {
        self.cadence.periods_between(self.first_due, date)
    }

    /// Whether a series that was found in the transactions is this item.
    fn is_found_as(&self, series: &Series, paid: &[&Charge]) -> bool {
        let is_free = series.item.is_none() && series.next.is_some() && series.is_listed();
        let has_its_payment = || {
            paid.iter()
                .any(|charge| series.ids().any(|id| id == charge.id))
        };
        let is_alike = || series.flow() == self.item.money() && self.is_named(&series.payee);
        is_free && series.cadence == self.cadence && (has_its_payment() || is_alike())
    }

    /// It goes on until the user ends it. A payment that its statement does not show is passed over.
    fn series(&self, paid: &[&Charge], source: &Source, balances: &Balances) -> Series {
        let Self {
            item,
            first_due,
            cadence,
            ..
        } = *self;
        let last = paid.last();
        let periods_paid = last.map_or(0, |charge| self.period_of(charge.date) + 1);
        let nth = |index: i64| cadence.about_after(first_due, periods_paid + index);
        let mut due = due_dates(cadence, nth(0), source.today, nth);
        let known_until = balances
            .known(item.account_id)
            .map_or(source.today, |it| it.to);
        due.retain(|date| !cadence.is_overdue(*date, known_until));
        let is_outgoing = item.flow < 0;
        let amount = item.money().abs();
        Series {
            payee: item.payee.clone(),
            kind: if is_outgoing {
                TransactionType::Expense
            } else {
                TransactionType::Income
            },
            account_id: item.account_id,
            category_id: last.and_then(|charge| charge.category_id),
            cadence,
            latest: amount,
            previous: amount,
            changed_on: None,
            varies: false,
            expected: amount,
            next: None,
            yearly_cost: Total::zero(source.catalog.home()),
            charges: paid.iter().map(|charge| Payment::from(*charge)).collect(),
            status: Status::Active,
            item: Some(item.clone()),
            outlived_end: false,
            due,
            is_outgoing,
            loan_role: None,
        }
    }
}
