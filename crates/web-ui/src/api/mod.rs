//! The JSON API. The browser uses it too, with its session.

mod bodies;
mod events;
mod files;
mod imports;
mod ledger;
mod openapi;
mod skills;
mod stream;
mod tasks;
mod threads;

use crate::Routes;

pub fn routes() -> Routes {
    let api = Routes::new()
        .merge(threads::routes())
        .merge(files::routes())
        .merge(imports::routes())
        .merge(skills::routes())
        .merge(tasks::routes())
        .merge(ledger::routes());
    openapi::with_document(api)
}
