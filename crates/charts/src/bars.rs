//! Bars in terms of values, before they are given a direction and a size.

use crate::canvas::FONT_SIZE;
use crate::data::{Data, DataPoint};
use crate::{Kind, NumberFormat, text};

pub struct Bar {
    pub point: DataPoint,
    pub series: usize,
    /// Its place among the bars that stand side by side.
    pub lane: usize,
    /// The value at which it starts: zero, unless it is stacked on another.
    pub base: f64,
}

impl Bar {
    pub fn end(&self) -> f64 {
        self.base + self.point.value
    }
}

/// A figure to print at the end of a bar or a stack.
#[derive(Default)]
pub struct Total {
    pub index: usize,
    pub lane: usize,
    pub value: f64,
    /// How far the bar or stack reaches on each side of zero.
    pub low: f64,
    pub high: f64,
}

impl Total {
    /// Adds a bar to the stack, and gives its base. Stacks grow away from zero, negative values on
    /// one side and positive on the other.
    fn stack(&mut self, value: f64) -> f64 {
        self.value += value;
        let end = if value < 0.0 {
            &mut self.low
        } else {
            &mut self.high
        };
        let base = *end;
        *end += value;
        base
    }

    /// A stack on both sides of zero is longer than its sum, so its figure says what it is.
    fn prefix(&self) -> &'static str {
        if self.low < 0.0 && self.high > 0.0 {
            "net "
        } else {
            ""
        }
    }
}

pub struct Bars {
    pub bars: Vec<Bar>,
    pub totals: Vec<Total>,
    pub lanes: usize,
}

impl Bars {
    pub fn new(data: &Data, kind: Kind) -> Bars {
        let is_stacked = kind == Kind::StackedBar;
        let mut bars = Vec::new();
        let mut totals: Vec<Total> = Vec::new();
        for index in 0..data.labels.len() {
            for series in 0..data.series.len() {
                let Some(value) = data.series[series].values[index] else {
                    continue;
                };
                let lane = if is_stacked { 0 } else { series };
                let same_stack = totals.pop_if(|total| total.index == index && total.lane == lane);
                let mut total = same_stack.unwrap_or(Total {
                    index,
                    lane,
                    ..Total::default()
                });
                let base = total.stack(value);
                totals.push(total);
                bars.push(Bar {
                    point: DataPoint { index, value },
                    series,
                    lane,
                    base,
                });
            }
        }
        let lanes = if is_stacked { 1 } else { data.series.len() };
        Bars {
            bars,
            totals,
            lanes,
        }
    }

    /// The values that the axis has to reach.
    pub fn ends(&self) -> Vec<f64> {
        self.bars.iter().map(Bar::end).collect()
    }

    /// The totals written exactly, or else briefly. Empty if even one is wider than `room`.
    pub fn figures(&self, format: &NumberFormat, room: f64) -> Vec<String> {
        self.figures_if_all_fit(room, |value| format.exact(value))
            .or_else(|| self.figures_if_all_fit(room, |value| format.short(value)))
            .unwrap_or_default()
    }

    fn figures_if_all_fit(&self, room: f64, write: impl Fn(f64) -> String) -> Option<Vec<String>> {
        let mut figures = Vec::new();
        for total in &self.totals {
            let figure = format!("{}{}", total.prefix(), write(total.value));
            if text::width(&figure, FONT_SIZE) > room {
                return None;
            }
            figures.push(figure);
        }
        Some(figures)
    }

    /// How far a lane's centre is from the centre of its group, in lanes.
    pub fn offset(&self, lane: usize) -> f64 {
        lane as f64 - (self.lanes - 1) as f64 / 2.0
    }
}
