//! The fields of one file's form.

use ledger::import::{Columns, Options};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::page::given;
use crate::{Error, Result};

pub enum Action {
    Preview,
    /// With the fingerprint of the preview that was shown.
    Apply(String),
    Undo(i64),
}

pub struct Submitted {
    pub file: String,
    pub options: Options,
    pub action: Action,
}

impl Submitted {
    pub fn read(fields: &[(String, String)]) -> Result<Self> {
        let all = |name: &'static str| {
            fields
                .iter()
                .filter(move |field| field.0 == name)
                .filter_map(|field| given(&field.1))
        };
        let one = |name| all(name).next();
        let columns = Columns(all("column").map(from_word).collect::<Result<_>>()?);
        // Columns that are as they were detected are no answer, and are not remembered.
        let is_corrected = !columns.0.is_empty() && one("detected") != Some(&words(&columns));
        let choices = all("offered").map(|key| (key.into(), all("take").any(|taken| taken == key)));
        let options = Options {
            account: one("account").map(Into::into),
            kind: one("kind").map(str::parse).transpose()?,
            currency: one("currency").map(str::parse).transpose()?,
            date_order: one("date_order").map(from_word).transpose()?,
            positive_is: one("positive_is").map(from_word).transpose()?,
            columns: is_corrected.then_some(columns),
            merge: true,
            restore_deleted: one("restore_deleted").is_some(),
            choices: choices.collect(),
        };
        let action = match (one("apply"), one("undo")) {
            (Some(fingerprint), _) => Action::Apply(fingerprint.into()),
            (_, Some(change)) => {
                Action::Undo(change.parse().map_err(|_| Error::not_found("change"))?)
            }
            _ => Action::Preview,
        };
        Ok(Self {
            file: one("file").ok_or(Error::not_found("file"))?.into(),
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

fn from_word<T: DeserializeOwned>(word: &str) -> Result<T> {
    serde_json::from_value(word.into()).map_err(Error::refused)
}
