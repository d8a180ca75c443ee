//! Turns each kind of tabular file into grids of cells, one row for each transaction.

pub mod blocks;
pub mod delimited;
pub mod double_entry;
pub mod markup;
mod register;
pub mod split_dates;
pub mod two_sided;
pub mod typed_sides;
pub mod workbook;
