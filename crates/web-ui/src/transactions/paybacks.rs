//! Marking money from someone as paying back a purchase.

use std::cmp::Reverse;
use std::collections::HashSet;

use askama::Template;
use axum::Extension;
use axum::extract::{Path, Query, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use ledger::text::fold;
use ledger::{Catalog, Money, Part, Transaction, TransactionId, TransactionType, add_days};
use reports::listing::{Filter, Order};
use serde::Deserialize;
use store::User;

use super::wording::named;
use crate::page::{Page, html};
use crate::reply::refresh;
use crate::rows::stored;
use crate::save::save_as;
use crate::{App, Result, Routes};

/// A card's purchase may be dated a little after the friend has paid.
const DAYS_AHEAD: i64 = 5;
const MAX_CANDIDATES: usize = 12;

pub fn routes() -> Routes {
    Routes::new()
        .route("/transactions/{id}/payback", get(show).delete(end))
        .route("/transactions/{id}/payback/{purchase}", post(pay_back))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Search {
    q: String,
}

/// A purchase, or one part of it.
struct Candidate {
    row: Transaction,
    entry: Part,
}

impl Candidate {
    fn amount(&self) -> Money {
        Money::new(-self.entry.flow, self.row.currency)
    }

    /// First those with a tag that names the payer, then those of the same amount, then larger ones.
    fn likelihood(&self, payment: &Transaction) -> (bool, bool, bool) {
        (
            self.entry.tags.iter().any(|tag| names_payer(tag, payment)),
            self.amount() == payment.money(),
            self.amount().minor >= payment.flow,
        )
    }
}

/// As "owed by Robin" names Robin Ashdown.
fn names_payer(tag: &str, payment: &Transaction) -> bool {
    let name = fold(tag.rsplit(' ').next().unwrap_or(tag));
    fold(&payment.payee).split(' ').any(|word| word == name)
}

#[derive(Template)]
#[template(path = "transactions/payback.html")]
struct Candidates {
    page: Page,
    catalog: Catalog,
    id: TransactionId,
    title: String,
    candidates: Vec<Candidate>,
}

/// Lists the latest purchases before the payment and those that are tagged for the payer, or of
/// all time those that a search finds.
async fn show(
    State(app): State<App>,
    page: Page,
    Path(id): Path<TransactionId>,
    Query(search): Query<Search>,
) -> Result<Html<String>> {
    let payment: Transaction = stored(&app, page.user.id, id).await?;
    let filter = Filter {
        to: search
            .q
            .trim()
            .is_empty()
            .then(|| add_days(payment.date, DAYS_AHEAD)),
        text: search.q,
        kind: Some(TransactionType::Expense),
        ..Filter::default()
    };
    let mut candidates = purchases(&app, &page.user, &filter).await?;
    let tags = app.reports.tags(&page.user).await?;
    let for_payer = tags.iter().filter(|tag| names_payer(tag, &payment));
    for tag in for_payer.take(MAX_CANDIDATES) {
        let tagged = Filter {
            tag: Some(tag.to_owned()),
            ..filter.clone()
        };
        candidates.extend(purchases(&app, &page.user, &tagged).await?);
    }
    let mut seen = HashSet::new();
    candidates.retain(|candidate| seen.insert(candidate.entry.id));
    candidates.sort_by_cached_key(|candidate| Reverse(candidate.likelihood(&payment)));
    candidates.truncate(MAX_CANDIDATES);
    html(Candidates {
        catalog: app.ledger.catalog(page.user.id).await?,
        title: format!("What does {} pay back?", named(&payment, &page.locale)),
        page,
        id,
        candidates,
    })
}

/// The newest page of them.
async fn purchases(app: &App, user: &User, filter: &Filter) -> Result<Vec<Candidate>> {
    let listing = app.reports.list(user, filter, Order::Newest, 0).await?;
    let mut candidates = Vec::new();
    for line in listing.lines {
        for entry in line.transaction.entries() {
            if entry.is_purchase() && line.ids.contains(&entry.id) {
                let row = line.transaction.clone();
                candidates.push(Candidate { row, entry });
            }
        }
    }
    Ok(candidates)
}

async fn pay_back(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path([id, purchase]): Path<[TransactionId; 2]>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let payment: Transaction = stored(&app, user.id, id).await?;
    let summary = format!(
        "Mark {} as paying back {}",
        named(&payment, draft.locale()),
        named(&draft.transaction(purchase).await?, draft.locale())
    );
    draft.pay_back(id, purchase).await?;
    save_as(&app, &user, draft, summary).await
}

async fn end(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<TransactionId>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let payment: Transaction = stored(&app, user.id, id).await?;
    // The editor saves first, and a new type ends the payback by itself.
    if payment.pays_back.is_none() {
        return Ok(refresh());
    }
    let summary = format!("Count {} as income", named(&payment, draft.locale()));
    draft.end_payback(id).await?;
    save_as(&app, &user, draft, summary).await
}
