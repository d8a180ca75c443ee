//! The filters of the Transactions page, as its URL holds them.

use std::collections::HashSet;

use jiff::civil::Date;
use ledger::text::clip;
use reports::listing::{Filter, Order};
use serde::Deserialize;
use store::UserId;

use crate::fields::{date, given};
use crate::{App, Error, Result};

/// An empty field is not given.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Address {
    pub q: String,
    pub from: String,
    pub to: String,
    month: String,
    pub account: String,
    pub category: String,
    pub payee: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub ids: String,
    /// The transactions that one change in Activity touched.
    pub change: String,
    pub sort: String,
    pub page: usize,
}

impl Address {
    /// Also turns `month` into `from` and `to`, which is how the page shows it.
    pub async fn filter(&mut self, app: &App, user: UserId) -> Result<Filter> {
        let mut from = given(&self.from).map(date).transpose()?;
        let mut to = given(&self.to).map(date).transpose()?;
        if let Some(month) = given(&std::mem::take(&mut self.month)) {
            let first: Date = format!("{month}-01").parse().map_err(|_| {
                Error::refused(format!(
                    "{:?} is not a month. Write it like 2026-03.",
                    clip(month, 40)
                ))
            })?;
            from = from.max(Some(first));
            to = to.into_iter().chain([first.last_of_month()]).min();
        }
        [self.from, self.to] =
            [from, to].map(|day| day.map(|day| day.to_string()).unwrap_or_default());
        let mut ids = given(&self.ids).map(id_set).transpose()?;
        if let Some(change) = given(&self.change) {
            let id = change.parse().map_err(|_| Error::not_found("change"))?;
            let edits = app.ledger.change(user, id).await?.transactions;
            let touched = edits.iter().map(|edit| edit.id());
            ids = Some(
                touched
                    .filter(|id| ids.as_ref().is_none_or(|ids| ids.contains(id)))
                    .collect(),
            );
        }
        let name = |text: &str| given(text).map(str::to_owned);
        Ok(Filter {
            text: self.q.clone(),
            from,
            to,
            account: name(&self.account),
            category: name(&self.category),
            payee: name(&self.payee),
            kind: given(&self.kind).map(str::parse).transpose()?,
            ids,
        })
    }

    pub fn order(&self) -> Order {
        match self.sort.as_str() {
            "oldest" => Order::Oldest,
            "largest" => Order::Largest,
            _ => Order::Newest,
        }
    }

    fn given(&self) -> impl Iterator<Item = (&str, &str)> {
        let Self {
            q,
            from,
            to,
            account,
            category,
            payee,
            kind,
            ids,
            change,
            sort,
            ..
        } = self;
        [
            "q", "from", "to", "account", "category", "payee", "type", "ids", "change", "sort",
        ]
        .into_iter()
        .zip([
            q, from, to, account, category, payee, kind, ids, change, sort,
        ])
        .filter_map(|(name, text)| Some((name, given(text)?)))
    }

    pub fn is_filtered(&self) -> bool {
        self.given().any(|(name, _)| name != "sort")
    }

    /// `path` with these filters, on the first page.
    pub fn at(&self, path: &str) -> String {
        link(path, self.given())
    }

    pub fn without(&self, dropped: &str) -> String {
        link(
            super::PATH,
            self.given().filter(|(name, _)| *name != dropped),
        )
    }
}

fn link<'a>(path: &str, pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let query = url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs(pairs)
        .finish();
    if query.is_empty() {
        path.into()
    } else {
        format!("{path}?{query}")
    }
}

/// The address of the page with one filter.
pub fn filtered(name: &str, value: &str) -> String {
    link(super::PATH, [(name, value)])
}

pub fn id_set(list: &str) -> Result<HashSet<i64>> {
    let ids: Result<_, _> = list.split(',').filter_map(given).map(str::parse).collect();
    ids.map_err(|_| Error::refused("Ids are whole numbers with commas between them."))
}
