//! Uploads, and the charts that tools have drawn.

use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, HeaderName, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use charts::Size;
use finance_tools::sharing::visible_file;
use serde::Deserialize;
use store::User;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::bodies::{Bytes, Created};
use crate::chat::load_chart;
use crate::reply::download;
use crate::{App, Error, Result, Routes, upload};

/// Opened on its own, a file gets no script and can fetch nothing.
const INERT: [(HeaderName, &str); 1] = [(
    header::CONTENT_SECURITY_POLICY,
    "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'",
)];

pub fn routes() -> Routes {
    let whole_files = Routes::new()
        .documented(routes!(upload_file))
        .documented(routes!(file))
        .heavy();
    Routes::new().documented(routes!(chart)).merge(whole_files)
}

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
    let content = upload::read(&headers, body, agent::MAX_FILE_BYTES).await?;
    let id = app.agent.save_file(user.id, &file.name, content).await?;
    Ok(Json(Created { id }))
}

/// Download your own upload, or a file that is attached to a transaction
#[utoipa::path(
    get, path = "/api/files/{id}", tag = "files",
    responses((status = 200, description = "The file", body = Bytes, content_type = "*/*"))
)]
async fn file(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Response> {
    let found = visible_file(&app.ledger, user.id, &id).await?;
    let file = found.ok_or_else(|| Error::not_found("file"))?;
    let response = if file.is_document() {
        ([(header::CONTENT_TYPE, file.media_type)], file.content).into_response()
    } else {
        download(&file.name, &file.media_type, file.content)
    };
    Ok((INERT, response).into_response())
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
    Ok((INERT, [(header::CONTENT_TYPE, "image/svg+xml")], svg))
}
