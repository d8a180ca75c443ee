//! What the titles above a header, and the name of its sheet, say about the rows under it.

use super::grid::Record;
use super::sections::Section;
use super::tables::Table;
use crate::currency::Currency;
use crate::date::{self, WrittenDate, dates_in_title, is_date};
use crate::number::Number;
use crate::text::{count_digits, fold, non_empty, tidy};
use crate::words::sense::*;
use crate::words::{HEADERS, LABELS, OWN_MONEY, PRODUCTS, Summary, WORDING, month};

const MAX_TITLE_CELLS: usize = 8;
const MIN_ACCOUNT_DIGITS: usize = 5;
const MIN_DIGITS_OF_ENDING: usize = 4;
const MAX_TITLE_WORDS: usize = 6;

#[derive(Default)]
pub struct Titles {
    pub account_name: Option<String>,
    /// What the bank calls the account, which unlike `account_name` does not identify it.
    pub account_title: Option<String>,
    pub account_number: Option<String>,
    pub holder: Option<String>,
    pub currency: Option<Currency>,
    pub mention_card: bool,
    pub is_pending: bool,
    pub opening_balance: Option<Number>,
    /// A closing balance, or failing that the first other.
    pub balance: Option<TitleBalance>,
    pub dates: Vec<WrittenDate>,
}

/// A balance other than the opening one.
#[derive(Clone, Copy)]
pub struct TitleBalance {
    pub amount: Number,
    pub date: Option<WrittenDate>,
    /// It is that after the last row, and not just that of the day of the download.
    pub is_closing: bool,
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

            let after_label = text.strip_prefix(label).unwrap_or_default();
            let value = after_label.trim_start_matches([':', '：']).trim();
            if OWN_MONEY.sense(label).any(HOLDER) {
                titles.holder = non_empty(value);
            } else if let Some(title) = account_title(label, value) {
                titles.account_title = Some(title);
            }
            // The titles come from the bottom up.
            if let Some(balance) = title_balance(label, value, &text)
                && (balance.is_closing || !titles.balance.is_some_and(|below| below.is_closing))
            {
                titles.balance = Some(balance);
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
                let in_own_cell = record.filled().skip(1).find_map(Number::parse);
                titles.opening_balance = in_own_cell.or_else(|| amount_in(value));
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

/// As in "Kontostand vom 31.03.2026: 1.250,00 €" and "Ledger balance: 80.00 as of 20260331".
fn title_balance(label: &str, value: &str, title: &str) -> Option<TitleBalance> {
    let sense = LABELS.sense_if_all_known(label)?;
    if !sense.any(BALANCE) || sense.any(OPENING | AVAILABLE | PENDING | TURNOVER) {
        return None;
    }
    let mut dates = title.split([' ', ':']).filter_map(date::parse);
    Some(TitleBalance {
        amount: amount_in(value)?,
        date: dates.next_back(),
        is_closing: sense.any(CLOSING | NEW),
    })
}

/// What follows a title's label, if it is an amount and perhaps its date.
fn amount_in(value: &str) -> Option<Number> {
    let amount = value.split(" as ").next()?;
    let words = amount.split(' ').filter(|word| !is_date(word));
    Number::parse(&Vec::from_iter(words).join(" "))
}

/// The account's name without its number, from "Account name: FlexDirect ****12345" or "Girokonto
/// DE11…". Many banks mean the holder by "Account name", so it must not read like a person's.
fn account_title(label: &str, value: &str) -> Option<String> {
    let is_number = |word: &str| count_digits(word) >= MIN_DIGITS_OF_ENDING || word.contains('*');
    let names_product = |text: &str| PRODUCTS.sense(text).any(ACCOUNT);
    let words: Vec<&str> = value.split(' ').collect();
    let name_length = words.iter().take_while(|word| !is_number(word)).count();
    let name = words[..name_length].join(" ");
    let name = name.trim_matches([' ', '-', '#', ',', '(']);

    if name.is_empty() {
        let is_product = !label.contains(' ') && names_product(label) && !value.is_empty();
        return is_product.then(|| tidy(label));
    }
    let is_one_word_and_number = name_length == 1 && words.len() > 1;
    let is_name = PRODUCTS.sense(label).any(TEXT)
        && name_length <= MAX_TITLE_WORDS
        && (names_product(name) || (is_one_word_and_number && count_digits(name) == 0));
    is_name.then(|| tidy(name))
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
