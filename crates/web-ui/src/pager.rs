//! Previous and next, for a long list.

use askama::Template;
use serde::Deserialize;

use crate::page::Page;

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
    place: String,
    is_in_dialog: bool,
}

impl Pager {
    /// A page past either end is the nearest real one.
    pub fn new(page: &Page, address: &str, wanted: usize, size: usize, count: usize) -> Self {
        let last = count.div_ceil(size).max(1);
        let number = wanted.clamp(1, last);
        let skipped = (number - 1) * size;
        let [first, end, count] = [skipped + 1, count.min(skipped + size), count]
            .map(|count| page.locale.number(&count.to_string()));
        let address = format!("{address}{}", if address.contains('?') { '&' } else { '?' });
        let place = format!("{first}–{end} of {count}");
        Self {
            address,
            number,
            last,
            skipped,
            place,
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
