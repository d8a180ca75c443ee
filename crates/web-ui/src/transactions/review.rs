//! Pairs that may be a transfer, or the same payment twice.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use importer::Suggestion;
use ledger::{Catalog, Transaction, TransactionId};
use store::User;

use super::wording::{named, signed};
use crate::fields::Fields;
use crate::page::{Page, html};
use crate::pager::{Pager, Wanted};
use crate::rows::stored;
use crate::save::save_as;
use crate::{App, Result, Routes};

const PATH: &str = "/transactions/review";
const PAIRS_PER_PAGE: usize = 25;

pub fn routes() -> Routes {
    Routes::new()
        .route(PATH, get(show))
        .route("/transactions/review/count", get(count))
        .route("/transactions/review/dismiss", post(dismiss))
        .route("/transactions/{id}/merge/{other}", post(merge))
}

struct Pair {
    is_transfer: bool,
    suggestion: Suggestion,
}

impl Pair {
    fn rows(&self) -> [&Transaction; 2] {
        [&self.suggestion.first, &self.suggestion.second]
    }
}

#[derive(Template)]
#[template(path = "transactions/review.html")]
struct ReviewPage {
    page: Page,
    catalog: Catalog,
    pairs: Vec<Pair>,
    pager: Pager,
}

async fn pairs(app: &App, user: &User) -> Result<Vec<Pair>> {
    let found = importer::suggestions(&app.ledger, user.id).await?;
    let duplicates = found.duplicates.into_iter().map(|suggestion| Pair {
        is_transfer: false,
        suggestion,
    });
    let transfers = found.transfers.into_iter().map(|suggestion| Pair {
        is_transfer: true,
        suggestion,
    });
    Ok(duplicates.chain(transfers).collect())
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(wanted): Query<Wanted>,
) -> Result<Html<String>> {
    let all = pairs(&app, &page.user).await?;
    let pager = Pager::new(&page, PATH, wanted.page, PAIRS_PER_PAGE, all.len());
    let pairs = all
        .into_iter()
        .skip(pager.skipped)
        .take(PAIRS_PER_PAGE)
        .collect();
    html(ReviewPage {
        catalog: app.ledger.catalog(page.user.id).await?,
        page,
        pairs,
        pager,
    })
}

/// The list asks for this once it is drawn, so that it never waits for the search for pairs.
async fn count(State(app): State<App>, Extension(user): Extension<User>) -> Result<Html<String>> {
    Ok(Html(match pairs(&app, &user).await?.len() {
        0 => String::new(),
        count => count.to_string(),
    }))
}

async fn dismiss(State(app): State<App>, page: Page, Form(form): Form<Fields>) -> Result<Response> {
    let mut draft = app.ledger.draft(&page.user).await?;
    draft.dismiss(form.get("key"))?;
    save_as(&app, &page.user, draft, "Dismiss a suggested pair".into()).await
}

async fn merge(
    State(app): State<App>,
    page: Page,
    Path(pair): Path<[TransactionId; 2]>,
) -> Result<Response> {
    merge_pair(&app, &page.user, pair).await
}

pub async fn merge_pair(app: &App, user: &User, [a, b]: [TransactionId; 2]) -> Result<Response> {
    for id in [a, b] {
        stored::<Transaction>(app, user.id, id).await?;
    }
    let mut draft = app.ledger.draft(user).await?;
    let id = draft.merge(a, b).await?;
    let kept = draft.transaction(id).await?;
    let summary = format!("Merge two records of {}", named(&kept, draft.locale()));
    save_as(app, user, draft, summary).await
}
