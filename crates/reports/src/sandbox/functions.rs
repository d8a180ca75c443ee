//! Replacements for SQLite's functions where its own would be silently wrong for a ledger.

use std::borrow::Cow;

use rusqlite::functions::{Aggregate, Context, FunctionFlags};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Error, Result};

use super::search::plain_char;
use ledger::text::compare_folded;

/// Starts the message with which `no_rate` fails a query; the currency follows.
pub(super) const NO_RATE: &str = "no rate for ";
/// The functions that [`dialect`](super::dialect) writes into queries.
pub(super) const EXACT_SUM: &str = "exact_sum";
pub(super) const IN_UNITS: &str = "in_units";
pub(super) const DENOISED: &str = "denoised";
/// No currency has more than four decimals.
pub(super) const UNITS: f64 = 10_000.0;
const MAX_PATTERN_CHARS: usize = 500;
const MAX_DECIMALS: i32 = 30;

type OfOne = fn(f64) -> f64;
type OfTwo = fn(f64, f64) -> f64;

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
    connection.create_aggregate_function(EXACT_SUM, 1, pure, ExactSum)?;
    connection.create_scalar_function(IN_UNITS, 1, pure, |call| Ok(in_units(call.get_raw(0))))?;
    connection.create_scalar_function(DENOISED, 1, pure, |call| {
        Ok(match call.get(0)? {
            Value::Real(real) => Value::Real(denoised(real)),
            other => other,
        })
    })?;
    let of_one: [(&str, OfOne); 7] = [
        ("round", |real| round(real, 0.0)),
        ("ceil", |real| denoised(real).ceil()),
        ("ceiling", |real| denoised(real).ceil()),
        ("floor", |real| denoised(real).floor()),
        ("sqrt", f64::sqrt),
        ("ln", f64::ln),
        ("exp", f64::exp),
    ];
    for (name, function) in of_one {
        connection.create_scalar_function(name, 1, pure, move |call| {
            Ok(number(call.get_raw(0)).map(function))
        })?;
    }
    let of_two: [(&str, OfTwo); 3] = [("round", round), ("pow", f64::powf), ("power", f64::powf)];
    for (name, function) in of_two {
        connection.create_scalar_function(name, 2, pure, move |call| {
            Ok(number(call.get_raw(0))
                .zip(number(call.get_raw(1)))
                .map(|(a, b)| function(a, b)))
        })?;
    }
    connection.create_scalar_function("no_rate", 1, impure, |call| -> Result<f64> {
        Err(failure(format!(
            "{NO_RATE}{}",
            text(call.get_raw(0)).unwrap_or_default()
        )))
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
    let escape = (call.len() == 3)
        .then(|| text(call.get_raw(2))?.chars().next())
        .flatten();
    let pieces = call.get_or_create_aux(0, |_| {
        let mut pieces = Vec::new();
        let mut chars = pattern.chars();
        while let Some(c) = chars.next() {
            pieces.push(match c {
                _ if Some(c) == escape => Piece::Char(plain_char(chars.next().unwrap_or(c))),
                '%' => Piece::AnyRun,
                '_' => Piece::AnyOne,
                _ => Piece::Char(plain_char(c)),
            });
        }
        match pieces.len() > MAX_PATTERN_CHARS {
            true => Err(format!(
                "a LIKE pattern can be at most {MAX_PATTERN_CHARS} characters long"
            )),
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
            (Some(Piece::Char(wanted)), Some(c)) if *wanted == plain_char(c) => at += 1,
            _ => {
                let Some((after_run, from)) = &mut retry else {
                    return false;
                };
                from.next();
                (at, rest) = (*after_run, from.clone());
            }
        }
    }
}

fn number(value: ValueRef<'_>) -> Option<f64> {
    match value {
        ValueRef::Integer(integer) => Some(integer as f64),
        ValueRef::Real(real) => Some(real),
        other => text(other).map(|text| text.trim().parse().unwrap_or(0.0)),
    }
}

/// `None` for a value with more decimals than an amount has.
fn whole_units(real: f64) -> Option<i64> {
    let units = (real * UNITS + 0.5_f64.copysign(real)) as i64;
    (units as f64 / UNITS == real).then_some(units)
}

fn in_units(value: ValueRef<'_>) -> Value {
    if let ValueRef::Integer(integer) = value
        && let Some(units) = integer.checked_mul(UNITS as i64)
    {
        return units.into();
    }
    number(value)
        .map(|real| whole_units(real).map_or(real * UNITS, |units| units as f64))
        .into()
}

/// Arithmetic on amounts leaves noise in the last digits, and in earlier ones when large sums cancel.
pub(super) fn denoised(real: f64) -> f64 {
    let amount = (real * 1000.0).round() / 1000.0;
    if real.fract() == 0.0 || amount == real || (real.abs() > 1e-9 && to_digits(real, 12) == real) {
        return real;
    }
    let noise = (real.abs() * 1e-5).clamp(1e-9, 1e-6);
    if (real - amount).abs() < noise {
        amount
    } else {
        to_digits(real, 15)
    }
}

fn to_digits(real: f64, digits: usize) -> f64 {
    format!("{real:.*e}", digits - 1).parse().unwrap_or(real)
}

/// Rounds the decimal that `real` stands for: half of 8.35 is 4.18, though the float is just below.
fn round(real: f64, decimals: f64) -> f64 {
    let decimals = (decimals as i32).clamp(-MAX_DECIMALS, MAX_DECIMALS);
    let shift = |real: f64, by: i32| format!("{real}e{by}").parse().unwrap_or(real);
    // Adding zero turns -0 into 0.
    shift(shift(denoised(real), decimals).round(), -decimals) + 0.0
}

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
            ValueRef::Integer(integer) => {
                sum.has_integers = true;
                sum.units += i128::from(integer) * UNITS as i128;
                return Ok(());
            }
            other => number(other).unwrap_or(0.0),
        };
        sum.has_reals = true;
        match whole_units(real) {
            Some(units) => sum.units += i128::from(units),
            None => sum.inexact += real,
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
