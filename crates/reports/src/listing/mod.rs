//! The list of transactions: filtered, totalled and paged in one pass over the query table.

mod dimension;
mod filter;
mod pages;
mod scan;
mod search;

pub(crate) use dimension::OthersTest;
pub use dimension::{Dimension, NO_GROUP, NO_MEMBER, NO_PAYEE, NO_TAG, Others};
pub use filter::Filter;
pub use pages::{LINES_PER_PAGE, Line, Listing, Order};
pub use scan::{Entry, Sum};
