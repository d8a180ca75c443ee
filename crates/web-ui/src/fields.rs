//! Forms that edit the ledger: their fields, and which of them the user changed.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use axum::response::Response;
use jiff::civil::Date;
use ledger::text::{clip, tidy};
use ledger::{Currency, Door, Draft, Locale, Money};
use serde::Deserialize;
use store::User;

use crate::page::{changed, given, toast};
use crate::{App, Error, Result};

/// A form's text, by name. An edit form also sends `was`: what it held when it opened.
#[derive(Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct Fields(BTreeMap<String, String>);

impl Fields {
    pub fn of<const N: usize>(fields: [(&str, &str); N]) -> Self {
        Self(
            fields
                .into_iter()
                .map(|(name, text)| (name.into(), tidy(text)))
                .collect(),
        )
    }

    pub fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", |text| text)
    }

    pub fn is(&self, name: &str, text: impl AsRef<str>) -> bool {
        self.get(name) == text.as_ref()
    }

    /// The value of the hidden field `was`.
    pub fn json(&self) -> String {
        serde_json::json!(self.0).to_string()
    }

    /// The fields that the user changed. The others keep whatever they hold `now`, so a form that
    /// was open for a while overwrites nothing newer.
    pub fn edits(&self, now: &Self) -> Result<BTreeMap<String, String>> {
        let was: Self = serde_json::from_str(self.get("was"))
            .map_err(|_| Error::refused("This form is incomplete. Open it again."))?;
        let mut edits = BTreeMap::new();
        for (name, old) in &was.0 {
            let Some(new) = self.0.get(name).map(|text| tidy(text)) else {
                continue;
            };
            if new == *old || new == now.get(name) {
                continue;
            }
            if old != now.get(name) {
                return Err(changed_meanwhile(&name.replace('_', " ")));
            }
            edits.insert(name.clone(), new);
        }
        Ok(edits)
    }
}

pub fn changed_meanwhile(what: &str) -> Error {
    let message = format!(
        "The {what} was changed elsewhere after you opened this form. Nothing was saved. Open it \
         again to see the change."
    );
    Error::new(StatusCode::CONFLICT, message)
}

pub fn date(text: &str) -> Result<Date> {
    text.trim().parse().map_err(|_| {
        Error::refused(format!(
            "{:?} is not a date. Write it like 2026-03-31.",
            clip(text, 40)
        ))
    })
}

/// Zero if it was left empty.
pub fn amount_or_zero(text: &str, currency: Currency, locale: &Locale) -> Result<Money> {
    Ok(Money::parse_in(
        given(text).unwrap_or("0"),
        currency,
        locale,
    )?)
}

/// [`save`](crate::page::save), under a summary that says more than a count of rows.
pub async fn save_as(app: &App, user: &User, draft: Draft, summary: String) -> Result<Response> {
    match draft.finish_as(summary) {
        changes if changes.is_empty() => Ok(toast("Nothing needed changing.")),
        changes => Ok(changed(
            &app.ledger.apply(user.id, &changes, Door::Page).await?,
        )),
    }
}
