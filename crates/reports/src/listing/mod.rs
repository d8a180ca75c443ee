//! The list of transactions: filtered, totalled and paged in one pass over the query table.

mod filter;
mod pages;
mod scan;
mod search;

pub use filter::{Filter, NO_MEMBER, NO_TAG};
pub use pages::{LINES_PER_PAGE, Line, Listing, Order};
pub use scan::{Entry, Sum};
