//! Finds the dates and amounts among a line's words.

use pdf_text::Word;

use super::amount::{Notation, Sign, is_dotted_day};
use super::line::{Item, Kind, Line, PrintedDate};
use crate::date::{parse, parse_without_year};
use crate::number::Mark;
use crate::text::{count_digits, fold};
use crate::words::month;

/// As in "Mon 2 de marzo de 2026" or "- EUR 1 234 567,00".
const MAX_WORDS_IN_VALUE: usize = 6;
/// In font sizes. A dash that is further from an amount marks an empty cell.
const MAX_GAP_TO_SIGN: f32 = 1.5;
/// As in "CR" or "Bij".
const LONGEST_MARK: usize = 3;

pub fn lines(printed: &[pdf_text::Line], notation: Notation) -> Vec<Line> {
    let scan = |(line, number): (&pdf_text::Line, u32)| {
        let phrases = line.phrases.iter().enumerate();
        let items = phrases.flat_map(|(index, phrase)| items(&phrase.0, index, notation));
        Line {
            number,
            page: line.page,
            baseline: line.baseline,
            font_size: line.font_size,
            items: attach_signs(items.collect(), line.font_size, notation),
        }
    };
    printed.iter().zip(1..).map(scan).collect()
}

fn items(mut words: &[Word], phrase: usize, notation: Notation) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    while let Some(first) = words.first() {
        let starts_cell = items
            .last()
            .is_none_or(|last| last.date().is_some() && last.stands_apart);
        let may_be_dotted_day =
            notation.decimal_mark == Mark::Comma || (phrase == 0 && starts_cell);
        let (length, kind) = date_at(words, starts_cell, may_be_dotted_day)
            .or_else(|| amount_at(words, starts_cell, notation))
            .unwrap_or((1, Kind::Text));
        let (taken, rest) = words.split_at(length);
        words = rest;

        let span = first.span.union(taken[length - 1].span);
        match (kind, items.last_mut()) {
            (Kind::Text, Some(last)) if last.is_text() => {
                last.span = last.span.union(span);
                last.text = format!("{} {}", last.text, first.text);
                last.stands_apart = false;
            }
            _ => items.push(Item {
                span,
                text: join(taken),
                kind,
                phrase,
                stands_apart: starts_cell && !matches!(kind, Kind::Text),
            }),
        }
    }
    // The amounts at the end of a phrase may be cells that a long description has run into.
    for item in items
        .iter_mut()
        .rev()
        .take_while(|item| item.amount().is_some())
    {
        item.stands_apart = true;
    }
    items
}

fn join(words: &[Word]) -> String {
    let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
    texts.join(" ")
}

/// The lengths to try for a value at the start of `words`, the longest first.
fn lengths(words: &[Word]) -> impl Iterator<Item = usize> {
    let has_early_digit = words
        .iter()
        .take(3)
        .any(|word| count_digits(&word.text) > 0);
    let longest = if has_early_digit {
        MAX_WORDS_IN_VALUE
    } else {
        0
    };
    (1..=words.len().min(longest)).rev()
}

fn amount_at(words: &[Word], starts_cell: bool, notation: Notation) -> Option<(usize, Kind)> {
    let is_word = |word: &Word| word.text.chars().all(char::is_alphabetic);
    lengths(words).find_map(|length| {
        let (taken, rest) = words.split_at(length);
        let amount = notation.amount(&join(taken))?;
        // In "12.00 DEBIT CARD" and "DIRECT DEBIT 12.00" the word belongs to the description.
        let starts_description = is_word(&taken[length - 1]) && rest.first().is_some_and(is_word);
        let ends_description = is_word(&taken[0]) && !starts_cell && amount.currency.is_none();
        (!starts_description && !ends_description).then_some((length, Kind::Amount(amount)))
    })
}

fn date_at(words: &[Word], starts_cell: bool, may_be_dotted_day: bool) -> Option<(usize, Kind)> {
    lengths(words).find_map(|length| {
        let (taken, rest) = words.split_at(length);
        let text = join(taken);
        if !could_be_one_date(taken, rest) || (is_dotted_day(&text) && !may_be_dotted_day) {
            return None;
        }
        let text = text.trim_end_matches([',', ':', '*']);
        let with_year = parse(text);
        let may_lack_year = starts_cell || names_month(text);
        let written = with_year.or_else(|| parse_without_year(text).filter(|_| may_lack_year))?;
        let has_year = with_year.is_some();
        Some((length, Kind::Date(PrintedDate { written, has_year })))
    })
}

/// The parser of dates takes a cell whole. This keeps it from swallowing the start of the next one.
fn could_be_one_date(taken: &[Word], rest: &[Word]) -> bool {
    let has_digit = |word: &Word| count_digits(&word.text) > 0;
    let is_month = |word: &Word| names_month(&word.text);
    match taken {
        // Eight digits are more often a reference.
        [only] => !only.text.chars().all(char::is_numeric) && !is_dotted_amount(&only.text),
        [.., last] if taken.iter().any(is_month) => {
            let is_short_number = |word: &Word| count_digits(&word.text) <= 2;
            let last_is_next_day =
                taken.len() > 2 && is_short_number(last) && rest.first().is_some_and(is_month);
            taken.iter().filter(|word| is_month(word)).count() == 1
                && (has_digit(last) || is_month(last))
                && !last.text.contains(':')
                && !last_is_next_day
        }
        _ => {
            let is_part = |word: &Word| {
                let digits = word.text.trim_end_matches(['.', '年', '月', '日']);
                matches!(digits.len(), 1 | 2 | 4) && count_digits(digits) == digits.len()
            };
            taken.iter().all(is_part)
        }
    }
}

/// As are 5.10 and 12.5, which nobody writes for a day.
fn is_dotted_amount(word: &str) -> bool {
    word.matches('.').count() == 1 && word.len() < 5 && !names_month(word)
}

fn names_month(text: &str) -> bool {
    fold(text).split(' ').any(|word| month(word).is_some())
}

/// Gives an amount the `CR` or the minus that is printed in a cell beside it.
fn attach_signs(mut items: Vec<Item>, font_size: f32, notation: Notation) -> Vec<Item> {
    let text_cells = items.iter().filter(|item| item.is_text()).count();
    let sign_of = |mark: &Item, amount: &Item| {
        let is_unsigned = amount.amount()?.sign == Sign::None;
        if !is_unsigned || !mark.is_text() || count_digits(&mark.text) > 0 {
            return None;
        }
        let signed = notation.amount(&format!("{} {}", amount.text, mark.text))?;
        let is_near = -mark.span.overlap(amount.span) < MAX_GAP_TO_SIGN * font_size;
        match signed.sign {
            Sign::None => None,
            // With no other text, a word such as "Credit" is the description or the label.
            Sign::Word(_) if text_cells == 1 && mark.text.len() > LONGEST_MARK => None,
            Sign::Word(_) => Some(signed),
            Sign::Plus | Sign::Minus => is_near.then_some(signed),
        }
    };
    let mut index = 0;
    while index < items.len() {
        let before = index.checked_sub(1);
        let neighbours = before.into_iter().chain([index + 1]);
        let signed = neighbours
            .filter_map(|at| Some((at, sign_of(&items[index], items.get(at)?)?)))
            .next();
        if let Some((at, amount)) = signed {
            items[at].kind = Kind::Amount(amount);
            items.remove(index);
        } else {
            index += 1;
        }
    }
    items
}
