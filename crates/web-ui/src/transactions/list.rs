//! The list of transactions, with its filters and sums.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use ledger::text::same_name;
use ledger::{
    Catalog, Money, Part, Tags, Transaction, TransactionId, TransactionType, UNCATEGORIZED,
};
use reports::listing::{LINES_PER_PAGE, Line, Listing, NO_MEMBER, NO_TAG, Sum};

use super::address::{Address, PATH};
use super::names::{account_names, category_names};
use super::wording::signed;
use crate::page::{Page, html};
use crate::pager::Pager;
use crate::{App, Result, Routes};

pub fn routes() -> Routes {
    Routes::new().route(PATH, get(show))
}

#[derive(Template)]
#[template(path = "transactions/page.html")]
struct ListPage {
    page: Page,
    catalog: Catalog,
    /// The names that rows have.
    members: Vec<String>,
    /// Those in use.
    tags: Tags,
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
        .reports
        .list(user, &filter, address.order(), address.page)
        .await?;
    let counterpart_ids: Vec<TransactionId> = listing
        .lines
        .iter()
        .filter_map(|line| line.transaction.counterpart_id)
        .collect();
    let url = address.at(PATH);
    let is_new_search = address.page == 0;
    let list = html(ListPage {
        counterparts: app.ledger.by_ids(user.id, &counterpart_ids).await?,
        catalog: app.reports.snapshot(user).await?.catalog().clone(),
        members: app.reports.row_members(user).await?,
        tags: app.reports.tags(user).await?,
        pager: Pager::new(&page, &url, listing.page, LINES_PER_PAGE, listing.count),
        page,
        address,
        listing,
    })?;
    // A search leaves its filters in the address bar, without the empty ones.
    let header = is_new_search.then_some([("hx-replace-url", url)]);
    Ok((header, list).into_response())
}

impl ListPage {
    fn count(&self) -> String {
        let count = self.listing.count;
        let noun = if count == 1 {
            "transaction"
        } else {
            "transactions"
        };
        format!("{} {noun}", self.page.locale.number(&count.to_string()))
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
        let cancels_out = |sum: &Sum| {
            let is_zero = sum.converted.minor == 0 && sum.unconverted.is_empty();
            sum.kind == TransactionType::Transfer && is_zero
        };
        self.listing
            .sums
            .iter()
            .filter(|sum| !cancels_out(sum))
            .collect()
    }

    fn accounts(&self) -> Vec<Choice<'_>> {
        choices(account_names(&self.catalog), &self.address.account)
    }

    fn categories(&self) -> Vec<Choice<'_>> {
        let mut names = category_names(&self.catalog);
        names.insert(0, UNCATEGORIZED);
        choices(names, &self.address.category)
    }

    fn member_choices(&self) -> Vec<Choice<'_>> {
        let names = self.members.iter().map(String::as_str);
        choices(names.chain([NO_MEMBER]).collect(), &self.address.member)
    }

    fn tag_choices(&self) -> Vec<Choice<'_>> {
        choices(
            self.tags.iter().chain([NO_TAG]).collect(),
            &self.address.tag,
        )
    }

    /// The parts of a split that match the filters.
    fn parts(line: &Line) -> Vec<&Part> {
        let parts = line.transaction.parts.iter();
        parts.filter(|part| line.ids.contains(&part.id)).collect()
    }

    /// Of a split, only the parts that match count.
    fn flow(line: &Line) -> Money {
        let parts = Self::parts(line);
        if parts.is_empty() {
            return line.transaction.money();
        }
        let sum = parts.iter().map(|part| part.flow).sum();
        Money::new(sum, line.transaction.currency)
    }

    fn part_flow(&self, row: &Transaction, part: &Part) -> String {
        self.page.money(Money::new(part.flow.abs(), row.currency))
    }

    /// Such as "To Savings".
    fn transfer(&self, row: &Transaction) -> String {
        let is_other_side = |other: &&Transaction| Some(other.id) == row.counterpart_id;
        let Some(other) = self.counterparts.iter().find(is_other_side) else {
            return "Transfer".into();
        };
        let direction = if row.flow < 0 { "To" } else { "From" };
        format!(
            "{direction} {}",
            self.catalog.account_name(other.account_id)
        )
    }
}

struct Choice<'a> {
    name: &'a str,
    is_chosen: bool,
}

/// A chosen name that is unknown is listed too.
fn choices<'a>(mut names: Vec<&'a str>, chosen: &'a str) -> Vec<Choice<'a>> {
    let chosen = chosen.trim();
    if !chosen.is_empty() && !names.iter().any(|name| same_name(name, chosen)) {
        names.push(chosen);
    }
    let choice = |name| Choice {
        name,
        is_chosen: same_name(name, chosen),
    };
    names.into_iter().map(choice).collect()
}
