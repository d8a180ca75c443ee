//! The Skills pages: the list, one skill, and its switch.

mod editor;

use std::sync::Arc;

use agent::ToolSpec;
use agent::skills::{Catalog, Switch};
use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Form, Router};
use serde::Deserialize;
use skills_core::{SKILL_FILE, Skill, ToolKind, estimate_tokens};
use store::User;

use crate::page::{Page, download, given, go_to, html, toast};
use crate::{App, Error, Result};

const SWITCHES: [(Switch, &str); 3] = [
    (Switch::OnDemand, "When needed"),
    (Switch::AlwaysOn, "Always on"),
    (Switch::Off, "Off"),
];

pub fn routes() -> Router<App> {
    Router::new()
        .route("/skills", get(list))
        .route("/skills/{name}", get(show).delete(remove))
        .route("/skills/{name}/zip", get(zip))
        .route("/skills/{name}/switch", post(set_switch))
        .merge(editor::routes())
}

/// A skill as one user has it.
struct Entry {
    skill: Arc<Skill>,
    switch: Switch,
    is_own: bool,
    /// It is the user's own, and a built-in skill has since taken its name.
    is_shadowed: bool,
    /// Bursar's own tools that come with it. Only a built-in skill can bring any.
    brought: Vec<ToolSpec>,
}

impl Entry {
    fn new(app: &App, catalog: &Catalog, skill: Arc<Skill>, is_own: bool) -> Self {
        let brought = skill.brings().filter(|_| !is_own);
        Self {
            brought: brought
                .filter_map(|name| app.agent.host_tool(name).cloned())
                .collect(),
            switch: catalog.switch(&skill.name),
            is_shadowed: is_own && catalog.is_built_in(&skill.name),
            is_own,
            skill,
        }
    }

    fn listed_tokens(&self) -> usize {
        estimate_tokens(&self.skill.catalog_line())
    }

    fn loaded_tokens(&self) -> usize {
        let own = self
            .skill
            .tools
            .iter()
            .map(|tool| (&tool.description, tool.schema()));
        let brought = self
            .brought
            .iter()
            .map(|tool| (&tool.description, tool.parameters.clone()));
        let tools = own
            .chain(brought)
            .map(|(text, schema)| estimate_tokens(&format!("{text} {schema}")));
        estimate_tokens(&self.skill.body) + tools.sum::<usize>()
    }

    /// Only a built-in skill can govern Bursar's own tools.
    fn governed(&self) -> Vec<&str> {
        self.skill.governs().filter(|_| !self.is_own).collect()
    }

    fn tool_count(&self) -> usize {
        self.skill.tools.len() + self.brought.len()
    }
}

#[derive(Template)]
#[template(path = "skills/list.html")]
struct ListPage {
    page: Page,
    own: Vec<Entry>,
    built_in: Vec<Entry>,
}

async fn list(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let catalog = app.agent.skills().sync(page.user.id).await;
    let own = catalog
        .own()
        .map(|skill| Entry::new(&app, &catalog, skill.clone(), true))
        .collect();
    let built_in = app
        .agent
        .skills()
        .built_in()
        .iter()
        .map(|skill| Entry::new(&app, &catalog, skill.clone(), false))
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
    entry: Entry,
    editor: editor::Editor,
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
    let (skills, user) = (app.agent.skills(), page.user.id);
    let catalog = skills.sync(user).await;
    let entry = Entry::new(
        &app,
        &catalog,
        skills.whole(user, &name).await?,
        !catalog.is_built_in(&name),
    );
    let editor = editor::Editor::open(
        &entry.skill,
        given(&opened.file).unwrap_or(SKILL_FILE),
        entry.is_own,
    );
    html(SkillPage {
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
) -> Result<impl IntoResponse> {
    let skill = match app.agent.skills().fetch(user.id, &name).await {
        Err(agent::Error::NotFound(_)) => app.agent.skills().whole(user.id, &name).await?,
        own => Arc::new(own?),
    };
    let archive = tokio::task::spawn_blocking(move || skill.pack()).await?;
    Ok((
        download(&format!("{name}.zip")),
        [(header::CONTENT_TYPE, "application/zip")],
        archive,
    ))
}

#[derive(Deserialize)]
struct Switched {
    switch: String,
}

async fn set_switch(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(name): Path<String>,
    Form(form): Form<Switched>,
) -> Result<Response> {
    let switch = Switch::parse(&form.switch)
        .ok_or_else(|| Error::refused("Choose when needed, always on or off."))?;
    app.agent
        .skills()
        .set_switch(user.id, &name, switch)
        .await?;
    Ok(toast("Saved. It applies from your next message."))
}

async fn remove(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(name): Path<String>,
) -> Result<Response> {
    app.agent.skills().delete(user.id, &name).await?;
    Ok(go_to("/skills"))
}
