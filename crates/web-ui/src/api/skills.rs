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

use crate::{App, Error, Result};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/skills", get(list).post(upload))
        .route("/api/skills/{name}", delete(remove))
}

#[derive(Serialize)]
struct Listed {
    name: String,
    description: String,
    source: &'static str,
    hash: String,
    switch: &'static str,
}

async fn list(State(app): State<App>, Extension(user): Extension<User>) -> Json<Vec<Listed>> {
    let catalog = app.agent.skills().sync(user.id).await;
    let all = app.agent.skills().built_in().with(catalog.own().cloned());
    let listed = all.iter().map(|skill| Listed {
        name: skill.name.clone(),
        description: skill.description.clone(),
        source: if catalog.is_built_in(&skill.name) { "built-in" } else { "user" },
        hash: skill.hash.clone(),
        switch: catalog.switch(&skill.name).as_str(),
    });
    Json(listed.collect())
}

#[derive(Serialize)]
struct Saved {
    name: String,
    hash: String,
    warnings: Vec<String>,
}

async fn upload(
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
    Ok(Json(Saved { name: skill.name.clone(), hash: skill.hash.clone(), warnings }))
}

async fn remove(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(name): Path<String>,
) -> Result<StatusCode> {
    app.agent.skills().delete(user.id, &name).await?;
    Ok(StatusCode::NO_CONTENT)
}
