//! Uploads, and the charts that tools have drawn.

use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use charts::Size;
use serde::Deserialize;
use store::User;
use utoipa::{IntoParams, OpenApi};

use super::openapi::Bytes;
use super::threads::Created;
use crate::chat::load_chart;
use crate::page::download;
use crate::{App, Result};

/// Opened on its own, a file gets no script and can fetch nothing.
const INERT: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'";

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/files", post(upload_file))
        .route("/api/files/{id}", get(file))
        .route("/api/artifacts/{id}", get(chart))
}

#[derive(OpenApi)]
#[openapi(paths(upload_file, file, chart))]
pub struct Docs;

#[derive(Deserialize, IntoParams)]
struct Named {
    #[serde(default)]
    name: String,
}

/// Upload a statement, image or PDF
#[utoipa::path(
    post, path = "/api/files", tag = "files",
    params(Named),
    request_body(content = Bytes, content_type = "application/octet-stream"),
    responses((status = 200, description = "The same content always gets the same id", body = Created))
)]
async fn upload_file(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Query(file): Query<Named>,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Created>> {
    let content = super::upload(&headers, body, agent::MAX_FILE_BYTES).await?;
    Ok(Json(Created {
        id: app.agent.save_file(user.id, &file.name, content).await?,
    }))
}

/// Download an uploaded file
#[utoipa::path(
    get, path = "/api/files/{id}", tag = "files",
    responses((status = 200, description = "The file", body = Bytes, content_type = "*/*"))
)]
async fn file(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<impl IntoResponse> {
    let file = app.agent.file(user.id, &id).await?;
    let disposition = (!file.is_document()).then(|| download(&file.name));
    let headers = [
        (header::CONTENT_TYPE, file.media_type),
        (header::CONTENT_SECURITY_POLICY, INERT.into()),
    ];
    Ok((disposition, headers, file.content))
}

/// Download a chart
#[utoipa::path(
    get, path = "/api/artifacts/{id}", tag = "chat",
    responses((status = 200, description = "The chart", body = String, content_type = "image/svg+xml"))
)]
async fn chart(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<impl IntoResponse> {
    let svg = load_chart(&app, user.id, &id).await?.svg(Size::Wide, true);
    Ok((
        [
            (header::CONTENT_TYPE, "image/svg+xml"),
            (header::CONTENT_SECURITY_POLICY, INERT),
        ],
        svg,
    ))
}
