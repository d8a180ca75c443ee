//! The tabs of Settings, and the first visit.

mod access;
mod accounts;
mod categories;
mod data;
mod export;
mod memory;
mod model;
mod profile;
mod rates;
mod rules;

use axum::Router;

use crate::App;

/// Each tab's address and name.
pub const TABS: [(&str, &str); 9] = [
    ("/settings", "Model"),
    ("/settings/profile", "Profile"),
    ("/settings/accounts", "Accounts"),
    ("/settings/categories", "Categories"),
    ("/settings/rules", "Rules"),
    ("/settings/rates", "Rates"),
    ("/settings/memory", "Memory"),
    ("/settings/access", "Access"),
    ("/settings/data", "Data"),
];

pub fn routes() -> Router<App> {
    Router::new()
        .merge(model::routes())
        .merge(profile::routes())
        .merge(accounts::routes())
        .merge(categories::routes())
        .merge(rules::routes())
        .merge(rates::routes())
        .merge(memory::routes())
        .merge(export::routes())
        .merge(access::routes())
        .merge(data::routes())
}
