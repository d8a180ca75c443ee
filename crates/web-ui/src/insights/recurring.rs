//! Subscriptions and bills, and where balances are heading.

use askama::Template;
use axum::Router;
use axum::extract::{Query, State};
use axum::response::Html;
use axum::routing::get;
use charts::Kind;
use ledger::insights::{EVERYDAY_DAYS, FORECAST_DAYS, Forecast, Recurring, Series};
use ledger::text::counted;
use ledger::{AccountKind, Catalog, Snapshot, TransactionType};
use serde::Deserialize;

use super::Plot;
use crate::page::{Page, html};
use crate::{App, Result};

const BILL_DAYS: i64 = 30;
/// For how many days a price change is marked.
const CHANGE_DAYS: i64 = 365;
/// How long a transfer may take to arrive.
const TRANSFER_DAYS: i64 = 5;

pub fn routes() -> Router<App> {
    Router::new().route("/recurring", get(show))
}

#[derive(Template)]
#[template(path = "insights/recurring.html")]
struct RecurringPage<'a> {
    has_model: bool,
    page: Page,
    catalog: &'a Catalog,
    recurring: Recurring,
    forecasts: Vec<Forecast>,
    account: Option<i64>,
}

#[derive(Deserialize)]
struct Chosen {
    account: Option<i64>,
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(Chosen { account }): Query<Chosen>,
) -> Result<Html<String>> {
    let snapshot = app.ledger.snapshot(&page.user).await?;
    let has_model = super::has_model(&app, &page).await?;
    let render = move |snapshot: &Snapshot| {
        let (recurring, forecasts) = (snapshot.recurring(BILL_DAYS)?, snapshot.forecasts()?);
        html(RecurringPage {
            has_model,
            page,
            catalog: snapshot.catalog(),
            recurring,
            forecasts,
            account,
        })
    };
    snapshot.run(render).await?
}

impl RecurringPage<'_> {
    /// A transfer between the user's accounts is listed once, by the side that receives it.
    fn listed(&self, keep: impl Fn(&Series) -> bool) -> Vec<&Series> {
        let is_sent = |it: &Series| it.latest.minor < 0 && self.other_side(it).is_some();
        self.recurring
            .series
            .iter()
            .filter(|it| keep(it) && !is_sent(it))
            .collect()
    }

    fn other_side(&self, series: &Series) -> Option<&Series> {
        let is_transfer = |it: &&Series| it.kind == TransactionType::Transfer;
        let series = Some(series).filter(is_transfer)?;
        self.recurring.series.iter().filter(is_transfer).find(|it| {
            let days_apart = it.last_date().duration_since(series.last_date()).as_hours() / 24;
            (it.latest, it.cadence) == (-series.latest, series.cadence)
                && days_apart.abs() <= TRANSFER_DAYS
        })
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
        series.next.map_or_else(
            || self.page.date(series.last_date()),
            |next| self.page.soon(&next),
        )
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
        let days = self
            .page
            .today
            .duration_since(series.changed_on?)
            .as_hours()
            / 24;
        let (rose, is_cost) = (
            series.rose_on().is_some(),
            series.kind == TransactionType::Expense,
        );
        let (direction, previous) = (
            if rose { "Up" } else { "Down" },
            self.page.size_of(&series.previous),
        );
        let tone = if rose && is_cost { "warning" } else { "" };
        (days <= CHANGE_DAYS).then(|| (tone, format!("{direction} from {previous}")))
    }

    /// The one chosen, or else the busiest checking account.
    fn forecast(&self) -> Option<&Forecast> {
        self.forecasts.iter().max_by_key(|it| {
            let is_checking = it.account.kind == AccountKind::Checking;
            (
                Some(it.account.id) == self.account,
                is_checking,
                it.series_count,
            )
        })
    }

    fn plot(&self, forecast: &Forecast) -> Plot {
        let rows = forecast
            .days
            .iter()
            .map(|(date, it)| (date.to_string(), [Some(it.money)]));
        let chart = (Kind::Area, "Forecast balance by day");
        self.page
            .plot(chart, forecast.account.currency, ["Balance"], rows)
    }

    /// Cards and loans are below zero as a rule.
    fn is_overdrawn(&self, forecast: &Forecast) -> bool {
        !matches!(forecast.account.kind, AccountKind::Card | AccountKind::Loan)
            && forecast.lowest().1.money.minor < 0
    }
}
