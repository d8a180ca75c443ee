//! The value axis: a range that ends on round ticks.

use crate::NumberFormat;
use crate::ink::Ink;
use crate::number::MAX_PLACES;

/// Keeps floating-point noise from counting as a difference.
const NOISE: f64 = 1e-9;

pub struct Tick {
    pub value: f64,
    pub label: String,
}

impl Tick {
    /// The colour of its grid line. Zero's stands out.
    pub fn ink(&self) -> Ink {
        if self.value == 0.0 {
            Ink::Axis
        } else {
            Ink::Grid
        }
    }
}

pub struct Scale {
    /// The lowest and highest ticks, counted in steps from zero.
    low: i64,
    high: i64,
    step: f64,
}

impl Scale {
    /// Covers `values` and zero in about `intervals` steps.
    pub fn from_zero(values: &[f64], intervals: usize) -> Scale {
        let (min, max) = extent(values);
        Scale::covering(min.min(0.0), max.max(0.0), values, intervals)
    }

    /// Leaves zero out when it would flatten the values. Only honest for lines.
    pub fn fitted(values: &[f64], intervals: usize) -> Scale {
        let (min, max) = extent(values);
        let spread = (max - min) / min.abs().max(max.abs());
        if (NOISE..0.5).contains(&spread) {
            Scale::covering(min, max, values, intervals)
        } else {
            Scale::from_zero(values, intervals)
        }
    }

    fn covering(min: f64, max: f64, values: &[f64], intervals: usize) -> Scale {
        let are_whole = values.iter().all(|value| value.fract() == 0.0);
        let finest_step = if are_whole {
            1.0
        } else {
            10f64.powi(-(MAX_PLACES as i32))
        };
        let step = round_step(((max - min) / intervals as f64).max(finest_step));
        let low = (min / step + NOISE).floor() as i64;
        let high = ((max / step - NOISE).ceil() as i64).max(low + 1);
        Scale { low, high, step }
    }

    /// Where a value lies, from 0 at the lowest tick to 1 at the highest.
    pub fn fraction(&self, value: f64) -> f64 {
        (value / self.step - self.low as f64) / (self.high - self.low) as f64
    }

    /// Lowest first.
    pub fn ticks(&self, format: &NumberFormat) -> Vec<Tick> {
        let largest = self.low.abs().max(self.high.abs()) as f64 * self.step;
        let tick = |steps: i64| {
            let value = steps as f64 * self.step;
            let label = format.tick(value, self.step, largest);
            Tick { value, label }
        };
        (self.low..=self.high).map(tick).collect()
    }
}

/// The smallest of 1, 2, 5, 10, 20 and so on that is nearly as large as `rough`.
fn round_step(rough: f64) -> f64 {
    let power = 10f64.powi(rough.log10().floor() as i32);
    [power, 2.0 * power, 5.0 * power]
        .into_iter()
        .find(|step| step * 1.2 >= rough)
        .unwrap_or(10.0 * power)
}

/// The lowest and the highest value.
fn extent(values: &[f64]) -> (f64, f64) {
    let min = values.iter().copied().fold(f64::INFINITY, f64::min);
    let max = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    (min, max)
}
