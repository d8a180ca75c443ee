//! Adding a transaction, or both sides of a transfer.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::{Html, Response};
use axum::routing::get;
use axum::{Extension, Form};
use ledger::{
    Catalog, Draft, Money, NewTransaction, NewTransfer, Tags, TransactionEdit, TransactionId,
    TransactionType, TransferSide, new_id,
};
use store::User;
use strum::VariantArray;

use super::add_once::add_once;
use super::address::Address;
use super::members::member_names;
use super::movement::Movement;
use crate::fields::{Fields, date, given};
use crate::page::html;
use crate::{App, Result, Routes};

pub fn routes() -> Routes {
    Routes::new().route("/transactions/new", get(form).post(add))
}

#[derive(Template)]
#[template(path = "transactions/new.html")]
struct NewForm {
    catalog: Catalog,
    fields: Fields,
    members: Vec<String>,
    /// Rows that are added after the form opens have greater ids.
    opened: TransactionId,
}

/// It starts from the account and category that the list shows.
async fn form(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Query(shown): Query<Address>,
) -> Result<Html<String>> {
    let catalog = app.ledger.catalog(user.id).await?;
    let account = catalog
        .account_named(&shown.account)
        .or(catalog.accounts.iter().find(|account| account.is_open()));
    let category = catalog.category_named(&shown.category);
    let fields = Fields::of([
        ("date", &user.today(app.store.clock()).to_string()),
        ("account", account.map_or("", |account| &account.name)),
        ("category", category.map_or("", |category| &category.name)),
    ]);
    let members = member_names(&app, &user).await?;
    html(NewForm {
        catalog,
        fields,
        members,
        opened: new_id(),
    })
}

async fn add(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let opened = form.get("opened").parse().ok().map(TransactionId);
    let mut draft = app.ledger.draft(&user).await?;
    // The form lists accounts, so an unknown one was renamed or deleted, and is not to be created.
    for field in ["account", "other_account"] {
        if let Some(name) = given(form.get(field)) {
            draft.existing_account(name)?;
        }
    }
    let movement = Movement::from_field(form.get("type"))?;
    let currency = match given(form.get("currency")) {
        Some(code) => code.parse()?,
        None => draft.catalog().currency_for(form.get("account")),
    };
    let amount = movement.amount(form.get("amount"), currency, draft.locale())?;

    if movement.kind() == TransactionType::Transfer && given(form.get("other_account")).is_some() {
        let summary = log_transfer(&mut draft, &form, movement, amount).await?;
        return add_once(&app, &user, draft.finish_as(summary), opened).await;
    }
    draft.log(&NewTransaction {
        payee: form.get("payee").into(),
        note: form.get("note").into(),
        category: form.get("category").into(),
        member: form.get("member").into(),
        tags: Tags::parse(form.get("tags")),
        account: form.get("account").into(),
        date: Some(date(form.get("date"))?),
        ..NewTransaction::new(amount, movement.kind())
    })?;
    add_once(&app, &user, draft.finish(), opened).await
}

/// Returns its summary.
async fn log_transfer(
    draft: &mut Draft,
    form: &Fields,
    movement: Movement,
    amount: Money,
) -> Result<String> {
    let other_currency = draft.catalog().currency_for(form.get("other_account"));
    let other_amount = given(form.get("other_amount"))
        .map(|typed| movement.amount(typed, other_currency, draft.locale()))
        .transpose()?;
    let own = TransferSide {
        account: form.get("account").into(),
        amount: Some(amount),
    };
    let other = TransferSide {
        account: form.get("other_account").into(),
        amount: other_amount,
    };
    let (from, to) = if movement == Movement::TransferOut {
        (own, other)
    } else {
        (other, own)
    };
    let transfer = NewTransfer {
        from,
        to,
        payee: form.get("payee").into(),
        note: form.get("note").into(),
        date: Some(date(form.get("date"))?),
    };
    let [sent, received] = draft.log_transfer(&transfer).await?;
    let tagging = TransactionEdit::tagging(Tags::parse(form.get("tags")));
    draft.edit(&[sent.id, received.id], &tagging).await?;
    Ok(format!(
        "Transfer {} from {} to {}",
        draft.locale().money(amount.abs()),
        draft.catalog().account_name(sent.account_id),
        draft.catalog().account_name(received.account_id)
    ))
}
