//! The tabs of Settings, and the first visit.

mod access;
mod accounts;
mod balances;
mod categories;
mod connections;
mod data;
mod export;
mod local_models;
mod locale_tag;
mod memory;
mod model;
mod payees;
mod people;
mod profile;
mod rates;
mod region;
mod rule_form;
mod rules;
mod search;
mod secret;
mod sharing;
mod tabs;
mod welcome;

pub use tabs::{TABS, is_on_tab};

use crate::Routes;

pub fn routes() -> Routes {
    Routes::new()
        .merge(welcome::routes())
        .merge(model::routes())
        .merge(local_models::routes())
        .merge(profile::routes())
        .merge(accounts::routes())
        .merge(connections::routes())
        .merge(categories::routes())
        .merge(payees::routes())
        .merge(rules::routes())
        .merge(rates::routes())
        .merge(memory::routes())
        .merge(export::routes())
        .merge(access::routes())
        .merge(people::routes())
        .merge(sharing::routes())
        .merge(data::routes())
}
