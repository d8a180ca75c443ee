//! A change set in words and small tables, for an approval card and the activity list.

mod cells;
mod description;
mod rules;

pub use cells::{Cell, CellValue};
pub(crate) use description::counts_in_words;
pub use description::{Description, EditTable, Total};
