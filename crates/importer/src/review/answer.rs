//! One answer settles every row of a question, and is kept for later imports.

use ledger::text::counted;
use ledger::{Draft, Transaction};

use super::corrections::Correction;
use super::pattern::Answer;
use super::questions::{QuestionKind, ReviewQuestion};
use crate::error::Result;

impl ReviewQuestion {
    /// Writes the answer into `draft`, and returns a summary of the change.
    pub async fn answer(&self, answer: Answer, draft: &mut Draft) -> Result<String> {
        draft.dismiss(&self.pattern.key_of(answer))?;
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
            QuestionKind::Duplicate => {
                for pair in &self.pairs {
                    draft.merge(pair.first.id, pair.second.id).await?;
                }
            }
            QuestionKind::Corrections => correct(&self.corrections, draft).await?,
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

/// Links are made last, by the draft, which also stores the rates that they imply.
async fn correct(corrections: &[Correction], draft: &mut Draft) -> Result<()> {
    for Correction { before, after } in corrections {
        let unlinked = Transaction {
            counterpart_id: None,
            ..after.clone()
        };
        draft.replace(before.clone(), unlinked)?;
    }
    for Correction { after, .. } in corrections {
        if let Some(received) = after.counterpart_id.filter(|_| after.flow < 0) {
            draft.link(after.id, received).await?;
        }
    }
    Ok(())
}
