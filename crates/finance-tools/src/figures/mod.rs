//! Traces each money amount in a reply to a tool result or to the user's own words.

mod amount;
mod amounts;
mod arithmetic;
mod bare;
mod candidates;
pub(crate) mod currencies;
mod evidence;
mod factors;
mod figure;
mod markdown;
mod mention;
mod names;
mod numeral;
mod search;
mod wanted;
pub(crate) mod word_lists;

pub(crate) use amounts::amounts_in;
pub use figure::{Figure, Kind, Source, stored};
pub(crate) use numeral::numbers_in;
pub use search::{review, trace};
