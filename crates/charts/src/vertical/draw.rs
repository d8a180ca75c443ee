//! Puts a vertical chart together from its axes and its marks.

use super::plot::Plot;
use super::{columns, lines, x_axis};
use crate::bars::Bars;
use crate::canvas::{Canvas, FONT_SIZE, GAP};
use crate::data::Data;
use crate::{Kind, text};

const MAX_COLUMN_CATEGORIES: usize = 12;
/// The least width for each series in a category.
const SERIES_ROOM: f64 = 8.0;

/// Whether bars can stand upright: always over time, and otherwise if their labels fit beneath.
pub fn suits_bars(canvas: &Canvas, data: &Data, kind: Kind) -> bool {
    if data.timeline.is_some() {
        return true;
    }
    let plot = Plot::new(canvas, data, kind, &Bars::new(data, kind));
    let labels_fit = text::widest(&data.labels, FONT_SIZE) + GAP < plot.slot_width;
    let series_fit = plot.slot_width >= SERIES_ROOM * data.series.len() as f64;
    data.labels.len() <= MAX_COLUMN_CATEGORIES && labels_fit && series_fit
}

pub fn draw(canvas: &mut Canvas, data: &Data, kind: Kind) {
    let bars = Bars::new(data, kind);
    let plot = Plot::new(canvas, data, kind, &bars);
    plot.draw_value_axis(canvas);
    if kind.is_line() {
        lines::draw(canvas, &plot, kind);
        lines::label_lone_point(canvas, &plot, &bars);
    } else {
        columns::draw(canvas, &plot, &bars);
    }
    match &data.timeline {
        Some(timeline) => x_axis::draw_time(canvas, &plot, timeline),
        None => x_axis::draw_categories(canvas, &plot),
    }
}
