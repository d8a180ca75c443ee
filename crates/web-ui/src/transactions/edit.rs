//! Editing and deleting one transaction.

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::get;
use axum::{Extension, Form};
use ledger::{
    Catalog, Draft, Locale, Tags, Transaction, TransactionEdit, TransactionId, TransactionType,
};
use store::User;
use strum::VariantArray;

use super::members::member_names;
use super::movement::Movement;
use super::reasons::{Reason, reasons_for};
use super::wording::{and_rules, named, rules_refused};
use crate::fields::{Edits, Fields, category_field, changed_meanwhile, date, given, number_field};
use crate::page::{Page, html};
use crate::rows::stored;
use crate::save::save_as;
use crate::{App, Result, Routes};

pub fn routes() -> Routes {
    Routes::new().route("/transactions/{id}", get(editor).post(edit).delete(delete))
}

fn fields_of(row: &Transaction, catalog: &Catalog, locale: &Locale) -> Fields {
    Fields::of([
        ("date", &row.date.to_string()),
        ("payee", &row.payee),
        ("category", category_field(catalog, row.category_id)),
        ("account", catalog.account_name(row.account_id)),
        ("type", Movement::of(row).value()),
        ("amount", &number_field(row.money().abs(), locale)),
        ("currency", row.currency.code()),
        ("note", &row.note),
        ("tags", &row.tags.to_string()),
        ("member", row.member.as_deref().unwrap_or_default()),
    ])
}

#[derive(Template)]
#[template(path = "transactions/editor.html")]
struct Editor {
    row: Transaction,
    catalog: Catalog,
    fields: Fields,
    members: Vec<String>,
    reasons: Vec<Reason>,
}

async fn editor(
    State(app): State<App>,
    page: Page,
    Path(id): Path<TransactionId>,
) -> Result<Html<String>> {
    let row: Transaction = stored(&app, page.user.id, id).await?;
    let catalog = app.ledger.catalog(page.user.id).await?;
    html(Editor {
        fields: fields_of(&row, &catalog, &page.locale),
        members: member_names(&app, &page.user).await?,
        reasons: reasons_for(&row, &catalog, &page.locale),
        row,
        catalog,
    })
}

async fn edit(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<TransactionId>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let row: Transaction = stored(&app, user.id, id).await?;
    let edits = form.edits(fields_of(&row, draft.catalog(), draft.locale()))?;
    let name = named(&row, draft.locale());
    let mut summary = if edits.is_empty() {
        format!("Keep {name} as it is")
    } else {
        format!("Change the {} of {name}", edits.names().join(", "))
    };

    let edit = read_edit(&draft, &row, &edits)?;
    draft.edit(&[id], &edit).await?;

    let edited = draft.transaction(id).await?;
    if form.is("always", "on") && edited.kind != TransactionType::Transfer {
        let category = draft.catalog().category_name(edited.category_id).to_owned();
        let patterns = draft.always_file_payees(&[edited], &category);
        summary += &and_rules(&patterns.map_err(rules_refused)?);
    }
    save_as(&app, &user, draft, summary).await
}

fn read_edit(draft: &Draft, row: &Transaction, edits: &Edits) -> Result<TransactionEdit> {
    // The editor of a split has no category, so this form was opened before the split was made.
    if row.is_split() && edits.changed("category").is_some() {
        return Err(changed_meanwhile("category"));
    }
    // The form lists accounts, so an unknown one was renamed or deleted, and is not to be created.
    if let Some(name) = edits.changed("account").and_then(given) {
        draft.existing_account(name)?;
    }
    let movement = Movement::from_field(edits.latest("type"))?;
    let currency = edits.latest("currency").parse()?;
    let text = |name| edits.changed(name).map(str::to_owned);
    let (remove_tags, add_tags) = match edits.changed("tags") {
        Some(typed) => (row.tags.clone(), Tags::parse(typed)),
        None => (Tags::default(), Tags::default()),
    };
    Ok(TransactionEdit {
        amount: Some(movement.amount(edits.latest("amount"), currency, draft.locale())?),
        kind: Some(movement.kind()).filter(|kind| *kind != row.kind),
        payee: text("payee"),
        note: text("note"),
        member: text("member"),
        remove_tags,
        add_tags,
        category: text("category"),
        account: text("account"),
        date: edits.changed("date").map(date).transpose()?,
        ..TransactionEdit::default()
    })
}

async fn delete(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<TransactionId>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let row: Transaction = stored(&app, user.id, id).await?;
    let summary = format!("Delete {}", named(&row, draft.locale()));
    draft.delete(&[id]).await?;
    save_as(&app, &user, draft, summary).await
}
