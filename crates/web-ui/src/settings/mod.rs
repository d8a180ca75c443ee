//! The tabs of Settings, and the first visit.

mod access;
mod data;
mod model;
mod profile;

use axum::Router;

use crate::App;

/// Each tab's address and name.
pub const TABS: [(&str, &str); 4] = [
    ("/settings", "Model"),
    ("/settings/profile", "Profile"),
    ("/settings/access", "Access"),
    ("/settings/data", "Data"),
];

pub fn routes() -> Router<App> {
    Router::new()
        .merge(model::routes())
        .merge(profile::routes())
        .merge(access::routes())
        .merge(data::routes())
}
