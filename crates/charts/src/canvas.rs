//! Writes SVG elements, from the top of the chart down.
//!
//! Every element takes its colour from a `color` attribute with a class beside it, so that the
//! stylesheet can recolour fills and strokes with one rule.

use std::fmt;

use crate::{CSS, Kind, NumberFormat, Size, Style, text};

/// Every pair differs in simulated protanopia, deuteranopia and tritanopia, as in `chart.css`.
pub const PALETTE: [&str; 8] = [
    "#1f6f5c", "#e69f00", "#56b4e9", "#c8500a", "#4b3fa8", "#dd9ec0", "#889f88", "#64214f",
];
pub const SURFACE: &str = "#ffffff";
const FONTS: &str = "system-ui, -apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif";

pub const FONT_SIZE: f64 = 12.0;
pub const LINE_HEIGHT: f64 = 15.0;
/// The least space between two texts, or a text and what it labels.
pub const GAP: f64 = 6.0;
/// The width of a legend's colour sample with the space after it.
pub const SWATCH: f64 = 16.0;
/// How much wider strong text is than regular.
pub const BOLDNESS: f64 = 1.18;

#[derive(Clone, Copy)]
pub enum Ink {
    Text,
    Muted,
    Grid,
    Axis,
    Surface,
    Series(usize),
}

impl Ink {
    /// The `class` and `color` attributes. `classes` is empty or ends in a space.
    fn attributes(self, classes: &str) -> String {
        let (name, colour) = match self {
            Ink::Text => ("text".into(), "#1c2321"),
            Ink::Muted => ("muted".into(), "#5a6561"),
            Ink::Grid => ("grid".into(), "#e6eae8"),
            Ink::Axis => ("axis".into(), "#929c98"),
            Ink::Surface => ("surface".into(), SURFACE),
            Ink::Series(index) => (format!("s{}", index + 1), PALETTE[index]),
        };
        format!(r#"class="{classes}chart-{name}" color="{colour}""#)
    }
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// A coordinate, to a hundredth of a pixel.
pub struct Px(pub f64);

impl fmt::Display for Px {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", (self.0 * 100.0).round() / 100.0 + 0.0)
    }
}

/// The start of a `rect` element between two x and two y coordinates, each in any order.
pub fn rect((x1, x2): (f64, f64), (y1, y2): (f64, f64)) -> String {
    let (x, y) = (Px(x1.min(x2)), Px(y1.min(y2)));
    let (width, height) = (Px((x2 - x1).abs()), Px((y2 - y1).abs()));
    format!(r#"rect x="{x}" y="{y}" width="{width}" height="{height}""#)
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
        let size = 15.0;
        for line in text::wrap(title, size * BOLDNESS, self.width()) {
            self.strong((self.left, self.y + 10.0), Anchor::Start, size, &line);
            self.y += 20.0;
        }
        self.y += 8.0;
    }

    pub fn legend<'n>(&mut self, names: impl Iterator<Item = &'n str>) {
        let mut x = self.left;
        for (index, name) in names.enumerate() {
            let name = text::fit(name, FONT_SIZE, self.width() - SWATCH);
            let width = SWATCH + text::width(&name, FONT_SIZE);
            if x > self.left && x + width > self.right {
                x = self.left;
                self.y += 20.0;
            }
            self.swatch((x, self.y + 9.0), index);
            self.text((x + SWATCH, self.y + 9.0), Anchor::Start, Ink::Text, &name);
            x += width + 2.0 * GAP;
        }
        self.y += 26.0;
    }

    pub fn swatch(&mut self, (x, y): (f64, f64), series: usize) {
        let square = rect((x, x + 10.0), (y - 5.0, y + 5.0));
        self.shape(&format!(r#"{square} rx="2""#), Ink::Series(series));
    }

    /// One line of text, vertically centred on the point.
    pub fn text(&mut self, at: (f64, f64), anchor: Anchor, ink: Ink, content: &str) {
        self.write_text(at, anchor, FONT_SIZE, &ink.attributes(""), content);
    }

    /// Lines of text, together vertically centred on the point.
    pub fn lines(&mut self, (x, y): (f64, f64), anchor: Anchor, lines: &[String]) {
        for (index, line) in lines.iter().enumerate() {
            let offset = index as f64 - (lines.len() - 1) as f64 / 2.0;
            self.text((x, y + offset * LINE_HEIGHT), anchor, Ink::Text, line);
        }
    }

    pub fn strong(&mut self, at: (f64, f64), anchor: Anchor, size: f64, content: &str) {
        let ink = Ink::Text.attributes("");
        let attributes = format!(r#"{ink} font-size="{size}" font-weight="600""#);
        self.write_text(at, anchor, size, &attributes, content);
    }

    fn write_text(&mut self, at: (f64, f64), anchor: Anchor, size: f64, look: &str, content: &str) {
        let anchor = match anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        let (x, y, content) = (Px(at.0), Px(at.1 + size * 0.35), text::escape(content));
        self.texts +=
            &format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}" {look}>{content}</text>"#);
    }

    /// Moves each of a row of centred texts, given as centre and width, inside the edges. Gives
    /// `None` for one that would touch the text before it.
    pub fn space_out(&self, row: impl Iterator<Item = (f64, f64)>) -> Vec<Option<f64>> {
        let mut free_from = f64::NEG_INFINITY;
        let place = |(centre, width): (f64, f64)| {
            let start = (centre - width / 2.0)
                .min(self.right - width)
                .max(self.left);
            (start >= free_from && width <= self.width()).then(|| {
                free_from = start + width + GAP;
                start + width / 2.0
            })
        };
        row.map(place).collect()
    }

    pub fn rule(&mut self, from: (f64, f64), to: (f64, f64), ink: Ink) {
        let (x1, y1, x2, y2) = (Px(from.0), Px(from.1), Px(to.0), Px(to.1));
        let line = format!(r#"line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}""#);
        self.shape(
            &format!(r#"{line} stroke="currentColor" shape-rendering="crispEdges""#),
            ink,
        );
    }

    /// A decoration. `element` is a tag name followed by its attributes.
    pub fn shape(&mut self, element: &str, ink: Ink) {
        self.shapes += &format!("<{element} {}/>", ink.attributes(""));
    }

    /// A shape that stands for data, named on hover and to screen readers.
    pub fn mark(&mut self, element: &str, class: &str, ink: Ink, description: &str) {
        let tag = element.split(' ').next().unwrap_or(element);
        let look = ink.attributes(&format!("chart-mark chart-{class} "));
        let title = text::escape(description);
        self.shapes += &format!(r#"<{element} {look} role="img"><title>{title}</title></{tag}>"#);
    }

    pub fn finish(self, title: &str, kind: Kind) -> String {
        let (width, height) = (self.right + self.left, (self.y + self.left).ceil());
        let (title, kind) = (text::escape(title), kind.as_str().replace('_', " "));
        let backdrop = if self.style.standalone {
            let (sheet, ink) = (
                rect((0.0, width), (0.0, height)),
                Ink::Surface.attributes(""),
            );
            format!("<style>{CSS}</style><{sheet} {ink}/>")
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
