//! Previewing, applying and undoing one file.

use askama::Template;
use axum::extract::State;
use axum::response::Html;
use axum::routing::{get, post};
use axum_extra::extract::Form;
use finance_tools::open_statement;
use importer::{Options, Outcome, TableView, Upload};
use ledger::Origin;
use store::User;

use super::form::{Action, FileForm, Submitted};
use super::view::FileView;
use crate::page::{Page, html};
use crate::{App, Result, Routes};

const CHANGED_MEANWHILE: &str =
    "The ledger changed after the preview, so nothing was imported. This is the new preview.";

pub fn routes() -> Routes {
    Routes::new()
        .route("/import", get(page))
        .merge(Routes::new().route("/import", post(submit)).heavy())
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
        password,
        options,
        action,
    } = Submitted::read(form)?;
    let user = &page.user;
    let mut notice = None;
    if let Action::Undo(change) = action {
        match app.ledger.undo(user.id, change, Origin::Page).await {
            // Another tab got there first, or the response to an earlier click was lost.
            Ok(_) | Err(ledger::Error::AlreadyUndone) => notice = Some("The import was undone."),
            Err(error) => return Err(error.into()),
        }
    }

    let mut upload = open_statement(&app.store, user.id, &file).await?;
    upload.password = password;
    let outcome = if let Action::Apply { fingerprint } = &action {
        let outcome =
            importer::import_as_shown(&app.ledger, user, &upload, &options, fingerprint).await;
        // With nothing left to import, the page says that the file is imported already.
        if let Ok(Outcome::Ready(preview)) = &outcome
            && preview.report.change.is_none()
            && !preview.changes.is_empty()
        {
            notice = Some(CHANGED_MEANWHILE);
        }
        outcome
    } else {
        importer::preview(&app.ledger, user, &upload, &options).await
    };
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
        password: upload.password,
        options,
        outcome,
        notice,
        table,
        page,
    })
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
