//! Migration 8. Format 4 stored change sets and import records by position, and cards' cells as
//! bare text. This gives the first their fields' names, and the second their types.
//!
//! It uses none of today's types, so it does the same whatever they become.

mod cards;
mod format_4;
mod rewrite;

pub(crate) use rewrite::migrate;
