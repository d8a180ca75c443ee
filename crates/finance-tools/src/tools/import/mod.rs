//! Importing an attached statement.

mod card;
mod tool;

pub(crate) use card::{card, facts_in_words};
pub(crate) use tool::ImportStatement;
