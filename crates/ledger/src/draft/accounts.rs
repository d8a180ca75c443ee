//! Accounts and their balances.

use super::balances::check_currency;
use super::state::Draft;
use super::twins::{Side, Twins};
use crate::change::{ChangeSet, Edit};
use crate::error::Result;
use crate::ids::{AccountId, new_id};
use crate::invalid;
use crate::money::{Currency, Money};
use crate::rate_table::RateTable;
use crate::rows::{
    Account, AccountKind, Import, ImportedLine, KnownBalance, MergedAccount, Row, Transaction,
};
use crate::tables::TransactionFilter;
use crate::text::{counted, filled, tidy};

/// Where a transaction goes when no account is named and there is no cash account.
pub const DEFAULT_ACCOUNT: &str = "Cash";
pub(crate) const SAMPLE_WALLET: &str = "Sample Wallet";

/// `None` leaves a field as it is.
#[derive(Clone, Debug, Default)]
pub struct AccountEdit {
    pub name: Option<String>,
    pub kind: Option<AccountKind>,
    /// Transactions keep their own currencies. A non-zero opening balance must be given anew.
    pub currency: Option<Currency>,
    pub balance: Option<Balance>,
    /// Empty removes it.
    pub number: Option<String>,
    /// Empty makes it a joint account.
    pub holder: Option<String>,
}

/// In the account's currency. Money owed is negative.
#[derive(Clone, Copy, Debug)]
pub enum Balance {
    /// Before its first transaction.
    Opening(Money),
    /// After all its transactions. The opening balance moves to match, unless the account has dated
    /// balances or a market value: then it is a dated balance, of today.
    Current(Money),
}

impl Draft {
    /// The account takes the currency of its opening balance, and so does a ledger with no home
    /// currency.
    pub fn create_account(
        &mut self,
        name: &str,
        kind: AccountKind,
        opening: Money,
    ) -> Result<AccountId> {
        let id = new_id();
        self.default_home(opening.currency)?;
        self.put_account(Account {
            id,
            name: tidy(name),
            kind,
            currency: opening.currency,
            opening_balance: opening.minor,
            number: None,
            holder: None,
            closed_on: None,
            merged: Vec::new(),
        })?;
        Ok(id)
    }

    /// Adds or replaces a ready-made account, as an import does.
    pub fn put_account(&mut self, account: Account) -> Result<()> {
        if let Some(other) = self.catalog().account_named(&account.name)
            && other.id != account.id
        {
            return Err(invalid!(
                "There is already an account called {}. Choose another name, or merge the two.",
                other.name
            ));
        }
        self.put(account)
    }

    pub async fn edit_account(&mut self, id: AccountId, edit: &AccountEdit) -> Result<()> {
        if let Some(kind) = edit.kind {
            self.set_kind(id, kind)?;
        }
        let old = self.account_with_id(id)?;
        let currency = edit.currency.unwrap_or(old.currency);
        let has_balance = old.opening_balance != 0 || self.catalog().has_balances(id);
        if currency != old.currency && has_balance && edit.balance.is_none() {
            return Err(invalid!(
                "Give the account's opening balance in {currency} too."
            ));
        }
        if currency != old.currency {
            self.delete_balances_of(id)?;
            self.move_rules(id, None)?;
        }
        self.put_account(Account {
            name: tidy(edit.name.as_ref().unwrap_or(&old.name)),
            currency,
            number: edit.number.as_deref().map_or(old.number, filled),
            holder: edit.holder.as_deref().map_or(old.holder, filled),
            ..old
        })?;
        match edit.balance {
            Some(balance) => self.set_balance(id, balance).await,
            None => Ok(()),
        }
    }

    pub async fn set_balance(&mut self, id: AccountId, balance: Balance) -> Result<()> {
        let account = self.account_with_id(id)?;
        let (Balance::Opening(amount) | Balance::Current(amount)) = balance;
        check_currency(&account, amount)?;
        let is_dated = if account.kind.has_market_value() {
            matches!(balance, Balance::Current(_))
        } else {
            self.catalog().has_balances(id)
        };
        if is_dated {
            return match balance {
                Balance::Opening(_) => self.record_opening_balance(&account, amount.minor).await,
                Balance::Current(_) => {
                    let tomorrow = ImportedLine::day_of(self.today()) + 1;
                    let ahead = self.saved_flows(&account).await?.since(tomorrow);
                    let held = Money::new(amount.minor - ahead, amount.currency);
                    self.record_balance(id, self.today(), held).await
                }
            };
        }
        let opening_balance = match balance {
            Balance::Opening(_) => amount.minor,
            Balance::Current(_) => amount.minor - self.net_flow(&account).await?,
        };
        self.put(Account {
            opening_balance,
            ..account
        })
    }

    /// For [`merge_accounts`](Self::merge_accounts), before it is called.
    pub async fn account_merge_summary(&self, from: AccountId, into: AccountId) -> Result<String> {
        let [from_name, into_name] = [from, into].map(|id| self.catalog().account_name(id));
        let summary = format!("Merge the account {from_name} into {into_name}");
        let imports: Vec<Import> = self.saved().await?;
        Ok(match self.twins(from, into, &imports).await?.of.len() {
            0 => summary,
            count => {
                let rows = counted(count, "transaction", "transactions");
                format!("{summary}, leaving {rows} that both had for Review")
            }
        })
    }

    /// Moves the transactions, balances and imports of `from` into `into`, and deletes `from`.
    /// Transfers between the two stay transfers, but are no longer linked.
    pub async fn merge_accounts(&mut self, from: AccountId, into: AccountId) -> Result<()> {
        // Every table, so that a new one does not compile until it has a place here.
        let ChangeSet {
            // Moved below.
            accounts: _,
            transactions: _,
            balances: _,
            recurring_items: _,
            imports: _,
            rules: _,
            // An answer to Review follows its account by `merged`.
            dismissals: _,
            // These name no account.
            summary: _,
            home_currencies: _,
            categories: _,
            rates: _,
            former_names: _,
            budgets: _,
            memories: _,
        } = ChangeSet::default();

        let source = self.account_with_id(from)?;
        let mut target = self.account_with_id(into)?;
        if from == into || source.currency != target.currency {
            return Err(invalid!(
                "Choose two different accounts that have the same currency."
            ));
        }
        let imports: Vec<Import> = self.saved().await?;
        target.opening_balance = self.merge_balances(&source, &target, &imports).await?;
        let twins = self.twins(from, into, &imports).await?;
        self.move_imports(imports, from, into, twins)?;
        self.move_rules(from, Some(into))?;
        self.move_recurring(from, Some(into))?;

        let rows = self.transactions_of(from).await?;
        let other_ids: Vec<_> = rows.iter().filter_map(|row| row.counterpart_id).collect();
        for row in rows {
            // What one person spent does not become another's.
            let loses_holder = row.cardholder.is_none() && source.holder != target.holder;
            let holder = source.holder.clone().filter(|_| loses_holder);
            self.record(Edit::update(
                row.clone(),
                Transaction {
                    account_id: into,
                    member: row.member.clone().or(holder),
                    ..row
                },
            ))?;
        }
        let mut other_sides = self.transactions(&other_ids).await?;
        other_sides.retain(|side| side.account_id == into);
        self.break_links(&other_sides).await?;

        target.number = target.number.or(source.number);
        let both_closed = target.closed_on.zip(source.closed_on);
        target.closed_on = both_closed.map(|(target, source)| target.max(source));
        target.merged.extend(source.merged);
        target.merged.push(MergedAccount {
            id: from,
            name: source.name,
        });
        self.put(target)?;
        self.remove::<Account>(from)
    }

    /// The two are records of one account, so their balances are not added: each stays a fact about
    /// its own day. Returns the opening balance of the one that starts first.
    async fn merge_balances(
        &mut self,
        source: &Account,
        target: &Account,
        imports: &[Import],
    ) -> Result<i64> {
        let source_flows = self.saved_flows(source).await?;
        let target_flows = self.saved_flows(target).await?;
        for (account, flows) in [(source, &source_flows), (target, &target_flows)] {
            if flows.first_day().is_some() {
                self.date_opening_balance(account, flows, imports, self.today())?;
            }
        }
        let moved: Vec<KnownBalance> = self.catalog().balances_of(source.id).cloned().collect();
        for balance in moved {
            self.put(KnownBalance {
                account_id: target.id,
                ..balance
            })?;
        }

        let starts = source_flows.first_day().zip(target_flows.first_day());
        let source_starts_first = starts.is_some_and(|(source, target)| source < target);
        if source_starts_first || target.opening_balance == 0 {
            Ok(source.opening_balance)
        } else {
            Ok(target.opening_balance)
        }
    }

    async fn twins(&self, from: AccountId, into: AccountId, imports: &[Import]) -> Result<Twins> {
        let side = |account, rows: Vec<Transaction>| {
            Side::new(account, rows.iter().map(|row| row.id).collect(), imports)
        };
        let first = side(into, self.transactions_of(into).await?);
        let second = side(from, self.transactions_of(from).await?);
        Ok(Twins::between(first, second))
    }

    /// So that the next download of either account is recognised as the merged one's. The twins go
    /// on record, for Review to ask about.
    fn move_imports(
        &mut self,
        imports: Vec<Import>,
        from: AccountId,
        into: AccountId,
        mut twins: Twins,
    ) -> Result<()> {
        for import in imports {
            if import.parts_in(from).next().is_none() {
                continue;
            }
            let mut moved = import.clone();
            for part in &mut moved.contents.parts {
                if part.account_id == from {
                    part.account_id = into;
                    let ids = part.lines.iter().map(|line| line.transaction_id);
                    let pairs = ids.filter_map(|id| Some((twins.of.remove(&id)?, id)));
                    if twins.is_overlap {
                        part.overlap.extend(pairs);
                    } else {
                        part.doubts.extend(pairs);
                    }
                }
            }
            self.record(Edit::update(import, moved))?;
        }
        Ok(())
    }

    /// Refuses an account that has transactions.
    pub async fn delete_empty_account(&mut self, id: AccountId) -> Result<()> {
        let rows = self.transactions_of(id).await?;
        if !rows.is_empty() {
            return Err(invalid!(
                "{} has {}. Merge it into another account, or delete its transactions too.",
                self.catalog().account_name(id),
                counted(rows.len(), "transaction", "transactions")
            ));
        }
        self.delete_balances_of(id)?;
        self.move_rules(id, None)?;
        self.move_recurring(id, None)?;
        self.remove::<Account>(id)
    }

    /// Deletes its transactions too.
    pub async fn delete_account(&mut self, id: AccountId) -> Result<()> {
        let rows = self.transactions_of(id).await?;
        self.delete_rows(rows).await?;
        self.delete_balances_of(id)?;
        self.move_rules(id, None)?;
        self.move_recurring(id, None)?;
        self.remove::<Account>(id)
    }

    /// The account with this name, created in `currency` if it is new. With no name, a cash account.
    pub(super) fn account_for(&mut self, name: &str, currency: Currency) -> Result<AccountId> {
        let Some(name) = filled(name) else {
            return self.cash_account(currency);
        };
        match self.catalog().account_named(&name) {
            Some(account) => Ok(account.id),
            None => self.create_account(&name, AccountKind::guess(&name), Money::new(0, currency)),
        }
    }

    /// The first in `currency`, else the first of all, else [`DEFAULT_ACCOUNT`].
    fn cash_account(&mut self, currency: Currency) -> Result<AccountId> {
        // Real spending stays out of the sample's accounts.
        let is_real_cash = |account: &&Account| {
            account.kind == AccountKind::Cash && account.is_open() && account.name != SAMPLE_WALLET
        };
        let cash: Vec<&Account> = self
            .catalog()
            .accounts
            .iter()
            .filter(is_real_cash)
            .collect();
        let in_currency = cash.iter().find(|account| account.currency == currency);
        if let Some(account) = in_currency.or(cash.first()) {
            return Ok(account.id);
        }
        let home = self.catalog().chosen_home().unwrap_or(currency);
        self.account_for(DEFAULT_ACCOUNT, home)
    }

    /// The sum of its transactions in its own currency. One that no rate converts is left out.
    async fn net_flow(&self, account: &Account) -> Result<i64> {
        let rows = self.transactions_of(account.id).await?;
        let mut rates = RateTable::default();
        if rows.iter().any(|row| row.currency != account.currency) {
            rates = RateTable::new(self.saved().await?);
        }
        let mut sum = 0;
        for row in &rows {
            // Part by part, so that it rounds as the query tables do.
            let mut flows: Vec<i64> = row.parts.iter().map(|part| part.flow).collect();
            if flows.is_empty() {
                flows.push(row.flow);
            }
            for flow in flows {
                let converted =
                    rates.convert(Money::new(flow, row.currency), account.currency, row.date);
                sum += converted.map_or(0, |money| money.minor);
            }
        }
        Ok(sum)
    }

    pub(crate) fn account_with_id(&self, id: AccountId) -> Result<Account> {
        self.catalog()
            .account(id)
            .cloned()
            .ok_or_else(|| Account::not_found(id))
    }

    pub(super) async fn transactions_of(&self, id: AccountId) -> Result<Vec<Transaction>> {
        self.find(&TransactionFilter {
            account: Some(id),
            ..TransactionFilter::default()
        })
        .await
    }
}
