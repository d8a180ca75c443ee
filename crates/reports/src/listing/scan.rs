//! One pass over the query table, which finds the rows that match and adds them up.

use std::collections::{BTreeMap, HashMap};

use ledger::text::{MAX_LABEL_CHARS, check_length};
use ledger::{Currency, Locale, Money, TransactionId, TransactionType};
use rusqlite::{Connection, Row, params_from_iter};

use super::dimension::OthersTest;
use super::filter::Filter;
use super::search::Search;
use crate::error::Result;
use crate::snapshot::Snapshot;
use crate::source::{Source, minor_at, parsed_at, text_at};

const COLUMNS: &str =
    "id, transaction_id, date, type, amount_minor, original_flow_minor, original_currency";
/// Read only for a search.
const TEXT_COLUMNS: &str = ", payee, note, bank_text, tags";
const ID: usize = 0;
const TRANSACTION_ID: usize = 1;
const DATE: usize = 2;
const TYPE: usize = 3;
const AMOUNT: usize = 4;
const FLOW: usize = 5;
const CURRENCY: usize = 6;
const PAYEE: usize = 7;
const NOTE: usize = 8;
const BANK_TEXT: usize = 9;
const TAGS: usize = 10;

/// One row of the `transactions` query table.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub id: TransactionId,
    pub transaction_id: TransactionId,
    pub kind: TransactionType,
    /// YYYYMMDD, which is quicker to read and to sort than a date.
    pub(super) day: u32,
    /// Minor units of the home currency, if there is a rate.
    pub(super) home_flow: Option<i64>,
}

/// What the rows of one type come to, with the sign of `amount` in the query table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sum {
    pub kind: TransactionType,
    pub converted: Money,
    /// The rows that have no rate, by currency.
    pub unconverted: Vec<Money>,
}

pub(super) struct Matches {
    pub entries: Vec<Entry>,
    /// One for each type that occurs.
    pub sums: Vec<Sum>,
}

#[derive(Default)]
struct RunningSum {
    converted: i64,
    unconverted: BTreeMap<Currency, i64>,
}

pub(super) fn find(snapshot: &Snapshot, filter: &Filter, locale: &Locale) -> Result<Matches> {
    check_length("A search", &filter.text, MAX_LABEL_CHARS)?;
    let search = Search::new(&filter.text, snapshot.catalog().home(), locale);
    snapshot.read(|source| scan(source, filter, search))
}

fn scan(source: &Source, filter: &Filter, mut search: Search) -> rusqlite::Result<Matches> {
    let split_totals = if search.has_digits() {
        split_totals(source.connection)?
    } else {
        HashMap::new()
    };
    let text_columns = if search.is_empty() { "" } else { TEXT_COLUMNS };
    let others = filter.others.as_ref();
    let others_column = others.map_or("''", |others| others.dimension.column());
    let mut others_test = others.map(|others| OthersTest::new(others, source.catalog));
    let condition = filter.condition(source.catalog);
    // No index covers these columns, and one that most rows pass is slower than the table.
    let mut statement = source.connection.prepare(&format!(
        "SELECT {COLUMNS}{text_columns}, {others_column} FROM entries NOT INDEXED WHERE {}",
        condition.sql
    ))?;
    let last_column = statement.column_count() - 1;
    let mut rows = statement.query(params_from_iter(condition.values))?;

    let mut entries = Vec::new();
    let mut sums = BTreeMap::<TransactionType, RunningSum>::new();
    while let Some(row) = rows.next()? {
        let id = TransactionId(row.get(ID)?);
        let transaction_id = TransactionId(row.get(TRANSACTION_ID)?);
        if !filter.allows_ids(id, transaction_id) {
            continue;
        }
        if let Some(test) = &mut others_test
            && !test.passes(text_at(row, last_column)?)
        {
            continue;
        }
        if !search.is_empty() {
            let is_part = id != transaction_id;
            let split_total = if is_part {
                split_totals.get(&transaction_id).copied()
            } else {
                None
            };
            if !is_found(&mut search, row, split_total)? {
                continue;
            }
        }
        let kind: TransactionType = parsed_at(row, TYPE)?;
        let amount = row.get::<_, Option<f64>>(AMOUNT)?.map(|minor| minor as i64);
        let sum = sums.entry(kind).or_default();
        match amount {
            Some(minor) => sum.converted = sum.converted.saturating_add(minor),
            None => {
                let currency = parsed_at(row, CURRENCY)?;
                sum.add_unconverted(currency, minor_at(row, FLOW)? * kind.sign());
            }
        }
        entries.push(Entry {
            id,
            transaction_id,
            kind,
            day: day_number(text_at(row, DATE)?),
            home_flow: amount.map(|minor| minor * kind.sign()),
        });
    }
    let sums = sums
        .into_iter()
        .map(|(kind, sum)| sum.finish(kind, source.catalog.home()))
        .collect();
    Ok(Matches { entries, sums })
}

fn is_found(search: &mut Search, row: &Row, split_total: Option<i64>) -> rusqlite::Result<bool> {
    // So that "#trip" finds a tag, as "trip" does.
    let hashtags = match text_at(row, TAGS)? {
        "" => String::new(),
        tags => format!("#{}", tags.replace(", ", " #")),
    };
    let texts = [
        text_at(row, PAYEE)?,
        text_at(row, NOTE)?,
        text_at(row, BANK_TEXT)?,
        &hashtags,
    ];
    let flow = minor_at(row, FLOW)?;
    let amounts = [flow, split_total.unwrap_or(flow)];
    Ok(search.matches(&texts, text_at(row, CURRENCY)?, &amounts))
}

fn day_number(date: &str) -> u32 {
    date.bytes()
        .filter(u8::is_ascii_digit)
        .fold(0, |number, digit| number * 10 + u32::from(digit - b'0'))
}

impl RunningSum {
    fn add_unconverted(&mut self, currency: Currency, minor: i64) {
        let sum = self.unconverted.entry(currency).or_default();
        *sum = sum.saturating_add(minor);
    }

    fn finish(self, kind: TransactionType, home: Currency) -> Sum {
        let unconverted = self
            .unconverted
            .into_iter()
            .map(|(currency, minor)| Money::new(minor, currency));
        Sum {
            kind,
            converted: Money::new(self.converted, home),
            unconverted: unconverted.collect(),
        }
    }
}

/// So that a split is found by the amount on the statement too.
fn split_totals(connection: &Connection) -> rusqlite::Result<HashMap<TransactionId, i64>> {
    let mut statement = connection.prepare(
        "SELECT transaction_id, CAST(sum(original_flow_minor) AS INTEGER) FROM entries \
         WHERE id <> transaction_id GROUP BY 1",
    )?;
    statement
        .query_map([], |row| Ok((TransactionId(row.get(0)?), row.get(1)?)))?
        .collect()
}
