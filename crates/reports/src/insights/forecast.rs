//! Where each account's balance is heading.

use std::collections::HashSet;

use jiff::civil::Date;
use ledger::{Account, Period, add_days, days_between};

use super::balances::Balances;
use super::recurring::{Payment, Series, Status, last_day_ahead};
use super::total::Total;
use crate::source::Source;

/// How far back the average of what does not recur looks, and for how many days ahead it is used.
pub const EVERYDAY_DAYS: i64 = 90;
/// After those days the past year's average takes over, so that one season does not stand for all.
const YEAR_DAYS: i64 = 365;
/// A shorter history is spread over this many days, so that one purchase does not set the pace.
const MIN_EVERYDAY_DAYS: i64 = 30;
/// The most days since the last statement for which that average is added.
const MAX_CATCH_UP_DAYS: i64 = 366;

/// One account, in its own currency.
#[derive(Clone, Debug)]
pub struct Forecast {
    pub account: Account,
    /// The day of its latest transaction or known balance. What was due since then is assumed.
    pub known_until: Date,
    /// As recorded up to today.
    pub start: Total,
    pub is_balance_known: bool,
    /// How many recurring series go on.
    pub series_count: usize,
    /// The average daily flow of everything else.
    pub everyday: Total,
    /// The same for the days after [`EVERYDAY_DAYS`], if the account has a year of transactions.
    pub everyday_later: Option<Total>,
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
        let accounts = self.catalog.accounts.iter().filter(|it| it.is_open());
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
        let series: Vec<&Series> = all_series
            .iter()
            .filter(|series| series.account_id == account.id && series.status != Status::Dismissed)
            .collect();
        let with_rows = balances.known(account.id);
        if with_rows.is_none() && series.is_empty() {
            return None;
        }
        let recurring = recurring_payments(account, all_series);
        let average = |known, days| self.everyday_flow(account, balances, &recurring, known, days);
        let everyday = match with_rows {
            Some(known) => average(known, EVERYDAY_DAYS),
            None => Total::zero(account.currency),
        };
        let everyday_later = with_rows
            .filter(|known| days_between(known.from, known.to) >= YEAR_DAYS)
            .map(|known| average(known, YEAR_DAYS));
        let later = everyday_later.as_ref().unwrap_or(&everyday);
        let last_row = with_rows.map(|known| known.to);
        let last_balance = self.last_known_by(account, self.today);
        let known_until = last_row.max(last_balance).unwrap_or(self.today);
        let days_behind = days_between(known_until, self.today).clamp(0, MAX_CATCH_UP_DAYS);
        // A balance from after the last row has in it whatever was due by its day.
        let paid_through = last_balance.filter(|_| last_balance > last_row);

        let mut scheduled = Total::zero(account.currency);
        let mut days = Vec::new();
        for (ahead, due) in (0_i64..).zip(self.flows_due(account, &series, paid_through)) {
            scheduled = scheduled + &due;
            let date = add_days(self.today, ahead);
            let near = ahead.min(EVERYDAY_DAYS);
            let unscheduled =
                everyday.times((days_behind + near) as f64) + &later.times((ahead - near) as f64);
            days.push((date, balances.on(account, date) + &scheduled + &unscheduled));
        }
        Some(Forecast {
            account: account.clone(),
            known_until,
            start: balances.on(account, self.today),
            is_balance_known: self.is_balance_known(account),
            series_count: series.iter().filter(|series| series.next.is_some()).count(),
            everyday,
            everyday_later,
            days,
        })
    }

    /// The daily average of what does not recur, over the last `days` that are known.
    fn everyday_flow(
        &self,
        account: &Account,
        balances: &Balances,
        recurring: &[&Payment],
        known: Period,
        days: i64,
    ) -> Total {
        let recent = Period {
            from: add_days(known.to, 1 - days).max(known.from),
            to: known.to,
        };
        let mut flow = balances.flow(account, recent);
        for payment in recurring {
            if recent.contains(payment.date) {
                flow += -self.booked(payment.flow, account, payment.date);
            }
        }
        let days = (days_between(recent.from, recent.to) + 1).max(MIN_EVERYDAY_DAYS);
        flow.times(1.0 / days as f64)
    }

    /// For today and each day ahead. What was due before today, and is not in yet, counts today.
    fn flows_due(
        &self,
        account: &Account,
        all_series: &[&Series],
        paid_through: Option<Date>,
    ) -> Vec<Total> {
        let days_ahead = days_between(self.today, last_day_ahead(self.today));
        let mut due = vec![Total::zero(account.currency); days_ahead as usize + 1];
        for series in all_series {
            let booked = self.booked(series.flow(), account, self.today);
            for date in series
                .due()
                .iter()
                .filter(|date| Some(**date) > paid_through)
            {
                let ahead = days_between(self.today, *date).max(0);
                if let Some(day) = due.get_mut(ahead as usize) {
                    *day = day.clone() + booked;
                }
            }
        }
        due
    }
}

/// Those made in this account. Each is listed once, though two added items may both take it up.
fn recurring_payments<'a>(account: &Account, all_series: &'a [Series]) -> Vec<&'a Payment> {
    let mut seen = HashSet::new();
    all_series
        .iter()
        .filter(|series| series.status != Status::Dismissed)
        .flat_map(|series| &series.charges)
        .filter(|payment| payment.account_id == account.id && seen.insert(payment.id))
        .collect()
}
