//! The Overview, Reports, Accounts, Budgets and Recurring pages, and what they share.

mod accounts;
mod bar;
mod budget_form;
mod budgets;
mod findings;
mod links;
mod model;
mod months;
mod overview;
mod plot;
mod recurring;
mod recurring_form;
mod report;
mod wording;
mod worth;

// For the templates.
use links::{budget_link, category_link, series_link, spending_link};

use crate::Routes;

pub fn routes() -> Routes {
    Routes::new()
        .merge(overview::routes())
        .merge(report::routes())
        .merge(accounts::routes())
        .merge(budgets::routes())
        .merge(budget_form::routes())
        .merge(recurring::routes())
        .merge(recurring_form::routes())
}
