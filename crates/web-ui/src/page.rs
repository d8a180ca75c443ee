//! What every page shares: its frame, and the user's formats.

use std::borrow::Borrow;

use askama::Template;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::Html;
use jiff::Timestamp;
use jiff::civil::Date;
use ledger::{Locale, Money};
use reports::Gap;
use store::User;

use crate::{App, Error, Result, dates};

/// Each page's address, icon and name.
pub const SECTIONS: [(&str, &str, &str); 10] = [
    ("/", "chat", "Chat"),
    ("/overview", "overview", "Overview"),
    ("/accounts", "bank", "Accounts"),
    ("/transactions", "list", "Transactions"),
    ("/budgets", "budget", "Budgets"),
    ("/recurring", "repeat", "Recurring"),
    ("/import", "upload", "Import"),
    ("/activity", "clock", "Activity"),
    ("/skills", "book", "Skills"),
    ("/settings", "sliders", "Settings"),
];

/// An extractor. `layout.html` expects it as the field `page`.
pub struct Page {
    pub user: User,
    pub locale: Locale,
    pub today: Date,
    pub path: String,
    /// How many approvals await the user.
    pub pending: i64,
    /// How many chats their tasks have left for them to read.
    pub unread: i64,
}

impl FromRequestParts<App> for Page {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let Some(user) = parts.extensions.get::<User>().cloned() else {
            return Err(Error::internal("an open route cannot draw a user's page"));
        };
        let pending = app.agent.pending_approval_count(user.id).await?;
        Ok(Self {
            locale: Locale::new(&user.locale),
            today: user.today(app.store.clock()),
            path: parts.uri.path().to_owned(),
            pending,
            unread: app.agent.unread_thread_count(user.id).await?,
            user,
        })
    }
}

impl Page {
    pub fn is_in(&self, section: &str) -> bool {
        match section {
            "/" => self.path == "/" || self.path.starts_with("/chat") || self.path == "/tasks",
            "/overview" => self.path == "/overview" || self.path == "/reports",
            _ => self.path.starts_with(section),
        }
    }

    /// It takes a value or a reference, since templates pass either.
    pub fn money(&self, money: impl Borrow<Money>) -> String {
        self.locale.money(*money.borrow())
    }

    pub fn date(&self, date: impl Borrow<Date>) -> String {
        dates::written(*date.borrow(), &self.user.locale)
    }

    pub fn gaps_warning(&self, gaps: &[Gap]) -> Option<String> {
        Gap::warning_with(gaps, &|date| self.date(date))
    }

    pub fn dates_in(&self, text: &str) -> String {
        dates::in_text(text, &self.user.locale)
    }

    /// A moment, in the user's time zone.
    pub fn time(&self, milliseconds: impl Borrow<i64>) -> String {
        let moment = Timestamp::from_millisecond(*milliseconds.borrow())
            .unwrap_or_default()
            .to_zoned_datetime(self.user.zone());
        let pattern = if self.user.locale == "en-US" {
            "%-I:%M %p"
        } else {
            "%H:%M"
        };
        format!("{}, {}", self.date(moment.date()), moment.strftime(pattern))
    }
}

pub fn html(template: impl Template) -> Result<Html<String>> {
    Ok(Html(template.render()?))
}
