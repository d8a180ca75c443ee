//! Weighing what a text says of its merchant.

use statements::clean_payee;

use crate::brands::{self, Brand, Found};
use crate::descriptor;
use crate::details::without_details;
use crate::namesakes::trade_of_namesake;
use crate::people::starts_with_owner;
use crate::places::{Name, ends_name, without_place};
use crate::trades::{self, Trade};
use crate::words::{is_number, words};
use crate::{Category, Region};

/// After a shop's name, these mean its bank or its card.
const BANKING_WORDS: [&str; 9] = [
    "bank",
    "banque",
    "banco",
    "card",
    "creditcard",
    "credit",
    "storecard",
    "financial",
    "finance",
];
/// What follows these is a person's name.
const PERSON_SERVICES: [&str; 8] = [
    "zelle",
    "venmo",
    "bizum",
    "swish",
    "tikkie",
    "etransfer",
    "payid",
    "transfer",
];
/// Beside these, a word such as "vacation" says what money is saved for.
const SAVING_WORDS: [&str; 5] = ["transfer", "xfer", "tfr", "savings", "fund"];
/// So little of a word that was cut short may start any other, as "bar" does "barbershop".
const MAX_STUMP_LETTERS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Merchant {
    /// A brand's usual name, else the text without its noise.
    pub name: String,
    /// Of money paid to it.
    pub category: Option<Category>,
    /// The bank had no room for the end of the name.
    pub is_cut_short: bool,
}

pub fn identify(bank_text: &str, region: Region) -> Merchant {
    let descriptor = descriptor::read(bank_text);
    let mut merchant = by_name(&descriptor.text, region);
    if let Some(served) = descriptor.processors_trade {
        // A restaurant's till is better evidence than a name, unless that says what kind it is.
        let is_cafe = served == Category::Dining && merchant.category == Some(Category::Coffee);
        if !is_cafe {
            merchant.category = Some(served);
        }
    }
    merchant
}

fn by_name(text: &str, region: Region) -> Merchant {
    let text_words = words(text);
    let text_trade = trades::find(&text_words, region).filter(|trade| !trade.is_weak);
    // A bank's fee may name the shop at which it arose.
    let is_fee = text_trade.is_some_and(|trade| trade.category == Category::Fees);
    let is_to_person = text_words
        .first()
        .is_some_and(|word| PERSON_SERVICES.contains(&word.as_str()));
    let may_be_brand = !is_fee && !is_to_person && !starts_with_owner(&text_words);

    // Most purchases end here, which saves cleaning the text.
    let is_plain = brands::at_start(&text_words, region)
        .first()
        .is_some_and(Found::needs_no_evidence);
    if may_be_brand
        && is_plain
        && trade_of_namesake(&text_words, region).is_none()
        && let Some(merchant) = brand_at_start(&text_words, text_trade, region)
    {
        return merchant;
    }

    let Name {
        text: name,
        is_cut_short,
    } = without_place(&clean_payee(text), region);
    let name_words = words(&name);
    let is_saved = text_words
        .iter()
        .any(|word| SAVING_WORDS.contains(&word.as_str()));
    let needs_strong_word = is_cut_short || is_saved;
    let whole_words = match name_words.split_last() {
        Some((last, before)) if is_cut_short && last.len() <= MAX_STUMP_LETTERS => before,
        _ => &name_words[..],
    };
    let name_trade =
        trades::find(whole_words, region).filter(|trade| !(trade.is_weak && needs_strong_word));
    let by_trade = |trade: Option<Trade>| {
        let category = trade.map(|trade| trade.category);
        Merchant {
            name: without_details(&name, category, region),
            category,
            is_cut_short,
        }
    };
    if !may_be_brand {
        return by_trade(text_trade);
    }

    // Cleaning drops dates before the name, but also the store number after it, which is evidence.
    let name_start = text_words
        .iter()
        .position(|word| Some(word) == name_words.first());
    let from_name = name_start.map_or(&name_words[..], |start| &text_words[start..]);
    if let Some(trade) = trade_of_namesake(from_name, region) {
        return by_trade(Some(trade));
    }
    let brand = brand_at_start(&text_words, name_trade, region)
        .or_else(|| brand_at_start(from_name, name_trade, region));
    if let Some(merchant) = brand {
        return merchant;
    }
    let trade = name_trade.filter(|trade| !trade.is_weak).or(text_trade);
    // One word alone, such as "Progress", is more often whole than cut.
    let may_be_cut = is_cut_short || (name_words.len() > 1 && trade.is_none());
    if may_be_cut && let Some(brand) = brands::completing(&name_words, region) {
        return brand.into();
    }
    if trade.is_some() || text_words.iter().any(|word| is_banking_word(word)) {
        return by_trade(trade);
    }
    // One word before a number may be a bank's own, with the merchant further on.
    let searched = if name_words.len() == 1 {
        &text_words
    } else {
        &name_words
    };
    let brand = brands::run_on(&name_words, region).or_else(|| brands::inside(searched, region));
    brand.map_or_else(|| by_trade(name_trade), Merchant::from)
}

fn brand_at_start(words: &[String], trade: Option<Trade>, region: Region) -> Option<Merchant> {
    let mut candidates = brands::at_start(words, region).into_iter();
    let found =
        candidates.find(|found| is_meant(found, &words[found.word_count..], trade, region))?;
    let mut merchant = Merchant::from(found.brand);
    let after = &words[found.word_count..];
    let store_numbers = after.iter().take_while(|word| is_number(word)).count();
    // After a store's number comes its address, but for a word that marks its filling station.
    let department = trades::at_start(&after[store_numbers..], region)
        .filter(|trade| store_numbers == 0 || trade.category == Category::Fuel);
    if let Some(department) = department.filter(|it| is_department(*it, merchant.category)) {
        merchant.category = Some(department.category);
    }
    Some(merchant)
}

/// Whether a trade after a brand is its filling station or pharmacy, and not where the branch stands.
fn is_department(trade: Trade, of_brand: Option<Category>) -> bool {
    let may_be_place = matches!(
        trade.category,
        Category::Education | Category::Entertainment | Category::Transport | Category::Travel
    );
    match of_brand {
        _ if trade.is_weak => false,
        None => true,
        Some(Category::Groceries | Category::Shopping) => !may_be_place,
        Some(Category::Loans | Category::Car) => {
            matches!(trade.category, Category::Mortgage | Category::Insurance)
        }
        Some(_) => false,
    }
}

/// Whether the brand is meant, and not something else that starts with its name.
fn is_meant(found: &Found, after: &[String], trade: Option<Trade>, region: Region) -> bool {
    let brand = found.brand;
    if after.first().is_some_and(|word| is_banking_word(word))
        && brand.category.is_some_and(Category::is_purchase)
    {
        return false;
    }
    if found.needs_no_evidence() {
        return true;
    }

    let is_confirmed = trade.is_some_and(|trade| Some(trade.category) == brand.category);
    let is_contradicted = !is_confirmed && trade.is_some_and(|trade| !trade.is_weak);
    let has_store_number = after.first().is_some_and(|word| is_number(word));
    let is_whole_name = after.is_empty() || has_store_number || ends_name(after);
    if !found.is_plausible_here() {
        false
    } else if brand.is_well_known {
        let is_named_with_trade = trades::at_start(after, region).is_some() && is_confirmed;
        (is_whole_name && !is_contradicted) || is_named_with_trade
    } else if brand.is_common_word {
        has_store_number && !is_contradicted
    } else {
        let has_several_words = found.word_count > 1;
        is_whole_name
            || (found.is_in_region && !is_contradicted && (has_several_words || trade.is_none()))
    }
}

fn is_banking_word(word: &str) -> bool {
    BANKING_WORDS.contains(&word)
}

impl From<Brand> for Merchant {
    fn from(brand: Brand) -> Self {
        Self {
            name: brand.name.to_owned(),
            category: brand.category,
            is_cut_short: false,
        }
    }
}
