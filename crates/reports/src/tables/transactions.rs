//! The `transactions` table, stored as `entries`: one for each transaction, or for each part of a
//! split. A new column is one line in [`TABLE`] and one in [`Writer::insert_entry`].

use ledger::{
    Catalog, CategoryId, Money, RateTable, Tags, Transaction, TransactionId, TransactionType,
};
use rusqlite::{Connection, Statement, params};

use super::column::{Column, HOME_MONEY, ROW_MONEY};
use super::table::QueryTable;
use crate::source::NO_CATEGORY;
use crate::unit::{Denomination, Unit};

pub(crate) const TABLE: QueryTable = QueryTable {
    name: "transactions",
    singular: "transaction",
    stored: "entries",
    columns: &[
        Column::id().means("unique; a split has one row per part"),
        Column::integer("transaction_id").means("shared by the parts of a split"),
        Column::text("date").means("YYYY-MM-DD"),
        Column::text("month").means("YYYY-MM"),
        Column::name("account"),
        Column::label("payee"),
        Column::label("note"),
        Column::name("category").means("'Uncategorized' when there is none"),
        Column::integer("category_id").means("0 when there is none"),
        Column::word("type").means("expense, income or transfer"),
        Column::converted("amount", HOME_MONEY).means(
            "home currency; positive for spending and income; a refund is a negative expense",
        ),
        Column::converted("amount_minor", Unit::MinorUnits(Denomination::Home))
            .means("amount in minor units"),
        Column::converted("flow", HOME_MONEY)
            .means("home currency; money into the account is positive"),
        Column::real("original_amount", ROW_MONEY)
            .means("as the bank stated it, with the sign of amount"),
        Column::word("original_currency"),
        Column::rate_missing("amount").means("1 when foreign and no rate is known"),
        Column::integer("account_id"),
        Column::real("original_flow_minor", Unit::MinorUnits(Denomination::Row))
            .means("minor units of original_currency, with the sign of flow"),
        Column::label("bank_text").means("the payee as the bank wrote it"),
        Column::integer("counterpart_id").means("the other side of a linked transfer"),
        Column::text("file_id").means("an attached file"),
        Column::word("filed_by")
            .means("who chose the category: user, rule, history, merchant, file or ''"),
        Column::label("member").means("who spent or earned it; '' if joint or unknown"),
        Column::label("tags").means("as one text; to filter or total by tag, join the tags table"),
        Column::integer("pays_back").means("the id of the purchase that this refund pays back"),
    ],
};

/// What differs between the parts of a split.
struct Entry<'a> {
    id: TransactionId,
    kind: TransactionType,
    category_id: Option<CategoryId>,
    note: &'a str,
    tags: &'a Tags,
    /// Minor units of the transaction's currency.
    flow: i64,
    /// Minor units of the home currency, if there is a rate.
    home_flow: Option<i64>,
}

pub(crate) struct Writer<'a> {
    insert: Statement<'a>,
    catalog: &'a Catalog,
    rates: &'a RateTable,
}

impl<'a> Writer<'a> {
    pub fn new(
        connection: &'a Connection,
        catalog: &'a Catalog,
        rates: &'a RateTable,
    ) -> rusqlite::Result<Self> {
        Ok(Self {
            insert: TABLE.prepare_insert(connection)?,
            catalog,
            rates,
        })
    }

    pub fn insert(&mut self, row: &Transaction) -> rusqlite::Result<()> {
        if row.is_split() {
            return self.insert_parts(row);
        }
        let whole = Entry {
            id: row.id,
            kind: row.kind,
            category_id: row.category_id,
            note: &row.note,
            tags: &row.tags,
            flow: row.flow,
            home_flow: self.in_home_currency(row, row.flow),
        };
        self.insert_entry(row, &whole)
    }

    /// Converts running totals, so that the parts add up to the converted whole.
    fn insert_parts(&mut self, row: &Transaction) -> rusqlite::Result<()> {
        let mut flow_so_far = 0;
        let mut home_before = Some(0);
        for part in &row.parts {
            flow_so_far += part.flow;
            let home_after = self.in_home_currency(row, flow_so_far);
            let entry = Entry {
                id: part.id,
                kind: part.kind,
                category_id: part.category_id,
                note: if part.note.is_empty() {
                    &row.note
                } else {
                    &part.note
                },
                tags: &row.tags.with(&part.tags),
                flow: part.flow,
                home_flow: home_after
                    .zip(home_before)
                    .map(|(after, before)| after - before),
            };
            self.insert_entry(row, &entry)?;
            home_before = home_after;
        }
        Ok(())
    }

    fn insert_entry(&mut self, row: &Transaction, entry: &Entry) -> rusqlite::Result<()> {
        let home = self.catalog.home();
        let to_major = |minor| Money::new(minor, home).to_major();
        let date = row.date.to_string();
        let month = &date[.."YYYY-MM".len()];
        let amount_minor = entry.home_flow.map(|flow| flow * entry.kind.sign());
        let original_amount = Money::new(entry.flow * entry.kind.sign(), row.currency);
        self.insert.execute(params![
            entry.id.0,
            row.id.0,
            date,
            month,
            self.catalog.account_name(row.account_id),
            row.payee,
            entry.note,
            self.catalog.category_name(entry.category_id),
            entry.category_id.map_or(NO_CATEGORY, i64::from),
            entry.kind.as_str(),
            amount_minor.map(to_major),
            amount_minor,
            entry.home_flow.map(to_major),
            original_amount.to_major(),
            row.currency.code(),
            row.account_id.0,
            entry.flow,
            row.bank_text,
            row.counterpart_id.map(i64::from),
            row.file_id,
            entry
                .category_id
                .map_or("", |_| row.sources.category.as_str()),
            self.catalog.member_of(row),
            entry.tags.to_string(),
            row.pays_back.map(i64::from),
        ])?;
        Ok(())
    }

    fn in_home_currency(&self, row: &Transaction, minor: i64) -> Option<i64> {
        let money = Money::new(minor, row.currency);
        let converted = self.rates.convert(money, self.catalog.home(), row.date)?;
        Some(converted.minor)
    }
}

pub(crate) fn delete(connection: &Connection, row: &Transaction) -> rusqlite::Result<()> {
    let part_ids = row.parts.iter().map(|part| part.id);
    for id in part_ids.chain([row.id]) {
        connection.execute("DELETE FROM entries WHERE id = ?", [id.0])?;
    }
    Ok(())
}
