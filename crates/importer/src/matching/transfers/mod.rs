//! Finding the two sides of a transfer, a few days apart.
//!
//! In one currency, they are equal and opposite, and neither reads as a purchase or as earnings.
//! Between two, their words must show it, and no known rate may speak against them.

mod evidence;
mod finder;
mod unfunded;

pub(crate) use finder::find;
pub(crate) use unfunded::wallet_pairs;
