//! What the user's rules make of a row, for imports and for past rows alike.
//!
//! A new action is a field of `Rule`, `NewRule` and `Ruling`, and a step of `Ruling::applied_to`.

mod index;
mod payees;
mod ruling;
mod words;

pub use index::Rules;
pub use payees::{cleaned_text, merchant_of, whole_name};
pub use ruling::Ruling;
pub(crate) use words::spaced_words;
