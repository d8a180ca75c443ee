//! What is said when no question fits: which words were in the way, and what can be asked instead.

use super::reader::{Reading, Term, UNKNOWN};
use super::step::EMPTY_LEDGER;
use super::table::{QUESTIONS, Question};
use crate::offline::markdown::escape;

const MAX_OFFERED: usize = 3;
const USUAL_PAGE: &str = "[Transactions](/transactions)";

/// What can be asked: the advice for a message with no terms.
pub fn abilities() -> String {
    let question = Question::asked_by(&Reading::default());
    let advice = question.and_then(|it| it.advice.clone());
    advice.unwrap_or_default()
}

pub fn nearest(reading: &Reading, is_ledger_empty: bool) -> String {
    let mut near: Vec<_> = QUESTIONS.iter().map(|it| (it, it.fit(reading))).collect();
    near.retain(|(_, fit)| fit.left_over.len() < reading.terms.len());
    near.sort_by_key(|(_, fit)| fit.distance());
    // Advice has no figures that other words could change, but it is no answer to "how much".
    let mut complete = near.iter().filter(|(_, fit)| fit.missing == 0);
    if let Some(advice) = complete.find_map(|(it, _)| it.advice.clone())
        && !reading.has("total")
    {
        return format!("I understood only part of that. {advice}");
    }

    near.retain(|(question, _)| question.example.is_some());
    let Some((closest, fit)) = near.first() else {
        return format!("{}\n\n{}", obstacle(&reading.terms), abilities());
    };
    if is_ledger_empty {
        return EMPTY_LEDGER.into();
    }
    let mut text = obstacle(fit.left_over.clone()) + "\n\nThe nearest that I can answer:\n";
    for (question, _) in near.iter().take(MAX_OFFERED) {
        text += &format!("\n- “{}”", question.example.as_deref().unwrap_or_default());
    }
    let page = closest.page.as_deref().unwrap_or(USUAL_PAGE);
    text + &format!("\n\nOr see {page}. For any wording, connect a model in [Settings](/settings).")
}

fn obstacle<'a>(terms: impl IntoIterator<Item = &'a Term>) -> String {
    let mut quoted = Vec::new();
    let mut hint = "";
    for term in terms {
        quoted.push(format!("“{}”", escape(&term.typed)));
        if term.name == UNKNOWN {
            hint = " If you meant a name, no single payee, category or account of yours has it.";
        }
    }
    if quoted.is_empty() {
        return "I am not sure what you are asking.".into();
    }
    let words = quoted.join(" or ");
    format!("I do not know what to make of {words} here, so I have not answered.{hint}")
}
