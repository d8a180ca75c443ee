//! Writing a skill in the browser, one file at a time, checked as it is typed.

use std::sync::Arc;

use agent::Agent;
use agent::skills::Switch;
use askama::Template;
use axum::extract::State;
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use serde::Deserialize;
use skills_core::limits::MAX_DEFINITION_BYTES;
use skills_core::{Files, Mode, ReadError, SKILL_FILE, Skill};
use store::User;
use tokio::task::spawn_blocking;

use super::restore::restore_address;
use crate::page::{Page, html};
use crate::reply::{encoded, go_to, undoable};
use crate::{App, Error, Result, Routes};

const SAVED: &str = "Saved. It applies from your next message.";
const TOO_LONG: &str = "This file is too long to show here. Download the skill to read it.";
const NOT_TEXT: &str = "This is not a text file. Download the skill to open it.";
const CHANGED_MEANWHILE: &str =
    "This skill has changed since you opened it. Reload the page, which keeps your text.";

const STARTING_TEXT: &str = "\
---
name: my-skill
description: What this does, and when to use it.
---

# My skill

1. Say what to do, step by step.
";

/// An underscore keeps these apart from any skill's name.
pub fn routes() -> Routes {
    Routes::new()
        .route("/skills/_check", post(check))
        .route("/skills/_save", post(save))
        // Checking a skill's tools may start child processes.
        .heavy()
        .route("/skills/_new", get(new))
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
        let mut editor = Self {
            edit: Edit {
                name: skill.name.clone(),
                hash: skill.hash.clone(),
                path: path.to_owned(),
                text: String::new(),
            },
            is_editable,
            unshown: None,
        };
        match skill.text(path) {
            Ok(text) if text.len() > MAX_DEFINITION_BYTES => editor.unshown = Some(TOO_LONG),
            Ok(text) => editor.edit.text = text.into_owned(),
            // Saving will add the file.
            Err(ReadError::Missing { .. }) if is_editable => {}
            Err(ReadError::Missing { .. }) => editor.unshown = Some("There is no such file."),
            Err(_) => editor.unshown = Some(NOT_TEXT),
        }
        editor
    }

    fn for_new_skill() -> Self {
        Self {
            edit: Edit {
                path: SKILL_FILE.into(),
                text: STARTING_TEXT.into(),
                ..Edit::default()
            },
            is_editable: true,
            unshown: None,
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
    let editor = Editor::for_new_skill();
    html(NewPage { page, editor })
}

#[derive(Template)]
#[template(path = "skills/verdict.html")]
struct Verdict {
    /// The skill as it would be saved, or what is wrong with it.
    result: Result<Skill, String>,
}

impl Verdict {
    fn refusing(problem: impl ToString) -> Self {
        Self {
            result: Err(problem.to_string()),
        }
    }
}

impl Edit {
    fn is_of_new_skill(&self) -> bool {
        self.name.is_empty()
    }

    async fn check(&self, app: &App, user: &User) -> Result<Verdict> {
        let mut files = Files::new();
        if !self.is_of_new_skill() {
            let stored = app.agent.skills().fetch(user.id, &self.name).await?;
            if stored.hash != self.hash {
                return Ok(Verdict::refusing(CHANGED_MEANWHILE));
            }
            files = stored.files;
        }
        self.apply_to(&mut files);
        let agent = app.agent.clone();
        let result = spawn_blocking(move || parse_skill(files, &agent)).await?;
        if let Ok(Skill { name, .. }) = &result
            && *name != self.name
            && has_own_skill(app, user, name).await
        {
            let taken = format!("You already have a skill called {name}. Choose another name.");
            return Ok(Verdict::refusing(taken));
        }
        Ok(Verdict { result })
    }

    /// An emptied file is removed.
    fn apply_to(&self, files: &mut Files) {
        if self.text.trim().is_empty() {
            files.remove(&self.path);
        } else {
            let text = self.text.replace("\r\n", "\n");
            files.insert(self.path.clone(), text.into_bytes());
        }
    }
}

fn parse_skill(files: Files, agent: &Agent) -> Result<Skill, String> {
    let skill =
        Skill::from_files(None, files, Mode::Lenient).map_err(|invalid| invalid.to_string())?;
    match agent.skills().check(&skill) {
        Ok(()) => Ok(skill),
        Err(refusal) => Err(refusal.to_string()),
    }
}

async fn has_own_skill(app: &App, user: &User, name: &str) -> bool {
    let catalog = app.agent.skills().sync(user.id).await;
    catalog.own().any(|skill| skill.name == name)
}

async fn check(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(edit): Form<Edit>,
) -> Result<Html<String>> {
    html(edit.check(&app, &user).await?)
}

async fn save(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(edit): Form<Edit>,
) -> Result<Response> {
    let skill = match edit.check(&app, &user).await?.result {
        Ok(skill) => Arc::new(skill),
        Err(problem) => return Err(Error::refused(format!("Not saved. {problem}"))),
    };
    app.agent.save_skill(user.id, skill.clone()).await?;
    if skill.name == edit.name {
        return Ok(undoable(SAVED, &restore_address(&edit.name, &edit.hash)));
    }
    if !edit.is_of_new_skill() {
        finish_renaming(&app, &user, &edit.name, &skill.name).await?;
    }
    Ok(go_to(&format!("/skills/{}", encoded(&skill.name))))
}

/// The skill is saved under both names by now. The new one takes over the switch, and the old one
/// is only switched off, since deleting it could not be undone.
async fn finish_renaming(app: &App, user: &User, old_name: &str, new_name: &str) -> Result<()> {
    let skills = app.agent.skills();
    let switch = skills.sync(user.id).await.switch(old_name);
    skills.set_switch(user.id, new_name, switch).await?;
    skills.set_switch(user.id, old_name, Switch::Off).await?;
    Ok(())
}
