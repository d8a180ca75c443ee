//! Bars that lie on their side, one row for each category, for labels that are long or many.

use crate::bars::Bars;
use crate::canvas::{Anchor, Canvas, FONT_SIZE, GAP, LINE_HEIGHT, Mark, TextSpan};
use crate::data::Data;
use crate::ink::Ink;
use crate::scale::Scale;
use crate::shape::{Shape, point};
use crate::{Kind, text};

// The most of the chart's width that a label, and a figure, may take.
const LABEL_ROOM: f64 = 0.36;
const FIGURE_ROOM: f64 = 0.23;
/// How far under the plot the middle of the ticks' labels is.
const TICK_LABEL_DROP: f64 = 13.0;

pub fn draw(canvas: &mut Canvas, data: &Data, kind: Kind) {
    let bars = Bars::new(data, kind);
    let labels: Vec<Vec<String>> = data
        .labels
        .iter()
        .map(|label| text::wrap(label, FONT_SIZE, canvas.width() * LABEL_ROOM))
        .collect();
    let figures = bars.figures(canvas.format, canvas.width() * FIGURE_ROOM);
    let left = canvas.left + text::widest(labels.iter().flatten(), FONT_SIZE) + GAP + 2.0;
    let axis = ValueAxis::finest_that_fits(canvas, left, &bars, &figures);

    let lane_height = if bars.lanes > 1 { LINE_HEIGHT } else { 19.0 };
    let label_height = labels.iter().map(Vec::len).max().unwrap_or(1) as f64 * LINE_HEIGHT;
    let row_height = (lane_height * bars.lanes as f64 + 8.0).max(label_height + 5.0);
    let top = canvas.y;
    let bottom = top + row_height * labels.len() as f64;
    let row_middle = |index: usize| top + (index as f64 + 0.5) * row_height;
    let lane_middle = |index, lane| row_middle(index) + bars.offset(lane) * lane_height;

    axis.draw(canvas, top, bottom);
    for (index, lines) in labels.iter().enumerate() {
        let end = point(left - GAP - 2.0, row_middle(index));
        canvas.lines(end, Anchor::End, lines);
    }
    let half_bar = lane_height / 2.0 - 0.5;
    for bar in &bars.bars {
        let y = lane_middle(bar.point.index, bar.lane);
        let shape = Shape::rect(
            point(axis.x(bar.base), y - half_bar),
            point(axis.x(bar.end()), y + half_bar),
        );
        let description = data.describe(bar.series, bar.point, canvas.format);
        canvas.mark(shape, Mark::Bar, Ink::Series(bar.series), &description);
    }
    // A negative bar's figure goes on the far side of zero, away from the labels.
    for (total, figure) in bars.totals.iter().zip(&figures) {
        let y = lane_middle(total.index, total.lane);
        let start = point(axis.x(total.high) + GAP, y);
        canvas.text(start, Anchor::Start, Ink::Text, figure);
    }
    canvas.y = bottom + TICK_LABEL_DROP + LINE_HEIGHT / 2.0;
}

struct ValueAxis {
    scale: Scale,
    left: f64,
    length: f64,
}

impl ValueAxis {
    /// The axis with the most ticks whose labels all have room.
    fn finest_that_fits(canvas: &Canvas, left: f64, bars: &Bars, figures: &[String]) -> ValueAxis {
        let with_intervals = |intervals| ValueAxis::new(canvas, left, bars, figures, intervals);
        (3..=6)
            .rev()
            .map(with_intervals)
            .find(|axis| axis.label_centres(canvas).iter().all(Option::is_some))
            .unwrap_or_else(|| with_intervals(2))
    }

    /// It takes all the width that leaves each figure room after its bar.
    fn new(
        canvas: &Canvas,
        left: f64,
        bars: &Bars,
        figures: &[String],
        intervals: usize,
    ) -> ValueAxis {
        let scale = Scale::from_zero(&bars.ends(), intervals);
        let mut length = canvas.right - left - 2.0 * GAP;
        for (total, figure) in bars.totals.iter().zip(figures) {
            let room_for_bar = canvas.right - left - GAP - text::width(figure, FONT_SIZE);
            length = length.min(room_for_bar / scale.fraction(total.high).max(0.01));
        }
        ValueAxis {
            scale,
            left,
            length,
        }
    }

    fn x(&self, value: f64) -> f64 {
        self.left + self.scale.fraction(value) * self.length
    }

    /// Where each tick's label goes, if it has room.
    fn label_centres(&self, canvas: &Canvas) -> Vec<Option<f64>> {
        let ticks = self.scale.ticks(canvas.format);
        canvas.space_out(ticks.iter().map(|tick| TextSpan {
            centre: self.x(tick.value),
            width: text::width(&tick.label, FONT_SIZE),
        }))
    }

    fn draw(&self, canvas: &mut Canvas, top: f64, bottom: f64) {
        let ticks = self.scale.ticks(canvas.format);
        for (tick, centre) in ticks.iter().zip(self.label_centres(canvas)) {
            let x = self.x(tick.value);
            canvas.rule(point(x, top), point(x, bottom + 3.0), tick.ink());
            if let Some(centre) = centre {
                let at = point(centre, bottom + TICK_LABEL_DROP);
                canvas.text(at, Anchor::Middle, Ink::Muted, &tick.label);
            }
        }
    }
}
