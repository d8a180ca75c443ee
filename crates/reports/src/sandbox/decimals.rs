//! Arithmetic on floats that stand for decimal amounts.

use rusqlite::types::Value;

use crate::sql::dialect::UNITS;

const MAX_DECIMALS: i32 = 30;
/// A value that is this short was meant, and is not noise.
const MEANT_DIGITS: usize = 12;
/// A float holds this many digits faithfully.
const FAITHFUL_DIGITS: usize = 15;
const LEAST_NOISE: f64 = 1e-9;
const MOST_NOISE: f64 = 1e-6;

/// `None` for a value with more decimals than an amount has.
pub(super) fn whole_units(real: f64) -> Option<i64> {
    let units = (real * UNITS + 0.5_f64.copysign(real)) as i64;
    (units as f64 / UNITS == real).then_some(units)
}

/// Arithmetic on amounts leaves noise in the last digits, and in earlier ones when large sums
/// cancel.
pub(super) fn denoised(real: f64) -> f64 {
    let nearest_amount = (real * 1000.0).round() / 1000.0;
    if real.fract() == 0.0 || real == nearest_amount {
        return real;
    }
    let was_meant = real.abs() > LEAST_NOISE && to_digits(real, MEANT_DIGITS) == real;
    let noise = (real.abs() * 1e-5).clamp(LEAST_NOISE, MOST_NOISE);
    if was_meant {
        real
    } else if (real - nearest_amount).abs() < noise {
        nearest_amount
    } else {
        to_digits(real, FAITHFUL_DIGITS)
    }
}

fn to_digits(real: f64, digits: usize) -> f64 {
    format!("{real:.*e}", digits - 1).parse().unwrap_or(real)
}

/// Rounds the decimal that `real` stands for: half of 8.35 is 4.18, though the float is just below.
pub(super) fn round(real: f64, decimals: f64) -> f64 {
    let decimals = (decimals as i32).clamp(-MAX_DECIMALS, MAX_DECIMALS);
    let whole = shift_point(denoised(real), decimals).round();
    // Adding zero turns -0 into 0.
    shift_point(whole, -decimals) + 0.0
}

/// Through text, since multiplying by a power of ten would add noise.
fn shift_point(real: f64, places: i32) -> f64 {
    format!("{real}e{places}").parse().unwrap_or(real)
}

/// Adds amounts as integers, so that 0.1 + 0.2 - 0.3 is 0.
#[derive(Default)]
pub(super) struct Sum {
    units: i128,
    /// Values with more decimals, such as averages.
    inexact: f64,
    has_integers: bool,
    has_reals: bool,
}

impl Sum {
    pub fn add_integer(&mut self, integer: i64) {
        self.has_integers = true;
        self.units += i128::from(integer) * UNITS as i128;
    }

    pub fn add_real(&mut self, real: f64) {
        self.has_reals = true;
        match whole_units(real) {
            Some(units) => self.units += i128::from(units),
            None => self.inexact += real,
        }
    }

    /// As with SQLite's own: NULL of nothing, and an integer of integers.
    pub fn value(&self) -> Value {
        if !self.has_integers && !self.has_reals {
            return Value::Null;
        }
        if !self.has_reals
            && let Ok(whole) = i64::try_from(self.units / UNITS as i128)
        {
            return Value::Integer(whole);
        }
        // Parsing rounds once; converting and then dividing would round twice.
        let exact: f64 = format!("{}e-4", self.units).parse().unwrap_or(f64::NAN);
        Value::Real(exact + self.inexact)
    }
}
