//! Joins the importer's questions to the query tables.

use importer::ReviewQuestion;
use ledger::Ledger;
use reports::{OpenQuestion, Reports};

/// Reports whose `questions` table lists what the Review page does.
pub fn reports_with_questions(ledger: Ledger) -> Reports {
    Reports::new(ledger).with_questions(|ledger, user| {
        Box::pin(async move {
            let questions = importer::questions(&ledger, &user).await?;
            Ok(questions.into_iter().map(as_row).collect())
        })
    })
}

fn as_row(question: ReviewQuestion) -> OpenQuestion {
    OpenQuestion {
        rows: question.row_count(),
        id: question.id,
        kind: question.kind.as_str(),
        subject: question.subject,
        amount: question.effect.amount,
        spending_change: question.effect.spending,
        income_change: question.effect.income,
        warning: question.warning.unwrap_or_default(),
        missing_rate: question.effect.missing_rate,
    }
}
