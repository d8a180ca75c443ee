//! Linking the two sides of a transfer, and parting them.

use askama::Template;
use axum::Extension;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use jiff::ToSpan;
use ledger::{Catalog, Transaction};
use store::User;

use super::{named, signed, stored};
use crate::page::{Page, html};
use crate::save::save_as;
use crate::{App, Result, Routes};

const NEAR_DAYS: i64 = 14;
const MAX_CANDIDATES: usize = 20;

pub fn routes() -> Routes {
    Routes::new()
        .route("/transactions/{id}/link", get(show).delete(unlink))
        .route("/transactions/{id}/link/{other}", post(link))
}

#[derive(Template)]
#[template(path = "transactions/link.html")]
struct Candidates {
    page: Page,
    catalog: Catalog,
    id: i64,
    title: String,
    candidates: Vec<Transaction>,
}

async fn show(State(app): State<App>, page: Page, Path(id): Path<i64>) -> Result<Html<String>> {
    let row: Transaction = stored(&app, page.user.id, id).await?;
    let [first, last] = [-NEAR_DAYS, NEAR_DAYS].map(|days| row.date.saturating_add(days.days()));
    let mut candidates = app
        .ledger
        .transactions_between(page.user.id, first, last)
        .await?;
    candidates.retain(|other| {
        let is_opposite = match other.currency == row.currency {
            true => other.flow == -row.flow,
            false => other.flow.signum() == -row.flow.signum(),
        };
        let is_free = other.counterpart_id.is_none() && other.parts.is_empty();
        is_opposite && is_free && other.account_id != row.account_id
    });
    candidates.sort_by_key(|other| {
        (
            other.currency != row.currency,
            other.date.duration_since(row.date).abs(),
        )
    });
    candidates.truncate(MAX_CANDIDATES);
    let title = format!("The other side of {}", named(&row, &page.locale));
    html(Candidates {
        catalog: app.ledger.catalog(page.user.id).await?,
        page,
        id,
        title,
        candidates,
    })
}

async fn link(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path((a, b)): Path<(i64, i64)>,
) -> Result<Response> {
    link_pair(&app, &user, a, b).await
}

pub async fn link_pair(app: &App, user: &User, a: i64, b: i64) -> Result<Response> {
    let mut draft = app.ledger.draft(user).await?;
    let mut sides: [Transaction; 2] = [
        stored(app, user.id, a).await?,
        stored(app, user.id, b).await?,
    ];
    sides.sort_by_key(|row| row.flow);
    let [from, to] = sides
        .each_ref()
        .map(|row| draft.catalog().account_name(row.account_id));
    let amount = draft.locale().money(-sides[0].money());
    let summary = format!("Link a transfer of {amount} from {from} to {to}");
    draft.link(a, b).await?;
    save_as(app, user, draft, summary).await
}

async fn unlink(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let summary = format!(
        "Unlink {}",
        named(&stored(&app, user.id, id).await?, draft.locale())
    );
    draft.unlink(id).await?;
    save_as(&app, &user, draft, summary).await
}
