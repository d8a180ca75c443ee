//! The `categories`, `rates` and `rules` tables.

use ledger::{AmountRange, Money, UNCATEGORIZED};
use rusqlite::types::Value;

use super::cells::text;
use super::column::Column;
use super::table::{DerivedTable, QueryTable, Rows};
use crate::source::{NO_CATEGORY, Source};
use crate::unit::Unit;

pub(super) const CATEGORIES: DerivedTable = DerivedTable {
    table: QueryTable {
        name: "categories",
        singular: "category",
        stored: "stored_categories",
        columns: &[
            Column::id().means("0 is Uncategorized"),
            Column::name("name"),
            Column::label("group_name").means("'' when it is in no group"),
        ],
    },
    rows: categories,
};

/// With a row for "none", so that a join on `category_id` loses no spending.
fn categories(source: &Source) -> Rows {
    let mut rows = vec![vec![NO_CATEGORY.into(), text(UNCATEGORIZED), text("")]];
    for category in &source.catalog.categories {
        let group = category.group().unwrap_or_default();
        rows.push(vec![
            category.id.0.into(),
            text(&category.name),
            text(group),
        ]);
    }
    Ok(rows)
}

pub(super) const RATES: DerivedTable = DerivedTable {
    table: QueryTable {
        name: "rates",
        singular: "rate",
        stored: "stored_rates",
        columns: &[
            Column::id(),
            Column::text("date"),
            Column::word("base"),
            Column::word("quote"),
            Column::real("rate", Unit::ExchangeRate).means("how much of quote one base bought"),
            Column::word("source").means("typed, transfer, ecb or statement"),
        ],
    },
    rows: rates,
};

fn rates(source: &Source) -> Rows {
    let rows = source.rates.rates().map(|rate| {
        vec![
            rate.id.0.into(),
            text(rate.date),
            text(rate.base),
            text(rate.quote),
            rate.value.to_f64().into(),
            text(rate.source),
        ]
    });
    Ok(rows.collect())
}

pub(super) const RULES: DerivedTable = DerivedTable {
    table: QueryTable {
        name: "rules",
        singular: "rule",
        stored: "stored_rules",
        columns: &[
            Column::id(),
            Column::label("pattern").means("text to look for"),
            Column::name("category").means("the category it gets"),
            Column::label("payee").means("the name it gets"),
            Column::word("type").means("the type it gets"),
            Column::word("matching")
                .means("words or anywhere in bank_text, or payee for the whole name"),
            Column::name("account"),
            Column::word("direction").means("in or out"),
            Column::text("min_amount"),
            Column::text("max_amount"),
            Column::word("currency").means("of min_amount and max_amount"),
            Column::label("tags").means("the tags it adds"),
        ],
    },
    rows: rules,
};

fn rules(source: &Source) -> Rows {
    let rows = source.catalog.rules.iter().map(|rule| {
        let category = rule
            .category_id
            .map(|id| source.catalog.category_name(Some(id)));
        let account = rule.account_id.map(|id| source.catalog.account_name(id));
        let decimal = |amount: Option<Money>| amount.map(Money::decimal).into();
        vec![
            rule.id.0.into(),
            text(&rule.pattern),
            category.map_or(Value::Null, text),
            rule.payee.clone().into(),
            rule.kind.map_or(Value::Null, text),
            text(rule.matching.as_ref()),
            account.map_or(Value::Null, text),
            rule.direction.map_or(Value::Null, |it| text(it.as_ref())),
            decimal(rule.amounts.and_then(AmountRange::least)),
            decimal(rule.amounts.and_then(AmountRange::most)),
            rule.amounts.map_or(Value::Null, |it| text(it.currency)),
            text(rule.tags.to_string()),
        ]
    });
    Ok(rows.collect())
}
