//! The labels under a vertical chart.

use super::plot::Plot;
use crate::canvas::{Anchor, Canvas, FONT_SIZE, GAP, LINE_HEIGHT, TextSpan};
use crate::ink::Ink;
use crate::shape::point;
use crate::text;
use crate::time::{TimeTick, Timeline, tick_choices};

const TICK_LENGTH: f64 = 4.0;
/// A crowded line leaves out labels until each has this much width, or all that it needs.
const CATEGORY_ROOM: f64 = 64.0;

struct PlacedTick {
    tick: TimeTick,
    /// Near an edge, a label is not quite under its tick.
    label_centre: f64,
}

struct YearLabel {
    year: String,
    centre: f64,
}

struct CategoryLabel {
    lines: Vec<String>,
    x: f64,
}

/// Uses the finest ticks that fit, with the year under the first tick of each year.
pub fn draw_time(canvas: &mut Canvas, plot: &Plot, timeline: &Timeline) {
    let ticks = tick_choices(timeline)
        .into_iter()
        .find_map(|ticks| place_all(canvas, plot, ticks))
        .unwrap_or_default();
    let y = plot.foot + LINE_HEIGHT + 1.0;
    let mut years = Vec::new();
    for PlacedTick { tick, label_centre } in ticks {
        draw_tick(canvas, plot, plot.x_of_slot(tick.slot));
        let at = point(label_centre, y);
        canvas.text(at, Anchor::Middle, Ink::Muted, &tick.label);
        if let Some(year) = tick.year {
            years.push(YearLabel {
                year: year.to_string(),
                centre: label_centre,
            });
        }
    }
    years.dedup_by(|label, previous| label.year == previous.year);
    draw_years(canvas, &years, y + LINE_HEIGHT);
    let lines_below_middle = if years.is_empty() { 0.5 } else { 1.5 };
    canvas.y = y + LINE_HEIGHT * lines_below_middle;
}

/// `None` unless every tick's label has room.
fn place_all(canvas: &Canvas, plot: &Plot, ticks: Vec<TimeTick>) -> Option<Vec<PlacedTick>> {
    let centres = canvas.space_out(ticks.iter().map(|tick| TextSpan {
        centre: plot.x_of_slot(tick.slot),
        width: text::width(&tick.label, FONT_SIZE) + 2.0,
    }));
    let mut placed = Vec::new();
    for (tick, centre) in ticks.into_iter().zip(centres) {
        placed.push(PlacedTick {
            tick,
            label_centre: centre?,
        });
    }
    Some(placed)
}

fn draw_years(canvas: &mut Canvas, years: &[YearLabel], y: f64) {
    let centres = canvas.space_out(years.iter().map(|label| TextSpan {
        centre: label.centre,
        width: text::width(&label.year, FONT_SIZE) - 4.0,
    }));
    for (label, centre) in years.iter().zip(centres) {
        if let Some(centre) = centre {
            canvas.text(point(centre, y), Anchor::Middle, Ink::Muted, &label.year);
        }
    }
}

/// Labels every category, or for a crowded line every few.
pub fn draw_categories(canvas: &mut Canvas, plot: &Plot) {
    let labels = &plot.data.labels;
    let wanted_width = text::widest(labels, FONT_SIZE).min(CATEGORY_ROOM) + GAP;
    let slots_per_label = (wanted_width / plot.slot_width).ceil().max(1.0);
    let room = slots_per_label * plot.slot_width - GAP;
    let shown: Vec<CategoryLabel> = (0..labels.len())
        .step_by(slots_per_label as usize)
        .map(|index| CategoryLabel {
            lines: text::wrap(&labels[index], FONT_SIZE, room),
            x: plot.x_of_label(index),
        })
        .collect();
    let centres = canvas.space_out(shown.iter().map(|label| TextSpan {
        centre: label.x,
        // A label may fill its room exactly, and rounding must not make it touch the next.
        width: text::widest(&label.lines, FONT_SIZE) - 0.01,
    }));

    let top = plot.foot + 9.0;
    for (label, centre) in shown.iter().zip(centres) {
        let Some(centre) = centre else { continue };
        let height = label.lines.len() as f64 * LINE_HEIGHT;
        draw_tick(canvas, plot, label.x);
        let middle = point(centre, top + height / 2.0);
        canvas.lines(middle, Anchor::Middle, &label.lines);
        canvas.y = canvas.y.max(top + height);
    }
}

fn draw_tick(canvas: &mut Canvas, plot: &Plot, x: f64) {
    let end = point(x, plot.foot + TICK_LENGTH);
    canvas.rule(point(x, plot.foot), end, Ink::Axis);
}
