//! Charts whose values run up the page: columns, lines and areas.

use crate::{
    Kind,
    canvas::{Anchor, Canvas, FONT_SIZE, GAP, Ink, LINE_HEIGHT, Px, rect},
    data::Data,
    marks::{Bars, stretches},
    scale::Scale,
    text,
    time::{Tick, Timeline},
};

const MAX_COLUMN_CATEGORIES: usize = 12;
const MAX_COLUMN_WIDTH: f64 = 64.0;
/// Enough to name every month from one January to the next.
const MAX_TIME_TICKS: usize = 13;
/// Thinner columns would fade from sight.
const MIN_COLUMN_WIDTH: f64 = 0.6;
/// With less room than this for each point, a line has no dots.
const DOT_ROOM: f64 = 10.0;

/// Whether bars can stand upright: always over time, and otherwise if their labels fit beneath.
pub fn suits_bars(canvas: &Canvas, data: &Data, kind: Kind) -> bool {
    if data.timeline.is_some() {
        return true;
    }
    let slot = Plot::new(canvas, data, kind, &Bars::new(data, kind)).slot;
    data.labels.len() <= MAX_COLUMN_CATEGORIES
        && text::widest(&data.labels, FONT_SIZE) + GAP < slot
        && slot >= 8.0 * data.series.len() as f64
}

pub fn draw(canvas: &mut Canvas, data: &Data, kind: Kind) {
    let bars = Bars::new(data, kind);
    let plot = Plot::new(canvas, data, kind, &bars);
    plot.value_axis(canvas);
    match kind {
        Kind::Line | Kind::Area => plot.lines(canvas, kind == Kind::Area),
        _ => plot.columns(canvas, &bars),
    }
    // A lone dot has no shape to read, so it gets its figure as a column would.
    if let (Kind::Line | Kind::Area, [only]) = (kind, bars.totals.as_slice()) {
        for figure in bars.figures(canvas.format, plot.slot - GAP) {
            let at = (plot.x(only.index), plot.y(only.value) - 11.0);
            canvas.text(at, Anchor::Middle, Ink::Text, &figure);
        }
    }
    match &data.timeline {
        Some(timeline) => plot.time_axis(canvas, timeline),
        None => plot.category_axis(canvas),
    }
}

struct Plot<'a> {
    data: &'a Data,
    scale: Scale,
    ticks: Vec<(f64, String)>,
    left: f64,
    top: f64,
    bottom: f64,
    /// Where the x axis' labels begin.
    foot: f64,
    /// The width of one category or period.
    slot: f64,
}

impl<'a> Plot<'a> {
    fn new(canvas: &Canvas, data: &'a Data, kind: Kind, bars: &Bars) -> Plot<'a> {
        let (height, intervals) = if canvas.is_narrow {
            (180.0, 4)
        } else {
            (260.0, 5)
        };
        let scale = match kind {
            Kind::Line => Scale::fitted(&bars.ends(), intervals),
            _ => Scale::from_zero(&bars.ends(), intervals),
        };
        let mut ticks = scale.ticks(canvas.format);
        for (_, label) in &mut ticks {
            *label = text::fit(label, FONT_SIZE, canvas.width() / 2.0);
        }
        let gutter = text::widest(ticks.iter().map(|(_, label)| label), FONT_SIZE) + GAP;
        let top = canvas.y + LINE_HEIGHT + 2.0;
        let mut plot = Plot {
            data,
            scale,
            ticks,
            left: canvas.left + gutter,
            top,
            bottom: top + height,
            foot: top + height,
            slot: (canvas.width() - gutter) / data.slot_count(),
        };
        // Leave room for figures under columns that hang down.
        if !matches!(kind, Kind::Line | Kind::Area) {
            let hanging = bars.totals.iter().filter(|total| total.value < 0.0);
            let needed = hanging.map(|total| plot.y(total.low) + LINE_HEIGHT);
            plot.foot = needed.fold(plot.bottom, f64::max);
        }
        plot
    }

    fn x_of_slot(&self, slot: f64) -> f64 {
        self.left + (slot + 0.5) * self.slot
    }

    fn x(&self, index: usize) -> f64 {
        self.x_of_slot(self.data.slot(index) as f64)
    }

    fn y(&self, value: f64) -> f64 {
        self.bottom - self.scale.fraction(value) * (self.bottom - self.top)
    }

    fn value_axis(&self, canvas: &mut Canvas) {
        for (value, label) in &self.ticks {
            let y = self.y(*value);
            let ink = if *value == 0.0 { Ink::Axis } else { Ink::Grid };
            canvas.rule((self.left, y), (canvas.right, y), ink);
            canvas.text((self.left - GAP, y), Anchor::End, Ink::Muted, label);
        }
    }

    fn columns(&self, canvas: &mut Canvas, bars: &Bars) {
        let lane = (self.slot * 0.76 / bars.lanes as f64).min(MAX_COLUMN_WIDTH);
        let seam = if bars.lanes > 1 && lane > 5.0 {
            1.0
        } else {
            0.0
        };
        let half = (lane - seam).max(MIN_COLUMN_WIDTH) / 2.0;
        let centre = |index, place| self.x(index) + bars.offset(place) * lane;
        for bar in &bars.bars {
            let x = centre(bar.index, bar.lane);
            let shape = rect(
                (x - half, x + half),
                (self.y(bar.base), self.y(bar.base + bar.value)),
            );
            let description = self
                .data
                .describe(bar.index, bar.series, bar.value, canvas.format);
            canvas.mark(&shape, "bar", Ink::Series(bar.series), &description);
        }

        let room = if bars.lanes > 1 { lane } else { self.slot } - 2.0;
        for (total, figure) in bars.totals.iter().zip(bars.figures(canvas.format, room)) {
            let y = if total.value < 0.0 {
                self.y(total.low) + 9.0
            } else {
                self.y(total.high) - 9.0
            };
            canvas.text(
                (centre(total.index, total.lane), y),
                Anchor::Middle,
                Ink::Text,
                &figure,
            );
        }
    }

    fn lines(&self, canvas: &mut Canvas, filled: bool) {
        let data = self.data;
        let dotted = (canvas.right - self.left) / data.labels.len() as f64 >= DOT_ROOM;
        let thickness = if data.labels.len() > 400 { 1.25 } else { 2.0 };
        let opacity = if data.series.len() > 2 { 0.08 } else { 0.18 };
        for (number, series) in data.series.iter().enumerate() {
            let (mut line, mut area) = (String::new(), String::new());
            for stretch in stretches(data, series) {
                let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
                if stretch.len() == 1 {
                    if !dotted {
                        canvas.shape(&self.dot(first, 2.0), Ink::Series(number));
                    }
                    continue;
                }
                let point =
                    |&(index, value): &_| format!("{},{}", Px(self.x(index)), Px(self.y(value)));
                let points = stretch.iter().map(point).collect::<Vec<_>>().join(" ");
                line += &format!("M{points}");
                area += &format!(
                    "M{} {points} {}Z",
                    point(&(first.0, 0.0)),
                    point(&(last.0, 0.0))
                );
            }
            if filled {
                let area = format!(r#"path d="{area}" fill-opacity="{opacity}""#);
                canvas.shape(&area, Ink::Series(number));
            }
            let stroke = r#"fill="none" stroke="currentColor" stroke-linejoin="round""#;
            let line = format!(r#"path d="{line}" {stroke} stroke-width="{thickness}""#);
            canvas.shape(&line, Ink::Series(number));
        }
        if dotted {
            self.dots(canvas)
        } else {
            self.hover_bands(canvas)
        }
    }

    fn dot(&self, (index, value): (usize, f64), radius: f64) -> String {
        let (x, y) = (Px(self.x(index)), Px(self.y(value)));
        format!(r#"circle cx="{x}" cy="{y}" r="{radius}""#)
    }

    fn dots(&self, canvas: &mut Canvas) {
        for (number, series) in self.data.series.iter().enumerate() {
            for (index, value) in series.points() {
                // The unseen stroke makes a larger target.
                let dot = self.dot((index, value), 3.0);
                let dot = format!(r#"{dot} stroke-width="12" pointer-events="all""#);
                let description = self.data.describe(index, number, value, canvas.format);
                canvas.mark(&dot, "point", Ink::Series(number), &description);
            }
        }
    }

    /// Points too close to aim at share an unseen strip for each x, which names them all.
    fn hover_bands(&self, canvas: &mut Canvas) {
        let count = self.data.labels.len();
        let mut start = self.left;
        for index in 0..count {
            let is_last = index + 1 == count;
            let end = if is_last {
                canvas.right
            } else {
                self.x(index).midpoint(self.x(index + 1))
            };
            let values = self
                .data
                .series
                .iter()
                .enumerate()
                .filter_map(|(number, series)| {
                    Some(
                        self.data
                            .describe(index, number, series.values[index]?, canvas.format),
                    )
                });
            let description = values.collect::<Vec<_>>().join("\n");
            if !description.is_empty() {
                let band = rect((start, end), (self.top, self.bottom));
                canvas.mark(
                    &format!(r#"{band} fill-opacity="0""#),
                    "band",
                    Ink::Muted,
                    &description,
                );
            }
            start = end;
        }
    }

    /// Uses the finest ticks that fit, with the year under the first tick of each year.
    fn time_axis(&self, canvas: &mut Canvas, timeline: &Timeline) {
        let place = |ticks: Vec<Tick>| {
            let width = |tick: &Tick| text::width(&tick.label, FONT_SIZE);
            let row = ticks
                .iter()
                .map(|tick| (self.x_of_slot(tick.slot), width(tick) + 2.0));
            let centres = canvas
                .space_out(row)
                .into_iter()
                .collect::<Option<Vec<_>>>()?;
            Some(ticks.into_iter().zip(centres).collect::<Vec<_>>())
        };
        let ticks = timeline
            .tick_choices(MAX_TIME_TICKS)
            .into_iter()
            .find_map(place);
        let y = self.foot + LINE_HEIGHT + 1.0;
        let mut years = Vec::new();
        for (tick, centre) in ticks.unwrap_or_default() {
            let x = self.x_of_slot(tick.slot);
            canvas.rule((x, self.foot), (x, self.foot + 4.0), Ink::Axis);
            canvas.text((centre, y), Anchor::Middle, Ink::Muted, &tick.label);
            years.extend(tick.year.map(|year| (centre, year.to_string())));
        }
        years.dedup_by(|a, b| a.1 == b.1);
        let row = years
            .iter()
            .map(|(x, year)| (*x, text::width(year, FONT_SIZE) - 4.0));
        for ((_, year), centre) in years.iter().zip(canvas.space_out(row)) {
            if let Some(centre) = centre {
                canvas.text((centre, y + LINE_HEIGHT), Anchor::Middle, Ink::Muted, year);
            }
        }
        canvas.y = y + LINE_HEIGHT * if years.is_empty() { 0.5 } else { 1.5 };
    }

    /// Labels every category, or for a crowded line every few.
    fn category_axis(&self, canvas: &mut Canvas) {
        let labels = &self.data.labels;
        let wanted = text::widest(labels, FONT_SIZE).min(64.0) + GAP;
        let every = (wanted / self.slot).ceil().max(1.0);
        let room = every * self.slot - GAP;
        let shown = labels.iter().enumerate().step_by(every as usize);
        let shown: Vec<_> = shown
            .map(|(index, label)| (self.x(index), text::wrap(label, FONT_SIZE, room)))
            .collect();
        let row = shown
            .iter()
            .map(|(x, lines)| (*x, text::widest(lines, FONT_SIZE) - 0.01));
        for ((x, lines), centre) in shown.iter().zip(canvas.space_out(row)) {
            let Some(centre) = centre else { continue };
            let height = lines.len() as f64 * LINE_HEIGHT;
            canvas.rule((*x, self.foot), (*x, self.foot + 4.0), Ink::Axis);
            canvas.lines(
                (centre, self.foot + 9.0 + height / 2.0),
                Anchor::Middle,
                lines,
            );
            canvas.y = canvas.y.max(self.foot + 9.0 + height);
        }
    }
}
