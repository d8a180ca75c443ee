//! Splitting a transaction between categories.

use askama::Template;
use axum::Extension;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::get;
use axum_extra::extract::Form;
use ledger::{Catalog, Draft, MAX_SPLIT_PARTS, Money, Part, Transaction, TransactionType};
use serde::Deserialize;
use store::User;

use super::{named, stored};
use crate::fields::{Fields, changed_meanwhile, given};
use crate::page::{Page, html};
use crate::save::save_as;
use crate::{App, Error, Result, Routes};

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

/// In the form, a part is positive when it goes the way of the whole.
fn direction(row: &Transaction) -> i64 {
    if row.flow > 0 { 1 } else { -1 }
}

async fn show(State(app): State<App>, page: Page, Path(id): Path<i64>) -> Result<Html<String>> {
    let row: Transaction = stored(&app, page.user.id, id).await?;
    let catalog: Catalog = app.ledger.catalog(page.user.id).await?;
    let fields = |amount: &str, category: Option<i64>, kind: TransactionType, note: &str| {
        let category = category.map_or("", |id| catalog.category_name(Some(id)));
        Fields::of([
            ("amount", amount),
            ("category", category),
            ("type", kind.as_str()),
            ("note", note),
        ])
    };
    let stored_part = |part: &Part| {
        let amount = Money::new(part.flow * direction(&row), row.currency).decimal();
        fields(
            &page.locale.number(&amount),
            part.category_id,
            part.kind,
            &part.note,
        )
    };
    let parts = match row.parts.is_empty() {
        true => [row.category_id, None]
            .map(|id| fields("", id, row.kind, ""))
            .into(),
        false => row.parts.iter().map(stored_part).collect(),
    };
    let title = format!("Split {}", named(&row, &page.locale));
    html(SplitForm {
        title,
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
    #[serde(rename = "type")]
    kind: Vec<String>,
}

async fn split(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
    Form(form): Form<SplitFields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let row: Transaction = stored(&app, user.id, id).await?;
    if form.was != state(&row) {
        return Err(changed_meanwhile("transaction"));
    }
    if row.counterpart_id.is_some() {
        return Err(Error::refused(
            "A linked transfer cannot be split. Unlink it first.",
        ));
    }
    let parts = read_parts(&mut draft, &row, &form)?;
    let summary = format!(
        "Split {} into {} parts",
        named(&row, draft.locale()),
        parts.len()
    );
    draft.replace(
        row.clone(),
        Transaction {
            parts,
            category_id: None,
            ..row
        },
    )?;
    save_as(&app, &user, draft, summary).await
}

/// One part with no amount takes the rest. Lines with nothing in them are needed only for that.
fn read_parts(draft: &mut Draft, row: &Transaction, form: &SplitFields) -> Result<Vec<Part>> {
    let labels = form.category.iter().zip(&form.note).zip(&form.kind);
    let lines = form.amount.iter().zip(labels);
    let (mut parts, mut open, mut blank) = (Vec::new(), Vec::new(), None);
    for (amount, ((category, note), kind)) in lines.take(MAX_SPLIT_PARTS + 1) {
        let mut part = Part {
            id: store::ordered_id(),
            flow: 0,
            kind: kind.parse()?,
            category_id: draft.category(category)?,
            note: ledger::text::tidy(note),
        };
        match given(amount) {
            Some(amount) => {
                let amount = Money::parse_in(amount, row.currency, draft.locale())?;
                part.flow = amount.minor * direction(row);
            }
            None if part.category_id.is_none() && part.note.is_empty() => {
                blank = Some(part);
                continue;
            }
            None => open.push(parts.len()),
        }
        parts.push(part);
    }
    let rest = row.flow - parts.iter().map(|part| part.flow).sum::<i64>();
    let is_left = rest * direction(row) > 0;
    match (open.as_slice(), blank) {
        ([], _) if rest == 0 => {}
        ([index], _) if is_left => parts[*index].flow = rest,
        ([_], _) if rest == 0 => {
            return Err(Error::refused(
                "Nothing is left for the part with no amount. Lower another.",
            ));
        }
        ([], Some(blank)) if is_left => parts.push(Part {
            flow: rest,
            ..blank
        }),
        ([] | [_], _) => {
            let gap = draft.locale().money(Money::new(rest.abs(), row.currency));
            let side = if is_left { "less" } else { "more" };
            return Err(Error::refused(format!(
                "The parts come to {gap} {side} than the transaction. Correct an amount."
            )));
        }
        _ => {
            return Err(Error::refused(
                "Give each part an amount. Only one can take the rest.",
            ));
        }
    }
    Ok(parts)
}

async fn end(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let row: Transaction = stored(&app, user.id, id).await?;
    let summary = format!("End the split of {}", named(&row, draft.locale()));
    draft.split(id, &[]).await?;
    save_as(&app, &user, draft, summary).await
}
