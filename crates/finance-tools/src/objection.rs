//! The answers about money that go back to the model.

use agent::{Attachment, Log, Objection, Reply};

use crate::figures::word_lists::is_in;
use crate::figures::{self, Figure};

/// A message with one of these may well be answered with SQL.
const ASKING_FOR_SQL: [&str; 6] = ["sql", "quer", "select", "skill", "did you", "your working"];
/// In a sentence with one of these, an amount is an assumption or a suggestion. It keeps its mark.
const SUPPOSING: &str = "assume assumes assuming assumed assumption suppose if say try aim \
    suggest consider could would might example target cut cutting trim trimming";
const SENTENCE_REACH_BYTES: usize = 200;
const MAX_LISTED_AMOUNTS: usize = 8;
const UNCHECKED: &str =
    "I could not work that out from your data, so do not rely on the marked amounts.";

pub(crate) fn to_answer(prompt: &str, log: &Log, answer: &Reply) -> Option<Objection> {
    Objection::to_giving_up(log, answer, &["query_failed"])
        .or_else(|| to_stopping_at_missing_rate(log, answer))
        .or_else(|| to_query_as_text(log, &answer.text()))
        .or_else(|| to_unsupported_amounts(prompt, log, answer))
}

/// The model could give the part that has a rate. If it only explains, that is still worth reading.
fn to_stopping_at_missing_rate(log: &Log, answer: &Reply) -> Option<Objection> {
    Some(Objection {
        last_resort: answer.text(),
        ..Objection::to_giving_up(log, answer, &["rate_missing"])?
    })
}

fn to_query_as_text(log: &Log, text: &str) -> Option<Objection> {
    let asked = log.latest_message().to_lowercase();
    let is_asked_for = ASKING_FOR_SQL.iter().any(|word| asked.contains(word));
    let has_query = text.contains("SELECT ") && text.contains("FROM ");
    let has_run_nothing = log.turn_exchanges().is_empty();
    (has_query && has_run_nothing && !is_asked_for).then(|| {
        Objection::new("You wrote a query as text, so nothing ran. Call run_sql with it now.")
    })
}

fn to_unsupported_amounts(prompt: &str, log: &Log, answer: &Reply) -> Option<Objection> {
    // The model may have read them in an image, where we cannot.
    if log
        .latest_attachments()
        .iter()
        .any(Attachment::is_shown_to_model)
    {
        return None;
    }
    let figures = figures::stored(answer);
    let unsupported = figures.iter().filter(|figure| figure.source.is_none());
    let text = answer.text();
    // The prompt holds the facts that the user asked to be remembered.
    let remembered = figures::amounts_in(prompt);
    let is_remembered = |figure: &Figure| {
        figures::amounts_in(&figure.text)
            .iter()
            .any(|it| remembered.contains(it))
    };
    let amounts: Vec<&str> = unsupported
        .filter(|figure| !is_supposed(figure, &text) && !is_remembered(figure))
        .map(|figure| figure.text.as_str())
        .take(MAX_LISTED_AMOUNTS)
        .collect();
    if amounts.is_empty() {
        return None;
    }
    Some(Objection {
        for_model: format!(
            "No result supports {}. Call run_sql to get or work out each amount, or answer \
             again without it.",
            amounts.join(", ")
        ),
        last_resort: format!("{text}\n\n{UNCHECKED}"),
    })
}

fn is_supposed(figure: &Figure, text: &str) -> bool {
    let first = text.ceil_char_boundary(figure.start.saturating_sub(SENTENCE_REACH_BYTES));
    let last = text.floor_char_boundary(figure.end + SENTENCE_REACH_BYTES);
    let [before, after] = [&text[first..figure.start], &text[figure.end..last]]
        .map(|side| side.replace(". ", "\n").to_lowercase());
    let sentence = before.rsplit('\n').take(1).chain(after.split('\n').take(1));
    sentence
        .flat_map(|part| part.split(|c: char| !c.is_alphabetic()))
        .any(|word| is_in(SUPPOSING, word))
}
