//! What words mean, in the languages banks write in. The lists are the text files beside this one.

mod months;
pub mod sense;
mod summary;
mod vocabulary;

pub use months::month;
pub use summary::Summary;
pub use vocabulary::{DATE_PARTS, HEADERS, LABELS, OWN_MONEY, PRINTED, PRODUCTS, VALUES, WORDING};
