//! The Skills pages, and the editor on them.

mod editor;
mod installed;
mod pages;
mod restore;

use crate::Routes;

pub fn routes() -> Routes {
    pages::routes()
        .merge(editor::routes())
        .merge(restore::routes())
}
