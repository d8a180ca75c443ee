//! Settles which rows are money in and which are money out.
//!
//! Either each row says so, by its column, a code or the running balance (`columns`, `unsigned`), or
//! the amounts have signs and the question is what a positive one means (`orientation`).

mod card;
mod clues;
mod columns;
mod orientation;
mod quiet_card;
mod unsigned;

pub use card::is_credit_card;
pub use clues::Clues;
pub use columns::amounts;
