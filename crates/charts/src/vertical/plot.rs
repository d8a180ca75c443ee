//! The area that the marks are drawn in, and its value axis.

use crate::bars::Bars;
use crate::canvas::{Anchor, Canvas, FONT_SIZE, GAP, LINE_HEIGHT};
use crate::data::{Data, DataPoint};
use crate::ink::Ink;
use crate::scale::{Scale, Tick};
use crate::shape::{Point, point};
use crate::{Kind, text};

pub struct Plot<'a> {
    pub data: &'a Data,
    scale: Scale,
    ticks: Vec<Tick>,
    pub left: f64,
    pub top: f64,
    pub bottom: f64,
    /// Where the x axis' labels begin.
    pub foot: f64,
    /// The width of one category or period.
    pub slot_width: f64,
}

impl<'a> Plot<'a> {
    pub fn new(canvas: &Canvas, data: &'a Data, kind: Kind, bars: &Bars) -> Plot<'a> {
        let height = if canvas.is_narrow { 180.0 } else { 260.0 };
        let intervals = if canvas.is_narrow { 4 } else { 5 };
        let scale = match kind {
            Kind::Line => Scale::fitted(&bars.ends(), intervals),
            _ => Scale::from_zero(&bars.ends(), intervals),
        };
        let mut ticks = scale.ticks(canvas.format);
        for tick in &mut ticks {
            tick.label = text::fit(&tick.label, FONT_SIZE, canvas.width() / 2.0);
        }
        let gutter = text::widest(ticks.iter().map(|tick| &tick.label), FONT_SIZE) + GAP;
        let top = canvas.y + LINE_HEIGHT + 2.0;
        let mut plot = Plot {
            data,
            scale,
            ticks,
            left: canvas.left + gutter,
            top,
            bottom: top + height,
            foot: top + height,
            slot_width: (canvas.width() - gutter) / data.slot_count(),
        };
        if !kind.is_line() {
            // Leave room for figures under columns that hang down.
            for total in bars.totals.iter().filter(|total| total.value < 0.0) {
                plot.foot = plot.foot.max(plot.y(total.low) + LINE_HEIGHT);
            }
        }
        plot
    }

    pub fn x_of_slot(&self, slot: f64) -> f64 {
        self.left + (slot + 0.5) * self.slot_width
    }

    pub fn x_of_label(&self, index: usize) -> f64 {
        self.x_of_slot(self.data.slot(index) as f64)
    }

    pub fn y(&self, value: f64) -> f64 {
        self.bottom - self.scale.fraction(value) * (self.bottom - self.top)
    }

    pub fn place(&self, DataPoint { index, value }: DataPoint) -> Point {
        point(self.x_of_label(index), self.y(value))
    }

    pub fn draw_value_axis(&self, canvas: &mut Canvas) {
        for tick in &self.ticks {
            let y = self.y(tick.value);
            canvas.rule(point(self.left, y), point(canvas.right, y), tick.ink());
            let label_end = point(self.left - GAP, y);
            canvas.text(label_end, Anchor::End, Ink::Muted, &tick.label);
        }
    }
}
