//! What an account's known balances say, beside its transactions.
//!
//! Each known balance, less the transactions up to its day, implies an opening balance. The earliest
//! sets it. Where a later one implies another, the balance has taken a step with no transaction.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::civil::Date;

use crate::calendar::{Period, add_days};
use crate::catalog::Catalog;
use crate::ids::ImportId;
use crate::money::Money;
use crate::rows::{Account, KnownBalance};

/// The balance on a day is `opening`, plus the transactions and the steps up to that day.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BalanceHistory {
    pub opening: Money,
    /// Oldest first.
    pub steps: Vec<BalanceStep>,
}

/// What the transactions between two known balances leave over: a change in value if the account
/// [has a market value](crate::AccountKind::has_market_value), and otherwise a gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BalanceStep {
    /// From the day after one known balance to the day of the next, from which it counts.
    pub days: Period,
    pub amount: Money,
}

impl BalanceHistory {
    /// `flow_until` sums the account's transactions up to the end of a day.
    pub fn of(account: &Account, catalog: &Catalog, flow_until: impl Fn(Date) -> i64) -> Self {
        let known: Vec<&KnownBalance> = catalog.balances_of(account.id).collect();
        let openings = implied_openings(&known, flow_until);
        let Some((first_date, opening)) = earliest(&openings) else {
            return Self {
                opening: account.opening(),
                steps: Vec::new(),
            };
        };

        let statements = statement_days(&known);
        let mut steps = Vec::new();
        let mut last_date = first_date;
        let mut last_opening = opening;
        for (&date, day) in openings.iter().skip(1) {
            if !day.openings.contains(&last_opening) {
                // A download may start or end in the middle of a day. One that runs through that
                // day knows better, unless it gives a balance for the day itself.
                let runs_through = |days: &BTreeSet<Date>| {
                    days.first() < Some(&date) && Some(&date) < days.last() && !days.contains(&date)
                };
                if !day.is_typed && statements.iter().any(runs_through) {
                    continue;
                }
                let amount = day.openings[0].saturating_sub(last_opening);
                steps.push(BalanceStep {
                    days: Period {
                        from: add_days(last_date, 1),
                        to: date,
                    },
                    amount: Money::new(amount, account.currency),
                });
                last_opening = day.openings[0];
            }
            last_date = date;
        }
        Self {
            opening: Money::new(opening, account.currency),
            steps,
        }
    }

    /// The balance at the end of `date`, less the transactions up to then.
    pub fn base_on(&self, date: Date) -> Money {
        let taken = self.steps.iter().filter(|step| step.days.to <= date);
        let amounts = taken.map(|step| step.amount.minor);
        let sum = amounts.fold(self.opening.minor, i64::saturating_add);
        Money::new(sum, self.opening.currency)
    }
}

/// What the balances of one day imply. A typed one overrules those of statements.
struct Implied {
    /// Never empty. Sorted, so that the order of the imports makes no difference.
    openings: Vec<i64>,
    is_typed: bool,
}

fn implied_openings(
    known: &[&KnownBalance],
    flow_until: impl Fn(Date) -> i64,
) -> BTreeMap<Date, Implied> {
    let mut days = BTreeMap::<Date, Implied>::new();
    for balance in known {
        let opening = balance.amount.saturating_sub(flow_until(balance.date));
        let day = days.entry(balance.date).or_insert(Implied {
            openings: Vec::new(),
            is_typed: false,
        });
        if balance.is_typed() {
            day.openings = vec![opening];
            day.is_typed = true;
        } else if !day.is_typed {
            day.openings.push(opening);
            day.openings.sort_unstable();
        }
    }
    days
}

/// The first day and its opening balance. Of several, the first that a later day bears out.
fn earliest(days: &BTreeMap<Date, Implied>) -> Option<(Date, i64)> {
    let (&date, first) = days.first_key_value()?;
    let mut later = days.values().skip(1).flat_map(|day| &day.openings);
    let borne_out = later.find(|opening| first.openings.contains(opening));
    Some((date, *borne_out.or(first.openings.first())?))
}

/// For each statement, the days that it gives a balance for.
fn statement_days(known: &[&KnownBalance]) -> Vec<BTreeSet<Date>> {
    let mut days = HashMap::<ImportId, BTreeSet<Date>>::new();
    for balance in known {
        if let Some(import) = balance.import_id {
            days.entry(import).or_default().insert(balance.date);
        }
    }
    days.into_values().collect()
}
