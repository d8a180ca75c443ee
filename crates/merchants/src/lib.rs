//! A bank's text to a merchant's plain name and a starter category.
//!
//! What it knows is in `data/`. Each list is parsed when first needed. No category is better than a
//! wrong one.

mod brands;
mod category;
mod codes;
mod descriptor;
mod details;
mod identify;
mod labels;
mod namesakes;
mod people;
mod places;
mod region;
mod trades;
mod ways_of_paying;
mod words;

pub use category::Category;
pub use codes::{category_of_code, code_in};
pub use identify::{Merchant, identify};
pub use labels::Label;
pub use places::is_place_or_filler;
pub use region::Region;
pub use trades::trade_in;
pub use ways_of_paying::is_way_of_paying;
