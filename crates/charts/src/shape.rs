//! SVG shapes, before they are given a colour.

use std::fmt::{self, Display};

#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

/// As a path writes it.
impl Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", Px(self.x), Px(self.y))
    }
}

/// A coordinate, to a hundredth of a pixel.
pub struct Px(pub f64);

impl Display for Px {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounded = (self.0 * 100.0).round() / 100.0;
        // Adding zero turns -0 into 0.
        write!(f, "{}", rounded + 0.0)
    }
}

pub struct Shape {
    pub tag: &'static str,
    /// Each with a space before it.
    attributes: String,
}

impl Shape {
    /// Between two opposite corners.
    pub fn rect(from: Point, to: Point) -> Shape {
        Shape::new("rect")
            .with("x", Px(from.x.min(to.x)))
            .with("y", Px(from.y.min(to.y)))
            .with("width", Px((to.x - from.x).abs()))
            .with("height", Px((to.y - from.y).abs()))
    }

    pub fn line(from: Point, to: Point) -> Shape {
        Shape::new("line")
            .with("x1", Px(from.x))
            .with("y1", Px(from.y))
            .with("x2", Px(to.x))
            .with("y2", Px(to.y))
    }

    pub fn circle(centre: Point, radius: f64) -> Shape {
        Shape::new("circle")
            .with("cx", Px(centre.x))
            .with("cy", Px(centre.y))
            .with("r", radius)
    }

    pub fn path(outline: &str) -> Shape {
        Shape::new("path").with("d", outline)
    }

    fn new(tag: &'static str) -> Shape {
        Shape {
            tag,
            attributes: String::new(),
        }
    }

    /// Adds an attribute. The value is not escaped, so it must never come from the rows.
    pub fn with(mut self, name: &str, value: impl Display) -> Shape {
        self.attributes += &format!(r#" {name}="{value}""#);
        self
    }
}

/// The tag and its attributes, without brackets.
impl Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.tag, self.attributes)
    }
}
