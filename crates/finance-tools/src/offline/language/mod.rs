//! Reading English from the front of a message: phrases, names, days, periods and amounts.
//!
//! Each `take_…` function moves a [`Cursor`] past what it read. If that is not what comes next, it
//! returns `None` and leaves the cursor where it was.

mod amount;
mod cursor;
mod day;
mod names;
mod period;
mod preposition;
mod sentence;
mod slots;
mod word;

pub use amount::{TypedAmount, take_amount};
pub use cursor::Cursor;
pub use day::take_day;
pub use names::{shares_word, take_account, take_category, take_name, take_part_of_name};
pub use period::take_period;
pub use preposition::{Preposition, take_preposition};
pub use sentence::Sentence;
pub use slots::fill_once;
pub use word::as_typed;
