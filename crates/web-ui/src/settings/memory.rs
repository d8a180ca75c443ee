//! The facts that the assistant remembers.

use askama::Template;
use axum::Form;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use ledger::text::MAX_MEMORY_CHARS;
use ledger::{MAX_MEMORIES, Memory, MemoryId};

use crate::fields::Fields;
use crate::page::{Page, html};
use crate::rows::stored;
use crate::save::{save, save_as};
use crate::{App, Result, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .route("/settings/memory", get(show).post(add))
        .route("/settings/memory/{id}", post(edit).delete(forget))
}

#[derive(Template)]
#[template(path = "settings/memory.html")]
struct MemoryPage {
    page: Page,
    memories: Vec<Memory>,
}

fn fields_of(memory: &Memory) -> Fields {
    Fields::of([("fact", &memory.fact)])
}

async fn show(State(app): State<App>, page: Page) -> Result<Html<String>> {
    html(MemoryPage {
        memories: app.ledger.all(page.user.id).await?,
        page,
    })
}

async fn add(State(app): State<App>, page: Page, Form(form): Form<Fields>) -> Result<Response> {
    let mut draft = app.ledger.draft(&page.user).await?;
    draft.remember(form.get("fact"))?;
    let summary = format!("Remember “{}”", form.get("fact").trim());
    save_as(&app, &page.user, draft, summary).await
}

async fn edit(
    State(app): State<App>,
    page: Page,
    Path(id): Path<MemoryId>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&page.user).await?;
    let memory = stored(&app, page.user.id, id).await?;
    if let Some(fact) = form.edits(fields_of(&memory))?.changed("fact") {
        draft.edit_memory(id, fact)?;
    }
    save(&app, &page.user, draft).await
}

async fn forget(State(app): State<App>, page: Page, Path(id): Path<MemoryId>) -> Result<Response> {
    stored::<Memory>(&app, page.user.id, id).await?;
    let mut draft = app.ledger.draft(&page.user).await?;
    draft.forget(id)?;
    save(&app, &page.user, draft).await
}
