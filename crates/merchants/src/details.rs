//! What differs from one payment to the next, and so is no part of an unknown merchant's name.

use statements::{month, readable_case};

use crate::places::{is_joiner, without_place};
use crate::words::{key, words};
use crate::{Category, Region, trades};

/// One word before a reference is more often the bank's than a name.
const MIN_WORDS_BEFORE_REFERENCE: usize = 2;
const LEGAL_FORMS: [&str; 9] = [
    "gmbh", "ltd", "limited", "llc", "inc", "plc", "bv", "ev", "sarl",
];

/// "Copper Pot" for "COPPER POT On 12 Nov", and "Alder Court Rent" for "Alder Court Rent March".
pub fn without_details(name: &str, category: Option<Category>, region: Region) -> String {
    let all: Vec<&str> = name.split(' ').collect();
    let details_start = [
        date_start(&all),
        reference_start(&all),
        after_legal_form(&all, region),
    ];
    let mut name = match details_start.into_iter().flatten().min() {
        Some(start) => without_place(all[..start].join(" ").trim_end_matches(','), region).text,
        None => name.to_owned(),
    };
    if let Some(bill) = category.filter(|category| is_billed_monthly(*category)) {
        name = without_months(&name, bill, region);
    }
    // A town in small letters may have kept the name in capitals.
    readable_case(&name)
}

/// Of "12 Nov" or "on 12 Nov".
fn date_start(words: &[&str]) -> Option<usize> {
    let is_date = |pair: &[&str]| is_day_or_year(pair[0]) && is_month(pair[1]);
    let day = words.windows(2).position(is_date)?;
    let has_preposition = day > 0 && words[day - 1].eq_ignore_ascii_case("on");
    Some(day - usize::from(has_preposition)).filter(|start| *start > 0)
}

/// Some banks name the other party only after the reference, which then stays.
fn reference_start(words: &[&str]) -> Option<usize> {
    let is_label = |word: &&str| matches!(key(word).as_str(), "ref" | "reference");
    let introduces_party = |word: &&str| matches!(key(word).as_str(), "from" | "to");
    let start = words.iter().position(is_label)?;
    let names_party_later = words[start..].iter().any(introduces_party);
    (start >= MIN_WORDS_BEFORE_REFERENCE && !names_party_later).then_some(start)
}

/// A firm that does not name its trade may be a processor, with the merchant after it.
fn after_legal_form(name: &[&str], region: Region) -> Option<usize> {
    let is_legal_form = |word: &&str| LEGAL_FORMS.contains(&key(word).as_str());
    let form = name.iter().position(is_legal_form)?;
    let names_trade = || trades::find(&words(&name[..form].join(" ")), region).is_some();
    let is_inside = form >= MIN_WORDS_BEFORE_REFERENCE && form + 1 < name.len();
    (is_inside && names_trade()).then_some(form + 1)
}

fn is_billed_monthly(category: Category) -> bool {
    use Category::*;
    matches!(
        category,
        Rent | Mortgage
            | Utilities
            | Kids
            | Education
            | Insurance
            | Loans
            | Fees
            | Taxes
            | Salary
            | Interest
    )
}

/// Before the word for the trade, a month is mostly part of a name, as in "Cape May Electric".
fn without_months(name: &str, bill: Category, region: Region) -> String {
    let may_start_with_month = matches!(bill, Category::Rent | Category::Salary);
    let mut kept: Vec<&str> = Vec::new();
    let mut follows_month = false;
    for word in name.split(' ') {
        let follows_trade = || trades::find(&words(&kept.join(" ")), region).is_some();
        let follows_joiner = kept.last().is_some_and(|last| is_joiner(last));
        let is_period =
            is_month(word) && !follows_joiner && (may_start_with_month || follows_trade());
        let is_year = follows_month && is_day_or_year(word);
        if !is_period && !is_year {
            kept.push(word);
        }
        follows_month = is_period;
    }
    if kept.is_empty() {
        return name.to_owned();
    }
    kept.join(" ")
}

fn is_month(word: &str) -> bool {
    month(&key(word)).is_some()
}

fn is_day_or_year(word: &str) -> bool {
    word.len() <= 2 && word.parse::<u8>().is_ok()
}
