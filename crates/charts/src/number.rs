//! Numbers as people read them.

use serde::{Deserialize, Serialize};

/// Anything smaller than this many decimal places is floating-point noise.
pub(crate) const MAX_PLACES: usize = 8;
const UNITS: [(f64, &str); 4] = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K")];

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
    pub fn exact(&self, value: f64) -> String {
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
        let unit = UNITS
            .into_iter()
            .find(|(unit, _)| value.abs() >= unit * 0.9995);
        match unit {
            Some((unit, name)) => {
                let places = if value.abs() < unit * 100.0 { 1 } else { 0 };
                self.write(value / unit, 0, places, name)
            }
            None if value.abs() >= 10.0 => self.write(value, 0, 0, ""),
            None => self.exact(value),
        }
    }

    /// A tick of an axis that reaches `largest` in steps of `step`. All its ticks share one unit.
    pub(crate) fn tick(&self, value: f64, step: f64, largest: f64) -> String {
        let suits =
            |(unit, _): &(f64, &str)| largest >= unit.max(1e4) && step >= (unit / 10.0).max(1e3);
        match UNITS.into_iter().find(suits) {
            _ if value == 0.0 => self.write(0.0, 0, 0, ""),
            Some((unit, name)) => self.write(value / unit, 0, 1, name),
            None if step >= 1.0 => self.write(value, 0, 0, ""),
            None => {
                let places = places_for(step).max(self.decimals.into()).min(MAX_PLACES);
                self.write(value, places, places, "")
            }
        }
    }

    /// Rounds to `most` places, then drops trailing zeros down to `least`.
    fn write(&self, value: f64, least: usize, most: usize, unit: &str) -> String {
        // `format!` alone would round halves to even, and money rounds them away from zero.
        let scale = 10f64.powi(most as i32);
        let scaled = value.abs() * scale;
        let rounded = if scaled < 1e15 {
            scaled.round() / scale
        } else {
            value.abs()
        };
        let digits = format!("{rounded:.most$}");
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        let fraction = &fraction[..fraction.trim_end_matches('0').len().max(least)];

        let mut out = String::from(if value < 0.0 && rounded > 0.0 {
            "−"
        } else {
            ""
        });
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

/// The decimal place of a positive number's first digit; 0 from one upwards.
fn places_for(size: f64) -> usize {
    (-size.log10() - 1e-9).ceil().max(0.0) as usize
}
