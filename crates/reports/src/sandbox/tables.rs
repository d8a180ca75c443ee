//! The query tables. Each is a view, under its plural and singular names, of a stored table.
//!
//! To add one, list it in [`DERIVED`] with a function that computes its rows.

use jiff::civil::Date;
use rusqlite::Connection;
use rusqlite::types::Value;

use crate::insights::{Kept, tables as insights};
use ledger::{Catalog, LAST_DATE, Money, RateTable, UNCATEGORIZED};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Type {
    Key,
    Integer,
    /// Also for minor units, so that dividing them never truncates.
    Real,
    Text,
    /// ASCII text that compares in any letter case.
    Word,
    /// The name of an account or a category.
    Name,
    /// Any text that compares in any letter case.
    Label,
    /// A real that is NULL for want of a rate, and fails a query that uses it then. Holds the SQL
    /// for the currency to name.
    Converted(&'static str),
    /// Not stored: whether this converted column is NULL.
    IsMissing(&'static str),
}

use Type::*;

pub(crate) struct QueryTable {
    pub name: &'static str,
    pub singular: &'static str,
    /// The table behind the views.
    pub stored: &'static str,
    /// Name, type and meaning.
    pub columns: &'static [(&'static str, Type, &'static str)],
}

/// What a derived table is computed from.
pub(crate) struct Source<'a> {
    /// Its `entries` table is `transactions` with NULL where a rate is missing.
    pub connection: &'a Connection,
    pub kept: &'a Kept,
    pub catalog: &'a Catalog,
    pub rates: &'a RateTable,
    pub today: Date,
}

/// One value for each stored column.
pub(crate) type Rows = rusqlite::Result<Vec<Vec<Value>>>;

/// A table computed when a query first reads it, and again after a change or on a new day.
pub(crate) struct Derived {
    pub table: QueryTable,
    pub rows: fn(&Source) -> Rows,
}

pub(crate) const ENTRIES: QueryTable = QueryTable {
    name: "transactions",
    singular: "transaction",
    stored: "entries",
    columns: &[
        ("id", Key, "unique; a split has one row per part"),
        ("transaction_id", Integer, "shared by the parts of a split"),
        ("date", Text, "YYYY-MM-DD"),
        ("month", Text, "YYYY-MM"),
        ("account", Name, ""),
        ("payee", Label, ""),
        ("note", Label, ""),
        ("category", Name, "'Uncategorized' when there is none"),
        ("category_id", Integer, "0 when there is none"),
        ("type", Word, "expense, income or transfer"),
        (
            "amount",
            Converted("original_currency"),
            "home currency; positive for spending and income; a refund is a negative expense",
        ),
        (
            "amount_minor",
            Converted("original_currency"),
            "amount in minor units",
        ),
        (
            "flow",
            Converted("original_currency"),
            "home currency; money into the account is positive",
        ),
        (
            "original_amount",
            Real,
            "as the bank stated it, with the sign of amount",
        ),
        ("original_currency", Word, ""),
        (
            "rate_missing",
            IsMissing("amount"),
            "1 when foreign and no rate is known",
        ),
        ("account_id", Integer, ""),
        (
            "original_flow_minor",
            Real,
            "minor units of original_currency, with the sign of flow",
        ),
        ("bank_text", Label, "the payee as the bank wrote it"),
        (
            "counterpart_id",
            Integer,
            "the other side of a linked transfer",
        ),
        ("file_id", Text, "an attached file"),
    ],
};

pub(crate) const DERIVED: &[Derived] = &[
    Derived {
        table: QueryTable {
            name: "categories",
            singular: "category",
            stored: "stored_categories",
            columns: &[("id", Key, "0 is Uncategorized"), ("name", Name, "")],
        },
        rows: categories,
    },
    Derived {
        table: QueryTable {
            name: "accounts",
            singular: "account",
            stored: "stored_accounts",
            columns: &[
                ("id", Key, ""),
                ("name", Name, ""),
                ("kind", Word, "checking, savings, card, cash or loan"),
                ("currency", Word, ""),
                ("opening_balance", Real, "in the account's currency"),
                (
                    "balance",
                    Converted("missing_currency"),
                    "in the account's currency; money owed is negative",
                ),
                (
                    "home_balance",
                    Converted("missing_currency"),
                    "balance in the home currency at today's rate",
                ),
                (
                    "rate_missing",
                    IsMissing("home_balance"),
                    "1 when a balance lacks a rate",
                ),
                ("missing_currency", Word, "the currency that lacks it"),
            ],
        },
        rows: accounts,
    },
    Derived {
        table: QueryTable {
            name: "rates",
            singular: "rate",
            stored: "stored_rates",
            columns: &[
                ("id", Key, ""),
                ("date", Text, ""),
                ("base", Word, ""),
                ("quote", Word, ""),
                ("rate", Real, "how much of quote one base bought"),
                ("source", Word, "typed, transfer or ecb"),
            ],
        },
        rows: rates,
    },
    Derived {
        table: QueryTable {
            name: "rules",
            singular: "rule",
            stored: "stored_rules",
            columns: &[
                ("id", Key, ""),
                ("pattern", Label, "text that an imported payee contains"),
                ("category", Name, "the category it gets"),
                ("payee", Label, "the name it gets"),
            ],
        },
        rows: rules,
    },
    insights::BUDGETS,
    insights::TYPICAL_SPENDING,
    insights::RECURRING,
    insights::FORECAST,
    insights::FINDINGS,
    insights::NET_WORTH,
];

/// A query table, for describing the schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableInfo {
    pub name: &'static str,
    pub singular: &'static str,
    /// Each column's name and meaning. The meaning is empty where the name says it all.
    pub columns: Vec<(&'static str, &'static str)>,
}

pub fn query_tables() -> Vec<TableInfo> {
    let info = |table: &QueryTable| TableInfo {
        name: table.name,
        singular: table.singular,
        columns: table
            .columns
            .iter()
            .map(|(name, _, meaning)| (*name, *meaning))
            .collect(),
    };
    all().map(info).collect()
}

pub(super) fn all() -> impl Iterator<Item = &'static QueryTable> {
    std::iter::once(&ENTRIES).chain(DERIVED.iter().map(|derived| &derived.table))
}

pub(super) fn schema(names_are_ascii: bool) -> String {
    let table = |table: &QueryTable| {
        let column = |(name, kind): (&str, Type)| {
            let declaration = match kind {
                Key => "INTEGER PRIMARY KEY",
                Integer | IsMissing(_) => "INTEGER",
                Real | Converted(_) => "REAL",
                Text => "TEXT",
                Word => "TEXT COLLATE NOCASE",
                Name if names_are_ascii => "TEXT COLLATE NOCASE",
                Name | Label => "TEXT COLLATE FOLDED",
            };
            format!("\"{name}\" {declaration}")
        };
        let columns = table
            .stored_columns()
            .map(column)
            .collect::<Vec<_>>()
            .join(", ");
        format!(
            "CREATE TABLE {} ({columns}); {}",
            table.stored,
            table.views(table.name != ENTRIES.name)
        )
    };
    all().map(table).collect()
}

impl QueryTable {
    pub fn stored_columns(&self) -> impl Iterator<Item = (&'static str, Type)> {
        let columns = self.columns.iter().map(|(name, kind, _)| (*name, *kind));
        columns.filter(|(_, kind)| !matches!(kind, IsMissing(_)))
    }

    pub fn views(&self, is_guarded: bool) -> String {
        let column = |(name, kind, _): &(&str, Type, &str)| match (kind, is_guarded) {
            // As a subquery, because SQLite tests conditions that hold one after all the others.
            (Converted(currency), true) => {
                format!("CAST(coalesce({name}, (SELECT no_rate({currency}))) AS REAL) AS {name}")
            }
            (IsMissing(of), true) => format!("CAST({of} IS NULL AS INTEGER) AS {name}"),
            (IsMissing(_), false) => format!("CAST(0 AS INTEGER) AS {name}"),
            _ => format!("\"{name}\""),
        };
        let columns = self
            .columns
            .iter()
            .map(column)
            .collect::<Vec<_>>()
            .join(", ");
        let view = |name| {
            format!(
                "DROP VIEW IF EXISTS \"{name}\"; CREATE VIEW \"{name}\" AS SELECT {columns} FROM {};",
                self.stored
            )
        };
        view(self.name) + &view(self.singular)
    }
}

impl Derived {
    pub fn fill(&self, source: &Source) -> rusqlite::Result<()> {
        let (stored, places) = (
            self.table.stored,
            vec!["?"; self.table.stored_columns().count()].join(","),
        );
        let rows = (self.rows)(source)?;
        source
            .connection
            .execute(&format!("DELETE FROM {stored}"), [])?;
        let mut insert = source
            .connection
            .prepare(&format!("INSERT INTO {stored} VALUES ({places})"))?;
        rows.into_iter()
            .try_for_each(|row| insert.execute(rusqlite::params_from_iter(row)).map(drop))
    }
}

pub(crate) fn text(value: impl ToString) -> Value {
    Value::Text(value.to_string())
}

/// With a row for "none", so that a join on `category_id` loses no spending.
fn categories(source: &Source) -> Rows {
    let named = source
        .catalog
        .categories
        .iter()
        .map(|category| (category.id.0, category.name.as_str()));
    Ok([(0, UNCATEGORIZED)]
        .into_iter()
        .chain(named)
        .map(|(id, name)| vec![id.into(), text(name)])
        .collect())
}

fn accounts(source: &Source) -> Rows {
    let Source {
        catalog,
        rates,
        today,
        ..
    } = *source;
    let balances = source.balances()?;
    let row = |account: &ledger::Account| {
        let balance = balances.on(account, LAST_DATE);
        let home_balance = balance.converted(catalog.home(), rates, today);
        vec![
            account.id.0.into(),
            text(&account.name),
            text(account.kind),
            text(account.currency),
            Money::new(account.opening_balance, account.currency)
                .to_major()
                .into(),
            insights::amount(&balance),
            balance
                .exact()
                .map_or(Value::Null, |_| insights::amount(&home_balance)),
            insights::missing_currency(&[&balance, &home_balance]),
        ]
    };
    Ok(catalog.accounts.iter().map(row).collect())
}

/// A text column as a date or a currency.
pub(crate) fn parsed<T>(row: &rusqlite::Row, index: usize) -> rusqlite::Result<T>
where
    T: std::str::FromStr<Err: std::error::Error + Send + Sync + 'static>,
{
    let text = row.get_ref(index)?.as_str()?;
    text.parse().map_err(|e| {
        rusqlite::Error::FromSqlConversionFailure(index, rusqlite::types::Type::Text, Box::new(e))
    })
}

fn rates(source: &Source) -> Rows {
    let row = |rate: &ledger::Rate| {
        let value = rate.value.to_f64().into();
        vec![
            rate.id.0.into(),
            text(rate.date),
            text(rate.base),
            text(rate.quote),
            value,
            text(rate.source),
        ]
    };
    Ok(source.rates.rates().map(row).collect())
}

fn rules(source: &Source) -> Rows {
    let row = |rule: &ledger::Rule| {
        let category = rule.category_id.map_or(Value::Null, |id| {
            text(source.catalog.category_name(Some(id)))
        });
        vec![
            rule.id.0.into(),
            text(&rule.pattern),
            category,
            rule.payee.clone().into(),
        ]
    };
    Ok(source.catalog.rules.iter().map(row).collect())
}
