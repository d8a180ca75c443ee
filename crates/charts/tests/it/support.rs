//! Builds charts from JSON rows, and reads their SVG back with a strict XML parser.

use charts::{Chart, ChartError, NumberFormat, Spec, Style};
use serde_json::Value;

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
    Chart::new(
        spec,
        &columns,
        &serde_json::from_value::<Vec<_>>(rows).unwrap(),
    )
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
}

impl Drawing {
    pub fn read(svg: &str) -> Drawing {
        let document = roxmltree::Document::parse(svg).unwrap();
        let number = |node: roxmltree::Node, name: &str| -> f64 {
            let value = node.ancestors().find_map(|node| node.attribute(name));
            value.unwrap().parse().unwrap()
        };
        let of_class = |class: &'static str| {
            let nodes = document.descendants();
            nodes.filter(move |node| {
                node.attribute("class")
                    .is_some_and(|all| all.contains(class))
            })
        };
        let hover = |node: roxmltree::Node| node.first_child().unwrap().text().unwrap().to_owned();
        let texts = document
            .descendants()
            .filter(|node| node.has_tag_name("text"))
            .map(|node| {
                let (text, size) = (node.text().unwrap_or_default(), number(node, "font-size"));
                let weight = if node.has_attribute("font-weight") {
                    1.13
                } else {
                    1.0
                };
                let width = text.chars().map(advance).sum::<f64>() * size * weight;
                let before = match node.attribute("text-anchor").unwrap() {
                    "start" => 0.0,
                    "middle" => width / 2.0,
                    _ => width,
                };
                let (x, y) = (number(node, "x") - before, number(node, "y") - size * 0.93);
                Area {
                    text: text.into(),
                    x,
                    y,
                    width,
                    height: size * 1.17,
                }
            });
        let bars = of_class("chart-bar").map(|node| Area {
            text: hover(node),
            x: number(node, "x"),
            y: number(node, "y"),
            width: number(node, "width"),
            height: number(node, "height"),
        });
        let lines = document
            .descendants()
            .filter(|node| node.attribute("fill") == Some("none"));
        Drawing {
            width: number(document.root_element(), "width"),
            height: number(document.root_element(), "height"),
            texts: texts.collect(),
            bars: bars.collect(),
            hovers: of_class("chart-mark").map(hover).collect(),
            line_pieces: lines
                .map(|node| node.attribute("d").unwrap().matches('M').count())
                .sum(),
        }
    }

    /// All visible text in drawing order.
    pub fn words(&self) -> String {
        let texts: Vec<_> = self.texts.iter().map(|area| area.text.as_str()).collect();
        texts.join("|")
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
