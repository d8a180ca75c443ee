//! Whether a number with no currency mark is an amount of money.

use std::ops::Range;

use super::mention::{HEDGES, MARKUP, MONTHS, Mention, next_word};
use super::names::Holds;
use super::numeral::Numeral;
use super::word_lists::{is_in, is_in_any_number};

const RATIOS: &str = "rate ratio factor version score index multiplier";
const UNITS: &str = "percent percentage pct point time x second minute hour day week \
    month year km mile kg lb litre liter gallon am pm uhr h transaction purchase visit \
    payment charge row item order trip share unit payee";
const MONEY_CUES: &str = "spent spend spending paid pay cost earned earn received total totalling \
    totaling totalled totaled balance income budget saved save owe owed refunded charged salary \
    rent amount price fee averaged came come";
/// What may come between a money word and its number.
const LINKS: &str = "is was are were of to at a just only now over under";
/// What may follow an amount. Any other word is taken as the thing counted.
const FOLLOWERS: &str = "on in at for this last per a an each every and but so from to over \
    across during since with which more less than left total overall yesterday today";
/// After these, two decimals are a version or a time.
const DOTTED_LABELS: &str = "version v section step no am";
const INTEREST_RATE_LEADS: [&str; 3] = ["APR of ", "APR is ", "APR: "];
/// How many words before a number may say that it is a ratio.
const RATIO_REACH: usize = 4;
const YEARS: Range<f64> = 1990.0..2100.0;

/// How readily a number with no currency mark is taken for an amount.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bare {
    Never,
    /// With two decimals, or after a word such as "spent".
    Likely,
    /// Unless it is plainly something else.
    Possible,
}

impl From<Holds> for Bare {
    fn from(heading: Holds) -> Self {
        match heading {
            Holds::Money => Self::Possible,
            Holds::Unknown => Self::Likely,
            Holds::NotMoney | Holds::MinorUnits => Self::Never,
        }
    }
}

impl Bare {
    /// `rest` is what follows the number and its multiplier.
    pub fn accepts(self, mention: &Mention, numeral: Numeral, rest: &str) -> bool {
        let next = next_word(rest).text.to_lowercase();
        if self == Self::Never
            || is_part_of_something(mention, rest)
            || is_measure(mention, rest, &next)
        {
            return false;
        }
        let previous = mention.words.first().map_or("", String::as_str);
        if numeral.decimals == 2 {
            return !(mention.is_label && is_in(DOTTED_LABELS, previous));
        }
        if mention.is_label || is_day_of_month(previous, &next) {
            return false;
        }
        let is_cued = follows_money_word(mention);
        let counts_nothing = next.is_empty() || is_in(FOLLOWERS, &next);
        let could_be_year =
            !numeral.is_grouped && numeral.decimals == 0 && YEARS.contains(&numeral.value);
        if could_be_year {
            // On its own it is a cell under a money heading. "Spending 2025" is a title.
            let reads_as_money = previous.is_empty() || (is_cued && previous != "spending");
            self == Self::Possible && counts_nothing && reads_as_money
        } else if self == Self::Possible {
            let precedes_plural = next.ends_with('s');
            counts_nothing || !precedes_plural
        } else {
            is_cued && counts_nothing
        }
    }
}

/// As in "15 March" and "the 15 of March".
fn is_day_of_month(previous: &str, next: &str) -> bool {
    is_in(MONTHS, next) || (is_in("the on", previous) && next == "of")
}

fn follows_money_word(mention: &Mention) -> bool {
    mention
        .words
        .iter()
        .find(|word| !is_in(LINKS, word) && !is_in(HEDGES, word))
        .is_some_and(|word| is_in_any_number(MONEY_CUES, word))
}

/// A percentage, a rate, or so many of something.
fn is_measure(mention: &Mention, rest: &str, next: &str) -> bool {
    let has_sign = rest
        .trim_start_matches([MARKUP, ' ', '\u{a0}'])
        .starts_with(['%', '×', '°']);
    let is_interest_rate = INTEREST_RATE_LEADS
        .iter()
        .any(|lead| mention.before.ends_with(lead));
    let is_ratio = mention
        .nearest_words(RATIO_REACH)
        .any(|word| is_in_any_number(RATIOS, word));
    has_sign || is_in_any_number(UNITS, next) || is_interest_rate || is_ratio
}

/// Of a date, a time, a fraction or a name.
fn is_part_of_something(mention: &Mention, rest: &str) -> bool {
    let is_joined_after = match rest.strip_prefix('/') {
        // "3/4" is joined, but "9.99/month" is not.
        Some(after_slash) => after_slash.starts_with(|c: char| c.is_ascii_digit()),
        None => is_joined(rest.chars()),
    };
    mention.has_leading_zero || is_joined(mention.before.chars().rev()) || is_joined_after
}

/// `outwards` are the characters going away from a number.
fn is_joined(mut outwards: impl Iterator<Item = char>) -> bool {
    match (outwards.next(), outwards.next()) {
        (Some('#' | '_'), _) => true,
        (Some('-' | '–' | '/'), Some(beyond)) => beyond.is_ascii_alphanumeric(),
        (Some(':'), Some(beyond)) => beyond.is_ascii_digit(),
        (next, _) => next.is_some_and(|c| c.is_ascii_alphabetic()),
    }
}
