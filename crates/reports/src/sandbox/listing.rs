//! The list of transactions: filtered, totalled and paged in one pass over the query table.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::civil::Date;
use rusqlite::Connection;
use store::User;

use super::Snapshot;
use super::search::Search;
use super::tables::parsed;
use crate::{Reports, Result};
use ledger::text::{MAX_LABEL_CHARS, check_length, same_name};
use ledger::{Currency, Locale, Money, Transaction, TransactionType, UNCATEGORIZED};

pub const LINES_PER_PAGE: usize = 50;

/// A row must meet all that is given. Names match in any letter case.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Words in the payee, the note or the bank's text, or an amount.
    pub text: String,
    pub from: Option<Date>,
    pub to: Option<Date>,
    pub account: Option<String>,
    /// "Uncategorized" leaves out transfers, which need no category, unless `kind` asks for them.
    pub category: Option<String>,
    pub payee: Option<String>,
    pub kind: Option<TransactionType>,
    /// Of transactions, or of parts of splits.
    pub ids: Option<HashSet<i64>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Newest,
    Oldest,
    Largest,
}

/// One row of the `transactions` query table.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub id: i64,
    pub transaction_id: i64,
    pub kind: TransactionType,
    /// YYYYMMDD.
    day: u32,
    /// Minor units of the home currency, if there is a rate.
    home_flow: Option<i64>,
}

/// What the rows of one type come to, with the sign of `amount` in the query table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sum {
    pub kind: TransactionType,
    pub converted: Money,
    /// The rows that have no rate, by currency.
    pub unconverted: Vec<Money>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub transaction: Transaction,
    /// Its own id, or those of the parts that match.
    pub ids: Vec<i64>,
    /// The flow of what matches, in the home currency if there is a rate.
    pub home_flow: Option<Money>,
}

#[derive(Clone, Debug)]
pub struct Listing {
    /// How many transactions match, on all pages. A split counts once.
    pub count: usize,
    /// One for each type that occurs.
    pub sums: Vec<Sum>,
    /// From 1, and never past the last.
    pub page: usize,
    pub lines: Vec<Line>,
}

impl Reports {
    pub async fn list(
        &self,
        user: &User,
        filter: &Filter,
        order: Order,
        page: usize,
    ) -> Result<Listing> {
        let snapshot = self.snapshot(user).await?;
        let (filter, locale) = (filter.clone(), Locale::new(&user.locale));
        let home = snapshot.catalog().home();
        let find = move |snapshot: &Snapshot| -> Result<_> {
            let (mut entries, sums) = snapshot.scan(&filter, &locale)?;
            let groups = in_order(&mut entries, order);
            let page = page.min(groups.len().div_ceil(LINES_PER_PAGE)).max(1);
            let shown = groups
                .iter()
                .skip((page - 1) * LINES_PER_PAGE)
                .take(LINES_PER_PAGE);
            let shown: Vec<Vec<Entry>> = shown.map(|group| group.to_vec()).collect();
            Ok((
                Listing {
                    count: groups.len(),
                    sums,
                    page,
                    lines: Vec::new(),
                },
                shown,
            ))
        };
        let (listing, shown) = snapshot.run(find).await??;
        drop(snapshot);

        let ids: Vec<_> = shown
            .iter()
            .map(|group| group[0].transaction_id.into())
            .collect();
        let rows = self.ledger.by_ids::<Transaction>(user.id, &ids).await?;
        let mut rows: HashMap<i64, _> = rows.into_iter().map(|row| (row.id.0, row)).collect();
        let line = |group: Vec<Entry>| {
            Some(Line {
                transaction: rows.remove(&group[0].transaction_id)?,
                ids: group.iter().map(|entry| entry.id).collect(),
                home_flow: home_flow(&group).map(|minor| Money::new(minor, home)),
            })
        };
        Ok(Listing {
            lines: shown.into_iter().filter_map(line).collect(),
            ..listing
        })
    }

    /// Everything that the filter matches.
    pub async fn entries(&self, user: &User, filter: &Filter) -> Result<Vec<Entry>> {
        let (filter, locale) = (filter.clone(), Locale::new(&user.locale));
        let snapshot = self.snapshot(user).await?;
        Ok(snapshot
            .run(move |snapshot| snapshot.scan(&filter, &locale))
            .await??
            .0)
    }
}

fn home_flow(group: &[Entry]) -> Option<i64> {
    group.iter().try_fold(0_i64, |sum, entry| {
        Some(sum.saturating_add(entry.home_flow?))
    })
}

/// The entries of each transaction.
fn in_order(entries: &mut [Entry], order: Order) -> Vec<&[Entry]> {
    entries.sort_by_key(|entry| (entry.day, entry.transaction_id));
    let mut groups: Vec<_> = entries
        .chunk_by(|a, b| a.transaction_id == b.transaction_id)
        .collect();
    if order != Order::Oldest {
        groups.reverse();
    }
    if order == Order::Largest {
        groups.sort_by_cached_key(|group| Reverse(home_flow(group).map(i64::unsigned_abs)));
    }
    groups
}

impl Filter {
    /// The conditions that SQLite can test, and their values.
    fn sql(&self) -> (String, Vec<String>) {
        let tests = [
            ("date >= ?", self.from.map(|date| date.to_string())),
            ("date <= ?", self.to.map(|date| date.to_string())),
            ("type = ?", self.kind.map(|kind| kind.to_string())),
            ("account = ?", self.account.clone()),
            ("category = ?", self.category.clone()),
            ("payee = ?", self.payee.clone()),
        ];
        let given = tests
            .into_iter()
            .filter_map(|(test, value)| Some((test, value?)));
        let (mut tests, values): (Vec<_>, Vec<_>) = given.unzip();
        let is_backlog = self
            .category
            .as_ref()
            .is_some_and(|name| same_name(name, UNCATEGORIZED));
        tests.push(if is_backlog && self.kind.is_none() {
            "type <> 'transfer'"
        } else {
            "1"
        });
        (tests.join(" AND "), values)
    }
}

impl Snapshot {
    fn scan(&self, filter: &Filter, locale: &Locale) -> Result<(Vec<Entry>, Vec<Sum>)> {
        check_length("A search", &filter.text, MAX_LABEL_CHARS)?;
        let home = self.catalog().home();
        let search = Search::new(&filter.text, home, locale);
        Ok(scan(&self.copy().connection, filter, search, home)?)
    }
}

fn scan(
    connection: &Connection,
    filter: &Filter,
    mut search: Search,
    home: Currency,
) -> rusqlite::Result<(Vec<Entry>, Vec<Sum>)> {
    let wholes = if search.has_digits() {
        split_totals(connection)?
    } else {
        HashMap::new()
    };
    let (condition, values) = filter.sql();
    let texts = if search.is_empty() {
        ""
    } else {
        ", payee, note, bank_text"
    };
    // No index covers these columns, and one that most rows pass is slower than the table.
    let mut statement = connection.prepare(&format!(
        "SELECT id, transaction_id, date, type, amount_minor, original_flow_minor, \
         original_currency{texts} FROM entries NOT INDEXED WHERE {condition}"
    ))?;
    let mut rows = statement.query(rusqlite::params_from_iter(values))?;
    let mut entries = Vec::new();
    let mut sums: BTreeMap<TransactionType, (i64, BTreeMap<Currency, i64>)> = BTreeMap::new();
    while let Some(row) = rows.next()? {
        let (id, transaction_id) = (row.get(0)?, row.get(1)?);
        let is_listed = |ids: &HashSet<i64>| ids.contains(&id) || ids.contains(&transaction_id);
        if !filter.ids.as_ref().is_none_or(is_listed) {
            continue;
        }
        let text = |index| -> rusqlite::Result<&str> { Ok(row.get_ref(index)?.as_str()?) };
        let flow = || row.get::<_, f64>(5).map(|minor| minor as i64);
        if !search.is_empty() {
            let flow = flow()?;
            let whole = (id != transaction_id)
                .then(|| wholes.get(&transaction_id))
                .flatten();
            let amounts = [flow, whole.copied().unwrap_or(flow)];
            if !search.matches([text(7)?, text(8)?, text(9)?], text(6)?, amounts) {
                continue;
            }
        }
        let kind: TransactionType = parsed(row, 3)?;
        let amount = row.get::<_, Option<f64>>(4)?.map(|minor| minor as i64);
        let (converted, unconverted) = sums.entry(kind).or_default();
        let (sum, minor) = match amount {
            Some(minor) => (converted, minor),
            None => (
                unconverted.entry(parsed(row, 6)?).or_default(),
                flow()? * kind.sign(),
            ),
        };
        *sum = sum.saturating_add(minor);
        let digits = text(2)?.bytes().filter(u8::is_ascii_digit);
        let day = digits.fold(0, |day, digit| day * 10 + u32::from(digit - b'0'));
        let home_flow = amount.map(|minor| minor * kind.sign());
        entries.push(Entry {
            id,
            transaction_id,
            kind,
            day,
            home_flow,
        });
    }
    let sums = sums
        .into_iter()
        .map(|(kind, (converted, unconverted))| Sum {
            kind,
            converted: Money::new(converted, home),
            unconverted: unconverted
                .into_iter()
                .map(|(code, minor)| Money::new(minor, code))
                .collect(),
        });
    Ok((entries, sums.collect()))
}

/// So that a split is found by the amount on the statement too.
fn split_totals(connection: &Connection) -> rusqlite::Result<HashMap<i64, i64>> {
    let mut statement = connection.prepare(
        "SELECT transaction_id, CAST(sum(original_flow_minor) AS INTEGER) FROM entries \
         WHERE id <> transaction_id GROUP BY 1",
    )?;
    statement.query_map([], |row| row.try_into())?.collect()
}
