//! The search box and pages of a long list in Settings.

use ledger::text::fold;
use serde::Deserialize;

use crate::page::Page;
use crate::pager::Pager;
use crate::reply::encoded;

pub const PAGE_SIZE: usize = 100;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Search {
    pub q: String,
    page: usize,
}

impl Search {
    pub fn finds(&self, text: &str) -> bool {
        fold(text).contains(&fold(self.q.trim()))
    }

    /// `count` is of all that it found.
    pub fn pager(&self, page: &Page, count: usize) -> Pager {
        let address = format!("{}?q={}", page.path, encoded(&self.q));
        Pager::new(page, &address, self.page, PAGE_SIZE, count)
    }
}
