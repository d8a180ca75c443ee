//! Linking the two sides of a transfer, and parting them.

use askama::Template;
use axum::Extension;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use ledger::{
    Catalog, Period, Transaction, TransactionFilter, TransactionId, add_days, check_linkable,
    days_between,
};
use store::User;

use super::wording::{named, signed};
use crate::page::{Page, html};
use crate::reply::refresh;
use crate::rows::stored;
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
    id: TransactionId,
    title: String,
    candidates: Vec<Transaction>,
}

async fn show(
    State(app): State<App>,
    page: Page,
    Path(id): Path<TransactionId>,
) -> Result<Html<String>> {
    let row: Transaction = stored(&app, page.user.id, id).await?;
    let nearby = TransactionFilter::within(Period {
        from: add_days(row.date, -NEAR_DAYS),
        to: add_days(row.date, NEAR_DAYS),
    });
    let mut ledger = app.ledger.read(page.user.id).await?;
    let mut candidates = ledger.transactions(&nearby).await?;
    candidates.retain(|other| check_linkable(&row, other).is_ok());
    candidates.sort_by_key(|other| {
        let is_exchange = other.currency != row.currency;
        (is_exchange, days_between(row.date, other.date).abs())
    });
    candidates.truncate(MAX_CANDIDATES);
    html(Candidates {
        catalog: ledger.catalog().await?,
        title: format!("The other side of {}", named(&row, &page.locale)),
        page,
        id,
        candidates,
    })
}

async fn link(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(pair): Path<[TransactionId; 2]>,
) -> Result<Response> {
    link_pair(&app, &user, pair).await
}

pub async fn link_pair(app: &App, user: &User, [a, b]: [TransactionId; 2]) -> Result<Response> {
    let mut draft = app.ledger.draft(user).await?;
    let mut sides: [Transaction; 2] = [
        stored(app, user.id, a).await?,
        stored(app, user.id, b).await?,
    ];
    sides.sort_by_key(|row| row.flow);
    let [sent, received] = sides;
    let summary = format!(
        "Link a transfer of {} from {} to {}",
        draft.locale().money(sent.money().abs()),
        draft.catalog().account_name(sent.account_id),
        draft.catalog().account_name(received.account_id)
    );
    draft.link(a, b).await?;
    save_as(app, user, draft, summary).await
}

async fn unlink(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<TransactionId>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let row: Transaction = stored(&app, user.id, id).await?;
    // The editor saves first, and a new amount parts the two sides by itself.
    if row.counterpart_id.is_none() {
        return Ok(refresh());
    }
    let summary = format!("Unlink {}", named(&row, draft.locale()));
    draft.unlink(id).await?;
    save_as(&app, &user, draft, summary).await
}
