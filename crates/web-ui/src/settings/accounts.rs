//! Accounts: adding, editing, merging and deleting.

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use ledger::{Account, AccountEdit, AccountId, AccountKind, Balance, Currency, Locale};
use store::User;
use strum::VariantArray;

use super::balances::{AccountBalance, balances};
use crate::fields::{Edits, Fields, amount_or_zero, number_field};
use crate::page::{Page, html};
use crate::rows::stored;
use crate::save::save_as;
use crate::transactions::member_names;
use crate::{App, Error, Result, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .route("/settings/accounts", get(show).post(add))
        .route(
            "/settings/accounts/{id}",
            get(form).post(edit).delete(delete),
        )
        .route("/settings/accounts/{id}/merge", post(merge))
}

#[derive(Template)]
#[template(path = "settings/accounts.html")]
struct AccountsPage {
    page: Page,
    home: Currency,
    lines: Vec<AccountBalance>,
}

async fn show(State(app): State<App>, page: Page) -> Result<Html<String>> {
    html(AccountsPage {
        home: app.reports.snapshot(&page.user).await?.catalog().home(),
        lines: balances(&app, &page.user).await?,
        page,
    })
}

async fn add(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let currency = form.get("currency").parse()?;
    let opening = amount_or_zero(form.get("opening_balance"), currency, draft.locale())?;
    let id = draft.create_account(form.get("name"), form.get("kind").parse()?, opening)?;
    let summary = format!("Add the account {}", draft.catalog().account_name(id));
    save_as(&app, &user, draft, summary).await
}

fn take(lines: &mut Vec<AccountBalance>, id: AccountId) -> Result<AccountBalance> {
    let index = lines.iter().position(|line| line.account.id == id);
    Ok(lines.remove(index.ok_or_else(|| Error::not_found("account"))?))
}

fn fields_of(line: &AccountBalance, locale: &Locale) -> Fields {
    let account = &line.account;
    Fields::of([
        ("name", &account.name),
        ("kind", account.kind.as_str()),
        ("currency", account.currency.code()),
        ("number", account.number.as_deref().unwrap_or_default()),
        ("holder", account.holder.as_deref().unwrap_or_default()),
        ("opening_balance", &number_field(account.opening(), locale)),
        ("balance", &number_field(line.balance, locale)),
    ])
}

#[derive(Template)]
#[template(path = "settings/account.html")]
struct AccountForm {
    line: AccountBalance,
    fields: Fields,
    /// Those that it can be merged into.
    others: Vec<AccountBalance>,
    members: Vec<String>,
}

async fn form(
    State(app): State<App>,
    page: Page,
    Path(id): Path<AccountId>,
) -> Result<Html<String>> {
    let mut others = balances(&app, &page.user).await?;
    let line = take(&mut others, id)?;
    others.retain(|other| other.account.currency == line.account.currency);
    html(AccountForm {
        fields: fields_of(&line, &page.locale),
        members: member_names(&app, &page.user).await?,
        line,
        others,
    })
}

async fn edit(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<AccountId>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let line = take(&mut balances(&app, &user).await?, id)?;
    let edits = form.edits(fields_of(&line, draft.locale()))?;
    let edit = AccountEdit {
        name: edits.changed("name").map(str::to_owned),
        kind: edits.changed("kind").map(str::parse).transpose()?,
        currency: edits.changed("currency").map(str::parse).transpose()?,
        balance: read_balance(&edits, draft.locale())?,
        number: edits.changed("number").map(str::to_owned),
        holder: edits.changed("holder").map(str::to_owned),
    };
    draft.edit_account(id, &edit).await?;
    let summary = format!("Change the account {}", line.account.name);
    save_as(&app, &user, draft, summary).await
}

/// With a new currency, the opening balance in the form is read in that one.
fn read_balance(edits: &Edits, locale: &Locale) -> Result<Option<Balance>> {
    let currency = edits.latest("currency").parse()?;
    let read = |field| amount_or_zero(edits.latest(field), currency, locale);
    let is_changed = |field| edits.changed(field).is_some();
    let sets_opening = is_changed("opening_balance") || is_changed("currency");
    match (sets_opening, is_changed("balance")) {
        (false, false) => Ok(None),
        (true, false) => Ok(Some(Balance::Opening(read("opening_balance")?))),
        (false, true) => Ok(Some(Balance::Current(read("balance")?))),
        (true, true) => Err(Error::refused(
            "The current balance follows from the opening balance and the currency. Change it \
             on its own.",
        )),
    }
}

async fn merge(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<AccountId>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    stored::<Account>(&app, user.id, id).await?;
    let mut draft = app.ledger.draft(&user).await?;
    let into = draft.existing_account(form.get("into"))?;
    let summary = draft.account_merge_summary(id, into).await?;
    draft.merge_accounts(id, into).await?;
    save_as(&app, &user, draft, summary).await
}

async fn delete(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<AccountId>,
) -> Result<Response> {
    let account: Account = stored(&app, user.id, id).await?;
    let mut draft = app.ledger.draft(&user).await?;
    draft.delete_account(id).await?;
    let summary = format!("Delete the account {} and its transactions", account.name);
    save_as(&app, &user, draft, summary).await
}
