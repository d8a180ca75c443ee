//! Bars and lines in terms of values, before they are given a direction and a size.

use crate::{
    Kind, NumberFormat,
    canvas::FONT_SIZE,
    data::{Data, Series},
    text,
};

/// A line over single days breaks at a silence this many times longer than its usual one.
const UNUSUAL_SILENCE: i64 = 8;

pub struct Bar {
    pub index: usize,
    pub series: usize,
    /// Its place among the bars that stand side by side.
    pub lane: usize,
    pub base: f64,
    pub value: f64,
}

/// A figure to print at the end of a bar or a stack.
pub struct Total {
    pub index: usize,
    pub lane: usize,
    pub value: f64,
    /// How far the bar or stack reaches on each side of zero.
    pub low: f64,
    pub high: f64,
}

pub struct Bars {
    pub bars: Vec<Bar>,
    pub totals: Vec<Total>,
    pub lanes: usize,
}

impl Bars {
    /// Stacks grow away from zero, negative values on one side and positive on the other.
    pub fn new(data: &Data, kind: Kind) -> Bars {
        let stacked = kind == Kind::StackedBar;
        let (mut bars, mut totals) = (Vec::new(), Vec::<Total>::new());
        for index in 0..data.labels.len() {
            for (series, Series { values, .. }) in data.series.iter().enumerate() {
                let Some(value) = values[index] else { continue };
                let lane = if stacked { 0 } else { series };
                let stack = totals.pop_if(|total| (total.index, total.lane) == (index, lane));
                let mut total = stack.unwrap_or(Total {
                    index,
                    lane,
                    value: 0.0,
                    low: 0.0,
                    high: 0.0,
                });
                let end = if value < 0.0 {
                    &mut total.low
                } else {
                    &mut total.high
                };
                bars.push(Bar {
                    index,
                    series,
                    lane,
                    base: *end,
                    value,
                });
                *end += value;
                total.value += value;
                totals.push(total);
            }
        }
        let lanes = if stacked { 1 } else { data.series.len() };
        Bars {
            bars,
            totals,
            lanes,
        }
    }

    /// The values that the axis has to reach.
    pub fn ends(&self) -> Vec<f64> {
        self.bars.iter().map(|bar| bar.base + bar.value).collect()
    }

    /// The totals written exactly, or else briefly. Empty if even one is wider than `room`.
    pub fn figures(&self, format: &NumberFormat, room: f64) -> Vec<String> {
        let written = [NumberFormat::exact, NumberFormat::short]
            .into_iter()
            .find_map(|write| {
                let figure = |total: &Total| {
                    // A stack on both sides of zero is longer than its sum.
                    let note = if total.low < 0.0 && total.high > 0.0 {
                        "net "
                    } else {
                        ""
                    };
                    let figure = format!("{note}{}", write(format, total.value));
                    (text::width(&figure, FONT_SIZE) <= room).then_some(figure)
                };
                self.totals.iter().map(figure).collect()
            });
        written.unwrap_or_default()
    }

    /// How far a lane's centre is from the centre of its group, in lanes.
    pub fn offset(&self, lane: usize) -> f64 {
        lane as f64 - (self.lanes - 1) as f64 / 2.0
    }
}

/// The unbroken stretches of a series' line. A missing period breaks it, except that days are
/// often irregular (a balance on each day with a transaction), so only a long silence counts.
pub fn stretches(data: &Data, series: &Series) -> Vec<Vec<(usize, f64)>> {
    let points: Vec<_> = series.points().collect();
    let distance = |a: &(usize, f64), b: &(usize, f64)| data.slot(b.0) - data.slot(a.0);
    let mut reach = 1;
    if points.len() > 1 && data.timeline.as_ref().is_some_and(|time| time.is_daily()) {
        let mut distances: Vec<_> = points.windows(2).map(|p| distance(&p[0], &p[1])).collect();
        distances.sort_unstable();
        reach = distances[distances.len() * 3 / 4] * UNUSUAL_SILENCE;
    }
    points
        .chunk_by(|a, b| distance(a, b) <= reach)
        .map(<[_]>::to_vec)
        .collect()
}
