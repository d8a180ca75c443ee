//! What a statement says about its account, outside the table.

use std::collections::HashSet;

use super::line::Line;
use super::signs::Signed;
use crate::Options;
use crate::currency::Currency;
use crate::text::{count_digits, is_capitals};
use crate::words::sense::*;
use crate::words::{HEADERS, LABELS, PRINTED, WORDING};

const MAX_WORDS_IN_LABEL: usize = 6;
const MIN_DIGITS_IN_NUMBER: usize = 4;
const MIN_DIGITS_IN_WHOLE_NUMBER: usize = 8;
/// In font sizes, from a label down to its number.
const MAX_GAP_TO_NUMBER: f32 = 2.0;
/// A card's statement is named for the card in its first lines.
const TITLE_LINES: usize = 6;

/// A bank account's statement may advertise cards too, but not in these places or words.
pub fn is_card<'a>(lines: impl Iterator<Item = &'a Line>) -> bool {
    let mut has_credit_limit = false;
    let mut mentions_card = false;
    for line in lines {
        for label in labels(line) {
            let sense = PRINTED.sense(label);
            let names_card = WORDING.sense(label).any(CARD) && !HEADERS.sense(label).any(OUT);
            let is_title = line.number as usize <= TITLE_LINES;
            if sense.all(CARD | BILL) || (names_card && is_title) {
                return true;
            }
            has_credit_limit |= sense.all(MEASURE | BILL);
            mentions_card |= names_card;
        }
    }
    has_credit_limit && mentions_card
}

fn labels(line: &Line) -> impl Iterator<Item = &str> {
    let texts = line
        .items
        .iter()
        .filter(|item| item.is_text())
        .map(|item| item.text.as_str());
    texts.filter(|text| text.split(' ').count() <= MAX_WORDS_IN_LABEL)
}

/// The numbers that stand after or under a label such as "Account number" or "IBAN".
pub fn numbers(lines: &[&Line]) -> impl DoubleEndedIterator<Item = String> {
    (0..lines.len()).filter_map(|index| number(lines[index], lines.get(index + 1).copied()))
}

fn number(line: &Line, next_line: Option<&Line>) -> Option<String> {
    let line_below = next_line.filter(|next| next.gap_from(line) <= MAX_GAP_TO_NUMBER);
    line.items.iter().enumerate().find_map(|(index, item)| {
        let mut cells_below = line_below.iter().flat_map(|below| &below.items);
        let below = cells_below.find(|cell| cell.span.overlaps(item.span));
        let cells = [line.items.get(index + 1), below]
            .map(|cell| cell.filter(|it| it.is_text()).map(|it| it.text.as_str()));
        let parts = item.text.split(['|', ',']);
        let mut parts = parts.flat_map(|part| part.split(" • "));
        parts.find_map(|part| cells.iter().find_map(|&cell| labelled_number(part, cell)))
    })
}

/// The number is in the text after its label, or else in a cell next to it.
fn labelled_number(text: &str, next_cell: Option<&str>) -> Option<String> {
    let is_in_number =
        |word: &&str| count_digits(word) > 0 || word.chars().all(|c| "Xx*•".contains(c));
    let words: Vec<&str> = text
        .split([' ', ':'])
        .filter(|word| !word.is_empty())
        .collect();
    let label_length = words.iter().position(is_in_number).unwrap_or(words.len());
    let label = words[..label_length].join(" ");
    if label_length > MAX_WORDS_IN_LABEL || !labels_number(&label) {
        return None;
    }
    let value: Vec<&str> = if label_length < words.len() {
        words[label_length..].to_vec()
    } else {
        next_cell?
            .trim_start_matches([':', ' '])
            .split(' ')
            .collect()
    };
    // An IBAN may have the bank's letters among its digits.
    let is_bank_code = |word: &&str| word.len() == 4 && is_capitals(word);
    let number: Vec<&str> = value
        .into_iter()
        .take_while(|word| is_in_number(word) || is_bank_code(word))
        .collect();
    let number = number.join(" ");
    let digits = count_digits(&number);
    // "Kontoauszug 2/2026" numbers the statement, and would make a new account each month.
    let is_serial = LABELS.sense(&label).any(BILL)
        && (number.contains('/') || digits < MIN_DIGITS_IN_WHOLE_NUMBER);
    (digits >= MIN_DIGITS_IN_NUMBER && !is_serial).then_some(number)
}

fn labels_number(label: &str) -> bool {
    let sense = HEADERS.sense(label) | PRINTED.sense(label);
    let says_number = sense.any(NUMBER | BANK) || label.ends_with('#');
    let names_account = sense.any(ACCOUNT | CARD) && (says_number || !label.contains(' '));
    let names_brand = WORDING.sense(label).any(CARD) && says_number;
    (names_account || names_brand) && !sense.any(BALANCE | DATE | OTHER | BILL)
}

/// The one on the rows' amounts, or else in the header or a line about the currency above them.
pub fn currency(rows: &[Signed<'_>], lines_above: &[&Line]) -> Option<Currency> {
    let amounts = rows
        .iter()
        .flat_map(|row| [Some(row.entry.amount), row.entry.balance]);
    let on_rows = Currency::if_all_same(amounts.filter_map(|amount| amount?.currency));
    let labelled = || {
        let texts = lines_above.iter().flat_map(|line| labels(line));
        let about_money = texts.filter(|text| {
            let sense = HEADERS.sense(text);
            sense.any(CURRENCY | AMOUNT | BALANCE | IN | OUT) && !sense.any(FOREIGN)
        });
        Currency::if_all_same(about_money.filter_map(Currency::mentioned))
    };
    let on_figures = || {
        let items = lines_above.iter().flat_map(|line| &line.items);
        Currency::if_all_same(items.filter_map(|item| item.amount()?.currency))
    };
    on_rows.or_else(labelled).or_else(on_figures)
}

/// By the rows' last amounts, or else by the summary above them, which often alone has the sign.
pub fn foreign_dollar(
    lines: &[Line],
    row_lines: &HashSet<u32>,
    options: &Options,
) -> Option<Currency> {
    let is_row = |line: &&Line| row_lines.contains(&line.number);
    let has_sign = |line: &Line| Some(line.amount_cells().last()?.text.contains('$'));
    let rows = lines.iter().filter(is_row);
    let summary = lines.iter().take_while(|line| !is_row(line));
    let by_rows = options.foreign_dollar(rows.filter_map(has_sign));
    by_rows.or_else(|| options.foreign_dollar(summary.filter_map(has_sign)))
}
