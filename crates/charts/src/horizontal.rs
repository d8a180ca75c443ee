//! Bars that lie on their side, one row for each category, for labels that are long or many.

use crate::{
    Kind,
    canvas::{Anchor, Canvas, FONT_SIZE, GAP, Ink, LINE_HEIGHT, rect},
    data::Data,
    marks::Bars,
    scale::Scale,
    text,
};

pub fn draw(canvas: &mut Canvas, data: &Data, kind: Kind) {
    let bars = Bars::new(data, kind);
    let room = canvas.width() * 0.36;
    let labels = data
        .labels
        .iter()
        .map(|label| text::wrap(label, FONT_SIZE, room));
    let labels: Vec<_> = labels.collect();
    let left = canvas.left + text::widest(labels.iter().flatten(), FONT_SIZE) + GAP + 2.0;

    let figures = bars.figures(canvas.format, canvas.width() * 0.23);

    // The plot takes all the width that leaves each figure room after its bar.
    let ends = bars.ends();
    let length_for = |scale: &Scale| {
        let limits = bars.totals.iter().zip(&figures).map(|(total, figure)| {
            let free = canvas.right - left - GAP - text::width(figure, FONT_SIZE);
            free / scale.fraction(total.high).max(0.01)
        });
        limits.fold(canvas.right - left - 2.0 * GAP, f64::min)
    };
    let tick_centres = |scale: &Scale| {
        let length = length_for(scale);
        let place = |(value, label): (f64, String)| {
            (
                left + scale.fraction(value) * length,
                text::width(&label, FONT_SIZE),
            )
        };
        canvas.space_out(scale.ticks(canvas.format).into_iter().map(place))
    };
    let mut scales = (3..=6)
        .rev()
        .map(|intervals| Scale::from_zero(&ends, intervals));
    let scale = scales.find(|scale| tick_centres(scale).iter().all(Option::is_some));
    let scale = scale.unwrap_or_else(|| Scale::from_zero(&ends, 2));
    let (length, centres) = (length_for(&scale), tick_centres(&scale));
    let x = |value| left + scale.fraction(value) * length;

    let lane = if bars.lanes > 1 { LINE_HEIGHT } else { 19.0 };
    let label_height = labels.iter().map(Vec::len).max().unwrap_or(1) as f64 * LINE_HEIGHT;
    let row = (lane * bars.lanes as f64 + 8.0).max(label_height + 5.0);
    let (top, bottom) = (canvas.y, canvas.y + row * labels.len() as f64);
    let middle = |index: usize| top + (index as f64 + 0.5) * row;

    for ((value, label), centre) in scale.ticks(canvas.format).into_iter().zip(centres) {
        let ink = if value == 0.0 { Ink::Axis } else { Ink::Grid };
        canvas.rule((x(value), top), (x(value), bottom + 3.0), ink);
        if let Some(centre) = centre {
            canvas.text((centre, bottom + 13.0), Anchor::Middle, Ink::Muted, &label);
        }
    }
    for (index, lines) in labels.iter().enumerate() {
        canvas.lines((left - GAP - 2.0, middle(index)), Anchor::End, lines);
    }
    for bar in &bars.bars {
        let (y, half) = (
            middle(bar.index) + bars.offset(bar.lane) * lane,
            lane / 2.0 - 0.5,
        );
        let shape = rect((x(bar.base), x(bar.base + bar.value)), (y - half, y + half));
        let description = data.describe(bar.index, bar.series, bar.value, canvas.format);
        canvas.mark(&shape, "bar", Ink::Series(bar.series), &description);
    }
    // A negative bar's figure goes on the far side of zero, away from the labels.
    for (total, figure) in bars.totals.iter().zip(&figures) {
        let y = middle(total.index) + bars.offset(total.lane) * lane;
        canvas.text((x(total.high) + GAP, y), Anchor::Start, Ink::Text, figure);
    }
    canvas.y = bottom + 13.0 + LINE_HEIGHT / 2.0;
}
