//! Where each account's balance is heading.

use jiff::civil::Date;
use ledger::{Account, Money, Period, add_days, days_between};

use super::balances::Balances;
use super::recurring::Series;
use super::total::Total;
use crate::source::Source;

pub const FORECAST_DAYS: i64 = 90;
/// How far back the average of what does not recur looks.
pub const EVERYDAY_DAYS: i64 = 90;
/// A shorter history is spread over this many days, so that one purchase does not set the pace.
const MIN_EVERYDAY_DAYS: i64 = 30;

/// One account, in its own currency.
#[derive(Clone, Debug)]
pub struct Forecast {
    pub account: Account,
    /// The day of its latest transaction.
    pub known_until: Date,
    /// As recorded up to today.
    pub start: Total,
    pub is_balance_known: bool,
    /// How many recurring series go on.
    pub series_count: usize,
    /// The average daily flow of everything else.
    pub everyday: Total,
    /// The closing balance of today and of each day ahead.
    pub days: Vec<(Date, Total)>,
}

impl Forecast {
    pub fn lowest(&self) -> &(Date, Total) {
        self.days
            .iter()
            .min_by_key(|(_, balance)| balance.money.minor)
            .unwrap_or(self.end())
    }

    pub fn end(&self) -> &(Date, Total) {
        &self.days[self.days.len() - 1]
    }
}

impl Source<'_> {
    pub(crate) fn forecasts(&self) -> rusqlite::Result<Vec<Forecast>> {
        let balances = self.balances()?;
        let all_series = self.series()?;
        let accounts = self.catalog.accounts.iter();
        Ok(accounts
            .filter_map(|account| self.forecast(account, &balances, &all_series))
            .collect())
    }

    fn forecast(
        &self,
        account: &Account,
        balances: &Balances,
        all_series: &[Series],
    ) -> Option<Forecast> {
        let known = balances.known(account.id)?;
        let series: Vec<&Series> = all_series
            .iter()
            .filter(|series| series.account_id == account.id)
            .collect();
        let everyday = self.everyday_flow(account, balances, &series, known);

        let mut scheduled = Total::zero(account.currency);
        let mut days = Vec::new();
        for (ahead, due) in (0..).zip(self.flows_due(account, &series)) {
            scheduled = scheduled + &due;
            let date = add_days(self.today, ahead);
            let balance = balances.on(account, date) + &scheduled + &everyday.times(ahead as f64);
            days.push((date, balance));
        }
        Some(Forecast {
            account: account.clone(),
            known_until: known.to,
            start: balances.on(account, self.today),
            is_balance_known: self.is_balance_known(account),
            series_count: series.iter().filter(|series| series.next.is_some()).count(),
            everyday,
            days,
        })
    }

    /// The daily average of what does not recur.
    fn everyday_flow(
        &self,
        account: &Account,
        balances: &Balances,
        series: &[&Series],
        known: Period,
    ) -> Total {
        let recent = Period {
            from: add_days(known.to, 1 - EVERYDAY_DAYS).max(known.from),
            to: known.to,
        };
        let mut flow = balances.flow(account, recent);
        for payment in series.iter().flat_map(|series| &series.charges) {
            if recent.contains(payment.date) {
                flow = flow + -self.booked(payment.flow, account, payment.date);
            }
        }
        let days = (days_between(recent.from, recent.to) + 1).max(MIN_EVERYDAY_DAYS);
        flow.times(1.0 / days as f64)
    }

    /// For today and each day ahead.
    fn flows_due(&self, account: &Account, all_series: &[&Series]) -> Vec<Total> {
        let mut due = vec![Total::zero(account.currency); FORECAST_DAYS as usize + 1];
        for series in all_series {
            let expected = series.expected;
            let flow = Money::new(expected.minor * series.kind.sign(), expected.currency);
            let booked = self.booked(flow, account, self.today);
            for date in series.due_within(FORECAST_DAYS, self.today) {
                let day = &mut due[days_between(self.today, date) as usize];
                *day = day.clone() + booked;
            }
        }
        due
    }
}
