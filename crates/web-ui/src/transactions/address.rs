//! The filters of the Transactions page, as its URL holds them.

use std::collections::HashSet;

use jiff::civil::Date;
use ledger::text::clip;
use ledger::{ChangeId, TransactionId};
use reports::listing::{Filter, Order};
use serde::Deserialize;
use store::UserId;

use crate::fields::{date, given};
use crate::reply::link;
use crate::{App, Error, Result};

pub const PATH: &str = "/transactions";
/// The `type` that stands for both income and spending.
pub const NO_TRANSFERS: &str = "no-transfers";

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
    pub group: String,
    pub payee: String,
    pub member: String,
    pub tag: String,
    /// The rows that a report sums up after its largest names.
    pub other: String,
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
        if let Some(month) = given(&self.month) {
            let first = first_of(month)?;
            let last = first.last_of_month();
            from = Some(from.map_or(first, |from| from.max(first)));
            to = Some(to.map_or(last, |to| to.min(last)));
        }
        self.month.clear();
        self.from = from.map(|day| day.to_string()).unwrap_or_default();
        self.to = to.map(|day| day.to_string()).unwrap_or_default();

        let name = |text: &str| given(text).map(str::to_owned);
        let without_transfers = self.kind.trim().eq_ignore_ascii_case(NO_TRANSFERS);
        let kind = given(&self.kind).filter(|_| !without_transfers);
        Ok(Filter {
            text: self.q.clone(),
            from,
            to,
            account: name(&self.account),
            category: name(&self.category),
            group: name(&self.group),
            payee: name(&self.payee),
            member: name(&self.member),
            tag: name(&self.tag),
            kind: kind.map(str::parse).transpose()?,
            without_transfers,
            others: given(&self.other).map(str::parse).transpose()?,
            ids: self.chosen_ids(app, user).await?,
        })
    }

    /// Those that both `ids` and `change` allow.
    async fn chosen_ids(&self, app: &App, user: UserId) -> Result<Option<HashSet<TransactionId>>> {
        let listed = given(&self.ids).map(id_set).transpose()?;
        let Some(change) = given(&self.change) else {
            return Ok(listed);
        };
        let id = change.parse().map_err(|_| Error::not_found("change"))?;
        let changes = app.ledger.read(user).await?.change(ChangeId(id)).await?;
        let mut touched: HashSet<TransactionId> =
            changes.transactions.iter().map(|edit| edit.id()).collect();
        if let Some(listed) = listed {
            touched.retain(|id| listed.contains(id));
        }
        Ok(Some(touched))
    }

    pub fn order(&self) -> Order {
        match self.sort.as_str() {
            "oldest" => Order::Oldest,
            "largest" => Order::Largest,
            _ => Order::Newest,
        }
    }

    /// The name and value of each field that is given.
    fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        let fields = [
            ("q", &self.q),
            ("from", &self.from),
            ("to", &self.to),
            ("account", &self.account),
            ("category", &self.category),
            ("group", &self.group),
            ("payee", &self.payee),
            ("member", &self.member),
            ("tag", &self.tag),
            ("other", &self.other),
            ("type", &self.kind),
            ("ids", &self.ids),
            ("change", &self.change),
            ("sort", &self.sort),
        ];
        fields
            .into_iter()
            .filter_map(|(name, text)| Some((name, given(text)?)))
    }

    pub fn is_filtered(&self) -> bool {
        self.pairs().any(|(name, _)| name != "sort")
    }

    /// `path` with these filters, on the first page.
    pub fn at(&self, path: &str) -> String {
        link(path, self.pairs())
    }

    pub fn without(&self, dropped: &str) -> String {
        link(PATH, self.pairs().filter(|(name, _)| *name != dropped))
    }
}

fn first_of(month: &str) -> Result<Date> {
    format!("{month}-01").parse().map_err(|_| {
        let month = clip(month, 40);
        Error::refused(format!("{month:?} is not a month. Write it like 2026-03."))
    })
}

/// The address of the page with one filter.
pub fn filtered(name: &str, value: &str) -> String {
    link(PATH, [(name, value)])
}

pub fn id_set(list: &str) -> Result<HashSet<TransactionId>> {
    let ids: Result<_, _> = list
        .split(',')
        .filter_map(given)
        .map(|id| id.parse().map(TransactionId))
        .collect();
    ids.map_err(|_| Error::refused("Ids are whole numbers with commas between them."))
}
