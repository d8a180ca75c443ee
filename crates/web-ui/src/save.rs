//! How a page writes to the ledger.

use axum::response::Response;
use ledger::{ChangeSet, Draft, Origin};
use store::User;

use crate::reply::{changed, toast};
use crate::{App, Result};

/// Applies the draft, and answers with a toast that can undo it.
pub async fn save(app: &App, user: &User, draft: Draft) -> Result<Response> {
    apply(app, user, draft.finish()).await
}

/// [`save`], under a summary that says more than a count of rows.
pub async fn save_as(app: &App, user: &User, draft: Draft, summary: String) -> Result<Response> {
    apply(app, user, draft.finish_as(summary)).await
}

async fn apply(app: &App, user: &User, changes: ChangeSet) -> Result<Response> {
    if changes.is_empty() {
        return Ok(toast("Nothing needed changing."));
    }
    let applied = app.ledger.apply(user.id, &changes, Origin::Page).await?;
    Ok(changed(&applied))
}
