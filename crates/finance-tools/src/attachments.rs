//! What the model is told about a file that the user attaches to a message.

use std::fmt::Display;

use agent::{Attached, File};
use importer::{Brief, Need, Options, Outcome, ReadError, Report, Upload};
use ledger::text::clip;
use ledger::{Ledger, Locale};
use store::User;

use crate::tools::files::FileUses;
use crate::tools::import::facts_in_words;

/// The model never gets more of a statement than these few rows.
const MAX_SAMPLES: usize = 3;
const MAX_SAMPLE_CHARS: usize = 120;

/// The error is for the user, and says why the file cannot be attached.
pub(crate) async fn introduce(
    ledger: &Ledger,
    user: &User,
    file: &File,
) -> Result<Attached, String> {
    let upload = Upload::new(&file.name, file.content.clone());
    let outcome = importer::preview(ledger, user, &upload, &Options::default()).await;
    if file.is_document() && !is_statement(&outcome) {
        introduce_document(ledger, user, file, outcome.err()).await
    } else {
        introduce_statement(user, file, outcome)
    }
}

/// A bill has dates and amounts too, but nothing that says which way they go.
fn is_statement(outcome: &importer::Result<Outcome>) -> bool {
    match outcome {
        Ok(Outcome::Ready(_)) => true,
        Ok(Outcome::Needs(question)) => !question.needs.contains(&Need::Sign),
        Err(_) => false,
    }
}

/// `problem` is why it was not read as a statement.
async fn introduce_document(
    ledger: &Ledger,
    user: &User,
    file: &File,
    problem: Option<importer::Error>,
) -> Result<Attached, String> {
    let File { id, name, .. } = file;
    if problem
        .as_ref()
        .is_some_and(importer::Error::wants_password)
    {
        return Err(format!(
            "{name} needs a password. Open it on the Import page, where the password is not kept."
        ));
    }
    let disagreement = problem
        .filter(|error| matches!(error, importer::Error::Unreadable(ReadError::Disagrees(_))))
        .map(|error| error.to_string());
    let remark = disagreement.as_ref().map_or_else(String::new, |how| {
        format!(" If it is a bank statement, tell the user that it does not add up: {how:?}")
    });
    let uses = FileUses::of(ledger, user.id, file)
        .await
        .map_err(|error| unavailable(file, error))?;
    let advice = if uses.rows.is_empty() && !uses.is_imported {
        "To record it, use log_document, never log_transactions."
    } else {
        "It is in the ledger already: say so, and do not record it again with any tool."
    };
    Ok(Attached {
        note: format!("Attached image or PDF {name:?}, file id {id}. {advice}{remark}"),
        skill: Some("receipts".into()),
        is_read_by_host: false,
        problem: disagreement,
    })
}

fn introduce_statement(
    user: &User,
    file: &File,
    outcome: importer::Result<Outcome>,
) -> Result<Attached, String> {
    let File { id, name, .. } = file;
    let about = match outcome {
        Ok(Outcome::Ready(preview)) => outline(&preview.report, &Locale::new(&user.locale)),
        Ok(Outcome::Needs(question)) => format!("It cannot settle this: {}", question.message),
        Err(error) if error.is_internal() => return Err(unavailable(file, error)),
        Err(error) => {
            return Err(format!(
                "{name} is not a statement that can be read, an image or a PDF. {error}"
            ));
        }
    };
    Ok(Attached {
        note: format!("Attached statement {name:?}, file id {id}, not imported yet. {about}"),
        skill: Some("import-statement".into()),
        is_read_by_host: true,
        problem: None,
    })
}

fn outline(report: &Report, locale: &Locale) -> String {
    let mut text = facts_in_words(report, locale).join("; ");
    for row in report.samples.iter().take(MAX_SAMPLES) {
        // A long payee must not push the amount off the end.
        let row = Brief {
            payee: clip(&row.payee, MAX_SAMPLE_CHARS / 2),
            ..row.clone()
        };
        let sample = clip(&row.in_words(locale), MAX_SAMPLE_CHARS);
        text += &format!("\nSample row: {sample:?}");
    }
    text
}

fn unavailable(file: &File, cause: impl Display) -> String {
    tracing::error!(%cause, "an attached file could not be read");
    format!(
        "{} could not be read just now. Nothing was sent. Try again.",
        file.name
    )
}
