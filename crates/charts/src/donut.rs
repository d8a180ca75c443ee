//! Shares of a whole: a ring with its total inside, and a key that gives each slice's figures.

use std::f64::consts::TAU;

use crate::canvas::{Anchor, BOLDNESS, Canvas, FONT_SIZE, GAP, LINE_HEIGHT, Mark, SWATCH};
use crate::data::{Data, DataPoint};
use crate::ink::{Ink, SURFACE};
use crate::limits::MAX_SERIES;
use crate::shape::{Point, Px, Shape, point};
use crate::{ChartError, NumberFormat, text};

/// The hole's radius as a share of the ring's.
const HOLE: f64 = 0.64;
/// The width of the key's column of percentages.
const SHARE_COLUMN: f64 = 54.0;
/// The most of the key's width that a figure may take.
const FIGURE_ROOM: f64 = 0.4;
// The sweep flag of an SVG arc.
const CLOCKWISE: u8 = 1;
const ANTICLOCKWISE: u8 = 0;

pub fn check(data: &Data) -> Result<(), ChartError> {
    let [series] = data.series.as_slice() else {
        let count = data.series.len();
        return Err(ChartError::DonutSeries { count });
    };
    let count = series.points().count();
    let negative = series.points().filter(|slice| slice.value < 0.0).count();
    if negative > 0 {
        Err(ChartError::NegativeSlices { count: negative })
    } else if count > MAX_SERIES {
        Err(ChartError::TooManySlices { count })
    } else if series.points().all(|slice| slice.value == 0.0) {
        Err(ChartError::ZeroSlices)
    } else {
        Ok(())
    }
}

pub fn draw(canvas: &mut Canvas, data: &Data) {
    let slices: Vec<DataPoint> = data.series[0].points().collect();
    let total: f64 = slices.iter().map(|slice| slice.value).sum();
    let radius = if canvas.is_narrow { 92.0 } else { 120.0 };
    let key_left = if canvas.is_narrow {
        canvas.left
    } else {
        canvas.left + 2.0 * radius + 72.0
    };
    let rows = key_rows(canvas, data, &slices, canvas.right - key_left);
    let key_height: f64 = rows.iter().map(KeyRow::height).sum();

    // The key goes under the ring on a narrow chart, and beside it on a wide one.
    let top = canvas.y + 4.0;
    let centre = if canvas.is_narrow {
        point(canvas.left.midpoint(canvas.right), top + radius)
    } else {
        point(
            canvas.left + radius + 24.0,
            top + radius.max(key_height / 2.0),
        )
    };
    let mut row_top = if canvas.is_narrow {
        top + 2.0 * radius + 12.0
    } else {
        centre.y - key_height / 2.0
    };
    canvas.y = (centre.y + radius).max(row_top + key_height);

    let ring = Ring { centre, radius };
    let mut start = 0.0;
    for (colour, (&slice, row)) in slices.iter().zip(&rows).enumerate() {
        let share = slice.value / total;
        let percent = percent(share, canvas.format);
        let description = format!("{} ({percent})", data.describe(0, slice, canvas.format));
        let shape = ring.slice(start, share);
        canvas.mark(shape, Mark::Slice, Ink::Series(colour), &description);
        start += share;

        row.draw(canvas, point(key_left, row_top), colour, &percent);
        row_top += row.height();
    }
    ring.draw_total(canvas, total);
}

struct KeyRow {
    /// On one line or two.
    name: Vec<String>,
    figure: String,
}

fn key_rows(canvas: &Canvas, data: &Data, slices: &[DataPoint], width: f64) -> Vec<KeyRow> {
    let figures: Vec<String> = slices
        .iter()
        .map(|slice| figure_within(canvas.format, slice.value, FONT_SIZE, width * FIGURE_ROOM))
        .collect();
    let name_room = width - SWATCH - text::widest(&figures, FONT_SIZE) - GAP - SHARE_COLUMN;
    slices
        .iter()
        .zip(figures)
        .map(|(slice, figure)| KeyRow {
            name: text::wrap(&data.labels[slice.index], FONT_SIZE, name_room),
            figure,
        })
        .collect()
}

impl KeyRow {
    fn height(&self) -> f64 {
        self.name.len() as f64 * LINE_HEIGHT + 12.0
    }

    fn draw(&self, canvas: &mut Canvas, top_left: Point, colour: usize, percent: &str) {
        let is_first = colour == 0;
        if !is_first {
            canvas.rule(top_left, point(canvas.right, top_left.y), Ink::Grid);
        }
        let at = |x| point(x, top_left.y + self.height() / 2.0);
        canvas.swatch(at(top_left.x), colour);
        canvas.lines(at(top_left.x + SWATCH), Anchor::Start, &self.name);
        let figure_end = at(canvas.right - SHARE_COLUMN);
        canvas.text(figure_end, Anchor::End, Ink::Text, &self.figure);
        canvas.text(at(canvas.right), Anchor::End, Ink::Muted, percent);
    }
}

/// Places around it are fractions of a turn, clockwise from the top.
struct Ring {
    centre: Point,
    radius: f64,
}

impl Ring {
    fn slice(&self, start: f64, share: f64) -> Shape {
        let end = start + share;
        let outer = self.edge(self.radius, start, end, CLOCKWISE);
        let inner = self.edge(self.radius * HOLE, end, start, ANTICLOCKWISE);
        // A border would hide a sliver, and would cut a full ring.
        let has_border = (0.005..0.995).contains(&share);
        Shape::path(&format!("M{outer}L{inner}Z"))
            .with("stroke", SURFACE)
            .with("stroke-width", if has_border { 1.5 } else { 0.0 })
    }

    /// In quarters, since one arc cannot draw a full circle and is imprecise near a half.
    fn edge(&self, radius: f64, from: f64, to: f64, sweep: u8) -> String {
        let mut path = self.point_at(radius, from).to_string();
        for quarters in [1.0, 2.0, 3.0, 4.0] {
            let end = self.point_at(radius, from + (to - from) * quarters / 4.0);
            path += &format!("A{0},{0} 0 0 {sweep} {end}", Px(radius));
        }
        path
    }

    fn point_at(&self, radius: f64, turn: f64) -> Point {
        let (sin, cos) = (turn * TAU).sin_cos();
        point(self.centre.x + radius * sin, self.centre.y - radius * cos)
    }

    fn draw_total(&self, canvas: &mut Canvas, total: f64) {
        let Point { x, y } = self.centre;
        let size = if canvas.is_narrow { 15.0 } else { 18.0 };
        let room = 2.0 * self.radius * HOLE - 4.0;
        let figure = figure_within(canvas.format, total, size * BOLDNESS, room);
        canvas.text(point(x, y - 13.0), Anchor::Middle, Ink::Muted, "Total");
        canvas.strong(point(x, y + 7.0), Anchor::Middle, size, &figure);
    }
}

fn figure_within(format: &NumberFormat, value: f64, size: f64, room: f64) -> String {
    let exact = format.exact(value);
    if text::width(&exact, size) <= room {
        exact
    } else {
        text::fit(&format.short(value), size, room)
    }
}

/// Never rounds a slice to nothing, or to the whole.
fn percent(share: f64, format: &NumberFormat) -> String {
    let percent = match share * 100.0 {
        0.0 => "0%".to_owned(),
        100.0 => "100%".to_owned(),
        ..0.1 => "<0.1%".to_owned(),
        percent => format!("{:.1}%", percent.min(99.9)),
    };
    percent.replace('.', &format.decimal_separator)
}
