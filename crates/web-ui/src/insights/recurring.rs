//! Subscriptions and bills, and where balances are heading.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::Html;
use axum::routing::get;
use charts::Kind;
use ledger::text::counted;
use ledger::{AccountId, AccountKind, Catalog, TransactionType};
use reports::Snapshot;
use reports::insights::{EVERYDAY_DAYS, FORECAST_DAYS, Forecast, Recurring, Series};
use serde::Deserialize;

use super::model::has_model;
use super::plot::{Plot, PlotData};
use super::wording::days_between;
use crate::page::{Page, html};
use crate::{App, Result, Routes};

/// How far ahead bills are listed.
pub const BILL_DAYS: i64 = 30;
/// For how many days a price change is marked.
const CHANGE_DAYS: i64 = 365;
/// How long a transfer may take to arrive.
const TRANSFER_DAYS: i64 = 5;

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
    account: Option<AccountId>,
}

#[derive(Deserialize)]
struct Shown {
    /// Whose forecast to draw.
    account: Option<AccountId>,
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
            account: shown.account,
        })
    };
    snapshot.run(render).await?
}

fn is_other_side(transfer: &Series, other: &Series) -> bool {
    let is_opposite = other.kind == TransactionType::Transfer && other.latest == -transfer.latest;
    let days_apart = days_between(transfer.last_date(), other.last_date()).abs();
    let is_in_step = other.cadence == transfer.cadence && days_apart <= TRANSFER_DAYS;
    is_opposite && is_in_step
}

impl RecurringPage<'_> {
    /// A transfer between the user's accounts is listed once, by the side that receives it.
    fn listed(&self, is_wanted: impl Fn(&Series) -> bool) -> Vec<&Series> {
        let is_sending_side = |it: &Series| it.latest.minor < 0 && self.other_side(it).is_some();
        let all = self.recurring.series.iter();
        all.filter(|it| is_wanted(it) && !is_sending_side(it))
            .collect()
    }

    fn other_side(&self, series: &Series) -> Option<&Series> {
        if series.kind != TransactionType::Transfer {
            return None;
        }
        let mut all = self.recurring.series.iter();
        all.find(|other| is_other_side(series, other))
    }

    fn expenses(&self) -> Vec<&Series> {
        self.listed(|it| it.next.is_some() && it.kind == TransactionType::Expense)
    }

    fn others(&self) -> Vec<&Series> {
        self.listed(|it| it.next.is_some() && it.kind != TransactionType::Expense)
    }

    fn stopped(&self) -> Vec<&Series> {
        self.listed(|it| it.next.is_none())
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
            let is_chosen = Some(forecast.account.id) == self.account;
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
