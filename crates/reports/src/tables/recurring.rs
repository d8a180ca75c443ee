//! The `recurring` table.

use ledger::Money;
use rusqlite::types::Value;

use super::cells::{amount, count, day, text};
use super::column::{Column, HOME_MONEY, ROW_MONEY};
use super::table::{DerivedTable, QueryTable, Rows};
use crate::insights::{Series, Total};
use crate::source::Source;

pub(super) const RECURRING: DerivedTable = DerivedTable {
    table: QueryTable {
        name: "recurring",
        singular: "recurring",
        stored: "stored_recurring",
        columns: &[
            Column::label("payee")
                .means("one row per subscription, bill, pay or side of a standing transfer"),
            Column::word("type").means("expense, income or transfer"),
            Column::name("account"),
            Column::name("category"),
            Column::word("cadence").means("such as weekly, monthly, quarterly or yearly"),
            Column::word("status").means("active, stopped, cancelled, ended or dismissed"),
            Column::converted("latest_amount", HOME_MONEY),
            Column::converted("previous_amount", HOME_MONEY)
                .means("before the amount last changed"),
            Column::text("price_changed_on"),
            Column::integer("varies").means("1 when the amount differs most times"),
            Column::text("first_date"),
            Column::text("last_date"),
            Column::text("next_date"),
            Column::converted("yearly_cost", HOME_MONEY).means("0 unless an active expense"),
            Column::count("charges"),
            Column::real("original_amount", ROW_MONEY).means("latest_amount as the bank stated it"),
            Column::word("original_currency"),
            Column::rate_missing("latest_amount"),
            Column::text("ends_on"),
            Column::integer("item_id"),
        ],
    },
    rows: recurring,
};

fn recurring(source: &Source) -> Rows {
    let all_series = source.series()?;
    Ok(all_series
        .iter()
        .filter(|series| series.is_listed())
        .map(|series| row(source, series))
        .collect())
}

fn row(source: &Source, series: &Series) -> Vec<Value> {
    // One rate for both prices, so that a moving rate is no price change.
    let in_home_currency = |money: Money| {
        Total::from(money).converted(
            source.catalog.home(),
            source.rates,
            series.priced_on(source.today),
        )
    };
    vec![
        text(&series.payee),
        text(series.kind),
        text(source.catalog.account_name(series.account_id)),
        text(source.catalog.category_name(series.category_id)),
        text(series.cadence.frequency),
        text(series.status),
        amount(&in_home_currency(series.latest)),
        amount(&in_home_currency(series.previous)),
        day(series.changed_on),
        series.varies.into(),
        day(series.first_date()),
        day(series.last_date()),
        day(series.next),
        amount(&series.yearly_cost),
        count(series.charges.len()),
        series.latest.to_major().into(),
        text(series.latest.currency),
        day(series.ends_on()),
        series.key().into(),
    ]
}
