//! The values in derived tables' rows.

use jiff::civil::Date;
use ledger::Money;
use rusqlite::types::Value;

use crate::insights::Total;

pub(super) fn text(value: impl ToString) -> Value {
    Value::Text(value.to_string())
}

pub(super) fn day(date: Option<Date>) -> Value {
    date.map_or(Value::Null, text)
}

pub(super) fn count(count: usize) -> Value {
    Value::Integer(count as i64)
}

/// NULL if part of it has no rate, which fails a query that uses it.
pub(super) fn amount(total: &Total) -> Value {
    total.exact().map(Money::to_major).into()
}

/// Also NULL if part of `basis`, on which it rests, has no rate.
pub(super) fn amount_resting_on(basis: &Total, total: &Total) -> Value {
    match basis.exact() {
        Some(_) => amount(total),
        None => Value::Null,
    }
}

pub(super) fn missing_currency(totals: &[&Total]) -> Value {
    let first = totals.iter().flat_map(|total| &total.unconverted).next();
    first.map_or(Value::Null, |money| text(money.currency))
}
