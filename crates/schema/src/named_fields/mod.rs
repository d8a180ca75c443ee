//! Migration 8. Format 4 stored change sets, import records and documents' payloads by position,
//! cards' cells as bare text, and budgets with no scope. This adds the names, types and scopes.
//!
//! It uses none of today's types, so it does the same whatever they become.

mod budgets;
mod cards;
mod format_4;
mod rewrite;

pub(crate) use rewrite::migrate;
