//! How much of a file is read.

/// The largest file that is read.
pub const MAX_BYTES: usize = 64 << 20;
/// The most transactions in one file.
pub const MAX_ROWS: usize = 250_000;
/// The most that a spreadsheet may unpack to.
pub const MAX_UNPACKED_BYTES: usize = 256 << 20;
