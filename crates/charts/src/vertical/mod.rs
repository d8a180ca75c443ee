//! Charts whose values run up the page: columns, lines and areas.

mod columns;
mod draw;
mod lines;
mod plot;
mod x_axis;

pub use draw::{draw, suits_bars};
