//! How much a chart holds.

use crate::ink::PALETTE;

/// The most distinct x values when they are not dates.
pub const MAX_CATEGORIES: usize = 60;
/// The most distinct x values when they are dates.
pub const MAX_TIME_POINTS: usize = 2_000;
/// The most series, or slices of a donut: one for each colour.
pub const MAX_SERIES: usize = PALETTE.len();
/// The largest value, of either sign.
pub const MAX_MAGNITUDE: f64 = 1e18;
