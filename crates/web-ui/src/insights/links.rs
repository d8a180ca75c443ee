//! Addresses of the transactions behind a figure.

use reports::insights::{Period, Series};

use crate::reply::encoded;

pub fn spending_link(period: &Period) -> String {
    let Period { from, to } = period;
    format!("/transactions?type=expense&from={from}&to={to}")
}

pub fn category_link(category: &str, period: &Period) -> String {
    format!("{}&category={}", spending_link(period), encoded(category))
}

pub fn series_link(series: &Series) -> String {
    ids_link(series.ids())
}

pub fn ids_link(ids: impl IntoIterator<Item = impl ToString>) -> String {
    let ids: Vec<String> = ids.into_iter().map(|id| id.to_string()).collect();
    format!("/transactions?ids={}", ids.join(","))
}
