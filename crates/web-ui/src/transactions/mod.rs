//! The Transactions page: the list, and every way to change what is in it.

mod address;
mod bulk;
mod edit;
mod links;
mod review;
mod split;

use askama::Template;
use axum::extract::{Query, State};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use ledger::text::{fold, same_name};
use ledger::{Catalog, Locale, Money, Part, Transaction, TransactionType, UNCATEGORIZED};
use reports::listing::{LINES_PER_PAGE, Line, Listing, Sum};

use address::Address;
pub use address::filtered;

use crate::page::{Page, html};
use crate::pager::Pager;
use crate::rows::stored;
use crate::{App, Result, Routes};

const PATH: &str = "/transactions";

pub fn routes() -> Routes {
    Routes::new()
        .route(PATH, get(show))
        .merge(edit::routes())
        .merge(split::routes())
        .merge(links::routes())
        .merge(bulk::routes())
        .merge(review::routes())
}

#[derive(Template)]
#[template(path = "transactions/page.html")]
struct ListPage {
    page: Page,
    catalog: Catalog,
    address: Address,
    listing: Listing,
    /// The other sides of the linked transfers on this page.
    counterparts: Vec<Transaction>,
    pager: Pager,
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(mut address): Query<Address>,
) -> Result<Response> {
    let user = &page.user;
    let filter = address.filter(&app, user.id).await?;
    let listing = app
        .ledger
        .list(user, &filter, address.order(), address.page)
        .await?;
    let linked = listing
        .lines
        .iter()
        .filter_map(|line| line.transaction.counterpart_id);
    let counterparts = app
        .ledger
        .by_ids(user.id, &linked.collect::<Vec<_>>())
        .await?;
    let catalog = app.ledger.snapshot(user).await?.catalog().clone();
    let url = address.at(PATH);
    let pager = Pager::new(&page, &url, listing.page, LINES_PER_PAGE, listing.count);
    // A search leaves its filters in the address bar, without the empty ones.
    let header = (address.page == 0).then_some([("hx-replace-url", url)]);
    let list = ListPage {
        page,
        catalog,
        address,
        listing,
        counterparts,
        pager,
    };
    Ok((header, html(list)?).into_response())
}

impl ListPage {
    fn count(&self) -> String {
        let noun = if self.listing.count == 1 {
            "transaction"
        } else {
            "transactions"
        };
        format!(
            "{} {noun}",
            self.page.locale.number(&self.listing.count.to_string())
        )
    }

    fn label(sum: &Sum) -> &'static str {
        match sum.kind {
            TransactionType::Expense => "Spent",
            TransactionType::Income => "Income",
            TransactionType::Transfer => "Transfers, net",
        }
    }

    /// The two sides of a transfer cancel out, and then say nothing.
    fn sums(&self) -> Vec<&Sum> {
        let says_something = |sum: &&Sum| {
            sum.kind != TransactionType::Transfer
                || sum.converted.minor != 0
                || !sum.unconverted.is_empty()
        };
        self.listing.sums.iter().filter(says_something).collect()
    }

    fn accounts(&self) -> Vec<(&str, bool)> {
        options(account_names(&self.catalog), &self.address.account)
    }

    fn categories(&self) -> Vec<(&str, bool)> {
        let names = [UNCATEGORIZED]
            .into_iter()
            .chain(category_names(&self.catalog));
        options(names.collect(), &self.address.category)
    }

    fn parts(line: &Line) -> Vec<&Part> {
        line.transaction
            .parts
            .iter()
            .filter(|part| line.ids.contains(&part.id))
            .collect()
    }

    /// Of a split, only the parts that match count.
    fn flow(line: &Line) -> Money {
        match Self::parts(line).as_slice() {
            [] => line.transaction.money(),
            parts => Money::new(
                parts.iter().map(|part| part.flow).sum(),
                line.transaction.currency,
            ),
        }
    }

    fn ids(line: &Line) -> String {
        line.ids
            .iter()
            .map(i64::to_string)
            .collect::<Vec<_>>()
            .join(",")
    }

    fn part_flow(&self, row: &Transaction, part: &Part) -> String {
        self.page.money(Money::new(part.flow.abs(), row.currency))
    }

    fn transfer(&self, row: &Transaction) -> String {
        let other = self
            .counterparts
            .iter()
            .find(|other| Some(other.id) == row.counterpart_id);
        let direction = if row.flow < 0 { "To" } else { "From" };
        other.map_or("Transfer".into(), |other| {
            format!(
                "{direction} {}",
                self.catalog.account_name(other.account_id)
            )
        })
    }
}

/// Each name and whether it is chosen. A chosen name that is unknown is listed too.
fn options<'a>(mut names: Vec<&'a str>, chosen: &'a str) -> Vec<(&'a str, bool)> {
    let chosen = chosen.trim();
    if !chosen.is_empty() && !names.iter().any(|name| same_name(name, chosen)) {
        names.push(chosen);
    }
    names
        .into_iter()
        .map(|name| (name, same_name(name, chosen)))
        .collect()
}

fn sorted<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    let mut names: Vec<&str> = names.map(String::as_str).collect();
    names.sort_by_cached_key(|name| fold(name));
    names
}

pub fn account_names(catalog: &Catalog) -> Vec<&str> {
    sorted(catalog.accounts.iter().map(|account| &account.name))
}

pub fn category_names(catalog: &Catalog) -> Vec<&str> {
    sorted(catalog.categories.iter().map(|category| &category.name))
}

/// Money in has a plus, so that colour is not the only sign of it.
fn signed(page: &Page, flow: impl std::borrow::Borrow<Money>) -> String {
    let flow = flow.borrow();
    format!(
        "{}{}",
        if flow.minor > 0 { "+" } else { "" },
        page.money(flow)
    )
}

/// Such as "$4.20 at Bakery", for a summary.
fn named(row: &Transaction, locale: &Locale) -> String {
    let amount = locale.money(Money::new(row.flow.abs(), row.currency));
    let preposition = match (row.flow > 0, row.kind) {
        (true, _) => "from",
        (false, TransactionType::Expense) => "at",
        (false, _) => "to",
    };
    if row.payee.is_empty() {
        amount
    } else {
        format!("{amount} {preposition} {}", row.payee)
    }
}
