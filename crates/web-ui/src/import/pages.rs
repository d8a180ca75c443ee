//! Previewing, applying and undoing one file.

use askama::Template;
use axum::extract::State;
use axum::response::Html;
use axum::routing::get;
use axum_extra::extract::Form;
use finance_tools::open_statement;
use importer::{Options, Outcome, Preview, TableView, Upload};
use ledger::{ChangeId, Origin};
use store::User;

use super::form::{Action, FileForm, Submitted};
use super::view::FileView;
use crate::page::{Page, html};
use crate::{App, Result, Routes};

const CHANGED_MEANWHILE: &str =
    "The ledger changed after the preview, so nothing was imported. This is the new preview.";

pub fn routes() -> Routes {
    Routes::new().route("/import", get(page).post(submit))
}

#[derive(Template)]
#[template(path = "import/page.html")]
struct ImportPage {
    page: Page,
}

async fn page(page: Page) -> Result<Html<String>> {
    html(ImportPage { page })
}

async fn submit(
    State(app): State<App>,
    page: Page,
    Form(form): Form<FileForm>,
) -> Result<Html<String>> {
    let Submitted {
        file,
        options,
        action,
    } = Submitted::read(form)?;
    let user = &page.user;
    let mut notice = None;
    if let Action::Undo(change) = action {
        app.ledger.undo(user.id, change, Origin::Page).await?;
        notice = Some("The import was undone.");
    }

    let upload = open_statement(&app.store, user.id, &file).await?;
    let mut outcome = importer::preview(&app.ledger, user, &upload, &options).await;
    if let Action::Apply { fingerprint } = &action
        && let Ok(Outcome::Ready(preview)) = &mut outcome
    {
        preview.report.change = apply_if_as_shown(&app, user, preview, fingerprint).await?;
        if preview.report.change.is_none() {
            notice = Some(CHANGED_MEANWHILE);
            outcome = importer::preview(&app.ledger, user, &upload, &options).await;
        }
    }
    let outcome = match outcome {
        Err(error) if error.is_internal() => return Err(error.into()),
        shown => shown,
    };

    let mut table = table_of(&outcome);
    if table.is_none() && options.columns.is_some() {
        table = detected_table(&app, user, &upload, &options).await;
    }
    html(FileView {
        accounts: app.ledger.all(user.id).await?,
        file,
        name: upload.name,
        options,
        outcome,
        notice,
        table,
        page,
    })
}

/// `None` if the ledger has changed since the user saw the preview.
async fn apply_if_as_shown(
    app: &App,
    user: &User,
    preview: &Preview,
    shown_fingerprint: &str,
) -> Result<Option<ChangeId>> {
    if preview.changes.is_empty() || preview.fingerprint() != shown_fingerprint {
        return Ok(None);
    }
    match preview.apply(&app.ledger, user.id, Origin::Import).await {
        Err(error) if error.is_stale() => Ok(None),
        applied => Ok(Some(applied?.id)),
    }
}

/// For a file whose chosen columns cannot be read: they must stay on the page to be put right.
async fn detected_table(
    app: &App,
    user: &User,
    upload: &Upload,
    options: &Options,
) -> Option<TableView> {
    let unaided = Options {
        columns: None,
        ..options.clone()
    };
    table_of(&importer::preview(&app.ledger, user, upload, &unaided).await)
}

fn table_of(outcome: &importer::Result<Outcome>) -> Option<TableView> {
    outcome.as_ref().ok()?.table().cloned()
}
