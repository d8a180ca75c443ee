//! Replacements for SQLite's functions where its own would be silently wrong for a ledger.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use ledger::text::{compare_folded, same_name};
use rusqlite::functions::{Aggregate, Context, FunctionFlags};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Error, Result};

use super::decimals::{Sum, denoised, round, whole_units};
use super::like::Pattern;
use super::searches;
use super::watch::Watch;
use crate::sql::dialect::{DENOISED, EXACT_SUM, IN_UNITS, UNITS};

/// Starts the message with which `no_rate` fails a query; the currency follows.
pub(super) const NO_RATE: &str = "no rate for ";

const COMPARED_BYTES_BETWEEN_CHECKS: usize = 64 << 10;

const IMPURE: FunctionFlags = FunctionFlags::SQLITE_UTF8.union(FunctionFlags::SQLITE_INNOCUOUS);
const PURE: FunctionFlags = IMPURE.union(FunctionFlags::SQLITE_DETERMINISTIC);

type OfOneNumber = fn(f64) -> f64;
type OfTwoNumbers = fn(f64, f64) -> f64;

const OF_ONE_NUMBER: [(&str, OfOneNumber); 7] = [
    ("round", |real| round(real, 0.0)),
    ("ceil", |real| denoised(real).ceil()),
    ("ceiling", |real| denoised(real).ceil()),
    ("floor", |real| denoised(real).floor()),
    ("sqrt", f64::sqrt),
    ("ln", f64::ln),
    ("exp", f64::exp),
];
const OF_TWO_NUMBERS: [(&str, OfTwoNumbers); 3] =
    [("round", round), ("pow", f64::powf), ("power", f64::powf)];

pub(super) fn register(connection: &Connection, watch: &Watch) -> Result<()> {
    register_for_text(connection, watch)?;
    register_for_numbers(connection)?;
    connection.create_scalar_function("no_rate", 1, IMPURE, no_rate)
}

fn register_for_text(connection: &Connection, watch: &Watch) -> Result<()> {
    connection.create_collation("FOLDED", watched_comparison(watch.clone()))?;
    connection.create_scalar_function("lower", 1, PURE, |call| {
        Ok(text(call.get_raw(0)).map(|text| text.to_lowercase()))
    })?;
    connection.create_scalar_function("upper", 1, PURE, |call| {
        Ok(text(call.get_raw(0)).map(|text| text.to_uppercase()))
    })?;
    connection.create_scalar_function("has_tag", 2, PURE, has_tag)?;
    for arguments in [2, 3] {
        let watch = watch.clone();
        connection.create_scalar_function("like", arguments, PURE, move |call| {
            searches::check(call, &watch)?;
            like(call)
        })?;
    }
    searches::register(connection, PURE, watch)
}

/// Whether a row's `tags` hold this one, in any letter case.
fn has_tag(call: &mut Context) -> Result<bool> {
    let tags = text(call.get_raw(0)).unwrap_or_default();
    let wanted = text(call.get_raw(1)).unwrap_or_default();
    Ok(tags.split(", ").any(|tag| same_name(tag, &wanted)))
}

/// Folding is slow, and SQLite cannot interrupt a sort. So once the query must stop, all texts are
/// equal, which ends the sort quickly.
fn watched_comparison(watch: Watch) -> impl Fn(&str, &str) -> Ordering + Send + 'static {
    let unchecked_bytes = AtomicUsize::new(0);
    move |a, b| {
        let bytes = unchecked_bytes.fetch_add(a.len().min(b.len()), Relaxed);
        if bytes > COMPARED_BYTES_BETWEEN_CHECKS {
            if watch.check_for_stop() {
                return Ordering::Equal;
            }
            unchecked_bytes.store(0, Relaxed);
        }
        compare_folded(a, b)
    }
}

fn register_for_numbers(connection: &Connection) -> Result<()> {
    connection.create_aggregate_function(EXACT_SUM, 1, PURE, ExactSum)?;
    connection.create_scalar_function(IN_UNITS, 1, PURE, |call| Ok(in_units(call.get_raw(0))))?;
    connection.create_scalar_function(DENOISED, 1, PURE, |call| match call.get(0)? {
        Value::Real(real) => Ok(Value::Real(denoised(real))),
        other => Ok(other),
    })?;
    for (name, function) in OF_ONE_NUMBER {
        connection.create_scalar_function(name, 1, PURE, move |call| {
            Ok(number(call.get_raw(0)).map(function))
        })?;
    }
    for (name, function) in OF_TWO_NUMBERS {
        connection.create_scalar_function(name, 2, PURE, move |call| {
            let arguments = number(call.get_raw(0)).zip(number(call.get_raw(1)));
            Ok(arguments.map(|(first, second)| function(first, second)))
        })?;
    }
    Ok(())
}

fn no_rate(call: &mut Context) -> Result<f64> {
    let currency = text(call.get_raw(0)).unwrap_or_default();
    let message = format!("{NO_RATE}{currency}");
    Err(Error::UserFunctionError(message.into()))
}

/// `like(pattern, subject, escape)`, of which the last may be left out.
fn like(call: &mut Context) -> Result<Option<bool>> {
    let Some(pattern) = text(call.get_raw(0)) else {
        return Ok(None);
    };
    let Some(subject) = text(call.get_raw(1)) else {
        return Ok(None);
    };
    let escape = if call.len() == 3 {
        text(call.get_raw(2)).and_then(|escape| escape.chars().next())
    } else {
        None
    };
    // SQLite keeps it from row to row.
    let pattern = call.get_or_create_aux(0, |_| Pattern::new(&pattern, escape))?;
    Ok(Some(pattern.matches(&subject)))
}

fn in_units(value: ValueRef<'_>) -> Value {
    if let ValueRef::Integer(integer) = value
        && let Some(units) = integer.checked_mul(UNITS as i64)
    {
        return Value::Integer(units);
    }
    let Some(real) = number(value) else {
        return Value::Null;
    };
    Value::Real(whole_units(real).map_or(real * UNITS, |units| units as f64))
}

struct ExactSum;

impl Aggregate<Sum, Value> for ExactSum {
    fn init(&self, _: &mut Context) -> Result<Sum> {
        Ok(Sum::default())
    }

    fn step(&self, call: &mut Context, sum: &mut Sum) -> Result<()> {
        match call.get_raw(0) {
            ValueRef::Null => {}
            ValueRef::Integer(integer) => sum.add_integer(integer),
            other => sum.add_real(number(other).unwrap_or(0.0)),
        }
        Ok(())
    }

    fn finalize(&self, _: &mut Context, sum: Option<Sum>) -> Result<Value> {
        Ok(sum.unwrap_or_default().value())
    }
}

fn text(value: ValueRef<'_>) -> Option<Cow<'_, str>> {
    match value {
        ValueRef::Null => None,
        ValueRef::Integer(number) => Some(number.to_string().into()),
        ValueRef::Real(number) => Some(format!("{number:?}").into()),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Some(String::from_utf8_lossy(bytes)),
    }
}

fn number(value: ValueRef<'_>) -> Option<f64> {
    match value {
        ValueRef::Integer(integer) => Some(integer as f64),
        ValueRef::Real(real) => Some(real),
        other => text(other).map(|text| text.trim().parse().unwrap_or(0.0)),
    }
}
