//! Dates as people write them, and the order of day and month in a file.

mod digits;
mod numeric;
mod order;
mod parse;
mod period;
mod worded;
mod written;

pub use digits::{calendar_day, full_year};
pub use order::{PossibleOrders, require_order};
pub use parse::{is_date, parse, parse_expected, parse_without_year};
pub use period::{Period, dates_in_title};
pub use written::{DateCell, WrittenDate};
