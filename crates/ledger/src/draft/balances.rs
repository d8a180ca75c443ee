//! Recording what an account held on a day.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::closing::check_open_on;
use super::state::Draft;
use crate::calendar::{FIRST_DATE, add_days};
use crate::error::Result;
use crate::ids::{AccountId, BalanceId, ImportId, new_id};
use crate::invalid;
use crate::money::Money;
use crate::opening_balance::DailyFlows;
use crate::rows::{Account, AccountKind, Import, ImportedLine, KnownBalance};

impl Draft {
    /// [`record_balance`](Self::record_balance), for an account that is created if it is new.
    pub async fn record_balance_by_name(
        &mut self,
        name: &str,
        kind: Option<AccountKind>,
        date: Date,
        amount: Money,
    ) -> Result<AccountId> {
        if name.trim().is_empty() {
            return Err(invalid!("Name the account."));
        }
        let id = self.account_for(name, amount.currency)?;
        if let Some(kind) = kind {
            self.set_kind(id, kind)?;
        }
        self.record_balance(id, date, amount).await?;
        Ok(id)
    }

    /// What the user says the account held at the end of `date`. It replaces what they said of that
    /// day before.
    pub async fn record_balance(&mut self, id: AccountId, date: Date, amount: Money) -> Result<()> {
        let account = self.account_with_id(id)?;
        check_currency(&account, amount)?;
        check_open_on(&account, date)?;
        if !(FIRST_DATE..=self.today()).contains(&date) {
            return Err(invalid!(
                "A balance is of a day from {FIRST_DATE} to today, which {date} is not."
            ));
        }
        let flows = self.saved_flows(&account).await?;
        let imports = self.saved().await?;
        self.date_opening_balance(&account, &flows, &imports, date)?;
        self.put_typed_balance(id, date, amount.checked()?.minor)
    }

    /// A sentence for the change that records a balance.
    pub fn balance_summary(&self, id: AccountId, date: Date, amount: Money) -> String {
        format!(
            "Record a balance of {} in {} on {date}",
            self.locale().money(amount),
            self.catalog().account_name(id)
        )
    }

    /// Adds a ready-made balance, as an import does.
    pub fn put_balance(&mut self, balance: KnownBalance) -> Result<()> {
        self.put(balance)
    }

    /// One that came from a statement stays removed when that file is imported again.
    pub fn delete_balance(&mut self, id: BalanceId) -> Result<()> {
        let balance = self.catalog().balances.iter().find(|it| it.id == id);
        if let Some(prefix) = balance.and_then(|it| Some(it.removal_prefix(it.import_id?))) {
            self.dismiss(&format!("{prefix}{id}"))?;
        }
        self.remove::<KnownBalance>(id)
    }

    /// Call it before adding a dated balance. The first of those takes over from the account's
    /// `opening_balance`, so one that is known becomes a dated balance too: that of the day before
    /// the first transaction or, with none, before `start`. An account with a market value keeps
    /// its opening balance.
    pub fn date_opening_balance(
        &mut self,
        account: &Account,
        flows: &DailyFlows,
        imports: &[Import],
        start: Date,
    ) -> Result<()> {
        if self.catalog().has_balances(account.id) || account.kind.has_market_value() {
            return Ok(());
        }
        let implies_it = |import: &&Import| {
            flows.implied_opening(import.parts_in(account.id)) == Some(account.opening_balance)
        };
        let import_id: Option<ImportId> = imports.iter().find(implies_it).map(|import| import.id);
        if account.opening_balance == 0 && import_id.is_none() {
            return Ok(());
        }
        let first_date = flows.first_day().map_or(start, ImportedLine::date_of);
        self.put(KnownBalance {
            id: new_id(),
            account_id: account.id,
            date: add_days(first_date, -1),
            amount: account.opening_balance,
            import_id,
        })
    }

    /// For an account that has dated balances: records one from before all else that it has.
    pub(super) async fn record_opening_balance(
        &mut self,
        account: &Account,
        amount: i64,
    ) -> Result<()> {
        let first_day = self.saved_flows(account).await?.first_day();
        let before_rows = first_day.map(|day| ImportedLine::date_of(day - 1));
        let known = self.catalog().balances_of(account.id);
        let earliest = known.map(|balance| balance.date).chain(before_rows).min();
        self.put_typed_balance(account.id, earliest.unwrap_or(self.today()), amount)
    }

    /// A balance that ran with a statement's rows was cash, so it is no value of an investment.
    pub(super) fn set_kind(&mut self, id: AccountId, kind: AccountKind) -> Result<()> {
        let mut account = self.account_with_id(id)?;
        if kind == AccountKind::Investment && account.kind != kind {
            for balance in self.running_balances(id) {
                self.remove::<KnownBalance>(balance)?;
                account.opening_balance = 0;
            }
        }
        self.put(Account { kind, ..account })
    }

    /// Those from statements that gave more than one.
    fn running_balances(&self, id: AccountId) -> Vec<BalanceId> {
        let mut by_import = BTreeMap::<ImportId, Vec<BalanceId>>::new();
        for balance in self.catalog().balances_of(id) {
            if let Some(import) = balance.import_id {
                by_import.entry(import).or_default().push(balance.id);
            }
        }
        let running = by_import.into_values().filter(|ids| ids.len() > 1);
        running.flatten().collect()
    }

    pub(super) fn delete_balances_of(&mut self, account: AccountId) -> Result<()> {
        let known = self.catalog().balances_of(account);
        let ids: Vec<BalanceId> = known.map(|balance| balance.id).collect();
        ids.into_iter()
            .try_for_each(|id| self.remove::<KnownBalance>(id))
    }

    fn put_typed_balance(&mut self, account_id: AccountId, date: Date, amount: i64) -> Result<()> {
        let known = self.catalog().balances_of(account_id);
        let replaced = known
            .filter(|balance| balance.is_typed() && balance.date == date)
            .map(|balance| balance.id)
            .max();
        self.put(KnownBalance {
            id: replaced.unwrap_or_else(new_id),
            account_id,
            date,
            amount,
            import_id: None,
        })
    }
}

pub(super) fn check_currency(account: &Account, balance: Money) -> Result<()> {
    if balance.currency != account.currency {
        return Err(invalid!(
            "{} is in {}. Give its balance in that.",
            account.name,
            account.currency
        ));
    }
    Ok(())
}
