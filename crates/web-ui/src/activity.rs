//! The Activity page: every change, its rows, and Undo.

use std::collections::HashMap;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::Html;
use axum::routing::get;
use ledger::{Activity, ChangeId, Description, Origin};
use serde::Deserialize;
use store::UserId;

use crate::cells::WrittenTable;
use crate::page::{Page, html};
use crate::pager::{Pager, Wanted};
use crate::{App, Result, Routes};

const CHANGES_PER_PAGE: usize = 50;
/// As many as a description lists.
const ROWS_PER_PAGE: usize = 25;

pub fn routes() -> Routes {
    Routes::new()
        .route("/activity", get(show))
        .route("/activity/{id}", get(details))
}

#[derive(Deserialize)]
struct Start {
    /// A revision.
    before: Option<i64>,
}

#[derive(Template)]
#[template(path = "activity/page.html")]
struct ActivityPage {
    page: Page,
    changes: Vec<Activity>,
    /// `None` where every change is the user's own, and no one else can make one.
    authors: Option<HashMap<UserId, String>>,
    is_newest: bool,
    /// The revision that the next page starts before.
    older: Option<i64>,
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(Start { before }): Query<Start>,
) -> Result<Html<String>> {
    let mut ledger = app.ledger.read(page.user.id).await?;
    let mut changes = ledger.activity(before, CHANGES_PER_PAGE + 1).await?;
    let older = changes.get(CHANGES_PER_PAGE).map(|next| next.revision + 1);
    changes.truncate(CHANGES_PER_PAGE);
    drop(ledger);
    let is_anothers = |change: &Activity| change.author != Some(page.user.id);
    let authors = if changes.iter().any(is_anothers) || app.ledger.is_shared(page.user.id).await? {
        Some(app.store.user_names().await?)
    } else {
        None
    };
    html(ActivityPage {
        page,
        changes,
        authors,
        is_newest: before.is_none(),
        older,
    })
}

impl ActivityPage {
    fn author(&self, change: &Activity) -> Option<&str> {
        let names = self.authors.as_ref()?;
        let name = change.author.and_then(|id| names.get(&id));
        Some(name.map_or("A former member", String::as_str))
    }

    fn origin(change: &Activity) -> &'static str {
        match change.origin {
            Origin::Chat => "Chat",
            Origin::Page => "Page",
            Origin::Import => "Import",
            Origin::Cli => "Command line",
            Origin::Mcp => "MCP",
            Origin::Api => "API",
            Origin::Sync => "Sync",
        }
    }
}

#[derive(Template)]
#[template(path = "activity/details.html")]
struct Details {
    page: Page,
    id: ChangeId,
    /// Of one page of its transactions, and of all else that it did.
    description: Description,
    has_transactions: bool,
    pager: Pager,
}

async fn details(
    State(app): State<App>,
    page: Page,
    Path(id): Path<ChangeId>,
    Query(wanted): Query<Wanted>,
) -> Result<Html<String>> {
    let mut changes = app.ledger.read(page.user.id).await?.change(id).await?;
    let has_transactions = changes.transactions.iter().any(|edit| !edit.is_delete());
    let address = format!("/activity/{id}");
    let count = changes.transactions.len();
    let pager = Pager::new(&page, &address, wanted.page, ROWS_PER_PAGE, count).in_dialog();

    let totals = app.ledger.describe(&page.user, &changes).await?.totals;
    changes.transactions.truncate(pager.skipped + ROWS_PER_PAGE);
    changes.transactions.drain(..pager.skipped);
    let description = Description {
        totals,
        ..app.ledger.describe(&page.user, &changes).await?
    };
    html(Details {
        page,
        id,
        description,
        has_transactions,
        pager,
    })
}
