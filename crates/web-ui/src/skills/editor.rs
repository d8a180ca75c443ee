//! Writing a skill in the browser, one file at a time, checked as it is typed.

use std::sync::Arc;

use askama::Template;
use axum::extract::State;
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form, Router};
use serde::Deserialize;
use skills_core::limits::MAX_DEFINITION_BYTES;
use skills_core::{Files, Mode, ReadError, SKILL_FILE, Skill};
use store::User;

use crate::page::{Page, go_to, html, toast};
use crate::{App, Error, Result};

const STARTING_TEXT: &str = "---\nname: my-skill\ndescription: What this does, and when to use it.\n---\n\n\
    # My skill\n\n1. Say what to do, step by step.\n";

/// An underscore keeps these apart from any skill's name.
pub fn routes() -> Router<App> {
    Router::new()
        .route("/skills/_new", get(new))
        .route("/skills/_check", post(check))
        .route("/skills/_save", post(save))
}

#[derive(Template)]
#[template(path = "skills/editor.html")]
pub struct Editor {
    pub edit: Edit,
    is_editable: bool,
    /// Why the file's text is not shown.
    unshown: Option<&'static str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Edit {
    /// Empty for a new skill.
    name: String,
    /// Of the version that was opened.
    hash: String,
    pub path: String,
    text: String,
}

impl Editor {
    pub fn open(skill: &Skill, path: &str, is_editable: bool) -> Self {
        let (text, unshown) = match skill.text(path) {
            Ok(text) if text.len() <= MAX_DEFINITION_BYTES => (text.into_owned(), None),
            Ok(_) => (
                String::new(),
                Some("This file is too long to show here. Download the skill to read it."),
            ),
            Err(ReadError::Missing { .. }) => (
                String::new(),
                (!is_editable).then_some("There is no such file."),
            ),
            Err(_) => (
                String::new(),
                Some("This is not a text file. Download the skill to open it."),
            ),
        };
        Self {
            edit: Edit {
                name: skill.name.clone(),
                hash: skill.hash.clone(),
                path: path.to_owned(),
                text,
            },
            is_editable,
            unshown,
        }
    }
}

#[derive(Template)]
#[template(path = "skills/new.html")]
struct NewPage {
    page: Page,
    editor: Editor,
}

async fn new(page: Page) -> Result<Html<String>> {
    let edit = Edit {
        path: SKILL_FILE.into(),
        text: STARTING_TEXT.into(),
        ..Edit::default()
    };
    html(NewPage {
        page,
        editor: Editor {
            edit,
            is_editable: true,
            unshown: None,
        },
    })
}

impl Edit {
    /// The skill as it would be saved, or what is wrong with it. An emptied file is removed.
    async fn result(&self, app: &App, user: &User) -> Result<Result<Skill, String>> {
        let mut files = Files::new();
        if !self.name.is_empty() {
            let stored = app.agent.skills().fetch(user.id, &self.name).await?;
            if stored.hash != self.hash {
                return Ok(Err("This skill has changed since you opened it. Copy your text, then reload the page.".into()));
            }
            files = stored.files;
        }
        match self.text.trim().is_empty() {
            true => files.remove(&self.path),
            false => files.insert(
                self.path.clone(),
                self.text.replace("\r\n", "\n").into_bytes(),
            ),
        };
        let agent = app.agent.clone();
        let checked = tokio::task::spawn_blocking(move || {
            let skill = Skill::from_files(None, files, Mode::Lenient)
                .map_err(|invalid| invalid.to_string())?;
            agent
                .check_user_skill(&skill)
                .map(|()| skill)
                .map_err(|refusal| refusal.to_string())
        });
        let catalog = app.agent.skills().sync(user.id).await;
        Ok(checked.await?.and_then(|skill| {
            match skill.name != self.name && catalog.own().any(|own| own.name == skill.name) {
                true => Err(format!(
                    "You already have a skill called {}. Choose another name.",
                    skill.name
                )),
                false => Ok(skill),
            }
        }))
    }
}

#[derive(Template)]
#[template(path = "skills/verdict.html")]
struct Verdict {
    result: Result<Skill, String>,
}

async fn check(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(edit): Form<Edit>,
) -> Result<Html<String>> {
    html(Verdict {
        result: edit.result(&app, &user).await?,
    })
}

async fn save(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(edit): Form<Edit>,
) -> Result<Response> {
    let not_saved = |problem| Error::refused(format!("Not saved. {problem}"));
    let skill = Arc::new(edit.result(&app, &user).await?.map_err(not_saved)?);
    let skills = app.agent.skills();
    app.agent.save_skill(user.id, skill.clone()).await?;
    if skill.name == edit.name {
        return Ok(toast("Saved. It applies from your next message."));
    }
    if !edit.name.is_empty() {
        skills
            .set_switch(
                user.id,
                &skill.name,
                skills.sync(user.id).await.switch(&edit.name),
            )
            .await?;
        skills.delete(user.id, &edit.name).await?;
    }
    Ok(go_to(&format!(
        "/skills/{}",
        url::form_urlencoded::byte_serialize(skill.name.as_bytes()).collect::<String>()
    )))
}
