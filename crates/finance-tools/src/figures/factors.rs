//! What a line says that an amount was multiplied or divided by.

use std::ops::Range;

use super::amounts;
use super::bare::Bare;
use super::mention::{MONTHS, Mention, next_word};
use super::word_lists::{is_in, is_in_any_number};

/// More would give nearly any number.
const MAX_COUNTS: usize = 4;
const COUNTS: Range<f64> = 1.0..1000.0;
const MULTIPLES: [(&str, f64); 3] = [
    ("twice double doubled", 2.0),
    ("triple", 3.0),
    ("half halved halving", 2.0),
];
/// The words for each period, and how many of it a year has.
const PERIODS: [(&str, f64); 5] = [
    ("year yearly annual annually yr", 1.0),
    ("month monthly mo", 12.0),
    ("fortnight fortnightly biweekly", 26.0),
    ("week weekly wk", 52.0),
    ("day daily", 365.0),
];

/// "Last month" says when, and not how often.
const DATING: &str = "this last that previous";

pub(super) struct Factor {
    pub value: f64,
    /// As in "× 12".
    pub working: String,
}

impl Factor {
    fn ratio(times: f64, over: f64) -> Self {
        let steps = [("×", times), ("÷", over)];
        let steps = steps.iter().filter(|(_, number)| *number != 1.0);
        let steps: Vec<String> = steps
            .map(|(sign, number)| format!("{sign} {number}"))
            .collect();
        Self {
            value: times / over,
            working: steps.join(" "),
        }
    }

    fn both_ways(number: f64) -> [Self; 2] {
        [Self::ratio(number, 1.0), Self::ratio(1.0, number)]
    }

    /// The share, what it leaves, and the whole with it added.
    fn of_percentage(percent: f64) -> [Self; 3] {
        let factor = |value: f64, working| Self {
            value: value / 100.0,
            working,
        };
        [
            factor(percent, format!("× {percent}%")),
            factor(100.0 - percent, format!("− {percent}%")),
            factor(100.0 + percent, format!("+ {percent}%")),
        ]
    }
}

pub(super) fn in_line(line: &str) -> Vec<Factor> {
    let lower_case = line.to_lowercase();
    let all_words = || lower_case.split(|c: char| !c.is_alphabetic());
    let with_previous = all_words().zip([""].into_iter().chain(all_words()));
    let undated = with_previous.filter(|(_, previous)| !is_in(DATING, previous));
    let words: Vec<&str> = undated.map(|(word, _)| word).collect();
    let has = |list| words.iter().any(|word| is_in_any_number(list, word));

    let mut factors = written_as_numbers(line);
    for (_, number) in MULTIPLES.into_iter().filter(|(names, _)| has(names)) {
        factors.extend(Factor::both_ways(number));
    }
    let periods = PERIODS.into_iter().filter(|(names, _)| has(names));
    factors.extend(between_periods(periods.map(|(_, a_year)| a_year).collect()));
    factors
}

/// A line that names only a year is taken to come from months, and the other way round.
fn between_periods(mut periods: Vec<f64>) -> Vec<Factor> {
    if let [1.0 | 12.0] = periods[..] {
        periods = vec![1.0, 12.0];
    }
    let mut factors = Vec::new();
    for &from in &periods {
        let others = periods.iter().filter(|&&to| to != from);
        factors.extend(others.map(|&to| Factor::ratio(from, to)));
    }
    factors
}

/// Counts and percentages, but no amounts or dates.
fn written_as_numbers(line: &str) -> Vec<Factor> {
    let amounts = amounts::find(line, |_| Bare::Likely);
    let mut factors = Vec::new();
    let mut counts = 0;
    let mut position = 0;
    while counts < MAX_COUNTS
        && let Some(offset) = line[position..].find(|c: char| c.is_ascii_digit())
    {
        let mention = Mention::at(line, position + offset, 0);
        position = mention.digits.end;
        let is_amount = amounts
            .iter()
            .any(|it| it.range.contains(&mention.digits.start));
        let Some(number) = mention.numeral.filter(|_| !is_amount).map(|it| it.value) else {
            continue;
        };
        if mention.after.trim_start().starts_with('%') {
            factors.extend(Factor::of_percentage(number));
        } else if is_count(&mention, number) {
            factors.extend(Factor::both_ways(number));
        } else {
            continue;
        }
        counts += 1;
    }
    factors
}

/// As in "10 months", "3 times" and "× 12".
fn is_count(mention: &Mention, number: f64) -> bool {
    let next = next_word(mention.after).text.to_lowercase();
    let follows_operator = mention.before.trim_end().ends_with(['×', '÷', '*']);
    let counts_something =
        next.ends_with('s') || next == "x" || mention.after.trim_start().starts_with('×');
    let is_date = is_in(MONTHS, &next) || mention.before.ends_with(['-', '/']);
    COUNTS.contains(&number) && number != 1.0 && !is_date && (follows_operator || counts_something)
}
