//! Scheduled tasks. `list.rs` has the page and its buttons, and `form.rs` adds and edits a task.

mod form;
mod list;

use crate::Routes;

pub fn routes() -> Routes {
    Routes::new().merge(list::routes()).merge(form::routes())
}
