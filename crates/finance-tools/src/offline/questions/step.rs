//! Finds the question that a message asks, makes its calls, and then answers it.

use agent::OfflineStep;
use reports::{Query, Snapshot};
use serde_json::{Value, json};

use super::answer::Answer;
use super::nearest::nearest;
use super::reader::{Reader, Reading};
use super::table::{QUESTIONS, Question, Section};
use super::values::{Values, add_facts};
use crate::offline::language::shares_word;
use crate::offline::turn::Turn;

const MAX_PAYEES: usize = 250_000;
pub const EMPTY_LEDGER: &str = "Your ledger has no transactions yet. [Import](/import) a \
    statement, tell me what you spent (“Log 12 for lunch under Dining”), or try the sample data \
    on the [Overview](/overview).";

pub async fn step(turn: &Turn<'_>, snapshot: &Snapshot) -> reports::Result<OfflineStep> {
    let catalog = snapshot.catalog();
    let payees = rows_of("SELECT DISTINCT payee FROM transactions", snapshot).await?;
    let payees = payees.iter().filter_map(|row| row[0].as_str());
    let payees: Vec<&str> = payees.filter(|it| shares_word(it, turn.words)).collect();
    let read = |preferred: &str| {
        let reader = Reader {
            turn,
            catalog,
            payees: &payees,
            preferred,
        };
        let mut reading = reader.read();
        add_facts(&mut reading, turn.today);
        reading
    };
    // "Subscriptions" may be a category, and 2000 an amount.
    let ties = ["", "category/group/account/payee", "amount"];
    let asked = commanded(turn).or_else(|| {
        let mut readings = ties.into_iter().map(read);
        readings.find_map(|reading| Some((Question::asked_by(&reading)?, reading)))
    });
    let is_ledger_empty = catalog.accounts.is_empty();
    let Some((question, mut reading)) = asked else {
        return Ok(OfflineStep::Say(nearest(&read(""), is_ledger_empty)));
    };
    if let Some(advice) = &question.advice {
        return Ok(OfflineStep::Say(advice.clone()));
    }
    if is_ledger_empty && !question.needs_no_data {
        return Ok(OfflineStep::Say(EMPTY_LEDGER.into()));
    }

    let mut values = Values::new(question, &reading, turn.today);
    look_at_rows(&mut reading, &mut values, snapshot).await?;
    let mut sections: Vec<&Section> = question.reply.iter().collect();
    sections.retain(|it| it.given.iter().all(|name| reading.has(name)) && !reading.has(&it.unless));
    if let Some(step) = load_skills(&sections, turn) {
        return Ok(step);
    }
    let home = catalog.home();
    let answer = Answer { turn, values, home };
    let calls = answer.calls_to_make(&sections);
    if !calls.is_empty() {
        return Ok(OfflineStep::Call(calls));
    }
    let mut text = answer.text(&sections, &reading);
    if let Some(page) = &question.page {
        text += &format!("\n\nMore in {page}.");
    }
    Ok(OfflineStep::Say(text))
}

/// The question whose `/command` is in the message, whatever else it says.
pub fn commanded(turn: &Turn) -> Option<(&'static Question, Reading)> {
    let mut words = turn.text.split_whitespace();
    let question = words.find_map(|word| {
        let word = word.trim_end_matches([',', ':', '.']).to_lowercase();
        let is_named = |it: &&Question| it.command.as_ref() == Some(&word);
        QUESTIONS.iter().find(is_named)
    })?;
    Some((question, Reading::default()))
}

/// Sees which rows the message selects, so that no call is made that must fail.
async fn look_at_rows(
    reading: &mut Reading,
    values: &mut Values,
    snapshot: &Snapshot,
) -> reports::Result<()> {
    let sql = "SELECT DISTINCT type, rate_missing FROM transactions WHERE 1{and_names}{and_dates}";
    let rows = rows_of(&values.fill(sql), snapshot).await?;
    let has_type = |kind: &str| rows.iter().any(|row| row[0] == kind);
    // "My Salary total" does not say that it is income.
    let is_unsaid = reading.has("category/group/payee") && !reading.has("spend/spends/purchases");
    let has_only_income = has_type("income") && !has_type("expense");
    values.set_kind(reading.has("income") || (is_unsaid && has_only_income));

    for row in rows.iter().filter(|row| row[0] == values.get("type")) {
        let has_rate = row[1] == 0;
        let fact = if has_rate { "converted" } else { "unconverted" };
        reading.facts.push(fact);
    }
    Ok(())
}

/// Runs a query here and now, with no call in the thread.
async fn rows_of(sql: &str, snapshot: &Snapshot) -> reports::Result<Vec<Vec<Value>>> {
    let query = Query::new(sql).max_rows(MAX_PAYEES);
    let result = snapshot.run(move |it| it.query(&query)).await??;
    Ok(result.rows)
}

/// `None` once the sections' tools can be called.
fn load_skills(sections: &[&'static Section], turn: &Turn) -> Option<OfflineStep> {
    let active = turn.log.active_skills();
    for section in sections {
        let Some(skill) = &section.skill else {
            continue;
        };
        if active.iter().any(|it| it.name == *skill) {
            continue;
        }
        let arguments = json!({ "name": skill });
        if turn.result_for("load_skill", &arguments).is_none() {
            return Some(OfflineStep::Call(vec![("load_skill", arguments)]));
        }
        // A skill that is switched off has no tools, but no longer governs charts.
        if section.tool.as_deref() != Some("render_chart") {
            let advice = format!("Switch {skill} on in [Skills](/skills) first.");
            return Some(OfflineStep::Say(advice));
        }
    }
    None
}
