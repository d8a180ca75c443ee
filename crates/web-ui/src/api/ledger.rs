//! Querying the ledger, and undoing changes to it.

use axum::extract::{Path, State};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use ledger::{Applied, Door, Query};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use store::User;
use utoipa::{OpenApi, ToSchema};

use crate::{App, Result};

const LISTED_CHANGES: usize = 100;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/query", post(query))
        .route("/api/changes", get(changes))
        .route("/api/changes/{id}/undo", post(undo))
        .route("/api/undo", post(undo_latest))
}

#[derive(OpenApi)]
#[openapi(paths(query, changes, undo, undo_latest))]
pub struct Docs;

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
#[utoipa::path(post, path = "/api/query", tag = "ledger", responses((status = 200, description = "The rows", body = Answer)))]
async fn query(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Json(question): Json<Question>,
) -> Result<Json<Answer>> {
    let result = app
        .ledger
        .query(
            &user,
            Query {
                parameters: question.parameters,
                ..Query::new(question.query)
            },
        )
        .await?;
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
}

impl From<Applied> for Change {
    fn from(applied: Applied) -> Self {
        Self {
            id: applied.id,
            summary: applied.summary,
            undone: false,
        }
    }
}

/// List the latest 100 changes
#[utoipa::path(get, path = "/api/changes", tag = "ledger", responses((status = 200, description = "Newest first", body = [Change])))]
async fn changes(
    State(app): State<App>,
    Extension(user): Extension<User>,
) -> Result<Json<Vec<Change>>> {
    let latest = app
        .ledger
        .activity(user.id, None, LISTED_CHANGES)
        .await?
        .into_iter();
    Ok(Json(
        latest
            .map(|change| Change {
                id: change.id,
                summary: change.summary,
                undone: change.is_undone,
            })
            .collect(),
    ))
}

/// Undo one change
#[utoipa::path(post, path = "/api/changes/{id}/undo", tag = "ledger", responses((status = 200, description = "The undo, itself a change", body = Change)))]
async fn undo(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
) -> Result<Json<Change>> {
    Ok(Json(app.ledger.undo(user.id, id, Door::Api).await?.into()))
}

/// Undo the latest change that still stands
#[utoipa::path(post, path = "/api/undo", tag = "ledger", responses((status = 200, description = "The undo, itself a change", body = Change)))]
async fn undo_latest(
    State(app): State<App>,
    Extension(user): Extension<User>,
) -> Result<Json<Change>> {
    Ok(Json(
        app.ledger.undo_latest(user.id, Door::Api).await?.into(),
    ))
}
