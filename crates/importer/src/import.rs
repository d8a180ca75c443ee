//! The ways in.

use std::sync::Arc;

use ledger::{Ledger, Origin};
use store::User;
use tokio::task::spawn_blocking;

use crate::context::Context;
use crate::error::Result;
use crate::input::{Options, ReadStatement};
use crate::plan::plan;
use crate::preview::{Outcome, Preview};
use crate::rates::plan_rates;
use crate::read::{self, Reading};
use crate::upload::Upload;

/// How often an import is worked out, when other changes keep getting in first.
const MAX_ATTEMPTS: usize = 5;

/// Reads a bank's file or the ECB's rates, and works out the import. Changes nothing.
pub async fn preview(
    ledger: &Ledger,
    user: &User,
    upload: &Upload,
    options: &Options,
) -> Result<Outcome> {
    if statements::is_ecb_rates(&upload.bytes) {
        let preview = plan_rates(ledger, user, upload, |_| true).await?;
        return Ok(Outcome::Ready(Box::new(preview)));
    }
    let mut upload = upload.clone();
    upload.open().await?;
    let (context, draft) = Context::load(ledger, user, options).await?;
    let reading = {
        let context = Arc::clone(&context);
        spawn_blocking(move || read::read_upload(&context, &upload)).await??
    };
    match reading {
        Reading::Ask(question) => Ok(Outcome::Needs(question)),
        Reading::Read(statement) => {
            let preview = plan(ledger, context, draft, statement).await?;
            Ok(Outcome::Ready(Box::new(preview)))
        }
    }
}

/// [`preview()`] for rows that the caller has read. They raise no question, so the options about
/// dates, signs and columns are not used.
pub async fn preview_statement(
    ledger: &Ledger,
    user: &User,
    statement: ReadStatement,
    options: &Options,
) -> Result<Preview> {
    let (context, draft) = Context::load(ledger, user, options).await?;
    let statement = {
        let context = Arc::clone(&context);
        spawn_blocking(move || read::complete(&context, statement)).await??
    };
    plan(ledger, context, draft, statement).await
}

/// Previews and applies in one step. [`Report::change`](crate::Report::change) is set if anything
/// was saved.
pub async fn import(
    ledger: &Ledger,
    user: &User,
    upload: &Upload,
    options: &Options,
    origin: Origin,
) -> Result<Outcome> {
    import_if(ledger, user, upload, options, origin, |_| true).await
}

/// [`import()`], unless it would no longer do what the preview with this fingerprint showed. Then
/// nothing is saved, and the outcome is the new preview.
pub async fn import_as_shown(
    ledger: &Ledger,
    user: &User,
    upload: &Upload,
    options: &Options,
    fingerprint: &str,
) -> Result<Outcome> {
    let is_as_shown = |preview: &Preview| preview.fingerprint() == fingerprint;
    import_if(ledger, user, upload, options, Origin::Import, is_as_shown).await
}

async fn import_if(
    ledger: &Ledger,
    user: &User,
    upload: &Upload,
    options: &Options,
    origin: Origin,
    is_wanted: impl Fn(&Preview) -> bool,
) -> Result<Outcome> {
    let mut attempts = 0;
    loop {
        attempts += 1;
        let mut outcome = preview(ledger, user, upload, options).await?;
        if let Outcome::Ready(preview) = &mut outcome
            && !preview.changes.is_empty()
            && is_wanted(preview)
        {
            match preview.apply(ledger, user.id, origin).await {
                Ok(applied) => preview.report.change = Some(applied.id),
                Err(error) if error.is_stale() && attempts < MAX_ATTEMPTS => continue,
                Err(error) => return Err(error),
            }
        }
        return Ok(outcome);
    }
}
