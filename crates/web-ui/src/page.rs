//! What every page shares: its frame, the user's formats, and the replies that htmx acts on.

use askama::Template;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use jiff::Timestamp;
use jiff::civil::Date;
use ledger::{Applied, Door, Draft, Locale, Money};
use store::User;

use crate::{App, Error, Result, dates};

/// Each page's address, icon and name.
pub const SECTIONS: [(&str, &str, &str); 9] = [
    ("/", "chat", "Chat"),
    ("/overview", "overview", "Overview"),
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
}

impl FromRequestParts<App> for Page {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let user: User = parts
            .extensions
            .get()
            .cloned()
            .ok_or_else(|| Error::internal("a page outside require_user"))?;
        let pending = app.agent.pending_approval_count(user.id).await?;
        Ok(Self {
            locale: Locale::new(&user.locale),
            today: user.today(app.store.clock()),
            path: parts.uri.path().to_owned(),
            pending,
            user,
        })
    }
}

impl Page {
    pub fn is_in(&self, section: &str) -> bool {
        self.path == section
            || self
                .path
                .starts_with(if section == "/" { "/chat" } else { section })
    }

    pub fn money(&self, money: impl std::borrow::Borrow<Money>) -> String {
        self.locale.money(*money.borrow())
    }

    pub fn date(&self, date: impl std::borrow::Borrow<Date>) -> String {
        dates::written(*date.borrow(), &self.user.locale)
    }

    pub fn dates_in(&self, text: &str) -> String {
        dates::in_text(text, &self.user.locale)
    }

    /// A moment, in the user's time zone.
    pub fn time(&self, milliseconds: impl std::borrow::Borrow<i64>) -> String {
        let moment = Timestamp::from_millisecond(*milliseconds.borrow())
            .unwrap_or_default()
            .to_zoned_datetime(self.user.zone());
        let clock = if self.user.locale == "en-US" {
            "%-I:%M %p"
        } else {
            "%H:%M"
        };
        format!("{}, {}", self.date(moment.date()), moment.strftime(clock))
    }
}

/// One of the symbols in `web/icons.svg`.
pub fn icon(name: &str) -> askama::filters::Safe<String> {
    let folder = crate::assets::folder();
    askama::filters::Safe(format!(
        r#"<svg class="icon" aria-hidden="true"><use href="{folder}/icons.svg#{name}"/></svg>"#
    ))
}

pub fn html(template: impl Template) -> Result<Html<String>> {
    Ok(Html(template.render()?))
}

/// Fires an event in the page.
pub fn announce(event: &'static str) -> Response {
    (StatusCode::NO_CONTENT, [("hx-trigger", event)]).into_response()
}

/// Closes any dialog and redraws the page in place.
pub fn refresh() -> Response {
    announce("changed")
}

pub fn go_to(path: &str) -> Response {
    (StatusCode::NO_CONTENT, [("hx-redirect", path)]).into_response()
}

#[derive(Template)]
#[template(path = "toast.html")]
struct Toast<'a> {
    message: &'a str,
    undo: Option<i64>,
}

fn toast_with(toast: Toast) -> Response {
    let headers = [
        ("hx-trigger", "changed"),
        ("hx-retarget", "#toasts"),
        ("hx-reswap", "innerHTML"),
    ];
    (headers, html(toast)).into_response()
}

/// [`refresh`], with a passing message.
pub fn toast(message: &str) -> Response {
    toast_with(Toast {
        message,
        undo: None,
    })
}

/// [`toast`], with a button that undoes the change.
pub fn changed(applied: &Applied) -> Response {
    toast_with(Toast {
        message: &applied.summary,
        undo: Some(applied.id),
    })
}

/// How a page writes to the ledger.
pub async fn save(app: &App, user: &User, draft: Draft) -> Result<Response> {
    let changes = draft.finish();
    if changes.is_empty() {
        return Ok(toast("Nothing needed changing."));
    }
    Ok(changed(
        &app.ledger.apply(user.id, &changes, Door::Page).await?,
    ))
}

/// The header that saves a response as a file.
pub fn download(name: &str) -> [(HeaderName, String); 1] {
    let encoded: String = url::form_urlencoded::byte_serialize(name.as_bytes()).collect();
    [(
        header::CONTENT_DISPOSITION,
        format!(
            "attachment; filename*=UTF-8''{}",
            encoded.replace('+', "%20").replace('*', "%2A")
        ),
    )]
}

/// A form field that was left empty is not given.
pub fn given(field: &str) -> Option<&str> {
    Some(field.trim()).filter(|text| !text.is_empty())
}
