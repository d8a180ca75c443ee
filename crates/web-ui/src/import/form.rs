//! The fields of one file's form.

use std::collections::HashSet;

use importer::{Columns, DateOrder, FeesAre, Options, PositiveIs, Role};
use ledger::ChangeId;
use serde::{Deserialize, Serialize};

use crate::fields::given;
use crate::{Error, Result};

pub enum Action {
    Preview,
    Apply {
        /// Of the preview that was shown.
        fingerprint: String,
    },
    Undo(ChangeId),
}

pub struct Submitted {
    pub file: String,
    pub password: String,
    pub options: Options,
    pub action: Action,
}

/// As the browser sends it. An empty field is not given.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FileForm {
    file: String,
    /// Of a PDF. The form sends it each time, since the server does not keep it.
    pdf_password: String,
    account: String,
    kind: String,
    currency: String,
    date_order: Option<DateOrder>,
    positive_is: Option<PositiveIs>,
    fees: Option<FeesAre>,
    /// The role of each column.
    column: Vec<Role>,
    /// The roles that the form opened with, as [`words`].
    detected: String,
    /// Given when the user says that those roles are right.
    confirm_columns: String,
    /// The key of each offer, and of each that is ticked.
    offered: Vec<String>,
    take: HashSet<String>,
    restore_deleted: String,
    closing_balance: String,
    apply: String,
    undo: String,
}

impl Submitted {
    pub fn read(form: FileForm) -> Result<Self> {
        let columns = Columns(form.column);
        let is_corrected = form.detected != words(&columns);
        let is_confirmed = given(&form.confirm_columns).is_some();
        // Columns that were merely left as detected are no answer, and are not remembered.
        let is_answer = !columns.0.is_empty() && (is_corrected || is_confirmed);
        let choices = form
            .offered
            .iter()
            .map(|key| (key.clone(), form.take.contains(key)));
        let options = Options {
            account: given(&form.account).map(Into::into),
            kind: given(&form.kind).map(str::parse).transpose()?,
            currency: given(&form.currency).map(str::parse).transpose()?,
            date_order: form.date_order,
            positive_is: form.positive_is,
            fees: form.fees,
            columns: is_answer.then_some(columns),
            merge: true,
            follow_other_files: true,
            restore_deleted: given(&form.restore_deleted).is_some(),
            closing_balance: given(&form.closing_balance).map(Into::into),
            choices: choices.collect(),
        };
        let action = if let Some(fingerprint) = given(&form.apply) {
            Action::Apply {
                fingerprint: fingerprint.into(),
            }
        } else if let Some(change) = given(&form.undo) {
            let id = change.parse().map_err(|_| Error::not_found("change"))?;
            Action::Undo(ChangeId(id))
        } else {
            Action::Preview
        };
        Ok(Self {
            file: given(&form.file).ok_or(Error::not_found("file"))?.into(),
            password: form.pdf_password,
            options,
            action,
        })
    }
}

/// An enum's value in a form.
pub fn word(value: &impl Serialize) -> String {
    serde_json::json!(value)
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

pub fn words(columns: &Columns) -> String {
    columns.0.iter().map(word).collect::<Vec<_>>().join(" ")
}
