//! An import's report as an approval card.

use agent::{Card, Cell, Section};
use importer::{Brief, Offer, Report, Skipped};
use ledger::Locale;
use ledger::text::tidy;

use crate::tools::card::{omitted_note, table};

/// For each of the card's tables.
const MAX_ROWS_SHOWN: usize = 25;

pub(crate) fn card(report: &Report, locale: &Locale) -> Card {
    let mut sections = vec![Section::Note(facts_in_words(report, locale).join(" · "))];
    sections.extend(report.proof.clone().map(Section::Note));
    sections.extend(report.implied_in_words().map(Section::Note));
    for account in &report.accounts {
        sections.push(Section::Note(account.in_words(locale)));
    }
    sections.extend(report.unknown_balances().map(Section::Note));
    sections.extend(report.warnings.iter().cloned().map(Section::Note));
    sections.extend(first_rows(
        "New rows",
        &["Date", "Payee", "Category", "Amount"],
        report.samples.iter().map(|row| new_row(row, locale)),
        report.added,
    ));
    for (title, offers) in report.offer_groups() {
        sections.extend(first_rows(
            title,
            &["Date", "Payee", "With", "Amount"],
            offers.iter().map(|offer| offer_row(offer, locale)),
            offers.len(),
        ));
    }
    sections.extend(first_rows(
        "Lines left out",
        &["Line", "Reason"],
        report.skipped.iter().map(skipped_row),
        report.skipped.len(),
    ));
    Card {
        summary: report.summary(),
        sections,
    }
}

/// Each reads like "New: 12".
pub(crate) fn facts_in_words(report: &Report, locale: &Locale) -> Vec<String> {
    report
        .facts(locale)
        .into_iter()
        .map(|(label, value)| format!("{label}: {value}"))
        .collect()
}

/// A table of the first of `total` rows, and a note that counts the others.
fn first_rows(
    title: &str,
    columns: &[&str],
    rows: impl Iterator<Item = Vec<Cell>>,
    total: usize,
) -> Vec<Section> {
    let shown: Vec<Vec<Cell>> = rows.take(MAX_ROWS_SHOWN).collect();
    let omitted = total - shown.len();
    let mut sections = Vec::new();
    if !shown.is_empty() {
        sections.push(table(title, columns, shown));
    }
    if omitted > 0 {
        sections.push(omitted_note(omitted));
    }
    sections
}

fn new_row(row: &Brief, locale: &Locale) -> Vec<Cell> {
    vec![
        Cell::Date(row.date),
        Cell::Text(row.payee.clone()),
        Cell::Text(row.filed_as.clone()),
        Cell::Number(locale.money(row.flow)),
    ]
}

fn offer_row(offer: &Offer, locale: &Locale) -> Vec<Cell> {
    vec![
        Cell::Date(offer.row.date),
        Cell::Text(offer.row.payee.clone()),
        Cell::Dated {
            date: offer.other.date,
            text: offer.other.undated(locale),
        },
        Cell::Number(locale.money(offer.row.flow)),
    ]
}

fn skipped_row(skipped: &Skipped) -> Vec<Cell> {
    vec![
        Cell::Number(skipped.line.to_string()),
        Cell::Text(tidy(&skipped.reason)),
    ]
}
