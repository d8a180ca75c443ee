//! The words of a PDF statement, rebuilt into a table.
