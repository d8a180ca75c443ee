//! Listing, uploading and deleting skills.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{delete, get};
use axum::{Extension, Json, Router};
use serde::Serialize;
use skills_core::Skill;
use store::User;
use utoipa::{OpenApi, ToSchema};

use super::openapi::Bytes;
use crate::{App, Error, Result};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/skills", get(list_skills).post(upload_skill))
        .route("/api/skills/{name}", delete(delete_skill))
}

#[derive(OpenApi)]
#[openapi(paths(list_skills, upload_skill, delete_skill))]
pub struct Docs;

#[derive(Serialize, ToSchema)]
struct Listed {
    name: String,
    description: String,
    /// `built-in` or `user`.
    source: &'static str,
    hash: String,
    /// `on-demand`, `always-on` or `off`.
    switch: &'static str,
}

/// List the built-in skills and your own
#[utoipa::path(
    get, path = "/api/skills", tag = "skills",
    responses((status = 200, description = "In name order", body = [Listed]))
)]
async fn list_skills(
    State(app): State<App>,
    Extension(user): Extension<User>,
) -> Json<Vec<Listed>> {
    let catalog = app.agent.skills().sync(user.id).await;
    let all = app.agent.skills().built_in().with(catalog.own().cloned());
    let listed = all.iter().map(|skill| Listed {
        name: skill.name.clone(),
        description: skill.description.clone(),
        source: if catalog.is_built_in(&skill.name) {
            "built-in"
        } else {
            "user"
        },
        hash: skill.hash.clone(),
        switch: catalog.switch(&skill.name).as_str(),
    });
    Json(listed.collect())
}

#[derive(Serialize, ToSchema)]
struct Saved {
    name: String,
    hash: String,
    warnings: Vec<String>,
}

/// Add or replace a skill, from a zip or a lone SKILL.md
#[utoipa::path(
    post, path = "/api/skills", tag = "skills",
    request_body(content = Bytes, content_type = "application/octet-stream"),
    responses((status = 200, description = "It works from the next message", body = Saved))
)]
async fn upload_skill(
    State(app): State<App>,
    Extension(user): Extension<User>,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Saved>> {
    let content = super::upload(&headers, body, skills_core::limits::MAX_UPLOAD_BYTES).await?;
    let skill = Arc::new(
        tokio::task::spawn_blocking(move || Skill::from_upload(&content))
            .await?
            .map_err(Error::refused)?,
    );
    app.agent.save_skill(user.id, skill.clone()).await?;
    let warnings = skill.warnings.iter().map(ToString::to_string).collect();
    Ok(Json(Saved {
        name: skill.name.clone(),
        hash: skill.hash.clone(),
        warnings,
    }))
}

/// Delete one of your skills
#[utoipa::path(
    delete, path = "/api/skills/{name}", tag = "skills",
    responses((status = 204, description = "Done"))
)]
async fn delete_skill(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(name): Path<String>,
) -> Result<StatusCode> {
    app.agent.skills().delete(user.id, &name).await?;
    Ok(StatusCode::NO_CONTENT)
}
