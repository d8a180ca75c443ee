//! The Transactions page: the list, and every way to change what is in it.

mod add;
mod add_once;
mod address;
mod bulk;
mod edit;
mod links;
mod list;
mod members;
mod movement;
mod names;
mod paybacks;
mod reasons;
mod review;
mod split;
mod unfiled;
mod wording;

pub use address::{NO_TRANSFERS, filtered};
pub use members::member_names;
pub use names::{category_names, open_account_names};

use crate::Routes;

pub fn routes() -> Routes {
    Routes::new()
        .merge(list::routes())
        .merge(add::routes())
        .merge(edit::routes())
        .merge(split::routes())
        .merge(links::routes())
        .merge(paybacks::routes())
        .merge(bulk::routes())
        .merge(review::routes())
        .merge(unfiled::routes())
}
