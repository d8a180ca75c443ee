//! Each account's balance on any day.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use jiff::civil::Date;
use ledger::{
    Account, AccountId, AccountKind, BalanceHistory, BalanceStep, Money, Month, Period, StepKind,
    TransactionId, days_between,
};
use rusqlite::Row;

use super::tally::{self, Tally};
use super::total::Total;
use crate::investing::{Effect, InvestmentRow};
use crate::source::{Source, minor_at, parsed_at, text_at};

/// An account that has been silent this much longer than the ledger is out of use.
const DORMANT_DAYS: i64 = 100;

const FLOWS: &str = "SELECT account_id, original_flow_minor, original_currency, date, id, type, \
    counterpart_id IS NOT NULL OR id <> transaction_id, bank_text, note FROM entries ORDER BY date";

pub(crate) struct Balances {
    /// In the account's currency, where a rate allows. Trades are left out.
    flows: BTreeMap<AccountId, Tally>,
    /// The part of `flows` that is an investment's dividends, interest and fees.
    returns: BTreeMap<AccountId, Tally>,
    pub(super) trades: HashSet<TransactionId>,
    /// One for each account.
    histories: BTreeMap<AccountId, BalanceHistory>,
    /// From the ledger's first transaction to its latest that is not in the future.
    pub extent: Option<Period>,
}

impl Source<'_> {
    pub(crate) fn balances(&self) -> rusqlite::Result<Arc<Balances>> {
        self.memoized(|| Balances::read(self))
    }

    /// With no known balance, an account's balance is only the sum of its transactions.
    pub(crate) fn is_balance_known(&self, account: &Account) -> bool {
        // Imports from before balances were dated have only set the opening balance, maybe to zero.
        let was_imported =
            self.coverage.gives_balance(account.id) && !account.kind.has_market_value();
        account.opening_balance != 0 || self.catalog.has_balances(account.id) || was_imported
    }

    /// The day of its latest known balance up to `date`.
    pub(crate) fn last_known_by(&self, account: &Account, date: Date) -> Option<Date> {
        let days = self.catalog.balances_of(account.id).map(|it| it.date);
        days.filter(|day| *day <= date).max()
    }

    /// In the account's currency, or as it is if there is no rate.
    pub(super) fn booked(&self, flow: Money, account: &Account, date: Date) -> Money {
        self.rates
            .convert(flow, account.currency, date)
            .unwrap_or(flow)
    }
}

impl Balances {
    fn read(source: &Source) -> rusqlite::Result<Self> {
        let mut flows = BTreeMap::<AccountId, Tally>::new();
        let mut returns = BTreeMap::<AccountId, Tally>::new();
        let mut trades = HashSet::new();
        let mut statement = source.connection.prepare(FLOWS)?;
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next()? {
            let account_id = AccountId(row.get(0)?);
            let flow = Money::new(minor_at(row, 1)?, parsed_at(row, 2)?);
            let date = parsed_at(row, 3)?;
            let Some(account) = source.catalog.account(account_id) else {
                continue;
            };
            let booked = source.booked(flow, account, date);
            match effect_of(row, account)? {
                Effect::Trade => {
                    trades.insert(TransactionId(row.get(4)?));
                    continue;
                }
                Effect::Return => returns.entry(account_id).or_default().push(date, booked),
                Effect::Moved => {}
            }
            flows.entry(account_id).or_default().push(date, booked);
        }
        let extent = tally::extent(flows.values(), source.today);
        let mut balances = Self {
            flows,
            returns,
            trades,
            histories: BTreeMap::new(),
            extent,
        };
        for account in &source.catalog.accounts {
            let flow_until = |date| balances.flow(account, Period::until(date)).money.minor;
            let history = BalanceHistory::of(account, source.catalog, flow_until);
            balances.histories.insert(account.id, history);
        }
        Ok(balances)
    }

    pub fn history(&self, account: &Account) -> &BalanceHistory {
        &self.histories[&account.id]
    }

    /// The steps that transactions should explain, and do not.
    pub fn gaps(&self, account: &Account) -> Vec<BalanceStep> {
        let steps = self.history(account).steps.iter().copied();
        steps.filter(|step| step.kind == StepKind::Gap).collect()
    }

    /// The sum of its gaps. Gaps that cancel out are still gaps, so then it is the largest.
    pub fn unexplained(&self, account: &Account) -> Money {
        let gaps = self.gaps(account);
        let amounts = gaps.iter().map(|gap| gap.amount.minor);
        let sum = amounts.clone().fold(0, i64::saturating_add);
        let largest = amounts.max_by_key(|minor| minor.unsigned_abs());
        let minor = if sum == 0 { largest.unwrap_or(0) } else { sum };
        Money::new(minor, account.currency)
    }

    /// Oldest first, up to that of `last_day`.
    pub(super) fn months_with_rows(&self, account_id: AccountId, last_day: Date) -> Vec<Month> {
        let Some(tally) = self.flows.get(&account_id) else {
            return Vec::new();
        };
        let Some((first, last)) = tally.first_day().zip(tally.last_day_by(last_day)) else {
            return Vec::new();
        };
        let months = Month::of(first).through(Month::of(last));
        months
            .filter(|month| tally.busy_days(month.days()) > 0)
            .collect()
    }

    /// At the end of `date`, in the account's currency.
    pub fn on(&self, account: &Account, date: Date) -> Total {
        self.flow(account, Period::until(date)) + self.history(account).base_on(date)
    }

    pub(super) fn flow(&self, account: &Account, period: Period) -> Total {
        sum_within(&self.flows, account, period)
    }

    pub(super) fn returns(&self, account: &Account, period: Period) -> Total {
        sum_within(&self.returns, account, period)
    }

    /// The days for which the account's transactions are in. Statements arrive late, so what is
    /// missing after these days may still have happened.
    pub(super) fn known(&self, account_id: AccountId) -> Option<Period> {
        let tally = self.flows.get(&account_id)?;
        let ledgers_last = self.extent?.to;
        let own_last = tally.last_day_by(ledgers_last)?;
        let is_dormant = days_between(own_last, ledgers_last) > DORMANT_DAYS;
        Some(Period {
            from: tally.first_day()?,
            to: if is_dormant { ledgers_last } else { own_last },
        })
    }
}

fn sum_within(tallies: &BTreeMap<AccountId, Tally>, account: &Account, period: Period) -> Total {
    match tallies.get(&account.id) {
        Some(tally) => tally.within(period, account.currency),
        None => Total::zero(account.currency),
    }
}

/// Of a row of [`FLOWS`].
fn effect_of(row: &Row, account: &Account) -> rusqlite::Result<Effect> {
    if account.kind != AccountKind::Investment {
        return Ok(Effect::Moved);
    }
    let row = InvestmentRow {
        flow: minor_at(row, 1)?,
        kind: parsed_at(row, 5)?,
        is_linked_or_split: row.get(6)?,
        bank_text: text_at(row, 7)?,
        note: text_at(row, 8)?,
    };
    Ok(row.effect())
}
