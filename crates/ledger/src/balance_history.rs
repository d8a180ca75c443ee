//! What an account's known balances say, beside its transactions.
//!
//! Each known balance, less the transactions up to its day, implies an opening balance. The earliest
//! sets it. Where a later one implies another, the balance has taken a step with no transaction.
//!
//! A market value says nothing of earlier days, so there even the earliest is a step. Nor does a
//! loan's typed balance with no transactions before it: the money may have been borrowed that day.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::civil::Date;

use crate::calendar::{Period, add_days};
use crate::catalog::Catalog;
use crate::ids::ImportId;
use crate::money::Money;
use crate::rows::{Account, AccountKind, KnownBalance};

/// The balance on a day is `opening`, plus the transactions and the steps up to that day.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BalanceHistory {
    pub opening: Money,
    /// Oldest first.
    pub steps: Vec<BalanceStep>,
}

/// A move of the balance that no transaction makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BalanceStep {
    /// From the day after one known balance to the day of the next, from which it counts.
    pub days: Period,
    pub amount: Money,
    pub kind: StepKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum StepKind {
    /// Transactions should explain it, and do not.
    #[strum(serialize = "Unexplained")]
    Gap,
    /// From here on an investment, an asset or a loan counts in full. It is no gain or loss.
    #[strum(serialize = "First value")]
    FirstValue,
    #[strum(serialize = "Change in value")]
    ChangeInValue,
    /// Takes out what was left when the account was closed.
    #[strum(serialize = "Closed")]
    Closing,
}

impl BalanceHistory {
    /// `flow_until` sums the account's transactions up to the end of a day.
    pub fn of(account: &Account, catalog: &Catalog, flow_until: impl Fn(Date) -> i64) -> Self {
        let known: Vec<&KnownBalance> = catalog.balances_of(account.id).collect();
        let openings = implied_openings(&known, &flow_until);
        let mut history = if account.kind.has_market_value() {
            Self::of_values(account, &openings)
        } else {
            Self::of_balances(account, &known, &openings)
        };
        if let Some((&date, first)) = openings.first_key_value() {
            let is_loan = account.kind == AccountKind::Loan;
            let has_no_past = account.opening_balance == 0 && flow_until(date) == 0;
            if is_loan && first.is_typed && has_no_past {
                history.count_opening_from(date);
            }
        }
        // A later statement knows better.
        if let Some(date) = account.closed_on
            && known.iter().all(|balance| balance.date <= date)
        {
            let left = history.base_on(date).minor.saturating_add(flow_until(date));
            history.add_step(one_day(date), left.saturating_neg(), StepKind::Closing);
        }
        history
    }

    fn of_values(account: &Account, openings: &BTreeMap<Date, Implied>) -> Self {
        let mut history = Self::starting_at(account.opening());
        let mut last_date = None;
        let mut last_opening = account.opening_balance;
        for (&date, day) in openings {
            let kind = if last_date.is_none() && account.opening_balance == 0 {
                StepKind::FirstValue
            } else {
                StepKind::ChangeInValue
            };
            let days = Period {
                from: last_date.map_or(date, |last| add_days(last, 1)),
                to: date,
            };
            history.add_step(days, day.openings[0].saturating_sub(last_opening), kind);
            last_date = Some(date);
            last_opening = day.openings[0];
        }
        history
    }

    fn of_balances(
        account: &Account,
        known: &[&KnownBalance],
        openings: &BTreeMap<Date, Implied>,
    ) -> Self {
        let Some((first_date, opening)) = earliest(openings) else {
            return Self::starting_at(account.opening());
        };

        let statements = statement_days(known);
        let mut history = Self::starting_at(Money::new(opening, account.currency));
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
                let days = Period {
                    from: add_days(last_date, 1),
                    to: date,
                };
                history.add_step(days, amount, StepKind::Gap);
                last_opening = day.openings[0];
            }
            last_date = date;
        }
        history
    }

    fn starting_at(opening: Money) -> Self {
        Self {
            opening,
            steps: Vec::new(),
        }
    }

    /// `date` is before every step.
    fn count_opening_from(&mut self, date: Date) {
        let later_steps = std::mem::take(&mut self.steps);
        let amount = std::mem::take(&mut self.opening.minor);
        self.add_step(one_day(date), amount, StepKind::FirstValue);
        self.steps.extend(later_steps);
    }

    fn add_step(&mut self, days: Period, minor: i64, kind: StepKind) {
        if minor != 0 {
            let amount = Money::new(minor, self.opening.currency);
            self.steps.push(BalanceStep { days, amount, kind });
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

fn one_day(date: Date) -> Period {
    Period {
        from: date,
        to: date,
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
