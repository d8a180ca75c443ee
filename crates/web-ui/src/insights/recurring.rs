//! Subscriptions and bills, and where balances are heading.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::Html;
use axum::routing::get;
use charts::Kind;
use ledger::text::counted;
use ledger::{AccountId, AccountKind, Catalog, TransactionType, days_between};
use reports::Snapshot;
use reports::insights::{EVERYDAY_DAYS, Forecast, Recurring, Series, Status};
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
/// The forecast opens on this many days, and reaches twelve months.
const NEAR_DAYS: usize = 90;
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
    /// Whether to draw all of the forecast.
    #[serde(default)]
    year: bool,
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
    Dismissed,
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
        let mut forecasts = snapshot.forecasts()?;
        if !shown.year {
            for forecast in &mut forecasts {
                forecast.days.truncate(NEAR_DAYS + 1);
            }
        }
        html(RecurringPage {
            has_model,
            page,
            catalog: snapshot.catalog(),
            recurring: snapshot.recurring(BILL_DAYS)?,
            forecasts,
            shown,
        })
    };
    snapshot.run(render).await?
}

fn is_other_side(transfer: &Series, other: &Series) -> bool {
    let are_alike = other.kind == transfer.kind && other.status == transfer.status;
    are_alike && other.is_listed() && other.mirrors(transfer)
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
        let wanted = all.filter(|it| it.is_listed() && is_wanted(it) && !is_sending_side(it));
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
        self.listed(List::Stopped, |it| {
            it.next.is_none() && it.status != Status::Dismissed
        })
    }

    fn dismissed(&self) -> Paged<'_, Series> {
        self.listed(List::Dismissed, |it| it.status == Status::Dismissed)
    }

    /// The tone and words of what the user has said of it.
    fn correction(&self, series: &Series) -> Option<(&'static str, String)> {
        if series.outlived_end {
            return Some(("bad", "Paid after its end".into()));
        }
        let words = match (series.status, series.ends_on()) {
            (Status::Cancelled, _) => "Cancelled".into(),
            (Status::Ended, _) => "Ended".into(),
            (Status::Active, Some(end)) => match series.payments_left(self.page.today) {
                Some(left) => format!("{} left", counted(left, "payment", "payments")),
                None => format!("Until {}", self.page.date(end)),
            },
            _ if series.charges.is_empty() => "Not seen yet".into(),
            _ => return None,
        };
        Some(("", words))
    }

    fn is_paging_dismissed(&self) -> bool {
        self.shown.list == Some(List::Dismissed)
    }

    fn span(&self) -> String {
        if self.shown.year {
            "12 months".into()
        } else {
            format!("{NEAR_DAYS} days")
        }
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
            None => series
                .last_date()
                .map_or("Never".into(), |day| self.page.date(day)),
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
        let (_day, lowest) = forecast.lowest();
        !forecast.account.kind.is_owed() && lowest.money.minor < 0
    }
}
