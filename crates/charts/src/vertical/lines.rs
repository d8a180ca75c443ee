//! Lines and areas, and what names their points on hover.

use super::plot::Plot;
use crate::Kind;
use crate::bars::Bars;
use crate::canvas::{Anchor, Canvas, GAP, Mark};
use crate::data::{Data, DataPoint, Series};
use crate::ink::Ink;
use crate::shape::{Shape, point};
use crate::time::Timeline;

/// With less room than this for each point, a line has no dots.
const DOT_ROOM: f64 = 10.0;
/// With more points than this, a line is drawn thinner.
const DENSE_POINTS: usize = 400;
/// A line over single days breaks at a silence this many times longer than its usual one.
const UNUSUAL_SILENCE: i64 = 8;

pub fn draw(canvas: &mut Canvas, plot: &Plot, kind: Kind) {
    let data = plot.data;
    let has_dots = (canvas.right - plot.left) / data.labels.len() as f64 >= DOT_ROOM;
    let is_dense = data.labels.len() > DENSE_POINTS;
    let thickness = if is_dense { 1.25 } else { 2.0 };
    let opacity = if data.series.len() > 2 { 0.08 } else { 0.18 };

    for (number, series) in data.series.iter().enumerate() {
        let ink = Ink::Series(number);
        let mut line = String::new();
        let mut area = String::new();
        for stretch in stretches(data, series) {
            if stretch.len() > 1 {
                line += &format!("M{}", path_through(plot, &stretch));
                area += &area_under(plot, &stretch);
            } else if !has_dots {
                // One point makes no line, so it needs a dot to be seen.
                canvas.shape(Shape::circle(plot.place(stretch[0]), 2.0), ink);
            }
        }
        if kind == Kind::Area {
            canvas.shape(Shape::path(&area).with("fill-opacity", opacity), ink);
        }
        let line = Shape::path(&line)
            .with("fill", "none")
            .with("stroke", "currentColor")
            .with("stroke-linejoin", "round")
            .with("stroke-width", thickness);
        canvas.shape(line, ink);
    }

    if has_dots {
        draw_dots(canvas, plot);
    } else {
        draw_hover_bands(canvas, plot);
    }
}

/// A lone dot has no shape to read, so it gets its figure as a column would.
pub fn label_lone_point(canvas: &mut Canvas, plot: &Plot, bars: &Bars) {
    let [only] = bars.totals.as_slice() else {
        return;
    };
    if let Some(figure) = bars.figures(canvas.format, plot.slot_width - GAP).first() {
        let above = point(plot.x_of_label(only.index), plot.y(only.value) - 11.0);
        canvas.text(above, Anchor::Middle, Ink::Text, figure);
    }
}

/// The unbroken stretches of a series' line. A missing period breaks it, except that days are
/// often irregular (a balance on each day with a transaction), so only a long silence counts.
fn stretches(data: &Data, series: &Series) -> Vec<Vec<DataPoint>> {
    let points: Vec<DataPoint> = series.points().collect();
    let distance = |from: &DataPoint, to: &DataPoint| data.slot(to.index) - data.slot(from.index);
    let is_daily = data.timeline.as_ref().is_some_and(Timeline::is_daily);
    let mut longest_joined = 1;
    if is_daily && points.len() > 1 {
        let mut distances: Vec<i64> = points
            .windows(2)
            .map(|pair| distance(&pair[0], &pair[1]))
            .collect();
        distances.sort_unstable();
        let upper_quartile = distances[distances.len() * 3 / 4];
        longest_joined = upper_quartile * UNUSUAL_SILENCE;
    }
    points
        .chunk_by(|from, to| distance(from, to) <= longest_joined)
        .map(Vec::from)
        .collect()
}

fn path_through(plot: &Plot, stretch: &[DataPoint]) -> String {
    let places: Vec<String> = stretch
        .iter()
        .map(|&point| plot.place(point).to_string())
        .collect();
    places.join(" ")
}

/// The outline between a stretch and zero.
fn area_under(plot: &Plot, stretch: &[DataPoint]) -> String {
    let at_zero = |end: DataPoint| point(plot.x_of_label(end.index), plot.y(0.0));
    let start = at_zero(stretch[0]);
    let end = at_zero(stretch[stretch.len() - 1]);
    format!("M{start} {} {end}Z", path_through(plot, stretch))
}

fn draw_dots(canvas: &mut Canvas, plot: &Plot) {
    for (number, series) in plot.data.series.iter().enumerate() {
        for point in series.points() {
            // The unseen stroke makes a larger target.
            let dot = Shape::circle(plot.place(point), 3.0)
                .with("stroke-width", 12)
                .with("pointer-events", "all");
            let description = plot.data.describe(number, point, canvas.format);
            canvas.mark(dot, Mark::Point, Ink::Series(number), &description);
        }
    }
}

/// Points too close to aim at share an unseen strip for each x, which names them all.
fn draw_hover_bands(canvas: &mut Canvas, plot: &Plot) {
    let data = plot.data;
    let mut start = plot.left;
    for index in 0..data.labels.len() {
        let is_last = index + 1 == data.labels.len();
        let end = if is_last {
            canvas.right
        } else {
            plot.x_of_label(index).midpoint(plot.x_of_label(index + 1))
        };
        let mut descriptions = Vec::new();
        for (number, series) in data.series.iter().enumerate() {
            if let Some(value) = series.values[index] {
                descriptions.push(data.describe(number, DataPoint { index, value }, canvas.format));
            }
        }
        if !descriptions.is_empty() {
            let band = Shape::rect(point(start, plot.top), point(end, plot.bottom));
            let unseen = band.with("fill-opacity", 0);
            canvas.mark(unseen, Mark::Band, Ink::Muted, &descriptions.join("\n"));
        }
        start = end;
    }
}
