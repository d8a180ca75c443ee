//! Writes SVG elements, from the top of the chart down.

use crate::ink::Ink;
use crate::shape::{Point, Px, Shape, point};
use crate::{CSS, Kind, NumberFormat, Size, Style, text};

const FONTS: &str = "system-ui, -apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif";

pub const FONT_SIZE: f64 = 12.0;
pub const LINE_HEIGHT: f64 = 15.0;
/// The least space between two texts, or a text and what it labels.
pub const GAP: f64 = 6.0;
/// The width of a legend's colour sample with the space after it.
pub const SWATCH: f64 = 16.0;
/// How much wider strong text is than regular.
pub const BOLDNESS: f64 = 1.18;

const HEADING_SIZE: f64 = 15.0;
/// The height of a line of the heading, or a row of the legend.
const HEADER_ROW: f64 = 20.0;
/// How far a text's baseline is below its middle, as a share of its size.
const BASELINE_DROP: f64 = 0.35;

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// What a shape that stands for data is, to the stylesheet.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Mark {
    Bar,
    Slice,
    Point,
    Band,
}

/// Where a centred text would like to be.
pub struct TextSpan {
    pub centre: f64,
    pub width: f64,
}

pub struct Canvas<'a> {
    style: &'a Style,
    pub format: &'a NumberFormat,
    pub is_narrow: bool,
    /// The edges that nothing may cross.
    pub left: f64,
    pub right: f64,
    /// The lowest point used so far.
    pub y: f64,
    shapes: String,
    /// Hidden from screen readers, which get the same facts from the marks.
    texts: String,
}

impl<'a> Canvas<'a> {
    pub fn new(style: &'a Style) -> Canvas<'a> {
        let is_narrow = style.size == Size::Narrow;
        let width = if is_narrow { 360.0 } else { 720.0 };
        // A page brings its own padding.
        let margin = if style.standalone { 14.0 } else { 4.0 };
        Canvas {
            style,
            format: &style.format,
            is_narrow,
            left: margin,
            right: width - margin,
            y: margin,
            shapes: String::new(),
            texts: String::new(),
        }
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn heading(&mut self, title: &str) {
        for line in text::wrap(title, HEADING_SIZE * BOLDNESS, self.width()) {
            let at = point(self.left, self.y + HEADER_ROW / 2.0);
            self.strong(at, Anchor::Start, HEADING_SIZE, &line);
            self.y += HEADER_ROW;
        }
        self.y += 8.0;
    }

    pub fn legend<'n>(&mut self, names: impl Iterator<Item = &'n str>) {
        let mut x = self.left;
        for (series, name) in names.enumerate() {
            let name = text::fit(name, FONT_SIZE, self.width() - SWATCH);
            let width = SWATCH + text::width(&name, FONT_SIZE);
            let needs_new_row = x > self.left && x + width > self.right;
            if needs_new_row {
                x = self.left;
                self.y += HEADER_ROW;
            }
            let middle = self.y + 9.0;
            self.swatch(point(x, middle), series);
            self.text(point(x + SWATCH, middle), Anchor::Start, Ink::Text, &name);
            x += width + 2.0 * GAP;
        }
        self.y += HEADER_ROW + GAP;
    }

    /// A square of a series' colour, with the middle of its left side at the point.
    pub fn swatch(&mut self, Point { x, y }: Point, series: usize) {
        let square = Shape::rect(point(x, y - 5.0), point(x + 10.0, y + 5.0));
        self.shape(square.with("rx", 2), Ink::Series(series));
    }

    /// One line of text, vertically centred on the point.
    pub fn text(&mut self, at: Point, anchor: Anchor, ink: Ink, content: &str) {
        self.write_text(at, anchor, FONT_SIZE, &ink.attributes(), content);
    }

    /// Lines of text, together vertically centred on the point.
    pub fn lines(&mut self, at: Point, anchor: Anchor, lines: &[String]) {
        for (index, line) in lines.iter().enumerate() {
            let lines_from_middle = index as f64 - (lines.len() - 1) as f64 / 2.0;
            let y = at.y + lines_from_middle * LINE_HEIGHT;
            self.text(point(at.x, y), anchor, Ink::Text, line);
        }
    }

    pub fn strong(&mut self, at: Point, anchor: Anchor, size: f64, content: &str) {
        let ink = Ink::Text.attributes();
        let attributes = format!(r#"{ink} font-size="{size}" font-weight="600""#);
        self.write_text(at, anchor, size, &attributes, content);
    }

    fn write_text(&mut self, at: Point, anchor: Anchor, size: f64, look: &str, content: &str) {
        let x = Px(at.x);
        let y = Px(at.y + size * BASELINE_DROP);
        let content = text::escape(content);
        self.texts +=
            &format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}" {look}>{content}</text>"#);
    }

    /// The centre of each of a row of texts, once it is moved inside the edges. `None` for one that
    /// is too wide, or would touch the text before it.
    pub fn space_out(&self, row: impl Iterator<Item = TextSpan>) -> Vec<Option<f64>> {
        let mut centres = Vec::new();
        let mut free_from = f64::NEG_INFINITY;
        for TextSpan { centre, width } in row {
            let wanted_start = centre - width / 2.0;
            let start = wanted_start.min(self.right - width).max(self.left);
            if start >= free_from && width <= self.width() {
                free_from = start + width + GAP;
                centres.push(Some(start + width / 2.0));
            } else {
                centres.push(None);
            }
        }
        centres
    }

    pub fn rule(&mut self, from: Point, to: Point, ink: Ink) {
        let line = Shape::line(from, to)
            .with("stroke", "currentColor")
            .with("shape-rendering", "crispEdges");
        self.shape(line, ink);
    }

    /// A decoration.
    pub fn shape(&mut self, shape: Shape, ink: Ink) {
        self.shapes += &format!("<{shape} {}/>", ink.attributes());
    }

    /// A shape that stands for data, named on hover and to screen readers.
    pub fn mark(&mut self, shape: Shape, mark: Mark, ink: Ink, description: &str) {
        let shape = shape
            .with("class", format!("chart-mark chart-{mark} {}", ink.class()))
            .with("color", ink.colour())
            .with("role", "img");
        let title = text::escape(description);
        self.shapes += &format!("<{shape}><title>{title}</title></{}>", shape.tag);
    }

    pub fn finish(self, title: &str, kind: Kind) -> String {
        let margin = self.left;
        let width = self.right + margin;
        let height = (self.y + margin).ceil();
        let title = text::escape(title);
        let kind = kind.to_string().replace('_', " ");
        let backdrop = if self.style.standalone {
            let sheet = Shape::rect(point(0.0, 0.0), point(width, height));
            format!(
                "<style>{CSS}</style><{sheet} {}/>",
                Ink::Surface.attributes()
            )
        } else {
            String::new()
        };
        let Canvas { shapes, texts, .. } = self;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"chart-svg\" width=\"{width}\" \
             height=\"{height}\" viewBox=\"0 0 {width} {height}\" role=\"group\" \
             aria-roledescription=\"{kind} chart\" aria-label=\"{title}\" font-family=\"{FONTS}\" \
             font-size=\"{FONT_SIZE}\" fill=\"currentColor\" direction=\"ltr\">\
             <title>{title}</title>{backdrop}{shapes}\
             <g aria-hidden=\"true\" pointer-events=\"none\">{texts}</g></svg>"
        )
    }
}
