//! A user's home currency, locale and time zone, as the first visit and the Profile tab set them.

use jiff::tz::TimeZone;
use ledger::{Currency, Origin};
use serde::Deserialize;
use store::User;

use crate::fields::given;
use crate::{App, Error, Result};

const MAX_LOCALE_BYTES: usize = 35;

/// An empty locale or time zone stays as it is.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RegionForm {
    currency: String,
    locale: String,
    time_zone: String,
}

impl RegionForm {
    pub fn ignore_unknown_time_zone(&mut self) {
        if TimeZone::get(&self.time_zone).is_err() {
            self.time_zone.clear();
        }
    }

    /// Returns the user as they now are.
    pub async fn save(&self, app: &App, mut user: User) -> Result<User> {
        let currency: Currency = self.currency.parse()?;
        if let Some(name) = given(&self.time_zone) {
            user.time_zone = checked_time_zone(name)?;
        }
        if let Some(tag) = given(&self.locale) {
            user.locale = checked_locale(tag)?;
        }
        app.store
            .set_region(user.id, &user.time_zone, &user.locale)
            .await?;
        set_home_currency(app, &user, currency).await?;
        Ok(user)
    }
}

fn checked_time_zone(name: &str) -> Result<String> {
    match TimeZone::get(name) {
        Ok(zone) => Ok(zone.iana_name().unwrap_or("UTC").to_owned()),
        Err(_) => Err(Error::refused(format!(
            "{name} is not a time zone. Use a name such as Europe/Lisbon."
        ))),
    }
}

fn checked_locale(tag: &str) -> Result<String> {
    let is_word = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric());
    if tag.len() > MAX_LOCALE_BYTES || !tag.split('-').all(is_word) {
        return Err(Error::refused("A locale looks like en-GB or de-DE."));
    }
    Ok(tag.to_owned())
}

async fn set_home_currency(app: &App, user: &User, currency: Currency) -> Result<()> {
    let mut draft = app.ledger.draft(user).await?;
    draft.set_home_currency(currency)?;
    let changes = draft.finish_as(format!("Set the home currency to {currency}"));
    if !changes.is_empty() {
        app.ledger.apply(user.id, &changes, Origin::Page).await?;
    }
    Ok(())
}
