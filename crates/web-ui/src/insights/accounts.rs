//! The Accounts page, and the list that adds up to one account's balance.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::{Html, Response};
use axum::routing::{delete, get, post};
use axum::{Extension, Form};
use ledger::{Account, AccountId, AccountKind, BalanceId, KnownBalance, Money};
use reports::insights::{BalanceBreakdown, BalanceLine};
use store::User;

use super::months::{MonthField, Months};
use super::worth::Worth;
use crate::fields::{Fields, date};
use crate::page::{Page, html};
use crate::rows::stored;
use crate::save::save_as;
use crate::{App, Error, Result, Routes};

/// A synced account has one for each day.
const LATEST_BALANCES: usize = 24;

pub fn routes() -> Routes {
    Routes::new()
        .route("/accounts", get(list).post(add))
        .route("/accounts/{id}", get(show))
        .route("/accounts/{id}/balance", post(record_balance))
        .route("/accounts/{id}/close", post(close))
        .route("/accounts/{id}/reopen", post(reopen))
        .route("/balances/{id}", delete(delete_balance))
}

#[derive(Template)]
#[template(path = "insights/accounts.html")]
struct AccountsPage {
    page: Page,
    months: Months,
    worth: Worth,
    sync_problems: Vec<feeds::Problem>,
}

async fn list(
    State(app): State<App>,
    page: Page,
    Query(field): Query<MonthField>,
) -> Result<Html<String>> {
    let months = Months::new(&field, &page)?.up_to_today();
    let month = months.shown;
    let snapshot = app.reports.snapshot(&page.user).await?;
    let worth = snapshot.run(move |it| it.accounts(month)).await??;
    html(AccountsPage {
        sync_problems: app.feeds.problems(&page.user).await?,
        page,
        months,
        worth: worth.into(),
    })
}

/// An account that has a value and no statements, such as a house.
async fn add(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let kind: AccountKind = form.get("kind").parse()?;
    let currency = form.get("currency").parse()?;
    let typed = Money::parse_in(form.get("amount"), currency, draft.locale())?;
    // The form asks what it is worth or what is owed, which people give with no sign.
    let amount = if kind.is_owed() { -typed.abs() } else { typed };
    let date = date(form.get("date"))?;
    let id = draft.create_account(form.get("name"), kind, Money::new(0, currency))?;
    draft.record_balance(id, date, amount).await?;
    let summary = draft.balance_summary(id, date, amount);
    save_as(&app, &user, draft, summary).await
}

#[derive(Template)]
#[template(path = "insights/account.html")]
struct AccountPage {
    page: Page,
    months: Months,
    breakdown: BalanceBreakdown,
}

impl AccountPage {
    fn latest_balances(&self) -> &[KnownBalance] {
        let known = &self.breakdown.standing.known;
        &known[..known.len().min(LATEST_BALANCES)]
    }

    fn earlier_balances(&self) -> &[KnownBalance] {
        &self.breakdown.standing.known[self.latest_balances().len()..]
    }

    fn amount_of(&self, balance: &KnownBalance) -> Money {
        Money::new(balance.amount, self.breakdown.opening.currency)
    }
}

async fn show(
    State(app): State<App>,
    page: Page,
    Path(id): Path<AccountId>,
    Query(field): Query<MonthField>,
) -> Result<Html<String>> {
    let months = Months::new(&field, &page)?.up_to_today();
    let month = months.shown;
    let snapshot = app.reports.snapshot(&page.user).await?;
    let breakdown = snapshot
        .run(move |it| it.balance_breakdown(id, month))
        .await??;
    html(AccountPage {
        page,
        months,
        breakdown: breakdown.ok_or_else(|| Error::not_found("account"))?,
    })
}

async fn record_balance(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<AccountId>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let account: Account = stored(&app, user.id, id).await?;
    let mut draft = app.ledger.draft(&user).await?;
    let typed = Money::parse_in(form.get("amount"), account.currency, draft.locale())?;
    let asks_owed = form.is("owed", "yes");
    let amount = if asks_owed { -typed.abs() } else { typed };
    let date = date(form.get("date"))?;
    draft.record_balance(id, date, amount).await?;
    let summary = draft.balance_summary(id, date, amount);
    save_as(&app, &user, draft, summary).await
}

async fn close(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<AccountId>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let account: Account = stored(&app, user.id, id).await?;
    let mut draft = app.ledger.draft(&user).await?;
    let summary = draft
        .close_account(account.id, date(form.get("date"))?)
        .await?;
    save_as(&app, &user, draft, summary).await
}

async fn reopen(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<AccountId>,
) -> Result<Response> {
    let account: Account = stored(&app, user.id, id).await?;
    let mut draft = app.ledger.draft(&user).await?;
    let summary = draft.reopen_account(account.id)?;
    save_as(&app, &user, draft, summary).await
}

async fn delete_balance(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<BalanceId>,
) -> Result<Response> {
    let balance: KnownBalance = stored(&app, user.id, id).await?;
    let mut draft = app.ledger.draft(&user).await?;
    draft.delete_balance(id)?;
    let account = draft.catalog().account_name(balance.account_id);
    let summary = format!("Remove the balance of {account} on {}", balance.date);
    save_as(&app, &user, draft, summary).await
}
