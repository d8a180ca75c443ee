//! Collects what a reader finds on its way through a file, and makes a [`Statement`] of it.

use std::collections::HashMap;

use jiff::civil::Date;

use crate::currency::Currency;
use crate::date::WrittenDate;
use crate::limits::MAX_ROWS;
use crate::skip_reason::SkipReason;
use crate::words::Summary;
use crate::{
    AccountStatement, DateOrder, Decimal, Format, Options, ReadError, Row, Skipped, Statement,
    TableView,
};

const MAX_WARNINGS: usize = 20;

pub struct StatementBuilder<'a> {
    options: &'a Options,
    accounts: Vec<Account>,
    account_indexes: HashMap<AccountKey, usize>,
    row_count: usize,
    skipped: Vec<Skipped>,
    warnings: Vec<String>,
    date_order: Option<DateOrder>,
}

/// Parts of a file that agree in all of this are one account.
#[derive(PartialEq, Eq, Hash)]
struct AccountKey {
    name: Option<String>,
    number: Option<String>,
    currency: Option<String>,
}

/// An account's rows, and the days that they span.
struct Account {
    statement: AccountStatement,
    first_day: Date,
    last_day: Date,
}

/// A row in another currency than that of the statement it is listed in.
pub struct ForeignRow {
    pub currency: Currency,
    pub row: Row,
}

impl<'a> StatementBuilder<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            accounts: Vec::new(),
            account_indexes: HashMap::new(),
            row_count: 0,
            skipped: Vec::new(),
            warnings: Vec::new(),
            date_order: None,
        }
    }

    pub fn skip(&mut self, line: u32, reason: SkipReason) {
        let reason = reason.to_string();
        self.skipped.push(Skipped { line, reason });
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Reports `order` as proven if one of the dates cannot be read with day and month swapped.
    pub fn prove_order(&mut self, order: DateOrder, mut dates: impl Iterator<Item = WrittenDate>) {
        let swapped = match order {
            DateOrder::Dmy => DateOrder::Mdy,
            DateOrder::Mdy => DateOrder::Dmy,
            // This says nothing about day and month, so what an earlier table proved stands.
            DateOrder::Ymd => return,
        };
        let rules_out_swapped = dates.any(|date| date.read(swapped).is_none());
        self.date_order = rules_out_swapped.then_some(order);
    }

    /// Counts a transaction as it is met, so that too long a file is refused early.
    pub fn count_row(&mut self) -> Result<(), ReadError> {
        self.row_count += 1;
        if self.row_count > MAX_ROWS {
            return Err(ReadError::TooManyRows);
        }
        Ok(())
    }

    /// Adds a row to `account`, unless it is a balance that is listed like a transaction.
    pub fn push_unless_balance(&mut self, account: &mut AccountStatement, row: Row) {
        let Some(summary) = Summary::certain(&row.payee) else {
            account.rows.push(row);
            return;
        };
        if summary == Summary::Opening && account.opening_balance.is_none() {
            account.opening_balance = Some(row.amount);
        }
        self.skip(row.line, SkipReason::BalanceOrTotal);
    }

    /// Checks one statement against its balances and joins it to the others of its account.
    pub fn add(&mut self, statement: AccountStatement) {
        let Some(mut part) = Account::with_rows(statement) else {
            return;
        };
        self.check_balances(&part);
        self.fill_from_options(&mut part.statement);
        self.round_fractions(&mut part.statement);

        let key = part.key();
        if let Some(&index) = self.account_indexes.get(&key) {
            self.accounts[index].join(part);
        } else {
            self.account_indexes.insert(key, self.accounts.len());
            self.accounts.push(part);
        }
    }

    /// Adds a statement, and an account like it for each other currency among its rows.
    pub fn add_with_foreign(&mut self, statement: AccountStatement, foreign: Vec<ForeignRow>) {
        let same_account = AccountStatement {
            name: statement.name.clone(),
            number: statement.number.clone(),
            kind: statement.kind,
            ..AccountStatement::default()
        };
        self.add(statement);
        for ForeignRow { currency, row } in foreign {
            self.add(AccountStatement {
                currency: Some(currency.into()),
                rows: vec![row],
                ..same_account.clone()
            });
        }
    }

    pub fn finish(
        mut self,
        format: Format,
        layout: String,
        table: Option<TableView>,
    ) -> Result<Statement, ReadError> {
        if self.accounts.is_empty() {
            return Err(ReadError::NoTransactions);
        }
        self.skipped.sort_by_key(|skipped| skipped.line);
        let accounts = self.accounts.into_iter().map(|account| account.statement);
        Ok(Statement {
            format,
            layout,
            accounts: accounts.collect(),
            skipped: self.skipped,
            warnings: self.warnings,
            proof: None,
            date_order: self.date_order,
            table,
        })
    }

    fn check_balances(&mut self, part: &Account) {
        let statement = &part.statement;
        let (Some(opening), Some(closing)) = (statement.opening_balance, statement.closing_balance)
        else {
            return;
        };
        let net = statement.net();
        if opening + net != closing {
            self.warn(format!(
                "The balance does not reconcile: the rows from {} to {} add up to {net}, but the \
                 balance goes from {opening} to {closing}. The file may be missing rows.",
                part.first_day, part.last_day
            ));
        }
    }

    fn fill_from_options(&self, statement: &mut AccountStatement) {
        if statement.kind.is_none() {
            statement.kind = self.options.account_kind;
        }
        if statement.currency.is_none() {
            statement.currency = self.options.currency.as_deref().map(str::to_uppercase);
        }
    }

    /// Brokers and spreadsheets keep fractions of a cent. Three decimals are left as they are, since
    /// they may show that the currency is mistaken. No currency has four.
    fn round_fractions(&mut self, statement: &mut AccountStatement) {
        let currency = statement.currency.as_deref().and_then(Currency::named);
        if currency.is_some_and(Currency::has_three_decimals) {
            return;
        }
        let has_four_decimals = |row: &Row| row.amount.to_minor(3).is_none();
        if !statement.rows.iter().any(has_four_decimals) {
            return;
        }
        for row in &mut statement.rows {
            // A row with splits must stay their sum.
            if row.splits.is_empty() {
                row.amount = row.amount.rounded_to_cents();
            }
        }
        statement.opening_balance = statement.opening_balance.map(Decimal::rounded_to_cents);
        statement.closing_balance = statement.closing_balance.map(Decimal::rounded_to_cents);
        for balance in &mut statement.dated_balances {
            balance.amount = balance.amount.rounded_to_cents();
        }
        self.warn("Amounts with more than two decimals were rounded.");
    }
}

impl Account {
    /// `None` if the statement has no rows.
    fn with_rows(statement: AccountStatement) -> Option<Self> {
        let days = statement.rows.iter().map(|row| row.date);
        Some(Self {
            first_day: days.clone().min()?,
            last_day: days.max()?,
            statement,
        })
    }

    fn key(&self) -> AccountKey {
        AccountKey {
            name: self.statement.name.clone(),
            number: self.statement.number.clone(),
            currency: self.statement.currency.clone(),
        }
    }

    /// Keeps the opening balance of the earliest part and the closing balance of the latest.
    fn join(&mut self, mut part: Self) {
        if part.first_day < self.first_day {
            self.first_day = part.first_day;
            self.statement.opening_balance = part.statement.opening_balance;
        }
        if part.last_day >= self.last_day {
            self.last_day = part.last_day;
            self.statement.closing_balance = part.statement.closing_balance;
            self.statement.dated_balances = part.statement.dated_balances;
        }
        self.statement.rows.append(&mut part.statement.rows);
        self.statement.rates.append(&mut part.statement.rates);
    }
}
