//! The value axis: a range that ends on round ticks.

use crate::{NumberFormat, number::MAX_PLACES};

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
        if (1e-9..0.5).contains(&spread) {
            Scale::covering(min, max, values, intervals)
        } else {
            Scale::from_zero(values, intervals)
        }
    }

    fn covering(min: f64, max: f64, values: &[f64], intervals: usize) -> Scale {
        let whole = values.iter().all(|value| value.fract() == 0.0);
        let finest = if whole {
            1.0
        } else {
            10f64.powi(-(MAX_PLACES as i32))
        };
        let rough = ((max - min) / intervals as f64).max(finest);
        let power = 10f64.powi(rough.log10().floor() as i32);
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power);
        let step = steps
            .find(|step| step * 1.2 >= rough)
            .unwrap_or(10.0 * power);
        // The allowance keeps floating-point noise from adding an empty step.
        let low = (min / step + 1e-9).floor() as i64;
        let high = ((max / step - 1e-9).ceil() as i64).max(low + 1);
        Scale { low, high, step }
    }

    /// Where a value lies, from 0 at the lowest tick to 1 at the highest.
    pub fn fraction(&self, value: f64) -> f64 {
        (value / self.step - self.low as f64) / (self.high - self.low) as f64
    }

    /// Each tick's value and label, lowest first.
    pub fn ticks(&self, format: &NumberFormat) -> Vec<(f64, String)> {
        let largest = self.low.abs().max(self.high.abs()) as f64 * self.step;
        let values = (self.low..=self.high).map(|index| index as f64 * self.step);
        values
            .map(|value| (value, format.tick(value, self.step, largest)))
            .collect()
    }
}

fn extent(values: &[f64]) -> (f64, f64) {
    let widen = |(min, max): (f64, f64), &value: &f64| (min.min(value), max.max(value));
    values
        .iter()
        .fold((f64::INFINITY, f64::NEG_INFINITY), widen)
}
