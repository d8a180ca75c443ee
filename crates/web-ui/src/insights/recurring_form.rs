//! Adding a recurring item, and correcting one.

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::get;
use axum::{Extension, Form};
use ledger::{Account, AccountKind, Correction, Frequency, Money, NewRecurring};
use reports::insights::{Series, Status};
use store::User;
use strum::VariantArray;

use crate::fields::{Fields, date, given};
use crate::page::{Page, html};
use crate::save::save_as;
use crate::{App, Error, Result, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .route("/recurring/new", get(new_form).post(add))
        .route("/recurring/{key}", get(correction_form).post(correct))
}

#[derive(Template)]
#[template(path = "insights/recurring_new.html")]
struct NewForm {
    page: Page,
    /// The open ones, with checking accounts first.
    accounts: Vec<Account>,
}

async fn new_form(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let mut accounts = app.ledger.catalog(page.user.id).await?.accounts;
    accounts.retain(Account::is_open);
    accounts.sort_by_key(|account| account.kind != AccountKind::Checking);
    html(NewForm { page, accounts })
}

async fn add(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let account = form.get("account");
    let currency = draft.catalog().currency_for(account);
    let new = NewRecurring {
        payee: form.get("payee").into(),
        account_id: draft.existing_account(account)?,
        amount: Money::parse_in(form.get("amount"), currency, draft.locale())?,
        is_income: form.is("type", "income"),
        frequency: form.get("frequency").parse()?,
        first_due: date(form.get("first_due"))?,
        ends_on: given(form.get("ends_on")).map(date).transpose()?,
    };
    let summary = draft.add_recurring(&new)?;
    save_as(&app, &user, draft, summary).await
}

#[derive(Template)]
#[template(path = "insights/recurring_item.html")]
struct CorrectionForm {
    page: Page,
    series: Series,
}

impl CorrectionForm {
    fn is_dismissed(&self) -> bool {
        self.series.status == Status::Dismissed
    }

    /// The words of the button that takes its correction back, if it has one.
    fn restoring(&self) -> Option<&'static str> {
        let has_end = self.series.item.as_ref()?.ends_on.is_some();
        match self.series.status {
            Status::Dismissed => Some("It does recur"),
            Status::Cancelled => Some("It is not cancelled"),
            _ => has_end.then_some("It has no end"),
        }
    }
}

async fn correction_form(
    State(app): State<App>,
    page: Page,
    Path(key): Path<i64>,
) -> Result<Html<String>> {
    let series = series(&app, &page.user, key).await?;
    html(CorrectionForm { page, series })
}

async fn correct(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(key): Path<i64>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let series = series(&app, &user, key).await?;
    let correction = match form.get("action") {
        "dismiss" => Correction::Dismiss,
        "cancel" => Correction::Cancel,
        "end" => Correction::EndOn(date(form.get("ends_on"))?),
        "restore" => Correction::Restore,
        _ => return Err(Error::refused("Choose what to do with this item.")),
    };
    let mut draft = app.ledger.draft(&user).await?;
    let summary = draft.correct_recurring(series.to_item(), correction)?;
    save_as(&app, &user, draft, summary).await
}

async fn series(app: &App, user: &User, key: i64) -> Result<Series> {
    let snapshot = app.reports.snapshot(user).await?;
    let series = snapshot.run(move |it| it.series(key)).await??;
    series.ok_or_else(|| Error::not_found("recurring item"))
}
