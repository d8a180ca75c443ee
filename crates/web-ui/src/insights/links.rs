//! Addresses of the transactions behind a figure.

use ledger::BudgetTarget;
use reports::insights::{Period, Series};

use crate::reply::encoded;

pub fn spending_link(period: &Period) -> String {
    let Period { from, to } = period;
    format!("/transactions?type=expense&from={from}&to={to}")
}

pub fn category_link(category: &str, period: &Period) -> String {
    format!("{}&category={}", spending_link(period), encoded(category))
}

pub fn group_link(group: &str, period: &Period) -> String {
    format!("{}&group={}", spending_link(period), encoded(group))
}

/// `name` is that of the target.
pub fn budget_link(target: &BudgetTarget, name: &str, period: &Period) -> String {
    match target {
        BudgetTarget::Category(_) => category_link(name, period),
        BudgetTarget::Group(_) => group_link(name, period),
    }
}

pub fn series_link(series: &Series) -> String {
    if series.charges.is_empty() {
        return "/recurring".into();
    }
    ids_link(series.ids())
}

pub fn ids_link(ids: impl IntoIterator<Item = impl ToString>) -> String {
    let ids: Vec<String> = ids.into_iter().map(|id| id.to_string()).collect();
    format!("/transactions?ids={}", ids.join(","))
}
