//! Splitting a transaction between categories.

use askama::Template;
use axum::Extension;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::get;
use axum_extra::extract::Form;
use ledger::{
    CategoryId, Locale, Money, NewPart, Tags, Transaction, TransactionId, TransactionType,
};
use serde::Deserialize;
use store::User;
use strum::VariantArray;

use super::wording::named;
use crate::fields::{Fields, category_field, changed_meanwhile, given, number_field};
use crate::page::{Page, html};
use crate::rows::stored;
use crate::save::save_as;
use crate::{App, Result, Routes};

pub fn routes() -> Routes {
    Routes::new().route(
        "/transactions/{id}/split",
        get(show).post(split).delete(end),
    )
}

#[derive(Template)]
#[template(path = "transactions/split.html")]
struct SplitForm {
    title: String,
    row: Transaction,
    parts: Vec<Fields>,
    was: String,
}

/// Everything that a new split replaces or depends on.
fn state(row: &Transaction) -> String {
    serde_json::json!([row.money(), row.kind, row.category_id, row.parts]).to_string()
}

/// In the form, a part is positive when it goes the way of the whole. This turns that into a flow,
/// and a flow into that.
fn direction(row: &Transaction) -> i64 {
    if row.flow > 0 { 1 } else { -1 }
}

async fn show(
    State(app): State<App>,
    page: Page,
    Path(id): Path<TransactionId>,
) -> Result<Html<String>> {
    let row: Transaction = stored(&app, page.user.id, id).await?;
    let catalog = app.ledger.catalog(page.user.id).await?;
    let line = |amount: &str,
                category: Option<CategoryId>,
                kind: TransactionType,
                note: &str,
                tags: &str| {
        Fields::of([
            ("amount", amount),
            ("category", category_field(&catalog, category)),
            ("type", kind.as_str()),
            ("note", note),
            ("tags", tags),
        ])
    };
    let mut parts = Vec::new();
    for part in &row.parts {
        let amount = Money::new(part.flow * direction(&row), row.currency);
        let amount = number_field(amount, &page.locale);
        let tags = part.tags.to_string();
        parts.push(line(
            &amount,
            part.category_id,
            part.kind,
            &part.note,
            &tags,
        ));
    }
    if parts.is_empty() {
        parts.push(line("", row.category_id, row.kind, "", ""));
        parts.push(line("", None, row.kind, "", ""));
    }
    html(SplitForm {
        title: format!("Split {}", named(&row, &page.locale)),
        was: state(&row),
        row,
        parts,
    })
}

/// Each list has one value for each line of the form.
#[derive(Default, Deserialize)]
#[serde(default)]
struct SplitFields {
    was: String,
    amount: Vec<String>,
    category: Vec<String>,
    note: Vec<String>,
    tags: Vec<String>,
    #[serde(rename = "type")]
    kind: Vec<String>,
}

impl SplitFields {
    fn parts(self, row: &Transaction, locale: &Locale) -> Result<Vec<NewPart>> {
        let read_amount = |typed: &str| -> Result<Money> {
            let flow = Money::parse_in(typed, row.currency, locale)?.minor * direction(row);
            Ok(Money::new(flow * row.kind.sign(), row.currency))
        };
        let words = self.category.into_iter().zip(self.note);
        let mut tags = self.tags.iter().map(|typed| Tags::parse(typed));
        let mut parts = Vec::new();
        for ((amount, kind), (category, note)) in self.amount.iter().zip(&self.kind).zip(words) {
            parts.push(NewPart {
                amount: given(amount).map(read_amount).transpose()?,
                kind: Some(kind.parse()?),
                category,
                note,
                tags: tags.next(),
            });
        }
        Ok(parts)
    }
}

async fn split(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<TransactionId>,
    Form(form): Form<SplitFields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let row: Transaction = stored(&app, user.id, id).await?;
    if form.was != state(&row) {
        return Err(changed_meanwhile("transaction"));
    }
    let parts = form.parts(&row, draft.locale())?;
    draft.split(id, &parts).await?;
    let count = draft.transaction(id).await?.parts.len();
    let summary = format!("Split {} into {count} parts", named(&row, draft.locale()));
    save_as(&app, &user, draft, summary).await
}

async fn end(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<TransactionId>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let row: Transaction = stored(&app, user.id, id).await?;
    let summary = format!("End the split of {}", named(&row, draft.locale()));
    draft.end_split(id).await?;
    save_as(&app, &user, draft, summary).await
}
