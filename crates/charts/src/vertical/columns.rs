//! Upright bars, and their figures.

use super::plot::Plot;
use crate::bars::Bars;
use crate::canvas::{Anchor, Canvas, Mark};
use crate::ink::Ink;
use crate::shape::{Shape, point};

const MAX_WIDTH: f64 = 64.0;
/// Thinner columns would fade from sight.
const MIN_WIDTH: f64 = 0.6;
/// The share of a slot that its columns fill.
const SLOT_FILL: f64 = 0.76;
/// How far the middle of a figure is from the end of its column.
const FIGURE_OFFSET: f64 = 9.0;

pub fn draw(canvas: &mut Canvas, plot: &Plot, bars: &Bars) {
    let is_grouped = bars.lanes > 1;
    let lane_width = (plot.slot_width * SLOT_FILL / bars.lanes as f64).min(MAX_WIDTH);
    let has_seams = is_grouped && lane_width > 5.0;
    let seam = if has_seams { 1.0 } else { 0.0 };
    let half_width = (lane_width - seam).max(MIN_WIDTH) / 2.0;
    let lane_centre = |index, lane| plot.x_of_label(index) + bars.offset(lane) * lane_width;

    for bar in &bars.bars {
        let x = lane_centre(bar.point.index, bar.lane);
        let shape = Shape::rect(
            point(x - half_width, plot.y(bar.base)),
            point(x + half_width, plot.y(bar.end())),
        );
        let description = plot.data.describe(bar.series, bar.point, canvas.format);
        canvas.mark(shape, Mark::Bar, Ink::Series(bar.series), &description);
    }

    let room = if is_grouped {
        lane_width
    } else {
        plot.slot_width
    };
    let figures = bars.figures(canvas.format, room - 2.0);
    for (total, figure) in bars.totals.iter().zip(figures) {
        let x = lane_centre(total.index, total.lane);
        let y = if total.value < 0.0 {
            plot.y(total.low) + FIGURE_OFFSET
        } else {
            plot.y(total.high) - FIGURE_OFFSET
        };
        canvas.text(point(x, y), Anchor::Middle, Ink::Text, &figure);
    }
}
