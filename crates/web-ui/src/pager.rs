//! Previous and next, for a long list.

use askama::Template;
use serde::Deserialize;

use crate::page::Page;

/// The page that an address asks for.
#[derive(Deserialize)]
pub struct Wanted {
    #[serde(default)]
    pub page: usize,
}

#[derive(Template)]
#[template(path = "pager.html")]
pub struct Pager {
    /// Ends where `page=2` can follow.
    address: String,
    number: usize,
    last: usize,
    pub skipped: usize,
    /// Such as "51–100 of 1,200".
    position: String,
    is_in_dialog: bool,
}

impl Pager {
    /// A page past either end is the nearest real one.
    pub fn new(page: &Page, address: &str, wanted: usize, size: usize, count: usize) -> Self {
        let last = count.div_ceil(size).max(1);
        let number = wanted.clamp(1, last);
        let skipped = (number - 1) * size;
        let written = |number: usize| page.locale.number(&number.to_string());
        let first_shown = written(skipped + 1);
        let last_shown = written(count.min(skipped + size));
        let separator = if address.contains('?') { '&' } else { '?' };
        Self {
            address: format!("{address}{separator}"),
            number,
            last,
            skipped,
            position: format!("{first_shown}–{last_shown} of {}", written(count)),
            is_in_dialog: false,
        }
    }

    pub fn in_dialog(self) -> Self {
        Self {
            is_in_dialog: true,
            ..self
        }
    }
}
