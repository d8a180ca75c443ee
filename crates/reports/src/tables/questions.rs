//! The `questions` table.

use ledger::Money;
use rusqlite::types::Value;

use super::cells::{count, text};
use super::column::{Column, HOME_MONEY, MISSING_CURRENCY};
use super::table::{DerivedTable, QueryTable, Rows};
use crate::source::Source;

pub(crate) const QUESTIONS: DerivedTable = DerivedTable {
    table: QueryTable {
        name: "questions",
        singular: "question",
        stored: "stored_questions",
        columns: &[
            Column::word("question_id"),
            Column::word("kind").means("transfer, duplicate or corrections, as on the Review page"),
            Column::label("subject"),
            Column::count("rows").means("pairs, or rows to correct"),
            Column::total("amount", HOME_MONEY),
            Column::total("spending_change", HOME_MONEY).means("after a yes"),
            Column::total("income_change", HOME_MONEY),
            Column::text("warning"),
            Column::rate_missing("amount"),
            MISSING_CURRENCY,
        ],
    },
    rows: questions,
};

fn questions(source: &Source) -> Rows {
    let rows = source.questions.iter().map(|question| {
        let amount = |money: Money| match question.missing_rate {
            Some(_) => Value::Null,
            None => money.to_major().into(),
        };
        vec![
            text(&question.id),
            text(question.kind),
            text(&question.subject),
            count(question.rows),
            amount(question.amount),
            amount(question.spending_change),
            amount(question.income_change),
            text(&question.warning),
            question.missing_rate.map_or(Value::Null, text),
        ]
    });
    Ok(rows.collect())
}
