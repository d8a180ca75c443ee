//! What every reader collects on its way through a file.

use std::collections::HashMap;

use jiff::civil::Date;

use crate::currency::Currency;
use crate::date::WrittenDate;
use crate::words::Summary;
use crate::{
    AccountStatement, DateOrder, Format, MAX_ROWS, Options, ReadError, Row, Skipped, Statement,
    TableView,
};

const MAX_WARNINGS: usize = 20;

type AccountKey = (Option<String>, Option<String>, Option<String>);

pub struct Findings<'a> {
    options: &'a Options,
    accounts: Vec<AccountStatement>,
    /// Each account's place in `accounts`, and its first and last day.
    known: HashMap<AccountKey, (usize, Date, Date)>,
    rows: usize,
    skipped: Vec<Skipped>,
    warnings: Vec<String>,
    date_order: Option<DateOrder>,
}

impl<'a> Findings<'a> {
    pub fn new(options: &'a Options) -> Self {
        let (accounts, known, skipped, warnings) = Default::default();
        Self {
            options,
            accounts,
            known,
            rows: 0,
            skipped,
            warnings,
            date_order: None,
        }
    }

    pub fn skip(&mut self, line: u32, reason: &str) {
        self.skipped.push(Skipped {
            line,
            reason: reason.to_owned(),
        });
    }

    pub fn warn(&mut self, warning: String) {
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Keeps `order` if one of the dates proves it.
    pub fn prove_order(&mut self, order: DateOrder, mut dates: impl Iterator<Item = WrittenDate>) {
        let other = match order {
            DateOrder::Dmy => DateOrder::Mdy,
            DateOrder::Mdy => DateOrder::Dmy,
            DateOrder::Ymd => return,
        };
        self.date_order = dates
            .any(|date| date.read(other).is_none())
            .then_some(order);
    }

    /// Counts a transaction as it is met, so that too long a file is refused early.
    pub fn count_row(&mut self) -> Result<(), ReadError> {
        self.rows += 1;
        if self.rows > MAX_ROWS {
            Err(ReadError::TooManyRows)
        } else {
            Ok(())
        }
    }

    /// Adds a row to `account`, unless it is a balance dressed as a transaction.
    pub fn push_unless_balance(&mut self, account: &mut AccountStatement, row: Row) {
        match Summary::of(&row.payee) {
            None | Some(Summary::Doubtful) => account.rows.push(row),
            Some(summary) => {
                if summary == Summary::Opening {
                    account.opening_balance.get_or_insert(row.amount);
                }
                self.skip(row.line, Summary::REASON);
            }
        }
    }

    /// Checks one statement against its balances and joins it to the others of its account.
    pub fn add(&mut self, mut part: AccountStatement) {
        let days = || part.rows.iter().map(|row| row.date);
        let Some((first, last)) = days().min().zip(days().max()) else {
            return;
        };
        if let (Some(opening), Some(closing)) = (part.opening_balance, part.closing_balance)
            && opening + part.net() != closing
        {
            self.warn(format!(
                "The balance does not reconcile: the rows from {first} to {last} add up to {}, but the balance goes \
                 from {opening} to {closing}. The file may be missing rows.",
                part.net()
            ));
        }
        part.kind = part.kind.or(self.options.account_kind);
        part.currency = part.currency.or_else(|| {
            self.options
                .currency
                .as_ref()
                .map(|code| code.to_uppercase())
        });
        self.round_fractions(&mut part);
        let key = (
            part.name.clone(),
            part.number.clone(),
            part.currency.clone(),
        );
        let (at, earliest, latest) =
            self.known
                .entry(key)
                .or_insert((self.accounts.len(), first, last));
        let Some(account) = self.accounts.get_mut(*at) else {
            return self.accounts.push(part);
        };
        if first < *earliest {
            (account.opening_balance, *earliest) = (part.opening_balance, first);
        }
        if last >= *latest {
            (account.closing_balance, *latest) = (part.closing_balance, last);
        }
        account.rows.append(&mut part.rows);
    }

    /// Brokers and spreadsheets keep fractions of a cent. No currency has four decimals, so these
    /// cannot mean that the currency is mistaken.
    fn round_fractions(&mut self, part: &mut AccountStatement) {
        let currency = part.currency.as_deref().and_then(Currency::named);
        if currency.is_some_and(Currency::has_three_decimals)
            || part.rows.iter().all(|row| row.amount.to_minor(3).is_some())
        {
            return;
        }
        let rows = part
            .rows
            .iter_mut()
            .filter(|row| row.splits.is_empty())
            .map(|row| &mut row.amount);
        for amount in rows
            .chain(&mut part.opening_balance)
            .chain(&mut part.closing_balance)
        {
            *amount = amount.to_cents();
        }
        self.warn("Amounts with more than two decimals were rounded.".to_owned());
    }

    /// Adds a statement whose rows may be in other currencies than its own.
    pub fn add_by_currency(&mut self, account: AccountStatement, foreign: Vec<(Currency, Row)>) {
        let (name, number, kind) = (account.name.clone(), account.number.clone(), account.kind);
        self.add(account);
        for (currency, row) in foreign {
            let (name, number, currency) = (
                name.clone(),
                number.clone(),
                Some(currency.code().to_owned()),
            );
            self.add(AccountStatement {
                name,
                number,
                kind,
                currency,
                rows: vec![row],
                ..Default::default()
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
        Ok(Statement {
            format,
            layout,
            accounts: self.accounts,
            skipped: self.skipped,
            warnings: self.warnings,
            date_order: self.date_order,
            table,
        })
    }
}
