//! Which numbers in a text are amounts of money.

use super::amount::Amount;
use super::bare::Bare;
use super::currencies::{Currencies, code};
use super::mention::{HEDGES, MARKUP, Mention, next_word};
use super::numeral::{Numeral, SPACES};
use super::word_lists::{is_in, is_in_any_number};

/// How far "about $1,200" may be from its evidence, at most.
const MAX_HEDGE: f64 = 0.05;
/// How many words before a number may hedge it.
const HEDGE_REACH: usize = 2;
const MAX_ROUND_ZEROS: i32 = 11;
const MAX_MARK_CHARS: usize = 3;
/// After these a figure is cut off, not rounded: 2,469 is "over 2,400".
const BOUNDS: &str = "over under than";
const STATING: &str = "is are was were has have had spent spend paid pay earned earn received \
    cost costs charged total totals totalled totaled came comes";
/// These may stand between such a word and its amount.
const FILLERS: &str = "to of a exactly indeed just only now";
const MULTIPLIERS: [(&str, f64); 6] = [
    ("k thousand grand", 1e3),
    ("lakh", 1e5),
    ("m mn million mio", 1e6),
    ("crore cr", 1e7),
    ("b bn billion", 1e9),
    ("¢ p cent pence", 0.01),
];
/// These may stand between a number and its currency word.
const NATIONALITIES: &str = "US Canadian Australian Japanese Swiss British Indian Mexican";
/// Marks that count only beside a number that is written like money.
const MARKS_THAT_ARE_WORDS: &str = "R ALL TOP CUP PEN";

/// Every number in a text that may be money, and so no date.
pub(crate) fn amounts_in(text: &str) -> Vec<f64> {
    let amounts = find(text, |_| Bare::Possible);
    amounts.iter().map(|amount| amount.value).collect()
}

/// `bare_at` gives the rule for the number at a byte offset.
pub(super) fn find(text: &str, bare_at: impl Fn(usize) -> Bare) -> Vec<Amount> {
    let mut amounts: Vec<Amount> = Vec::new();
    let mut position = 0;
    while let Some(offset) = text[position..].find(|c: char| c.is_ascii_digit()) {
        let start = position + offset;
        let previous = amounts.last();
        let taken = previous.map_or(0, |amount| amount.range.end);
        let mention = Mention::at(text, start, taken);
        position = mention.digits.end;
        let Some(numeral) = mention.numeral else {
            continue;
        };
        // As the 20 of "$10-20" does.
        let ends_a_range = ["-", "–"].contains(&&text[taken..start]);
        let candidate = Candidate {
            mention,
            numeral,
            range_currencies: previous
                .filter(|_| ends_a_range)
                .and_then(|it| it.currencies),
        };
        let Some(amount) = candidate.amount(bare_at(start)) else {
            continue;
        };
        position = amount.range.end;
        // As in "€1 = $1.08", of which neither side is an amount.
        let is_rate = previous.is_some_and(|previous| previous.value == 1.0)
            && ["=", "≈"].contains(&text[taken..amount.range.start].trim());
        if is_rate {
            amounts.pop();
        } else {
            amounts.push(amount);
        }
    }
    amounts
}

/// A number that may be an amount.
struct Candidate<'a> {
    mention: Mention<'a>,
    numeral: Numeral,
    /// Those of the first half, if it is the second half of a range.
    range_currencies: Option<Currencies>,
}

/// A currency's symbol, code or word beside a number.
#[derive(Clone, Copy)]
struct Mark<'a> {
    currencies: Currencies,
    /// With whatever lies between it and the number.
    text: &'a str,
}

/// As the "k" of "$1.2k".
struct Multiplier {
    factor: f64,
    length: usize,
}

impl Mark<'_> {
    /// How much it adds to the amount's range. That never spans markup, so that a page can wrap it
    /// in one element.
    fn length(self) -> usize {
        if self.text.contains(MARKUP) {
            0
        } else {
            self.text.len()
        }
    }
}

impl<'a> Candidate<'a> {
    fn amount(&self, bare: Bare) -> Option<Amount> {
        let Multiplier { factor, length } = self.multiplier().unwrap_or(Multiplier {
            factor: 1.0,
            length: 0,
        });
        let rest = &self.mention.after[length..];
        let prefix = self.prefix();
        let suffix = self.suffix(rest);
        let currencies = match (prefix, suffix) {
            (Some(prefix), Some(suffix)) if suffix.currencies.is_ambiguous() => {
                Some(prefix.currencies)
            }
            // In "$12 CAD" the code says more.
            (_, Some(mark)) | (Some(mark), None) => Some(mark.currencies),
            (None, None) => self.range_currencies,
        };
        let is_in_cents = factor < 1.0;
        let is_money = match currencies {
            Some(_) => !rest.starts_with('%'),
            None => is_in_cents || bare.accepts(&self.mention, self.numeral, rest),
        };
        if !is_money {
            return None;
        }

        let prefix_length = prefix.map_or(0, Mark::length);
        let start = self.mention.digits.start - prefix_length - self.sign_length(prefix_length);
        let end = self.mention.digits.end + length + suffix.map_or(0, Mark::length);
        let value = self.numeral.value * factor;
        Some(Amount {
            range: start..end,
            value,
            other_value: self
                .could_have_three_decimals(currencies)
                .then_some(value / 1000.0),
            tolerance: self.tolerance() * factor,
            currencies,
            is_stated_as_fact: self.is_stated_as_fact(),
        })
    }

    fn is_stated_as_fact(&self) -> bool {
        let mut words = self.mention.words.iter();
        let lead = words.find(|word| !is_in(FILLERS, word) && !is_in(HEDGES, word));
        lead.is_some_and(|word| is_in(STATING, word))
    }

    /// Of a plus or minus before the prefix, unless it is a hyphen or the dash of a range.
    fn sign_length(&self, prefix_length: usize) -> usize {
        let before = self.mention.before;
        let before_prefix = &before[..before.len() - prefix_length];
        let Some(before_sign) = before_prefix.strip_suffix(['-', '−', '+']) else {
            return 0;
        };
        let starts_the_text = before_sign.is_empty() && self.mention.digits.start == before.len();
        let starts_a_word = starts_the_text || before_sign.ends_with([' ', '(', '|', '\n', MARKUP]);
        if starts_a_word && self.range_currencies.is_none() {
            before_prefix.len() - before_sign.len()
        } else {
            0
        }
    }

    fn could_have_three_decimals(&self, currencies: Option<Currencies>) -> bool {
        let has_mills = currencies.is_some_and(|all| all.each().all(|one| one.exponent() == 3));
        // Otherwise 7.00 would be evidence for "$7,000".
        let needs_third_decimal = self.numeral.value % 10.0 != 0.0;
        self.numeral.is_ambiguous && (has_mills || needs_third_decimal)
    }

    /// Half of the last place written. After a hedge, final zeros do not count as written.
    fn tolerance(&self) -> f64 {
        let Numeral {
            value, decimals, ..
        } = self.numeral;
        let half_last_place = 0.5 / 10_f64.powi(decimals as i32);
        let follows = |list| {
            self.mention
                .nearest_words(HEDGE_REACH)
                .any(|word| is_in(list, word))
        };
        let is_cut_off = follows(BOUNDS);
        if decimals > 0 || !(is_cut_off || follows(HEDGES)) {
            return half_last_place;
        }
        let zeros = (1..=MAX_ROUND_ZEROS)
            .take_while(|&zeros| value % 10_f64.powi(zeros) == 0.0)
            .count();
        let last_place = 10_f64.powi(zeros as i32);
        let reach = if is_cut_off {
            last_place
        } else {
            last_place / 2.0
        };
        reach.min(value * MAX_HEDGE).max(half_last_place)
    }

    fn multiplier(&self) -> Option<Multiplier> {
        let after = self.mention.after;
        let word = next_word(after);
        let is_attached = word.text.len() == word.end;
        let name = word.text.trim_end_matches(['€', '$', '£']);
        let lower_case = name.to_lowercase();
        let (_, factor) = MULTIPLIERS
            .into_iter()
            .find(|(names, _)| is_in_any_number(names, &lower_case))?;
        let length = after.find(name)? + name.len();
        let is_stray_letter = !is_attached && name.len() == 1;
        if is_stray_letter || after[..length].contains(MARKUP) {
            return None;
        }
        Some(Multiplier { factor, length })
    }

    fn prefix(&self) -> Option<Mark<'a>> {
        let before = self.mention.before;
        let head = before.strip_suffix(['-', '−']).unwrap_or(before);
        let head = head.trim_end_matches(MARKUP);
        let head = head.strip_suffix(SPACES).unwrap_or(head);
        let head = head.trim_end_matches(MARKUP);
        let too_far = head.chars().count().saturating_sub(MAX_MARK_CHARS);
        // Longest first, so that "US$" is not read as "$".
        head.char_indices()
            .skip(too_far)
            .find_map(|(start, first)| {
                let is_mid_word =
                    first.is_ascii_alphabetic() && head[..start].ends_with(char::is_alphanumeric);
                if is_mid_word {
                    return None;
                }
                Some(Mark {
                    currencies: self.symbol(&head[start..])?,
                    text: &before[start..],
                })
            })
    }

    fn suffix(&self, rest: &'a str) -> Option<Mark<'a>> {
        let mut word = next_word(rest);
        if is_in(NATIONALITIES, word.text) {
            let skipped = word.end;
            word = next_word(&rest[skipped..]);
            word.end += skipped;
        }
        if self.belongs_to_next_number(word.text, &rest[word.end..]) {
            return None;
        }
        Some(Mark {
            currencies: self
                .symbol(word.text)
                .or_else(|| Currencies::of_word(word.text))?,
            text: &rest[..word.end],
        })
    }

    /// As in "3.5 $20 bills" and "in 2025 USD 500".
    fn belongs_to_next_number(&self, mark: &str, after_mark: &str) -> bool {
        let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        let is_code_between_numbers = code(mark).is_some()
            && after_mark
                .strip_prefix(SPACES)
                .is_some_and(starts_with_digit);
        starts_with_digit(after_mark) || (is_code_between_numbers && self.numeral.decimals == 0)
    }

    fn symbol(&self, mark: &str) -> Option<Currencies> {
        let is_written_like_money = self.numeral.decimals == 2 || self.numeral.is_grouped;
        if is_in(MARKS_THAT_ARE_WORDS, mark) && !is_written_like_money {
            return None;
        }
        Currencies::of_symbol(mark)
    }
}
