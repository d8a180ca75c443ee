//! The Skills pages: the list, one skill, and its switch.

use std::sync::Arc;

use agent::skills::Switch;
use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use serde::Deserialize;
use skills_core::{SKILL_FILE, ToolKind};
use store::User;

use super::editor::Editor;
use super::installed::InstalledSkill;
use super::restore::restore_address;
use crate::fields::given;
use crate::page::{Page, html};
use crate::reply::{download, go_to, toast};
use crate::{App, Error, Result, Routes};

const SWITCHES: [(Switch, &str); 3] = [
    (Switch::OnDemand, "When needed"),
    (Switch::AlwaysOn, "Always on"),
    (Switch::Off, "Off"),
];

pub fn routes() -> Routes {
    Routes::new()
        .route("/skills", get(list))
        .route("/skills/{name}", get(show).delete(remove))
        .merge(Routes::new().route("/skills/{name}/zip", get(zip)).heavy())
        .route("/skills/{name}/switch", post(set_switch))
}

#[derive(Template)]
#[template(path = "skills/list.html")]
struct ListPage {
    page: Page,
    own: Vec<InstalledSkill>,
    built_in: Vec<InstalledSkill>,
}

async fn list(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let skills = app.agent.skills();
    let catalog = skills.sync(page.user.id).await;
    let own = catalog
        .own()
        .map(|skill| InstalledSkill::own(skill.clone(), &catalog))
        .collect();
    let built_in = skills
        .built_in()
        .iter()
        .map(|skill| InstalledSkill::built_in(skill.clone(), &catalog, &app.agent))
        .collect();
    html(ListPage {
        page,
        own,
        built_in,
    })
}

#[derive(Template)]
#[template(path = "skills/skill.html")]
struct SkillPage {
    page: Page,
    entry: InstalledSkill,
    editor: Editor,
    /// Where to post to bring back the version that this one replaced.
    restore: Option<String>,
}

#[derive(Deserialize)]
struct Opened {
    #[serde(default)]
    file: String,
}

async fn show(
    State(app): State<App>,
    page: Page,
    Path(name): Path<String>,
    Query(opened): Query<Opened>,
) -> Result<Html<String>> {
    let catalog = app.agent.skills().sync(page.user.id).await;
    let skill = app.agent.skills().whole(page.user.id, &name).await?;
    let entry = if catalog.is_built_in(&name) {
        InstalledSkill::built_in(skill, &catalog, &app.agent)
    } else {
        InstalledSkill::own(skill, &catalog)
    };
    let path = given(&opened.file).unwrap_or(SKILL_FILE);
    let editor = Editor::open(&entry.skill, path, entry.is_own);
    let mut replaced = None;
    if entry.is_own {
        replaced = app
            .agent
            .skills()
            .replaced_hash(page.user.id, &name)
            .await?;
    }
    html(SkillPage {
        restore: replaced.map(|hash| restore_address(&name, &hash)),
        page,
        entry,
        editor,
    })
}

/// The user's own skill comes first, so that one hidden by a built-in skill can still be saved.
async fn zip(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(name): Path<String>,
) -> Result<Response> {
    let skills = app.agent.skills();
    let skill = match skills.fetch(user.id, &name).await {
        Ok(own) => Arc::new(own),
        Err(agent::Error::NotFound(_)) => skills.whole(user.id, &name).await?,
        Err(error) => return Err(error.into()),
    };
    let archive = tokio::task::spawn_blocking(move || skill.pack()).await?;
    Ok(download(&format!("{name}.zip"), "application/zip", archive))
}

#[derive(Deserialize)]
struct SwitchForm {
    switch: String,
}

async fn set_switch(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(name): Path<String>,
    Form(form): Form<SwitchForm>,
) -> Result<Response> {
    let switch: Switch = form
        .switch
        .parse()
        .map_err(|_| Error::refused("Choose when needed, always on or off."))?;
    app.agent
        .skills()
        .set_switch(user.id, &name, switch)
        .await?;
    let state = match switch {
        Switch::OnDemand => "used when needed",
        Switch::AlwaysOn => "always on",
        Switch::Off => "off",
    };
    Ok(toast(&format!(
        "From your next message, {name} is {state}."
    )))
}

async fn remove(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(name): Path<String>,
) -> Result<Response> {
    app.agent.skills().delete(user.id, &name).await?;
    Ok(go_to("/skills"))
}
