//! What `bursar import` prints for a person to read.

use importer::{Need, Offer, OfferKind, Outcome, Preview, Question, Report};
use ledger::Locale;
use ledger::text::{counted, tidy};

/// How many lines of each list are printed.
const MAX_LISTED: usize = 20;

/// For a file that is imported alone.
pub fn lines_with_undo(outcome: &Outcome, locale: &Locale) -> Vec<String> {
    let mut lines = lines(outcome, locale);
    if let Outcome::Ready(preview) = outcome
        && preview.report.change.is_some()
        && !preview.report.is_nothing_new()
    {
        if tips(&preview.report).is_empty() {
            lines.push(String::new());
        }
        lines.push("`bursar undo` takes this import back.".into());
    }
    lines
}

pub fn lines(outcome: &Outcome, locale: &Locale) -> Vec<String> {
    match outcome {
        Outcome::Ready(preview) => preview_lines(preview, locale),
        Outcome::Needs(question) => question_lines(question),
    }
}

fn question_lines(question: &Question) -> Vec<String> {
    let mut lines = vec![question.message.clone()];
    for need in &question.needs {
        lines.push(how_to_answer(*need).to_owned());
    }
    lines
}

fn how_to_answer(need: Need) -> &'static str {
    match need {
        Need::DateOrder => {
            "Answer with --date-order dmy (day first) or --date-order mdy (month first)."
        }
        Need::Sign => "Answer with --positive-is spending or --positive-is income.",
        Need::Fees => "Answer with --fees included or --fees extra.",
        Need::Columns => "Choose the columns on the Import page. The choice is remembered.",
    }
}

fn preview_lines(preview: &Preview, locale: &Locale) -> Vec<String> {
    let report = &preview.report;
    let mut lines = vec![headline(preview)];
    for (label, value) in report.facts(locale) {
        lines.push(format!("  {label:<20}{value}"));
    }
    lines.extend(report.proof.clone());
    lines.extend(report.implied_in_words());

    let accounts = report
        .accounts
        .iter()
        .map(|account| account.in_words(locale));
    lines.extend(list("Accounts", accounts));
    lines.extend(report.unknown_balances());
    for (title, offers) in report.offer_groups() {
        let pairs = offers.iter().map(|offer| describe_pair(offer, locale));
        lines.extend(list(title, pairs));
    }
    let skipped = report
        .skipped
        .iter()
        .map(|skipped| format!("Line {}: {}", skipped.line, skipped.reason));
    lines.extend(list("Left out", skipped));
    lines.extend(list("Warnings", report.warnings.iter().cloned()));

    let tips = tips(report);
    if !tips.is_empty() {
        lines.push(String::new());
        lines.extend(tips.into_iter().map(String::from));
    }
    lines
}

fn headline(preview: &Preview) -> String {
    let report = &preview.report;
    if report.is_nothing_new() {
        format!("Nothing new in {}.", report.file_name)
    } else if report.change.is_some() {
        format!("Done: {}", preview.changes.summary)
    } else {
        format!("Dry run, nothing was changed: {}", preview.changes.summary)
    }
}

fn describe_pair(offer: &Offer, locale: &Locale) -> String {
    let row = offer.row.in_words(locale);
    let other = offer.other.in_words(locale);
    format!("{row} and {other}")
}

/// A blank line, the title and the first few items; or nothing, if there are none.
fn list(title: &str, items: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let count = items.len();
    if count == 0 {
        return Vec::new();
    }
    let mut lines = vec![String::new(), format!("{title}:")];
    for item in items.take(MAX_LISTED) {
        lines.push(format!("  {}", tidy(&item)));
    }
    if count > MAX_LISTED {
        let more = counted(count - MAX_LISTED, "more", "more");
        lines.push(format!("  and {more}; --json lists them"));
    }
    lines
}

fn tips(report: &Report) -> Vec<&'static str> {
    let has_open_merge = report
        .offers
        .iter()
        .any(|offer| offer.kind == OfferKind::Merge && !offer.taken);

    let mut tips = Vec::new();
    if has_open_merge {
        tips.push(
            "--merge joins the likely pairs with rows you logged; \
             the Transactions page has the rest.",
        );
    }
    if report.unknown_balances().is_some() {
        tips.push("`bursar balance ACCOUNT AMOUNT` records what an account holds.");
    }
    if report.deleted > 0 {
        tips.push("--restore-deleted brings the deleted rows back.");
    }
    tips
}
