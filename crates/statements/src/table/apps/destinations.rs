//! A transfer that an app writes once, with the other account in a column of its own.

use std::collections::{HashMap, HashSet};

use jiff::ToSpan;
use jiff::civil::Date;

use crate::builder::StatementBuilder;
use crate::currency::Currency;
use crate::direction::Direction;
use crate::number::Number;
use crate::table::grid::Record;
use crate::table::layout::Layout;
use crate::table::transactions::Transactions;
use crate::text::tidy;
use crate::words::sense::*;
use crate::{AccountStatement, Decimal, Role, Row, Transfer};

/// How far apart the two sides of a transfer may be dated.
const MAX_DAYS_IN_TRANSIT: i32 = 7;

/// The columns that describe the other side of a transfer.
#[derive(Clone, Copy)]
pub struct DestinationColumns {
    account: usize,
    amount: Option<usize>,
    currency: Option<usize>,
}

/// The side of a transfer that has no row in the file.
pub struct OtherSide {
    account: String,
    /// Present when the file gives this side's own amount or currency.
    currency: Option<String>,
    has_own_amount: bool,
    /// That of the side that is listed.
    listed_currency: Option<String>,
    row: Row,
}

impl DestinationColumns {
    /// A bank's "To account" is someone else's, so the file must name the user's accounts too.
    pub fn find(layout: &Layout<'_>) -> Option<Self> {
        if !layout.profile(Role::Account)?.is_mostly_words() || layout.has(Role::Balance) {
            return None;
        }
        let column = |wanted: Sense, unwanted: Sense| {
            let mut columns = layout.profiles.iter();
            columns.find(|column| {
                column.header.all(OTHER | wanted)
                    && !column.header.any(unwanted)
                    && layout.roles[column.index] == Role::Ignore
            })
        };
        let account = column(ACCOUNT, AMOUNT | CURRENCY | NUMBER | BANK | TYPE | ID)?;
        account.is_mostly_words().then(|| Self {
            account: account.index,
            amount: column(AMOUNT, FEE).map(|column| column.index),
            currency: column(CURRENCY, AMOUNT).map(|column| column.index),
        })
    }

    /// The other account's name, or nothing.
    pub fn account(self, record: Record<'_>) -> &str {
        record.cell(self.account)
    }

    /// `row` is what `record` gave in `listed`.
    pub fn other_side(
        self,
        transactions: &Transactions<'_>,
        record: Record<'_>,
        row: &Row,
        listed: &AccountStatement,
    ) -> Option<OtherSide> {
        let account = tidy(self.account(record));
        if account.is_empty() || row.transfer.is_none() || Some(&account) == listed.name.as_ref() {
            return None;
        }
        let own_size = self
            .amount
            .and_then(|column| Number::parse(record.cell(column)))
            .map(|number| number.value(transactions.mark).abs())
            .filter(|size| !size.is_zero());
        let currency = self
            .currency
            .and_then(|column| Currency::named(record.cell(column)));
        let direction = Direction::of(row.amount).opposite();
        Some(OtherSide {
            account,
            currency: currency.map(String::from),
            has_own_amount: own_size.is_some(),
            listed_currency: listed.currency.clone(),
            row: Row {
                amount: direction.signed(own_size.unwrap_or(row.amount.abs())),
                transfer: Some(Transfer {
                    account: listed.name.clone(),
                }),
                splits: Vec::new(),
                is_implied: true,
                ..row.clone()
            },
        })
    }
}

/// Gives each other account its row, unless the file lists that side too.
pub fn add_other_sides(
    sides: Vec<OtherSide>,
    statements: &mut Vec<AccountStatement>,
    builder: &mut StatementBuilder<'_>,
) {
    if sides.is_empty() {
        return;
    }
    let mut listed = count_transfers(statements);
    let named = named_transfers(statements);
    let mut currencies: HashMap<String, Option<String>> = statements
        .iter()
        .filter_map(|statement| Some((statement.name.clone()?, statement.currency.clone())))
        .collect();
    let mut indexes: HashMap<_, usize> = statements
        .iter()
        .map(|statement| (statement.name.clone(), statement.currency.clone()))
        .zip(0..)
        .collect();
    for side in sides {
        let key = (side.account.clone(), side.row.date, side.row.amount);
        if let Some(count @ 1..) = listed.get_mut(&key) {
            *count -= 1;
            continue;
        }
        if side.is_listed_on_near_day(&named) {
            continue;
        }
        let known_currency = currencies
            .entry(side.account.clone())
            .or_insert_with(|| side.currency.clone().or(side.listed_currency.clone()));
        let currency = side.currency.or_else(|| known_currency.clone());
        if currency != side.listed_currency && !side.has_own_amount {
            builder.warn(format!(
                "Line {} does not say how much reached {}, which is in another currency.",
                side.row.line, side.account
            ));
            continue;
        }
        let label = (Some(side.account), currency);
        let index = *indexes.entry(label).or_insert_with_key(|(name, currency)| {
            statements.push(AccountStatement {
                name: name.clone(),
                currency: currency.clone(),
                ..AccountStatement::default()
            });
            statements.len() - 1
        });
        statements[index].rows.push(side.row);
    }
    for statement in statements {
        statement.rows.sort_by_key(|row| row.line);
    }
}

/// How many transfers each account lists, by day and amount.
fn count_transfers(statements: &[AccountStatement]) -> HashMap<(String, Date, Decimal), usize> {
    let mut counts = HashMap::new();
    for statement in statements {
        let name = statement.name.clone().unwrap_or_default();
        for row in statement.rows.iter().filter(|row| row.transfer.is_some()) {
            *counts
                .entry((name.clone(), row.date, row.amount))
                .or_default() += 1;
        }
    }
    counts
}

/// A listed transfer that names the other account.
#[derive(PartialEq, Eq, Hash)]
struct NamedTransfer {
    account: String,
    other_account: String,
    amount: Decimal,
    date: Date,
}

impl NamedTransfer {
    fn of(account: &str, row: &Row) -> Option<Self> {
        Some(Self {
            account: account.to_owned(),
            other_account: row.transfer.as_ref()?.account.clone()?,
            amount: row.amount,
            date: row.date,
        })
    }
}

fn named_transfers(statements: &[AccountStatement]) -> HashSet<NamedTransfer> {
    let mut named = HashSet::new();
    for statement in statements {
        let account = statement.name.as_deref().unwrap_or_default();
        let rows = statement.rows.iter();
        named.extend(rows.filter_map(|row| NamedTransfer::of(account, row)));
    }
    named
}

impl OtherSide {
    fn is_listed_on_near_day(&self, named: &HashSet<NamedTransfer>) -> bool {
        let Some(mut wanted) = NamedTransfer::of(&self.account, &self.row) else {
            return false;
        };
        (-MAX_DAYS_IN_TRANSIT..=MAX_DAYS_IN_TRANSIT).any(|days| {
            wanted.date = self.row.date.saturating_add(days.days());
            named.contains(&wanted)
        })
    }
}
