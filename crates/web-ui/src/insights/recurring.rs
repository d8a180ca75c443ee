//! Subscriptions and bills, and where balances are heading.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::Html;
use axum::routing::get;
use charts::Kind;
use ledger::text::counted;
use ledger::{AccountId, AccountKind, Catalog, TransactionType, days_between};
use reports::Snapshot;
use reports::insights::{EVERYDAY_DAYS, FORECAST_DAYS, Forecast, Recurring, Series};
use serde::Deserialize;

use super::model::has_model;
use super::plot::{Plot, PlotData};
use crate::page::{Page, html};
use crate::pager::Pager;
use crate::{App, Result, Routes};

/// How far ahead bills are listed.
pub const BILL_DAYS: i64 = 30;
/// For how many days a price change is marked.
const CHANGE_DAYS: i64 = 365;
/// How long a transfer may take to arrive.
const TRANSFER_DAYS: i64 = 5;
const LINES_PER_PAGE: usize = 50;

pub fn routes() -> Routes {
    Routes::new().route("/recurring", get(show))
}

#[derive(Template)]
#[template(path = "insights/recurring.html")]
struct RecurringPage<'a> {
    has_model: bool,
    page: Page,
    catalog: &'a Catalog,
    recurring: Recurring,
    forecasts: Vec<Forecast>,
    shown: Shown,
}

#[derive(Deserialize)]
struct Shown {
    /// Whose forecast to draw.
    account: Option<AccountId>,
    /// The list that `page` is of. The others show their first.
    list: Option<List>,
    #[serde(default)]
    page: usize,
}

#[derive(Clone, Copy, PartialEq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum List {
    Expenses,
    Others,
    Stopped,
    Accounts,
}

/// One page of a list.
struct Paged<'a, T> {
    lines: Vec<&'a T>,
    /// On all pages.
    count: usize,
    pager: Pager,
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(shown): Query<Shown>,
) -> Result<Html<String>> {
    let has_model = has_model(&app, &page.user).await?;
    let snapshot = app.reports.snapshot(&page.user).await?;
    let render = move |snapshot: &Snapshot| {
        html(RecurringPage {
            has_model,
            page,
            catalog: snapshot.catalog(),
            recurring: snapshot.recurring(BILL_DAYS)?,
            forecasts: snapshot.forecasts()?,
            shown,
        })
    };
    snapshot.run(render).await?
}

fn is_other_side(transfer: &Series, other: &Series) -> bool {
    let is_opposite = other.kind == TransactionType::Transfer && other.latest == -transfer.latest;
    if !is_opposite || other.cadence != transfer.cadence {
        return false;
    }
    days_between(transfer.last_date(), other.last_date()).abs() <= TRANSFER_DAYS
}

impl RecurringPage<'_> {
    /// The page that the address asks for, or else the one with the line at `index`.
    fn paged<'a, T>(&self, list: List, all: Vec<&'a T>, index: usize) -> Paged<'a, T> {
        let wanted = if self.shown.list == Some(list) {
            self.shown.page
        } else {
            index / LINES_PER_PAGE + 1
        };
        let count = all.len();
        let address = format!("/recurring?list={list}");
        let pager = Pager::new(&self.page, &address, wanted, LINES_PER_PAGE, count);
        let lines = all
            .into_iter()
            .skip(pager.skipped)
            .take(LINES_PER_PAGE)
            .collect();
        Paged {
            lines,
            count,
            pager,
        }
    }

    /// A transfer between the user's accounts is listed once, by the side that receives it.
    fn listed(&self, list: List, is_wanted: impl Fn(&Series) -> bool) -> Paged<'_, Series> {
        let is_sending_side = |it: &Series| it.latest.minor < 0 && self.other_side(it).is_some();
        let all = self.recurring.series.iter();
        let wanted = all.filter(|it| is_wanted(it) && !is_sending_side(it));
        self.paged(list, wanted.collect(), 0)
    }

    fn account_tabs(&self, drawn: &Forecast) -> Paged<'_, Forecast> {
        let is_drawn = |it: &Forecast| it.account.id == drawn.account.id;
        let index = self.forecasts.iter().position(is_drawn).unwrap_or(0);
        self.paged(List::Accounts, self.forecasts.iter().collect(), index)
    }

    fn other_side(&self, series: &Series) -> Option<&Series> {
        if series.kind != TransactionType::Transfer {
            return None;
        }
        let mut all = self.recurring.series.iter();
        all.find(|other| is_other_side(series, other))
    }

    fn expenses(&self) -> Paged<'_, Series> {
        self.listed(List::Expenses, |it| {
            it.next.is_some() && it.kind == TransactionType::Expense
        })
    }

    fn others(&self) -> Paged<'_, Series> {
        self.listed(List::Others, |it| {
            it.next.is_some() && it.kind != TransactionType::Expense
        })
    }

    fn stopped(&self) -> Paged<'_, Series> {
        self.listed(List::Stopped, |it| it.next.is_none())
    }

    fn account_of(&self, series: &Series) -> String {
        let name = |it: &Series| self.catalog.account_name(it.account_id);
        match self.other_side(series) {
            Some(sender) => format!("{} to {}", name(sender), name(series)),
            None => name(series).into(),
        }
    }

    /// The next day, or the last if it has stopped.
    fn when(&self, series: &Series) -> String {
        match series.next {
            Some(next) => self.page.soon(&next),
            None => self.page.date(series.last_date()),
        }
    }

    fn series_count(&self, forecast: &Forecast) -> String {
        counted(
            forecast.series_count,
            "recurring item continues",
            "recurring items continue",
        )
    }

    /// The tone and words of a recent price change.
    fn change(&self, series: &Series) -> Option<(&'static str, String)> {
        let days_ago = days_between(series.changed_on?, self.page.today);
        if days_ago > CHANGE_DAYS {
            return None;
        }
        let rose = series.rose_on().is_some();
        let costs_more = rose && series.kind == TransactionType::Expense;
        let tone = if costs_more { "warning" } else { "" };
        let direction = if rose { "Up" } else { "Down" };
        let previous = self.page.size_of(&series.previous);
        Some((tone, format!("{direction} from {previous}")))
    }

    /// The one chosen, or else the busiest checking account.
    fn forecast(&self) -> Option<&Forecast> {
        self.forecasts.iter().max_by_key(|forecast| {
            let is_chosen = Some(forecast.account.id) == self.shown.account;
            let is_checking = forecast.account.kind == AccountKind::Checking;
            (is_chosen, is_checking, forecast.series_count)
        })
    }

    fn plot(&self, forecast: &Forecast) -> Plot {
        let mut data = PlotData::new(Kind::Area, "Forecast balance by day", &["Balance"]);
        for (date, balance) in &forecast.days {
            data.add(date, &[Some(balance.money)]);
        }
        data.draw(forecast.account.currency, &self.page)
    }

    /// Cards and loans are below zero as a rule.
    fn is_overdrawn(&self, forecast: &Forecast) -> bool {
        let is_debt = matches!(forecast.account.kind, AccountKind::Card | AccountKind::Loan);
        let (_day, lowest) = forecast.lowest();
        !is_debt && lowest.money.minor < 0
    }
}
