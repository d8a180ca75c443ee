//! The Import page.
//!
//! The server keeps nothing between a preview and its approval but the uploaded file. The form
//! carries the options and the preview's fingerprint, and the import is applied only if it still
//! comes out the same.

mod form;
mod view;

use askama::Template;
use axum::extract::State;
use axum::response::Html;
use axum::routing::get;
use axum_extra::extract::Form;
use finance_tools::open_statement;
use importer::{Options, Outcome};
use ledger::Origin;

use crate::page::{Page, html};
use crate::{App, Result, Routes};
use form::{Action, FileForm, Submitted};
use view::FileView;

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
    let (ledger, user) = (&app.ledger, &page.user);
    let mut notice = None;
    if let Action::Undo(change) = action {
        ledger.undo(user.id, change, Origin::Page).await?;
        notice = Some("The import was undone.");
    }
    let upload = open_statement(&app.store, user.id, &file).await?;
    let mut outcome = ledger.preview_import(user, &upload, &options).await;
    if let (Action::Apply(shown), Ok(Outcome::Ready(preview))) = (&action, &mut outcome) {
        notice = Some(CHANGED_MEANWHILE);
        if !preview.changes.is_empty() && preview.fingerprint() == *shown {
            match ledger.apply_import(user.id, preview, Origin::Import).await {
                Err(ledger::Error::Stale { .. }) => {
                    outcome = ledger.preview_import(user, &upload, &options).await;
                }
                applied => (preview.report.change, notice) = (Some(applied?.id), None),
            }
        }
    }
    let (outcome, problem) = match outcome {
        Ok(outcome) => (Some(outcome), None),
        Err(error) if error.is_internal() => return Err(error.into()),
        Err(error) => (None, Some(error.to_string())),
    };
    let mut table = outcome.as_ref().and_then(Outcome::table).cloned();
    if table.is_none() && options.columns.is_some() {
        // The columns that were chosen cannot be read, and must stay there to be put right.
        let unaided = Options {
            columns: None,
            ..options.clone()
        };
        let unaided = ledger.preview_import(user, &upload, &unaided).await.ok();
        table = unaided.as_ref().and_then(Outcome::table).cloned();
    }
    let accounts = ledger.catalog(user.id).await?.accounts;
    html(FileView {
        file,
        name: upload.name,
        options,
        outcome,
        problem,
        notice,
        table,
        accounts,
        page,
    })
}
