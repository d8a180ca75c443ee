//! One answer settles every row of a question, and is kept for later imports.

use ledger::Draft;
use ledger::text::counted;

use super::pattern::Answer;
use super::questions::{QuestionKind, ReviewQuestion};
use crate::error::Result;

impl ReviewQuestion {
    /// Writes the answer into `draft`, and returns a summary of the change.
    pub async fn answer(&self, answer: Answer, draft: &mut Draft) -> Result<String> {
        if self.kind != QuestionKind::Overlap {
            draft.dismiss(&self.pattern.key_of(answer))?;
        } else if answer == Answer::No {
            for pair in &self.pairs {
                draft.dismiss(&pair.key)?;
            }
        }
        if answer == Answer::Yes {
            self.say_yes(draft).await?;
        }
        Ok(self.summary(answer))
    }

    async fn say_yes(&self, draft: &mut Draft) -> Result<()> {
        match self.kind {
            QuestionKind::Transfer => {
                for pair in &self.pairs {
                    draft.link(pair.first.id, pair.second.id).await?;
                }
            }
            QuestionKind::Duplicate | QuestionKind::Overlap => {
                for pair in &self.pairs {
                    draft.merge(pair.first.id, pair.second.id).await?;
                }
            }
            QuestionKind::Corrections => self.corrections.make(draft).await?,
        }
        Ok(())
    }

    fn summary(&self, answer: Answer) -> String {
        let subject = &self.subject;
        let count = |one, many| counted(self.row_count(), one, many);
        match (self.kind, answer) {
            (QuestionKind::Transfer, Answer::Yes) => {
                let transfers = count("transfer", "transfers");
                format!("Link {transfers}, and later ones too: {subject}")
            }
            (QuestionKind::Transfer, Answer::No) => format!("Never link {subject}"),
            (QuestionKind::Duplicate, Answer::Yes) => {
                let duplicates = count("duplicate", "duplicates");
                format!("Merge {duplicates}, and later ones too: {subject}")
            }
            (QuestionKind::Duplicate, Answer::No) => format!("Never merge {subject}"),
            (QuestionKind::Overlap, Answer::Yes) => {
                format!("Merge {}: {subject}", count("duplicate", "duplicates"))
            }
            (QuestionKind::Overlap, Answer::No) => {
                format!("Keep {}: {subject}", count("pair", "pairs"))
            }
            (QuestionKind::Corrections, Answer::Yes) => {
                let rows = count("transaction", "transactions");
                format!("Correct {rows} that an earlier version imported")
            }
            (QuestionKind::Corrections, Answer::No) => {
                "Leave what an earlier version imported as it is".into()
            }
        }
    }
}
