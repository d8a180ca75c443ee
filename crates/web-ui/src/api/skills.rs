//! Listing, uploading and deleting skills.

use std::sync::Arc;

use agent::skills::Catalog;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::{Extension, Json};
use serde::Serialize;
use skills_core::Skill;
use skills_core::limits::MAX_UPLOAD_BYTES;
use store::User;
use tokio::task::spawn_blocking;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::bodies::Bytes;
use crate::{App, Error, Result, Routes, upload};

pub fn routes() -> Routes {
    Routes::new()
        .documented(routes!(list_skills))
        .merge(Routes::new().documented(routes!(upload_skill)).heavy())
        .documented(routes!(delete_skill))
}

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

impl Listed {
    fn new(skill: &Skill, catalog: &Catalog) -> Self {
        let is_built_in = catalog.is_built_in(&skill.name);
        Self {
            name: skill.name.clone(),
            description: skill.description.clone(),
            source: if is_built_in { "built-in" } else { "user" },
            hash: skill.hash.clone(),
            switch: catalog.switch(&skill.name).as_str(),
        }
    }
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
    let listed = all.iter().map(|skill| Listed::new(skill, &catalog));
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
    let content = upload::read(&headers, body, MAX_UPLOAD_BYTES).await?;
    let unpacked = spawn_blocking(move || Skill::from_upload(&content)).await?;
    let skill = Arc::new(unpacked.map_err(Error::refused)?);
    app.agent.save_skill(user.id, skill.clone()).await?;
    Ok(Json(Saved {
        name: skill.name.clone(),
        hash: skill.hash.clone(),
        warnings: skill.warnings.iter().map(ToString::to_string).collect(),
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
