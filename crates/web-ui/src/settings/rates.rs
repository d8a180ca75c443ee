//! Exchange rates, and the currencies that lack one.

use std::cmp::Reverse;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::{Html, Response};
use axum::routing::{delete, get};
use axum::{Extension, Form};
use ledger::{Currency, Locale, Rate, RateId, RateSource, RateValue};
use reports::Snapshot;
use store::User;

use crate::fields::{Fields, date};
use crate::page::{Page, html};
use crate::pager::{Pager, Wanted};
use crate::rows::stored;
use crate::save::{save, save_as};
use crate::{App, Error, Result, Routes};

const PATH: &str = "/settings/rates";
const RATES_PER_PAGE: usize = 50;
const MISSING: &str = "SELECT original_currency FROM transactions WHERE rate_missing \
    UNION SELECT missing_currency FROM accounts WHERE rate_missing";

pub fn routes() -> Routes {
    Routes::new()
        .route(PATH, get(show).post(add))
        .route("/settings/rates/{id}", delete(remove))
}

#[derive(Template)]
#[template(path = "settings/rates.html")]
struct RatesPage {
    page: Page,
    home: Currency,
    missing: Vec<Currency>,
    rates: Vec<Rate>,
    pager: Pager,
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(wanted): Query<Wanted>,
) -> Result<Html<String>> {
    let snapshot = app.reports.snapshot(&page.user).await?;
    snapshot
        .run(move |snapshot| html(RatesPage::load(snapshot, page, wanted.page)?))
        .await?
}

impl RatesPage {
    fn load(snapshot: &Snapshot, page: Page, page_number: usize) -> Result<Self> {
        let missing_codes = snapshot.query(&reports::Query::new(MISSING))?.rows;
        let missing = missing_codes
            .iter()
            .filter_map(|row| row[0].as_str()?.parse().ok())
            .collect();
        // The user's own come first: a file from the ECB holds thousands.
        let mut all: Vec<&Rate> = snapshot.rates().rates().collect();
        all.sort_by_key(|rate| (rate.source == RateSource::Ecb, Reverse(rate.date)));
        let pager = Pager::new(&page, PATH, page_number, RATES_PER_PAGE, all.len());
        let shown = all.into_iter().skip(pager.skipped).take(RATES_PER_PAGE);
        Ok(Self {
            page,
            home: snapshot.catalog().home(),
            missing,
            rates: shown.cloned().collect(),
            pager,
        })
    }

    /// The currency that the form starts with.
    fn foreign(&self) -> Currency {
        let usual = if self.home == Currency::EUR {
            Currency::USD
        } else {
            Currency::EUR
        };
        self.missing.first().copied().unwrap_or(usual)
    }

    fn source(rate: &Rate) -> &'static str {
        match rate.source {
            RateSource::Typed => "You",
            RateSource::Transfer => "A transfer",
            RateSource::Statement => "A statement",
            RateSource::Ecb => "ECB",
        }
    }
}

/// One that could be read two ways is refused.
fn read_rate(typed: &str, locale: &Locale) -> Result<RateValue> {
    let typed = typed.trim();
    let could_group = typed
        .split_once(locale.group_mark)
        .is_some_and(|(left, right)| left != "0" && right.len() == 3);
    if could_group {
        return Err(Error::refused(format!(
            "That rate could be read two ways. Write it with no thousands mark, like {}.",
            locale.number("1.085")
        )));
    }
    Ok(typed.replace(locale.decimal_mark, ".").parse()?)
}

async fn add(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let base = form.get("base").parse()?;
    let quote = form.get("quote").parse()?;
    let typed = form.get("value").trim();
    let value = read_rate(typed, draft.locale())?;
    draft
        .set_rate(date(form.get("date"))?, base, quote, value)
        .await?;
    let summary = format!("Set the rate 1 {base} = {typed} {quote}");
    save_as(&app, &user, draft, summary).await
}

async fn remove(State(app): State<App>, page: Page, Path(id): Path<RateId>) -> Result<Response> {
    stored::<Rate>(&app, page.user.id, id).await?;
    let mut draft = app.ledger.draft(&page.user).await?;
    draft.delete_rate(id).await?;
    save(&app, &page.user, draft).await
}
