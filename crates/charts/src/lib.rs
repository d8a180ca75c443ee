//! A chart specification and its rows, drawn as SVG.
//!
//! [`Chart::new`] checks the rows and [`Chart::svg`] draws them. The SVG carries its light look in
//! presentation attributes and has no ids or `style` attributes, so any number of charts can be
//! inlined in a page with a strict content security policy. [`CSS`] adds dark colours and hover.

mod bars;
mod canvas;
mod chart;
mod data;
mod donut;
mod error;
mod horizontal;
mod ink;
mod limits;
mod number;
mod scale;
mod shape;
mod spec;
mod style;
mod text;
mod time;
mod vertical;

pub use chart::Chart;
pub use data::find_ys;
pub use error::ChartError;
pub use limits::{MAX_SERIES, MAX_TIME_POINTS};
pub use number::NumberFormat;
pub use spec::{Kind, Spec};
pub use style::{CSS, Size, Style};
