//! Firms whose names only start like a brand's, as "Shell Beach Inn" does.

use crate::places::ends_name;
use crate::trades::{self, Trade};
use crate::words::is_number;
use crate::{Category, Region, brands};

/// The trade of such a firm. Its name starts with a brand that is an everyday word, and goes on to name
/// a trade that is none of that brand's.
pub fn trade_of_namesake(words: &[String], region: Region) -> Option<Trade> {
    if !brands::is_everyday_word(words.first()?) {
        return None;
    }
    let longest = brands::at_start(words, region).into_iter().next()?;
    let of_brand = longest.brand.category?;
    let after_brand = longest.word_count;
    // A second word confirms a brand, unless the two only spell its one, as "Shell Point" does.
    if after_brand > 1 && words[..after_brand].concat() != longest.brand.name.to_lowercase() {
        return None;
    }
    let is_past_name = |&index: &usize| is_number(&words[index]) || ends_name(&words[index..]);
    let name_length = (after_brand..words.len())
        .find(is_past_name)
        .unwrap_or(words.len());
    (after_brand..name_length).find_map(|index| {
        let trade = trades::at_start(&words[index..], region)?;
        let follows_brand = index == after_brand;
        // A word with other senses counts only at the end of a longer name.
        let is_telling = !trade.is_weak || (!follows_brand && index + 1 == name_length);
        let is_other =
            has_own_premises(trade.category) && !may_house(of_brand, trade, follows_brand);
        (is_telling && is_other).then_some(trade)
    })
}

/// The others say what was paid for, or that the branch is at a station or a school.
fn has_own_premises(trade: Category) -> bool {
    use Category::*;
    matches!(
        trade,
        Car | Clothing
            | Coffee
            | Dining
            | Fitness
            | Gifts
            | Groceries
            | Health
            | Home
            | Kids
            | PersonalCare
            | Pets
            | Travel
    )
}

/// Whether a branch of the brand may share its premises with the trade.
fn may_house(of_brand: Category, trade: Trade, follows_brand: bool) -> bool {
    use Category::*;
    let is_food = matches!(trade.category, Dining | Coffee | Groceries);
    match of_brand {
        _ if of_brand == trade.category => true,
        Fuel => matches!(trade.category, Groceries | Car) || (is_food && follows_brand),
        Dining | Coffee => is_food || trade.category == Health,
        Groceries | Shopping => {
            follows_brand || trade.is_weak || is_food || trade.category == Health
        }
        Utilities | Insurance | Mortgage => false,
        _ => true,
    }
}
