//! Each account's balance on any day.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::civil::Date;

use super::total::Tally;
use super::{Period, Total};
use crate::sandbox::tables::{Source, parsed};
use ledger::days_between;
use ledger::{Account, Money};

/// An account that has been silent this much longer than the ledger is out of use.
const DORMANT_DAYS: i64 = 100;

pub(crate) struct Balances {
    /// By account id, in the account's currency where a rate allows.
    flows: BTreeMap<i64, Tally>,
    /// From the ledger's first transaction to its latest that is not in the future.
    pub(super) extent: Option<Period>,
}

impl Source<'_> {
    pub(crate) fn balances(&self) -> rusqlite::Result<Arc<Balances>> {
        self.kept.balances.get(self.today, || Balances::read(self))
    }
}

impl Balances {
    fn read(source: &Source) -> rusqlite::Result<Self> {
        let mut flows = BTreeMap::<i64, Tally>::new();
        let mut statement = source.connection.prepare(
            "SELECT account_id, original_flow_minor, original_currency, date FROM entries ORDER BY date",
        )?;
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next()? {
            let Some(account) = source.catalog.account(ledger::AccountId(row.get(0)?)) else {
                continue;
            };
            let flow = Money::new(row.get::<_, f64>(1)? as i64, parsed(row, 2)?);
            let date = parsed(row, 3)?;
            let flow = source
                .rates
                .convert(flow, account.currency, date)
                .unwrap_or(flow);
            flows.entry(account.id.0).or_default().push(date, flow);
        }
        let first = flows.values().filter_map(Tally::first_day).min();
        let last = flows
            .values()
            .filter_map(|tally| tally.last_day_by(source.today))
            .max();
        Ok(Self {
            flows,
            extent: first.zip(last).map(|(from, to)| Period { from, to }),
        })
    }

    /// At the end of `date`, in the account's currency.
    pub fn on(&self, account: &Account, date: Date) -> Total {
        self.flow(account, Period::until(date))
            + Money::new(account.opening_balance, account.currency)
    }

    pub(super) fn flow(&self, account: &Account, period: Period) -> Total {
        let tally = self.flows.get(&account.id.0);
        tally.map_or(Total::zero(account.currency), |it| {
            it.within(period, account.currency)
        })
    }

    /// The days for which the account's transactions are in. Statements arrive late, so what is
    /// missing after these days may still have happened.
    pub(super) fn known(&self, account_id: i64) -> Option<Period> {
        let (tally, latest) = (self.flows.get(&account_id)?, self.extent?.to);
        let last = tally.last_day_by(latest)?;
        let to = if days_between(last, latest) > DORMANT_DAYS {
            latest
        } else {
            last
        };
        Some(Period {
            from: tally.first_day()?,
            to,
        })
    }
}
