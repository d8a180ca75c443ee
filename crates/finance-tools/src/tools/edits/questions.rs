//! `answer_question`.

use agent::{Section, ToolContext, ToolError};
use importer::Answer;
use ledger::Draft;
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::change::{Change, Plan};
use crate::tools::failure::Failure;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct AnswerQuestion {
    /// From the questions table
    question_id: String,
    answer: Reply,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Yes,
    No,
}

impl Change for AnswerQuestion {
    const NAME: &str = "answer_question";
    const DESCRIPTION: &str = "Answer a row of the questions table, for all its transactions and \
        later ones like them. Yes links, merges or corrects them.";

    async fn plan(
        self,
        mut draft: Draft,
        reports: &Reports,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        let open = importer::questions(reports.ledger(), &context.user).await?;
        let id = self.question_id.trim();
        let Some(question) = open.into_iter().find(|question| question.id == id) else {
            let message = "No open question has that id. Query the questions table again.";
            let error = ToolError::new("unknown_question", message);
            return Err(error.for_user("That question is no longer open.").into());
        };
        let (answer, notes) = match self.answer {
            Reply::Yes => {
                let mut notes = vec![question.effect.in_words(draft.locale())];
                notes.extend(question.warning.clone());
                (Answer::Yes, notes)
            }
            Reply::No => {
                let note = "No transaction changes, and you are not asked this again.";
                (Answer::No, vec![note.to_owned()])
            }
        };
        let summary = question.answer(answer, &mut draft).await?;
        Ok(Plan {
            changes: draft.finish_as(summary),
            sections: notes.into_iter().map(Section::Note).collect(),
        })
    }
}
