//! Numbers as people read them.

use serde::{Deserialize, Serialize};

/// Anything smaller than this many decimal places is floating-point noise.
pub(crate) const MAX_PLACES: usize = 8;
/// From here up, a float has no decimals left to round.
const NO_DECIMALS_FROM: f64 = 1e15;

/// The largest first.
const UNITS: [Unit; 4] = [
    Unit {
        size: 1e12,
        letter: "T",
    },
    Unit {
        size: 1e9,
        letter: "B",
    },
    Unit {
        size: 1e6,
        letter: "M",
    },
    Unit {
        size: 1e3,
        letter: "K",
    },
];

struct Unit {
    size: f64,
    letter: &'static str,
}

/// How to write values, such as `$1,234.50` or `1.234,50 €`. The default is a plain number.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NumberFormat {
    pub prefix: String,
    /// With its leading space, if it needs one.
    pub suffix: String,
    /// Decimal places. Plain numbers, and values too small to show otherwise, get more as needed.
    pub decimals: u8,
    pub group_separator: String,
    pub decimal_separator: String,
}

impl Default for NumberFormat {
    fn default() -> NumberFormat {
        NumberFormat {
            prefix: String::new(),
            suffix: String::new(),
            decimals: 0,
            group_separator: ",".to_owned(),
            decimal_separator: ".".to_owned(),
        }
    }
}

impl NumberFormat {
    /// A value in full, as the chart shows it on hover.
    pub(crate) fn exact(&self, value: f64) -> String {
        let least = usize::from(self.decimals).min(MAX_PLACES);
        let is_currency = !self.prefix.is_empty() || !matches!(self.suffix.trim(), "" | "%");
        let mut most = if is_currency { least } else { least.max(2) };
        if value != 0.0 && places_for(value.abs()) > most {
            most = (places_for(value.abs()) + 1).min(MAX_PLACES);
        }
        self.write(value, least, most, "")
    }

    /// A value in about three digits, such as `$1.23K`, for where the exact one has no room.
    pub(crate) fn short(&self, value: f64) -> String {
        // 999.5 rounds to 1,000, so it is written as 1K.
        let is_reached = |unit: &Unit| value.abs() >= unit.size * 0.9995;
        match UNITS.into_iter().find(is_reached) {
            Some(unit) => {
                let places = if value.abs() < unit.size * 100.0 {
                    1
                } else {
                    0
                };
                self.write(value / unit.size, 0, places, unit.letter)
            }
            None if value.abs() >= 10.0 => self.write(value, 0, 0, ""),
            None => self.exact(value),
        }
    }

    /// A tick of an axis that reaches `largest` in steps of `step`. All its ticks share one unit.
    pub(crate) fn tick(&self, value: f64, step: f64, largest: f64) -> String {
        if value == 0.0 {
            return self.write(0.0, 0, 0, "");
        }
        let suits = |unit: &Unit| {
            let is_worth_shortening = largest >= unit.size.max(10_000.0);
            let one_decimal_tells_ticks_apart = step >= (unit.size / 10.0).max(1000.0);
            is_worth_shortening && one_decimal_tells_ticks_apart
        };
        match UNITS.into_iter().find(suits) {
            Some(unit) => self.write(value / unit.size, 0, 1, unit.letter),
            None if step >= 1.0 => self.write(value, 0, 0, ""),
            None => {
                let places = places_for(step).max(self.decimals.into()).min(MAX_PLACES);
                self.write(value, places, places, "")
            }
        }
    }

    /// Rounds to `most` places, then drops trailing zeros down to `least`.
    fn write(&self, value: f64, least: usize, most: usize, unit: &str) -> String {
        let rounded = round(value.abs(), most);
        let digits = format!("{rounded:.most$}");
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        let places = fraction.trim_end_matches('0').len().max(least);
        let fraction = &fraction[..places];

        let mut out = String::new();
        if value < 0.0 && rounded > 0.0 {
            out.push('−');
        }
        out += &self.prefix;
        for (index, digit) in whole.char_indices() {
            if index > 0 && (whole.len() - index).is_multiple_of(3) {
                out += &self.group_separator;
            }
            out.push(digit);
        }
        if !fraction.is_empty() {
            out += &self.decimal_separator;
            out += fraction;
        }
        out + unit + &self.suffix
    }
}

/// Rounds halves up, as money does. `format!` alone would round them to even.
fn round(size: f64, places: usize) -> f64 {
    let scale = 10f64.powi(places as i32);
    let scaled = size * scale;
    if scaled < NO_DECIMALS_FROM {
        scaled.round() / scale
    } else {
        size
    }
}

/// The decimal place of a positive number's first digit; 0 from one upwards.
fn places_for(size: f64) -> usize {
    (-size.log10() - 1e-9).ceil().max(0.0) as usize
}
