//! The Reports page: any period against an earlier one, by name or over time.

mod address;
mod csv;
mod loaded;
mod page;
mod period;
mod tables;
mod wording;

use crate::Routes;

pub fn routes() -> Routes {
    Routes::new().merge(page::routes()).merge(csv::routes())
}
