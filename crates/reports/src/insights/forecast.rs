//! Where each account's balance is heading.

use jiff::civil::Date;

use super::{Period, Series, Total};
use crate::sandbox::tables::Source;
use crate::{Result, Snapshot};
use ledger::{Account, Money};
use ledger::{add_days, days_between};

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

impl Snapshot {
    /// One for each account that has a transaction.
    pub fn forecasts(&self) -> Result<Vec<Forecast>> {
        self.read(|source| source.forecasts())
    }
}

impl Source<'_> {
    pub(super) fn forecasts(&self) -> rusqlite::Result<Vec<Forecast>> {
        let (balances, all_series, today) = (self.balances()?, self.series()?, self.today);
        let forecast = |account: &Account| {
            let known = balances.known(account.id.0)?;
            let own = |flow: Money, date| {
                self.rates
                    .convert(flow, account.currency, date)
                    .unwrap_or(flow)
            };
            let series: Vec<&Series> = all_series
                .iter()
                .filter(|it| it.account_id == account.id.0)
                .collect();

            let past = Period {
                from: add_days(known.to, 1 - EVERYDAY_DAYS).max(known.from),
                ..known
            };
            let recurred = series
                .iter()
                .flat_map(|it| &it.charges)
                .filter(|it| past.contains(it.1));
            let other = recurred.fold(balances.flow(account, past), |other, (_, date, flow)| {
                other + -own(*flow, *date)
            });
            let past_days = (days_between(past.from, past.to) + 1).max(MIN_EVERYDAY_DAYS);
            let everyday = other.times(1.0 / past_days as f64);

            let mut due = vec![Vec::new(); FORECAST_DAYS as usize + 1];
            for it in &series {
                let flow = Money::new(it.expected.minor * it.kind.sign(), it.expected.currency);
                let ahead = it.due(today).map(|date| days_between(today, date));
                for ahead in ahead.take_while(|ahead| *ahead <= FORECAST_DAYS) {
                    due[ahead as usize].push(own(flow, today));
                }
            }
            let mut scheduled = Total::zero(account.currency);
            let day = |(ahead, flows): (i64, Vec<Money>)| {
                scheduled = flows
                    .into_iter()
                    .fold(scheduled.clone(), |sum, flow| sum + flow);
                let date = add_days(today, ahead);
                (
                    date,
                    balances.on(account, date) + &scheduled + &everyday.times(ahead as f64),
                )
            };
            Some(Forecast {
                days: (0..).zip(due).map(day).collect(),
                account: account.clone(),
                known_until: known.to,
                start: balances.on(account, today),
                series_count: series.iter().filter(|it| it.next.is_some()).count(),
                everyday,
            })
        };
        Ok(self.catalog.accounts.iter().filter_map(forecast).collect())
    }
}
