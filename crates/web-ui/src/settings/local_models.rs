//! Looking for a local Ollama or LM Studio, and offering its models.

use agent::model::{Found, KeySource, LocalServer, Provider};
use askama::Template;
use axum::Extension;
use axum::extract::State;
use axum::response::Html;
use axum::routing::post;
use store::User;

use crate::page::html;
use crate::{App, Result, Routes};

pub fn routes() -> Routes {
    // A POST, so that no link or other site can make the server send requests.
    Routes::new().route("/settings/local-models", post(find))
}

#[derive(Template)]
#[template(path = "settings/local_models.html")]
struct LocalModels {
    servers: Vec<LocalServer>,
    /// The addresses at which nothing was found.
    silent: Vec<String>,
    has_compatible_key: bool,
}

async fn find(State(app): State<App>, Extension(user): Extension<User>) -> Result<Html<String>> {
    let models = app.agent.models();
    let servers = models.find_local(&user).await?;
    let silent = servers
        .iter()
        .filter(|it| matches!(it.found, Found::Nothing));
    let keys = models.keys(user.id).await?;
    html(LocalModels {
        silent: silent.map(|server| server.address.clone()).collect(),
        has_compatible_key: keys.get(&Provider::Compatible) == Some(&KeySource::Own),
        servers,
    })
}
