//! `log_document`: what a model read from an attached image or PDF, as receipts or as a statement.

mod document;
mod matcher;
mod receipt;
mod statement;
mod tool;

pub(crate) use tool::LogDocument;
