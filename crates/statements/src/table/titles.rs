//! What the titles above a header, and the name of its sheet, say about the rows under it.

use super::grid::Record;
use super::sections::Section;
use super::tables::Table;
use crate::currency::Currency;
use crate::date::{WrittenDate, dates_in_title, is_date};
use crate::number::Number;
use crate::text::{count_digits, fold, non_empty, tidy};
use crate::words::sense::*;
use crate::words::{HEADERS, LABELS, OWN_MONEY, Summary, WORDING, month};

const MAX_TITLE_CELLS: usize = 8;
const MIN_ACCOUNT_DIGITS: usize = 5;

#[derive(Default)]
pub struct Titles {
    pub account_name: Option<String>,
    pub account_number: Option<String>,
    pub holder: Option<String>,
    pub currency: Option<Currency>,
    pub mention_card: bool,
    pub is_pending: bool,
    pub opening_balance: Option<Number>,
    pub dates: Vec<WrittenDate>,
}

/// The titles of each of the table's sections.
pub fn read_all(table: &Table<'_>) -> Vec<Titles> {
    let first_sheet = table.sections.first().map(|section| &section.grid.name);
    let last_sheet = table.sections.last().map(|section| &section.grid.name);
    let spans_sheets = first_sheet != last_sheet;

    let mut all: Vec<Titles> = Vec::new();
    for section in &table.sections {
        let mut titles = Titles::of(section);
        // Sheets that share a header are accounts, unless their names say otherwise.
        if spans_sheets && !is_period_or_numbered(&section.grid.name) {
            titles.account_name = Some(tidy(&section.grid.name));
        }
        // A header that is repeated on a new page keeps its account and currency.
        if !section.is_first
            && let Some(earlier) = all.last()
        {
            titles.currency = titles.currency.or(earlier.currency);
            if titles.account_number.is_none() {
                titles.account_number = earlier.account_number.clone();
            }
        }
        all.push(titles);
    }
    all
}

impl Titles {
    fn of(section: &Section<'_>) -> Self {
        let mut titles = Self::default();
        let mut labelled_currency = None;
        let mut mentioned_currencies = Vec::new();
        for record in section.titles() {
            let cells: Vec<&str> = record.filled().take(MAX_TITLE_CELLS).collect();
            let text = cells.join(" ");
            let label = label(record);
            let sense = HEADERS.sense(label);

            let labels_account =
                sense.any(ACCOUNT) && !sense.any(BALANCE | DATE | AMOUNT | CURRENCY);
            if labels_account && let Some(number) = account_number(&text) {
                titles.account_number = Some(number);
            }

            if OWN_MONEY.sense(label).any(HOLDER) {
                let after_label = text.strip_prefix(label).unwrap_or_default();
                titles.holder = non_empty(after_label.trim_start_matches([':', '：']));
            }

            // Between sections, a row may be a note that belongs to the section above.
            let is_heading = cells.len() == 1 && record.cell(0) == label;
            let is_about_section =
                section.is_first || is_heading || sense.any(ACCOUNT | CURRENCY | BALANCE);
            if is_about_section && let Some(currency) = Currency::mentioned(&text) {
                mentioned_currencies.push(currency);
                if sense.any(CURRENCY) && labelled_currency.is_none() {
                    labelled_currency = Some(currency);
                }
            }

            titles.mention_card |= WORDING.sense(&text).any(CARD);
            if Summary::of(label) == Some(Summary::Opening) {
                titles.opening_balance = record.filled().skip(1).find_map(Number::parse);
            }
            titles.dates.extend(dates_in_title(&text));
        }

        titles.currency = labelled_currency.or(Currency::if_all_same(mentioned_currencies));
        let nearest = section.titles().next();
        titles.is_pending =
            nearest.is_some_and(is_pending_title) || says_pending(&section.grid.name);
        titles
    }
}

/// Whether a row is only a heading such as "Pending transactions".
pub fn is_pending_title(record: Record<'_>) -> bool {
    record.filled().count() == 1 && record.filled().all(says_pending)
}

fn says_pending(text: &str) -> bool {
    LABELS
        .sense_if_all_known(text)
        .is_some_and(|sense| sense.any(PENDING) && !sense.any(TOTAL | BALANCE))
}

/// A title's first cell, up to any colon.
fn label(record: Record<'_>) -> &str {
    let first = record.filled().next().unwrap_or_default();
    first.split([':', '：']).next().unwrap_or_default()
}

/// The first words with digits in them, unless they are a date.
fn account_number(text: &str) -> Option<String> {
    let has_digit = |word: &str| count_digits(word) > 0;
    let is_written_date = |word: &str| word.contains(['/', '.', '-']) && is_date(word);
    let words: Vec<&str> = text
        .split([' ', ':', '：'])
        .filter(|word| !word.is_empty())
        .skip_while(|word| !has_digit(word))
        .take_while(|word| has_digit(word) && !is_written_date(word))
        .collect();
    let number = words.join(" ");
    (count_digits(&number) >= MIN_ACCOUNT_DIGITS).then_some(number)
}

/// As are "March", "2026" and "Sheet2".
fn is_period_or_numbered(sheet_name: &str) -> bool {
    fold(sheet_name).split(' ').any(|word| {
        let is_count_or_year = matches!(word.parse::<u32>(), Ok(0..100 | 1990..2100));
        is_count_or_year || month(word).is_some()
    })
}
