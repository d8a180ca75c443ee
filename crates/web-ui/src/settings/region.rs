//! A user's home currency, locale and time zone, as the first visit and the Profile tab set them.

use jiff::tz::TimeZone;
use ledger::{Currency, Origin};
use store::User;

use super::locale_tag;
use crate::{App, Error, Result};

/// Whatever is `None` stays as it is.
pub struct RegionChange {
    currency: Option<Currency>,
    locale: Option<String>,
    time_zone: Option<String>,
}

impl RegionChange {
    /// From what a user typed, by the name of the field.
    pub fn typed<'a>(field: impl Fn(&str) -> Option<&'a str>) -> Result<Self> {
        Ok(Self {
            currency: field("currency").map(str::parse).transpose()?,
            locale: field("locale").map(locale_tag::parse_typed).transpose()?,
            time_zone: field("time_zone").map(parse_time_zone).transpose()?,
        })
    }

    /// The browser gave the locale and the zone unseen, so one that is unknown is no error.
    pub fn detected(currency: Option<Currency>, locale: &str, time_zone: &str) -> Self {
        Self {
            currency,
            locale: locale_tag::parse(locale),
            time_zone: parse_time_zone(time_zone).ok(),
        }
    }

    /// Returns the user as they now are.
    pub async fn save(self, app: &App, mut user: User) -> Result<User> {
        user.time_zone = self.time_zone.unwrap_or(user.time_zone);
        user.locale = self.locale.unwrap_or(user.locale);
        app.store
            .set_region(user.id, &user.time_zone, &user.locale)
            .await?;
        if let Some(currency) = self.currency {
            set_home_currency(app, &user, currency).await?;
        }
        Ok(user)
    }
}

fn parse_time_zone(name: &str) -> Result<String> {
    match TimeZone::get(name) {
        Ok(zone) => Ok(zone.iana_name().unwrap_or("UTC").to_owned()),
        Err(_) => Err(Error::refused(format!(
            "{name} is not a time zone. Use a name such as Europe/Lisbon."
        ))),
    }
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
