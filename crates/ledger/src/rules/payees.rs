//! The merchant that a bank's text names.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use merchants::{Merchant, Region};

use crate::money::Currency;
use crate::text::{MAX_LABEL_CHARS, clip, tidy};

/// Texts with a reference in them never repeat, so the cache starts anew at this size.
const MAX_CACHED_TEXTS: usize = 20_000;

/// A shorter name starts others by chance.
const MIN_CUT_NAME_BYTES: usize = 6;

#[derive(Default)]
pub(super) struct MerchantCache(RefCell<HashMap<(String, Currency), Merchant>>);

impl MerchantCache {
    pub fn get(&self, text: &str, currency: Currency) -> Merchant {
        let mut cache = self.0.borrow_mut();
        if cache.len() >= MAX_CACHED_TEXTS {
            cache.clear();
        }
        let entry = cache.entry((text.to_owned(), currency));
        entry.or_insert_with(|| merchant_of(text, currency)).clone()
    }
}

pub fn merchant_of(text: &str, currency: Currency) -> Merchant {
    let merchant = merchants::identify(text, Region::of_currency(currency.code()));
    Merchant {
        name: as_payee(&merchant.name),
        ..merchant
    }
}

/// The payee of which `cut` is the start, unless it is the start of several unlike ones.
pub fn whole_name<'a>(cut: &str, payees: &'a BTreeSet<String>) -> Option<&'a str> {
    if cut.len() < MIN_CUT_NAME_BYTES {
        return None;
    }
    let mut longer = payees
        .range(cut.to_owned()..)
        .filter(|payee| *payee != cut)
        .take_while(|payee| payee.starts_with(cut));
    let shortest = longer.next()?;
    longer
        .all(|payee| payee.starts_with(shortest))
        .then_some(shortest)
}

/// The bank's text without its noise. Saved rules match it, so it does not follow the merchant's name.
pub fn cleaned_text(bank_text: &str) -> String {
    as_payee(&statements::clean_payee(bank_text))
}

fn as_payee(name: &str) -> String {
    clip(&tidy(name), MAX_LABEL_CHARS)
}
