//! Shares of a whole: a ring with its total inside, and a key that gives each slice's figures.

use std::f64::consts::TAU;

use crate::{
    ChartError, MAX_SERIES, NumberFormat,
    canvas::{Anchor, BOLDNESS, Canvas, FONT_SIZE, GAP, Ink, LINE_HEIGHT, Px, SURFACE, SWATCH},
    data::Data,
    text,
};

/// The hole's radius as a share of the ring's.
const HOLE: f64 = 0.64;
const SHARE_COLUMN: f64 = 54.0;

pub fn check(data: &Data) -> Result<(), ChartError> {
    let [series] = data.series.as_slice() else {
        let count = data.series.len();
        return Err(ChartError::DonutSeries { count });
    };
    let count = series.points().count();
    let negative = series.points().filter(|(_, value)| *value < 0.0).count();
    if negative > 0 {
        Err(ChartError::NegativeSlices { count: negative })
    } else if count > MAX_SERIES {
        Err(ChartError::TooManySlices { count })
    } else if series.points().all(|(_, value)| value == 0.0) {
        Err(ChartError::ZeroSlices)
    } else {
        Ok(())
    }
}

pub fn draw(canvas: &mut Canvas, data: &Data) {
    let slices: Vec<_> = data.series[0].points().collect();
    let total: f64 = slices.iter().map(|(_, value)| value).sum();
    let radius = if canvas.is_narrow { 92.0 } else { 120.0 };
    let (centre_x, key_left) = if canvas.is_narrow {
        (canvas.left.midpoint(canvas.right), canvas.left)
    } else {
        (
            canvas.left + radius + 24.0,
            canvas.left + 2.0 * radius + 72.0,
        )
    };

    let key_width = canvas.right - key_left;
    let figure = |&(_, value): &_| figure_within(canvas.format, value, FONT_SIZE, key_width * 0.4);
    let figures: Vec<_> = slices.iter().map(figure).collect();
    let room = key_width - SWATCH - text::widest(&figures, FONT_SIZE) - GAP - SHARE_COLUMN;
    let name = |&(index, _): &(usize, f64)| text::wrap(&data.labels[index], FONT_SIZE, room);
    let names: Vec<_> = slices.iter().map(name).collect();
    let row_height = |name: &Vec<String>| name.len() as f64 * LINE_HEIGHT + 12.0;
    let key_height: f64 = names.iter().map(row_height).sum();

    let top = canvas.y + 4.0;
    let (centre_y, mut y) = if canvas.is_narrow {
        (top + radius, top + 2.0 * radius + 12.0)
    } else {
        let middle = top + radius.max(key_height / 2.0);
        (middle, middle - key_height / 2.0)
    };
    canvas.y = (centre_y + radius).max(y + key_height);

    let mut start = 0.0;
    for (colour, &(index, value)) in slices.iter().enumerate() {
        let share = value / total;
        let percent = percent(share, canvas.format);
        let outline = sector((centre_x, centre_y), radius, start, start + share);
        // A border would hide a sliver, and would cut a full ring.
        let border = if (0.005..0.995).contains(&share) {
            1.5
        } else {
            0.0
        };
        let shape = format!(r#"path d="{outline}" stroke="{SURFACE}" stroke-width="{border}""#);
        let description = format!(
            "{} ({percent})",
            data.describe(index, 0, value, canvas.format)
        );
        canvas.mark(&shape, "slice", Ink::Series(colour), &description);
        start += share;

        if colour > 0 {
            canvas.rule((key_left, y), (canvas.right, y), Ink::Grid);
        }
        let middle = y + row_height(&names[colour]) / 2.0;
        canvas.swatch((key_left, middle), colour);
        canvas.lines((key_left + SWATCH, middle), Anchor::Start, &names[colour]);
        canvas.text(
            (canvas.right - SHARE_COLUMN, middle),
            Anchor::End,
            Ink::Text,
            &figures[colour],
        );
        canvas.text((canvas.right, middle), Anchor::End, Ink::Muted, &percent);
        y += row_height(&names[colour]);
    }

    let size = if canvas.is_narrow { 15.0 } else { 18.0 };
    let total = figure_within(
        canvas.format,
        total,
        size * BOLDNESS,
        2.0 * radius * HOLE - 4.0,
    );
    canvas.text(
        (centre_x, centre_y - 13.0),
        Anchor::Middle,
        Ink::Muted,
        "Total",
    );
    canvas.strong((centre_x, centre_y + 7.0), Anchor::Middle, size, &total);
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

/// The outline of part of the ring, between two fractions of a turn clockwise from the top.
fn sector((x, y): (f64, f64), outer: f64, from: f64, to: f64) -> String {
    let point = |radius: f64, turn: f64| {
        let (sin, cos) = (turn * TAU).sin_cos();
        format!("{},{}", Px(x + radius * sin), Px(y - radius * cos))
    };
    // In quarters, since one arc cannot draw a full circle and is imprecise near a half.
    let edge = |radius: f64, from: f64, to: f64, sweep: u8| {
        let arc = |part| {
            let end = point(radius, from + (to - from) * f64::from(part) / 4.0);
            format!("A{0},{0} 0 0 {sweep} {end}", Px(radius))
        };
        point(radius, from) + &(1..=4u8).map(arc).collect::<String>()
    };
    format!(
        "M{}L{}Z",
        edge(outer, from, to, 1),
        edge(outer * HOLE, to, from, 0)
    )
}
