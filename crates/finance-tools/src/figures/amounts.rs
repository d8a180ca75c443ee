//! Which numbers in a text are amounts of money.

use std::ops::Range;

use super::currencies::{Currencies, code};
use super::names::{Holds, is_in, is_in_any_number};
use super::numeral::{self, Numeral, SPACES};

/// Stands in for each byte of Markdown's own syntax, so that places in the text stay the same.
pub(super) const MARKUP: char = '\u{1}';
/// How far "about $1,200" may be from its evidence, at most.
const MAX_HEDGE: f64 = 0.05;
/// How much of the text on each side of a number is looked at.
const CONTEXT_BYTES: usize = 48;

const MONTHS: &str = "january february march april may june july august september october \
    november december jan feb mar apr jun jul aug sep sept oct nov dec";
/// A number after one of these names something.
const LABELS: &str = "top last past next first version v section step page row line no number id \
    ref reference invoice order week day chapter ending item m am age aged";
const RATIOS: &str = "rate ratio factor version score index multiplier";
const UNITS: &str = "percent percentage pct point time x second minute hour day week \
    month year km mile kg lb litre liter gallon am pm uhr h transaction purchase visit payment charge \
    row item order trip share unit payee";
const HEDGES: &str = "about around roughly approximately approx nearly almost circa some ~ ≈";
/// After these a figure is cut off, not rounded: 2,469 is "over 2,400".
const BOUNDS: &str = "over under than";
const MONEY_CUES: &str = "spent spend spending paid pay cost earned earn received total totalling \
    totaling totalled totaled balance income budget saved save owe owed refunded charged salary \
    rent amount price fee averaged came come";
/// What may come between a money word and its number.
const LINKS: &str = "is was are were of to at a just only now over under";
/// What may follow an amount. Any other word is taken as the thing counted.
const FOLLOWERS: &str = "on in at for this last per a an each every and but so from to over \
    across during since with which more less than left total overall yesterday today";
const MULTIPLIERS: [(&str, f64); 6] = [
    ("k thousand grand", 1e3),
    ("lakh", 1e5),
    ("m mn million mio", 1e6),
    ("crore cr", 1e7),
    ("b bn billion", 1e9),
    ("¢ p cent pence", 0.01),
];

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

#[derive(Debug, Clone)]
pub(super) struct Amount {
    pub range: Range<usize>,
    /// Without its sign: "spent $5" and "-$5" say the same.
    pub value: f64,
    /// The reading with three decimals, where there may be one.
    pub other_value: Option<f64>,
    /// Half of the last place written.
    pub tolerance: f64,
    pub currencies: Option<Currencies>,
}

/// `bare_at` gives the rule for the number at a place.
pub(super) fn find(text: &str, bare_at: impl Fn(usize) -> Bare) -> Vec<Amount> {
    let (mut amounts, mut at) = (Vec::<Amount>::new(), 0);
    while let Some(offset) = text[at..].find(|c: char| c.is_ascii_digit()) {
        let start = at + offset;
        // A mark that ended the previous amount cannot start this one.
        let floor = amounts.last().map_or(0, |amount| amount.range.end);
        let before = &text[text.ceil_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start];
        let words = words_before(before);
        let is_label = words
            .first()
            .is_some_and(|w| is_in(LABELS, w) || is_in(MONTHS, w))
            && before
                .trim_end_matches(['.', ' ', MARKUP])
                .ends_with(char::is_alphabetic);
        at = start + numeral::length(&text[start..], !is_label);
        let Some(numeral) = numeral::read(&text[start..at]) else {
            continue;
        };
        let place = Place {
            digits: start..at,
            before: &before[before.len().saturating_sub(start - floor)..],
            after: &text[at..text.floor_char_boundary(at + CONTEXT_BYTES)],
            words,
            is_label,
            has_leading_zero: matches!(text.as_bytes()[start..at], [b'0', b'0'..=b'9', ..]),
            numeral,
        };
        // The second half of "$10-20".
        let range_start = amounts
            .last()
            .filter(|_| ["-", "–"].contains(&&text[floor..start]));
        let Some(amount) = place.amount(bare_at(start), range_start.and_then(|a| a.currencies))
        else {
            continue;
        };
        at = amount.range.end;
        // "€1 = $1.08" is a rate.
        let is_rate = amounts.last().is_some_and(|one| {
            one.value == 1.0 && ["=", "≈"].contains(&text[floor..amount.range.start].trim())
        });
        if is_rate {
            amounts.pop();
        } else {
            amounts.push(amount);
        }
    }
    amounts
}

/// A number and what surrounds it.
struct Place<'a> {
    digits: Range<usize>,
    numeral: Numeral,
    before: &'a str,
    after: &'a str,
    /// The words before it in its sentence, nearest first, in lower case.
    words: Vec<String>,
    is_label: bool,
    /// As in a day or an hour: "05.01".
    has_leading_zero: bool,
}

impl Place<'_> {
    fn amount(&self, bare: Bare, inherited: Option<Currencies>) -> Option<Amount> {
        let (multiplier, scale_length) = self.multiplier().unwrap_or((1.0, 0));
        let rest = &self.after[scale_length..];
        let (prefix, suffix) = (self.prefix(), self.suffix(rest));
        let currencies = match (prefix, suffix) {
            // In "$12 CAD" the code says more.
            (Some((first, _)), Some((second, _))) if second.each().count() > 1 => Some(first),
            _ => suffix
                .or(prefix)
                .map(|(currencies, _)| currencies)
                .or(inherited),
        };
        let is_money = match currencies {
            Some(_) => !rest.starts_with('%'),
            None => multiplier < 1.0 || self.is_bare_amount(bare, rest),
        };
        if !is_money {
            return None;
        }

        // The range never spans markup, so a page can wrap it in one element.
        let lead = prefix.map_or(0, |(_, length)| length);
        let mut lead = if self.ending(lead).contains(MARKUP) {
            0
        } else {
            lead
        };
        let unsigned = &self.before[..self.before.len() - lead];
        if let Some(outside) = unsigned.strip_suffix(['-', '−', '+'])
            && inherited.is_none()
            && (outside.ends_with([' ', '(', '|', '\n', MARKUP])
                || self.digits.start == self.before.len() && outside.is_empty())
        {
            lead = self.before.len() - outside.len();
        }
        let trail = suffix
            .map(|(_, length)| length)
            .filter(|&n| !rest[..n].contains(MARKUP));
        let range = self.digits.start - lead..self.digits.end + scale_length + trail.unwrap_or(0);

        let Numeral {
            value,
            decimals,
            is_ambiguous,
            ..
        } = self.numeral;
        let has_mills = currencies.is_some_and(|c| c.each().all(|c| c.exponent() == 3));
        // Without the last test, 7.00 would be evidence for "$7,000".
        let could_be_decimal = is_ambiguous && (has_mills || value % 10.0 != 0.0);
        let mut tolerance = 0.5 / 10_f64.powi(decimals as i32);
        let follows = |list| self.words.iter().take(2).any(|word| is_in(list, word));
        if (follows(HEDGES) || follows(BOUNDS)) && decimals == 0 {
            let zeros = (1..12)
                .take_while(|&n| value % 10_f64.powi(n) == 0.0)
                .count();
            let reach = 10_f64.powi(zeros as i32) / if follows(BOUNDS) { 1.0 } else { 2.0 };
            tolerance = reach.min(value * MAX_HEDGE).max(tolerance);
        }
        Some(Amount {
            range,
            value: value * multiplier,
            other_value: could_be_decimal.then_some(value * multiplier / 1000.0),
            tolerance: tolerance * multiplier,
            currencies,
        })
    }

    fn ending(&self, length: usize) -> &str {
        &self.before[self.before.len() - length..]
    }

    /// With the bytes that it takes.
    fn multiplier(&self) -> Option<(f64, usize)> {
        let (word, length) = next_word(self.after);
        let is_attached = word.len() == length;
        let word = word.trim_end_matches(['€', '$', '£']);
        let lower = word.to_lowercase();
        let (_, factor) = MULTIPLIERS
            .iter()
            .find(|(names, _)| is_in_any_number(names, &lower))?;
        let end = self.after.find(word)? + word.len();
        ((is_attached || word.len() > 1) && !self.after[..end].contains(MARKUP))
            .then_some((*factor, end))
    }

    /// The mark before the number, and the bytes from its start to the digits.
    fn prefix(&self) -> Option<(Currencies, usize)> {
        let head = self.before.strip_suffix(['-', '−']).unwrap_or(self.before);
        let head = head.trim_end_matches(MARKUP);
        let head = head
            .strip_suffix(SPACES)
            .unwrap_or(head)
            .trim_end_matches(MARKUP);
        // Longest first, so that "US$" is not read as "$".
        let starts: Vec<usize> = head
            .char_indices()
            .rev()
            .take(3)
            .map(|(at, _)| at)
            .collect();
        starts.into_iter().rev().find_map(|at| {
            let mark = &head[at..];
            let is_mid_word = mark.starts_with(|c: char| c.is_ascii_alphabetic())
                && head[..at].ends_with(char::is_alphanumeric);
            let currencies = self.symbol(mark).filter(|_| !is_mid_word)?;
            Some((currencies, self.before.len() - at))
        })
    }

    /// The mark after the number, and the bytes up to its end.
    fn suffix(&self, rest: &str) -> Option<(Currencies, usize)> {
        let (mut word, mut length) = next_word(rest);
        if is_in(
            "US Canadian Australian Japanese Swiss British Indian Mexican",
            word,
        ) {
            let (second, more) = next_word(&rest[length..]);
            (word, length) = (second, length + more);
        }
        let following = &rest[length..];
        let starts_next = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        // In "in 2025 USD 500" and "3.5 $20 bills" the mark is the next number's.
        let is_next_prefix = starts_next(following)
            || (self.numeral.decimals == 0
                && code(word).is_some()
                && following.strip_prefix(SPACES).is_some_and(starts_next));
        let found = self.symbol(word).filter(|_| !is_next_prefix);
        Some((
            found.or_else(|| Currencies::of_word(word).filter(|_| !is_next_prefix))?,
            length,
        ))
    }

    fn symbol(&self, mark: &str) -> Option<Currencies> {
        let is_also_a_word = is_in("R ALL TOP CUP PEN", mark);
        Currencies::of_symbol(mark)
            .filter(|_| !is_also_a_word || self.numeral.decimals == 2 || self.numeral.is_grouped)
    }

    fn is_bare_amount(&self, bare: Bare, rest: &str) -> bool {
        let Numeral {
            value,
            decimals,
            is_grouped,
            ..
        } = self.numeral;
        let next = next_word(rest).0.to_lowercase();
        let is_other = is_joined(self.before.chars().rev())
            || is_joined(
                rest.chars()
                    .take_while(|&c| c != '/')
                    .chain(after_slash(rest)),
            )
            || rest
                .trim_start_matches([MARKUP, ' ', '\u{a0}'])
                .starts_with(['%', '×', '°'])
            || is_in_any_number(UNITS, &next)
            || self.has_leading_zero
            || ["APR of ", "APR is ", "APR: "]
                .iter()
                .any(|lead| self.before.ends_with(lead))
            || self
                .words
                .iter()
                .take(4)
                .any(|word| is_in_any_number(RATIOS, word));
        if bare == Bare::Never || is_other {
            return false;
        }
        let previous = self.words.first().map_or("", String::as_str);
        if decimals == 2 {
            return !(self.is_label && is_in("version v section step no am", previous));
        }
        let cue = self
            .words
            .iter()
            .find(|word| !is_in(LINKS, word) && !is_in(HEDGES, word));
        let is_cued = cue.is_some_and(|word| is_in_any_number(MONEY_CUES, word));
        let is_year = !is_grouped && decimals == 0 && (1990.0..2100.0).contains(&value);
        let counts_nothing = next.is_empty() || is_in(FOLLOWERS, &next);
        if self.is_label || is_in(MONTHS, &next) {
            false
        } else if is_year {
            // On its own it is a cell under a money heading.
            counts_nothing
                && bare == Bare::Possible
                && (previous.is_empty() || is_cued && previous != "spending")
        } else if bare == Bare::Possible {
            counts_nothing || !next.ends_with('s')
        } else {
            is_cued && counts_nothing
        }
    }
}

/// Whether these characters, going away from a number, make it part of a date, a time or a name.
fn is_joined(mut outwards: impl Iterator<Item = char>) -> bool {
    match (outwards.next(), outwards.next()) {
        (Some('#' | '_'), _) => true,
        (Some('-' | '–' | '/'), Some(beyond)) => beyond.is_ascii_alphanumeric(),
        (Some(':'), Some(beyond)) => beyond.is_ascii_digit(),
        (next, _) => next.is_some_and(|c| c.is_ascii_alphabetic()),
    }
}

/// "3/4" is joined, but "9.99/month" is not.
fn after_slash(rest: &str) -> impl Iterator<Item = char> {
    let is_fraction = rest
        .strip_prefix('/')
        .is_some_and(|s| s.starts_with(char::is_numeric));
    rest.chars().filter(move |_| is_fraction)
}

/// The word or symbol after at most one space, and the bytes up to its end.
fn next_word(text: &str) -> (&str, usize) {
    let rest = text.trim_start_matches(MARKUP);
    let rest = rest
        .strip_prefix(SPACES)
        .unwrap_or(rest)
        .trim_start_matches(MARKUP);
    let is_sign = |c: char| "$£¥¢฿￥円元원".contains(c) || ('₠'..='₿').contains(&c);
    let letters = rest
        .find(|c: char| !c.is_alphabetic() || is_sign(c))
        .unwrap_or(rest.len());
    let sign = rest[letters..]
        .chars()
        .next()
        .filter(|&c| is_sign(c))
        .map_or(0, char::len_utf8);
    (
        &rest[..letters + sign],
        text.len() - rest.len() + letters + sign,
    )
}

fn words_before(before: &str) -> Vec<String> {
    let clause = before.rsplit(['\n', '|', ';']).next().unwrap_or(before);
    let sentence = clause
        .rsplit(". ")
        .find(|part| !part.is_empty())
        .unwrap_or(clause);
    let sentence = sentence
        .replace('~', " ~ ")
        .replace('≈', " ≈ ")
        .to_lowercase();
    let words = sentence.rsplit(|c: char| !c.is_alphanumeric() && !"~≈".contains(c));
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}
