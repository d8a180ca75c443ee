//! Undoing the replacement of a skill, whether by an upload, the editor or a chat.

use axum::Extension;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use axum::routing::post;
use serde::Deserialize;
use store::User;

use crate::reply::{encoded, toast};
use crate::{App, Result, Routes};

pub fn routes() -> Routes {
    Routes::new().route("/skills/{name}/restore", post(restore))
}

/// Where to post to bring back the version that has this hash.
pub fn restore_address(name: &str, hash: &str) -> String {
    format!("/skills/{}/restore?hash={}", encoded(name), encoded(hash))
}

#[derive(Deserialize)]
struct Version {
    #[serde(default)]
    hash: String,
}

async fn restore(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(name): Path<String>,
    Query(version): Query<Version>,
) -> Result<Response> {
    let skills = app.agent.skills();
    skills.restore(user.id, &name, &version.hash).await?;
    Ok(toast("Restored. It applies from your next message."))
}
