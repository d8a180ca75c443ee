//! Forms that edit the ledger: their fields, and which of them the user changed.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use jiff::civil::Date;
use ledger::text::{clip, tidy};
use ledger::{Catalog, CategoryId, Currency, Locale, Money};
use serde::Deserialize;

use crate::{Error, Result};

const MAX_QUOTED_CHARS: usize = 200;

/// A form's text, by name. An edit form also sends `was`: what it held when it opened.
#[derive(Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct Fields(BTreeMap<String, String>);

impl Fields {
    pub fn of<const N: usize>(fields: [(&str, &str); N]) -> Self {
        let tidied = fields.map(|(name, text)| (name.to_owned(), tidy(text)));
        Self(BTreeMap::from(tidied))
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
    pub fn edits(&self, now: Self) -> Result<Edits> {
        let was: Self = serde_json::from_str(self.get("was"))
            .map_err(|_| Error::refused("This form is incomplete. Open it again."))?;
        let mut changed = BTreeMap::new();
        for (name, original) in &was.0 {
            let Some(submitted) = self.0.get(name).map(|text| tidy(text)) else {
                continue;
            };
            let stored = now.get(name);
            let is_edited = submitted != *original && submitted != stored;
            if !is_edited {
                continue;
            }
            if stored != original {
                let what = name.replace('_', " ").replace("tags", "list of tags");
                let mut conflict = changed_meanwhile(&what);
                conflict.message += &format!(" It is now “{}”.", clip(stored, MAX_QUOTED_CHARS));
                return Err(conflict);
            }
            changed.insert(name.clone(), submitted);
        }
        Ok(Edits { changed, now })
    }
}

/// What the user changed in a form, and what its fields hold in the ledger.
pub struct Edits {
    changed: BTreeMap<String, String>,
    now: Fields,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.changed.is_empty()
    }

    /// Of the changed fields.
    pub fn names(&self) -> Vec<&str> {
        self.changed.keys().map(String::as_str).collect()
    }

    pub fn changed(&self, name: &str) -> Option<&str> {
        self.changed.get(name).map(String::as_str)
    }

    /// What the field holds once the form is saved.
    pub fn latest(&self, name: &str) -> &str {
        self.changed(name).unwrap_or(self.now.get(name))
    }
}

/// An amount as a form shows it, with no currency.
pub fn number_field(amount: Money, locale: &Locale) -> String {
    locale.number(&amount.decimal())
}

/// A category as a form shows it: empty for none.
pub fn category_field(catalog: &Catalog, id: Option<CategoryId>) -> &str {
    let category = id.and_then(|id| catalog.category(id));
    category.map_or("", |category| &category.name)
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
    let amount = given(text).unwrap_or("0");
    Ok(Money::parse_in(amount, currency, locale)?)
}

/// A field that was left empty is not given.
pub fn given(field: &str) -> Option<&str> {
    let text = field.trim();
    if text.is_empty() { None } else { Some(text) }
}
