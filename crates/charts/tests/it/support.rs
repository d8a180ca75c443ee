//! Builds charts from JSON rows, and reads their SVG back with a strict XML parser.

use charts::{Chart, ChartError, Kind, NumberFormat, Spec, Style};
use roxmltree::{Document, Node};
use serde_json::Value;

pub const KINDS: [Kind; 6] = [
    Kind::Bar,
    Kind::GroupedBar,
    Kind::StackedBar,
    Kind::Line,
    Kind::Area,
    Kind::Donut,
];

/// Measured advances of ASCII in DejaVu Sans, the widest common system font, in hundredths of an em.
const ADVANCES: [u8; 95] = [
    32, 40, 46, 84, 64, 95, 78, 27, 39, 39, 50, 84, 32, 36, 32, 34, 64, 64, 64, 64, 64, 64, 64, 64,
    64, 64, 34, 34, 84, 84, 84, 53, 100, 68, 69, 70, 77, 63, 58, 77, 75, 29, 29, 66, 56, 86, 75,
    79, 60, 79, 69, 63, 61, 73, 68, 99, 69, 61, 69, 39, 34, 39, 84, 50, 50, 61, 63, 55, 63, 62, 35,
    63, 63, 28, 28, 58, 28, 97, 63, 61, 63, 63, 41, 52, 39, 63, 59, 82, 59, 59, 52, 64, 34, 64, 84,
];

pub fn spec(kind: &str, x: &str, y: &str, series: Option<&str>) -> Spec {
    Spec {
        kind: kind.parse().unwrap(),
        x: x.into(),
        y: y.into(),
        series: series.map(Into::into),
        title: None,
    }
}

pub fn build(spec: &Spec, columns: &[&str], rows: Value) -> Result<Chart, ChartError> {
    let columns: Vec<_> = columns.iter().map(|name| name.to_string()).collect();
    let rows: Vec<Vec<Value>> = serde_json::from_value(rows).unwrap();
    Chart::new(spec, &columns, &rows)
}

/// Rows are `[label, total]` or `[label, total, account]`.
pub fn chart(kind: &str, rows: Value) -> Result<Chart, ChartError> {
    let series = rows[0].get(2).map(|_| "account");
    build(
        &spec(kind, "label", "total", series),
        &["label", "total", "account"],
        rows,
    )
}

pub fn dollars() -> Style {
    let format = NumberFormat {
        prefix: "$".into(),
        decimals: 2,
        ..NumberFormat::default()
    };
    Style {
        format,
        show_title: false,
        ..Style::default()
    }
}

pub fn draw(kind: &str, rows: Value) -> Drawing {
    Drawing::read(&chart(kind, rows).unwrap().svg(&dollars()))
}

#[derive(Debug, Clone)]
pub struct Area {
    pub text: String,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

pub struct Drawing {
    pub width: f64,
    pub height: f64,
    pub texts: Vec<Area>,
    /// Each with its hover text.
    pub bars: Vec<Area>,
    pub hovers: Vec<String>,
    /// How many separate pieces the lines are drawn in.
    pub line_pieces: usize,
    /// How many series or slices the legend names.
    pub swatches: usize,
}

impl Drawing {
    pub fn read(svg: &str) -> Drawing {
        let document = Document::parse(svg).unwrap();
        let nodes = || document.descendants();
        let texts = nodes().filter(|node| node.has_tag_name("text"));
        let bars = nodes().filter(|node| has_class(node, "chart-bar"));
        let marks = nodes().filter(|node| has_class(node, "chart-mark"));
        let lines = nodes().filter(|node| node.attribute("fill") == Some("none"));
        let pieces = |line: Node| line.attribute("d").unwrap().matches('M').count();
        Drawing {
            width: number(document.root_element(), "width"),
            height: number(document.root_element(), "height"),
            texts: texts.map(text_area).collect(),
            bars: bars.map(bar_area).collect(),
            hovers: marks.map(hover).collect(),
            line_pieces: lines.map(pieces).sum(),
            swatches: nodes().filter(|node| node.has_attribute("rx")).count(),
        }
    }

    /// All visible text in drawing order.
    pub fn words(&self) -> String {
        let texts: Vec<_> = self.texts.iter().map(|area| area.text.as_str()).collect();
        texts.join("|")
    }
}

fn has_class(node: &Node, class: &str) -> bool {
    node.attribute("class")
        .is_some_and(|all| all.contains(class))
}

/// A numeric attribute, the node's own or inherited.
fn number(node: Node, name: &str) -> f64 {
    let value = node.ancestors().find_map(|node| node.attribute(name));
    value.unwrap().parse().unwrap()
}

fn hover(mark: Node) -> String {
    mark.first_child().unwrap().text().unwrap().to_owned()
}

fn bar_area(bar: Node) -> Area {
    Area {
        text: hover(bar),
        x: number(bar, "x"),
        y: number(bar, "y"),
        width: number(bar, "width"),
        height: number(bar, "height"),
    }
}

/// The box that a text would fill in DejaVu Sans.
fn text_area(node: Node) -> Area {
    let text = node.text().unwrap_or_default();
    let size = number(node, "font-size");
    let is_bold = node.has_attribute("font-weight");
    let boldness = if is_bold { 1.13 } else { 1.0 };
    let width = text.chars().map(advance).sum::<f64>() * size * boldness;
    let before_anchor = match node.attribute("text-anchor").unwrap() {
        "start" => 0.0,
        "middle" => width / 2.0,
        _ => width,
    };
    Area {
        text: text.into(),
        x: number(node, "x") - before_anchor,
        y: number(node, "y") - size * 0.93,
        width,
        height: size * 1.17,
    }
}

fn advance(c: char) -> f64 {
    match c {
        ' '..='~' => f64::from(ADVANCES[c as usize - 32]) / 100.0,
        'é' | '€' | '¥' => 0.64,
        '−' => 0.84,
        '\u{1f300}'.. => 1.3,
        _ => 1.0,
    }
}
