//! Query rows, checked and arranged as one value per x and series.

mod cells;
mod columns;
mod table;

pub use columns::find_ys;
pub use table::{Data, DataPoint, Series};
