//! Querying the ledger, and undoing changes to it.

use axum::extract::{Path, State};
use axum::{Extension, Json};
use ledger::{Activity, Applied, ChangeId, Origin};
use reports::Query;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use store::User;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::{App, Result, Routes};

const LISTED_CHANGES: usize = 100;

pub fn routes() -> Routes {
    Routes::new()
        .documented(routes!(query))
        .documented(routes!(changes))
        .documented(routes!(undo))
        .documented(routes!(undo_latest))
}

#[derive(Deserialize, ToSchema)]
struct Question {
    /// One SELECT on the query tables, in SQLite's dialect.
    #[schema(example = "SELECT SUM(amount) FROM transactions WHERE type = 'expense'")]
    query: String,
    /// Values for `:name` placeholders.
    #[serde(default)]
    #[schema(value_type = Object)]
    parameters: Map<String, Value>,
}

#[derive(Serialize, ToSchema)]
struct Answer {
    columns: Vec<String>,
    rows: Vec<Vec<Value>>,
    /// Whether rows past the limit were left out.
    truncated: bool,
}

/// Run a read-only query
#[utoipa::path(
    post, path = "/api/query", tag = "ledger",
    responses((status = 200, description = "The rows", body = Answer))
)]
async fn query(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Json(question): Json<Question>,
) -> Result<Json<Answer>> {
    let query = Query {
        parameters: question.parameters,
        ..Query::new(question.query)
    };
    let result = app.reports.query(&user, query).await?;
    Ok(Json(Answer {
        columns: result.columns,
        rows: result.rows,
        truncated: result.truncated,
    }))
}

#[derive(Serialize, ToSchema)]
struct Change {
    id: i64,
    summary: String,
    undone: bool,
    /// The user who made it. Null once they are deleted.
    author: Option<String>,
}

impl Change {
    fn just_made(applied: Applied, author: User) -> Self {
        Self {
            id: applied.id.0,
            summary: applied.summary,
            undone: false,
            author: Some(author.name),
        }
    }
}

/// List the latest 100 changes
#[utoipa::path(
    get, path = "/api/changes", tag = "ledger",
    responses((status = 200, description = "Newest first", body = [Change]))
)]
async fn changes(
    State(app): State<App>,
    Extension(user): Extension<User>,
) -> Result<Json<Vec<Change>>> {
    let names = app.store.user_names().await?;
    let mut ledger = app.ledger.read(user.id).await?;
    let latest = ledger.activity(None, LISTED_CHANGES).await?;
    let listed = |past: Activity| Change {
        id: past.id.0,
        summary: past.summary,
        undone: past.is_undone,
        author: past.author.and_then(|id| names.get(&id).cloned()),
    };
    Ok(Json(latest.into_iter().map(listed).collect()))
}

/// Undo one change
#[utoipa::path(
    post, path = "/api/changes/{id}/undo", tag = "ledger",
    responses((status = 200, description = "The undo, itself a change", body = Change))
)]
async fn undo(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
) -> Result<Json<Change>> {
    let applied = app.ledger.undo(user.id, ChangeId(id), Origin::Api).await?;
    Ok(Json(Change::just_made(applied, user)))
}

/// Undo your own latest change that still stands
#[utoipa::path(
    post, path = "/api/undo", tag = "ledger",
    responses((status = 200, description = "The undo, itself a change", body = Change))
)]
async fn undo_latest(
    State(app): State<App>,
    Extension(user): Extension<User>,
) -> Result<Json<Change>> {
    let applied = app.ledger.undo_latest(user.id, Origin::Api).await?;
    Ok(Json(Change::just_made(applied, user)))
}
