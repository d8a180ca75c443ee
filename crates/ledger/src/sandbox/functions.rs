//! Replacements for SQLite's functions where its own would be silently wrong for a ledger.

use std::borrow::Cow;

use rusqlite::functions::{Aggregate, Context, FunctionFlags};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Error, Result};

use crate::text::{compare_folded, fold_char};

/// Starts the message with which `no_rate` fails a query; the currency follows.
pub(super) const NO_RATE: &str = "no rate for ";
/// Added to `sum` in a query to call [`ExactSum`] instead.
pub(super) const EXACT: &str = "_as_decimal";
const MAX_PATTERN_CHARS: usize = 500;

pub(super) fn register(connection: &Connection) -> Result<()> {
    let impure = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_INNOCUOUS;
    let pure = impure | FunctionFlags::SQLITE_DETERMINISTIC;
    connection.create_collation("FOLDED", compare_folded)?;
    connection.create_scalar_function("lower", 1, pure, |call| {
        Ok(text(call.get_raw(0)).map(|t| t.to_lowercase()))
    })?;
    connection.create_scalar_function("upper", 1, pure, |call| {
        Ok(text(call.get_raw(0)).map(|t| t.to_uppercase()))
    })?;
    connection.create_scalar_function("like", 2, pure, like)?;
    connection.create_scalar_function("like", 3, pure, like)?;
    connection.create_aggregate_function(format!("sum{EXACT}").as_str(), 1, pure, ExactSum)?;
    connection.create_scalar_function("no_rate", 1, impure, |call| -> Result<f64> {
        Err(failure(format!("{NO_RATE}{}", text(call.get_raw(0)).unwrap_or_default())))
    })
}

fn failure(message: String) -> Error {
    Error::UserFunctionError(message.into())
}

fn text(value: ValueRef<'_>) -> Option<Cow<'_, str>> {
    match value {
        ValueRef::Null => None,
        ValueRef::Integer(number) => Some(number.to_string().into()),
        ValueRef::Real(number) => Some(format!("{number:?}").into()),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Some(String::from_utf8_lossy(bytes)),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    AnyRun,
    AnyOne,
    Char(char),
}

fn like(call: &mut Context) -> Result<Option<bool>> {
    let (Some(pattern), Some(subject)) = (text(call.get_raw(0)), text(call.get_raw(1))) else {
        return Ok(None);
    };
    let escape = (call.len() == 3).then(|| text(call.get_raw(2))?.chars().next()).flatten();
    let pieces = call.get_or_create_aux(0, |_| {
        let mut pieces = Vec::new();
        let mut chars = pattern.chars();
        while let Some(c) = chars.next() {
            pieces.push(match c {
                _ if Some(c) == escape => Piece::Char(fold_char(chars.next().unwrap_or(c))),
                '%' => Piece::AnyRun,
                '_' => Piece::AnyOne,
                _ => Piece::Char(fold_char(c)),
            });
        }
        match pieces.len() > MAX_PATTERN_CHARS {
            true => {
                Err(format!("a LIKE pattern can be at most {MAX_PATTERN_CHARS} characters long"))
            }
            false => Ok(pieces),
        }
    })?;
    Ok(Some(matches(&pieces, &subject)))
}

fn matches(pieces: &[Piece], subject: &str) -> bool {
    let (mut at, mut rest) = (0, subject.chars());
    // Where to start again, one character later, when what follows the latest `%` fails.
    let mut retry = None;
    loop {
        if pieces.get(at) == Some(&Piece::AnyRun) {
            at += 1;
            if at == pieces.len() {
                return true;
            }
            retry = Some((at, rest.clone()));
            continue;
        }
        match (pieces.get(at), rest.next()) {
            (piece, None) => return piece.is_none(),
            (Some(Piece::AnyOne), _) => at += 1,
            (Some(Piece::Char(wanted)), Some(c)) if *wanted == fold_char(c) => at += 1,
            _ => {
                let Some((after_run, from)) = &mut retry else { return false };
                from.next();
                (at, rest) = (*after_run, from.clone());
            }
        }
    }
}

/// No currency has more than four decimals.
const UNITS: f64 = 10_000.0;

/// Adds amounts as integers, so that 0.1 + 0.2 - 0.3 is 0.
struct ExactSum;

#[derive(Default)]
struct Sum {
    units: i128,
    /// Values with more decimals, such as averages.
    inexact: f64,
    has_integers: bool,
    has_reals: bool,
}

impl Aggregate<Sum, Value> for ExactSum {
    fn init(&self, _: &mut Context) -> Result<Sum> {
        Ok(Sum::default())
    }

    fn step(&self, call: &mut Context, sum: &mut Sum) -> Result<()> {
        let real = match call.get_raw(0) {
            ValueRef::Null => return Ok(()),
            ValueRef::Real(real) => real,
            ValueRef::Integer(integer) => {
                sum.has_integers = true;
                sum.units += i128::from(integer) * UNITS as i128;
                return Ok(());
            }
            other => text(other).and_then(|text| text.trim().parse().ok()).unwrap_or(0.0),
        };
        sum.has_reals = true;
        let units = (real * UNITS + 0.5_f64.copysign(real)) as i64;
        if units as f64 / UNITS == real {
            sum.units += i128::from(units);
        } else {
            sum.inexact += real;
        }
        Ok(())
    }

    fn finalize(&self, _: &mut Context, sum: Option<Sum>) -> Result<Value> {
        let Some(sum) = sum.filter(|sum| sum.has_integers || sum.has_reals) else {
            return Ok(Value::Null);
        };
        Ok(match i64::try_from(sum.units / UNITS as i128) {
            Ok(whole) if !sum.has_reals => Value::Integer(whole),
            // Parsing rounds once; converting and then dividing would round twice.
            _ => Value::Real(format!("{}e-4", sum.units).parse().unwrap_or(f64::NAN) + sum.inexact),
        })
    }
}
