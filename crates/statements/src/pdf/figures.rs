//! The balances and totals that a statement prints, each known by the label before or above it.

use super::amount::{Amount, Sign};
use super::line::{Item, Line, PrintedDate, join};
use super::sections::is_total;
use crate::currency::Currency;
use crate::direction::Direction;
use crate::words::sense::*;
use crate::words::{HEADERS, LABELS, PRINTED, Summary};

const MAX_WORDS_IN_LABEL: usize = 10;
const MAX_LINES_IN_LABEL: usize = 3;
/// In font sizes, from a figure up to its label.
const MAX_GAP_TO_LABEL: f32 = 3.5;

#[derive(Clone, Copy, Debug)]
pub struct Figure {
    pub kind: Kind,
    pub amount: Amount,
    pub line: u32,
    pub page: u32,
    /// The day that its label names.
    pub date: Option<PrintedDate>,
    /// Whether its label speaks of money in or out.
    pub direction: Option<Direction>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Opening,
    Closing,
    /// A balance that may be either, or neither.
    Balance,
    /// Called a total at the start of its line.
    Total,
    /// Any other sum of rows, such as "Purchases".
    Sum,
    /// Its label says nothing that is known.
    Unknown,
}

/// The figures on the lines that are not transactions.
pub fn find(lines: &[Line], is_transaction: impl Fn(&Line) -> bool) -> Vec<Figure> {
    let mut figures = Vec::new();
    for (index, line) in lines
        .iter()
        .enumerate()
        .filter(|(_, line)| !is_transaction(line))
    {
        for (position, item) in line.items.iter().enumerate() {
            let Some(mut amount) = item.amount() else {
                continue;
            };
            let beside = label_before(&line.items[..position]);
            let labels = [join(beside), label_above(item, &lines[..=index])];
            let known = labels
                .iter()
                .find_map(|label| Some((kind(label, line)?, label)));
            let (kind, label) = match known {
                Some(known) => known,
                None if sense(&labels[0]).is_empty() => (Kind::Unknown, &labels[0]),
                None => continue,
            };
            if amount.sign == Sign::None {
                amount.sign = stated_sign(label);
            }
            figures.push(Figure {
                kind,
                amount,
                line: line.number,
                page: line.page,
                date: beside.iter().chain(line.date_cells()).find_map(Item::date),
                direction: (sense(label) | HEADERS.sense(label)).direction(),
            });
        }
    }
    figures
}

/// Whether a line in a table, with these words, states a balance or a total.
pub fn states_figure(words: &str, is_dated: bool) -> bool {
    let sense = sense(words);
    let is_short = words.split(' ').count() <= MAX_WORDS_IN_LABEL;
    let first_word = words.split(' ').next().unwrap_or_default();
    let leads_with_label = self::sense(first_word).any(BALANCE | TOTAL | TURNOVER);
    let is_undated_label = !is_dated && (leads_with_label || sense.any(BALANCE));
    Summary::certain(words).is_some()
        || (is_short && !sense.any(MEASURE) && (names_an_end(words) || is_undated_label))
}

/// Whether the words speak of an opening or a closing balance.
pub fn names_an_end(words: &str) -> bool {
    let sense = sense(words);
    sense.any(BALANCE) && sense.any(OPENING | CLOSING)
}

/// Whether any of the words is one for a balance.
pub fn hints_at_balance(words: &str) -> bool {
    let sense = sense(words);
    sense.any(BALANCE) && !sense.any(MEASURE)
}

/// As does "Saldo do dia".
pub fn names_day_balance(words: &str) -> bool {
    let sense = sense(words);
    sense.all(BALANCE | DAY) && !sense.any(OPENING | MEASURE)
}

fn sense(label: &str) -> Sense {
    LABELS.sense(label) | PRINTED.sense(label)
}

fn kind(label: &str, line: &Line) -> Option<Kind> {
    let sense = sense(label);
    if label.split(' ').count() > MAX_WORDS_IN_LABEL || sense.any(MEASURE | YEAR | DAY | PENDING) {
        return None;
    }
    let is_balance = sense.any(BALANCE) || sense.all(BILL | OPENING);
    if is_balance && sense.any(OPENING) {
        Some(Kind::Opening)
    } else if is_balance && sense.any(CLOSING | NEW) && !sense.any(TURNOVER) {
        Some(Kind::Closing)
    } else if is_balance {
        Some(Kind::Balance)
    } else if sense.any(TOTAL | TURNOVER) && is_total(line) {
        Some(Kind::Total)
    } else {
        let sums_rows = sense.any(TOTAL | TURNOVER | IN | OUT | REPAYMENT);
        (sums_rows || HEADERS.sense(label).any(IN | OUT)).then_some(Kind::Sum)
    }
}

/// As in "Solde débiteur".
fn stated_sign(label: &str) -> Sign {
    let sense = PRINTED.sense(label);
    match (sense.any(SOURCE), sense.any(TARGET)) {
        (true, false) => Sign::Word(Direction::Out),
        (false, true) => Sign::Word(Direction::In),
        _ => Sign::None,
    }
}

/// The nearest phrase with a word in it, and any dates after it. Amounts in a row share one label.
fn label_before(before: &[Item]) -> &[Item] {
    let has_word =
        |item: &Item| item.is_text() && item.text.chars().filter(|c| c.is_alphabetic()).count() > 1;
    let is_label = |item: &Item| has_word(item) && Currency::named(&item.text).is_none();
    let Some(last_word) = before.iter().rposition(is_label) else {
        return &[];
    };
    let is_outside =
        |item: &Item| item.phrase != before[last_word].phrase || item.amount().is_some();
    let start = before[..last_word]
        .iter()
        .rposition(is_outside)
        .map_or(0, |index| index + 1);
    let length = before[last_word..]
        .iter()
        .take_while(|item| item.amount().is_none())
        .count();
    &before[start..last_word + length]
}

/// The words over `figure`, which is on the last of `lines`.
fn label_above(figure: &Item, lines: &[Line]) -> String {
    let mut words: Vec<&Item> = Vec::new();
    for pair in lines.windows(2).rev().take(MAX_LINES_IN_LABEL) {
        let over = pair[0]
            .items
            .iter()
            .rev()
            .filter(|item| item.span.overlaps(figure.span));
        let is_other_figure = over.clone().any(|item| item.amount().is_some());
        if is_other_figure || pair[1].gap_from(&pair[0]) > MAX_GAP_TO_LABEL {
            break;
        }
        words.extend(over);
    }
    join(words.into_iter().rev())
}
