//! Previewing and applying a document, which the ledger takes only once.

use agent::{
    ApplyError, Card, Cell, File, GatedTool, Output, Proposal, Section, ToolContext, ToolError,
};
use ledger::{Ledger, Transaction};
use reports::UserQueue;
use serde::{Deserialize, Serialize};
use store::{Tx, UserId};

use super::document::{Document, Work};
use super::{receipt, statement};
use crate::tools::apply::{apply_changes, apply_import};
use crate::tools::failure::{Failure, already_logged, invalid};
use crate::tools::files::{FileUses, attached_file};

pub(crate) struct LogDocument {
    pub ledger: Ledger,
    pub heavy_work: UserQueue,
}

#[derive(Serialize, Deserialize)]
struct Payload {
    call: Document,
    shown: Card,
}

impl GatedTool for LogDocument {
    const NAME: &str = "log_document";
    const DESCRIPTION: &str = "Record the receipts or the statement in an attached image or PDF, \
        once the user approves. One call for the whole file.";
    type Arguments = Document;

    async fn wait_for_turn(&self, context: &ToolContext) -> Box<dyn Send> {
        Box::new(self.heavy_work.turn(context.user.id).await)
    }

    async fn preview(&self, context: &ToolContext, call: Document) -> Result<Proposal, ToolError> {
        let (card, _) = self.plan(context, &call).await?;
        let payload = Payload {
            call,
            shown: card.clone(),
        };
        Ok(Proposal {
            card,
            payload: serde_json::to_vec(&payload).map_err(ToolError::internal)?,
        })
    }

    /// Plans again and requires the same card: the file or its bank row may have arrived since.
    async fn apply(
        &self,
        tx: &mut Tx,
        context: &ToolContext,
        payload: Vec<u8>,
    ) -> Result<Output, ApplyError> {
        let payload: Payload = serde_json::from_slice(&payload).map_err(|_| ApplyError::Stale)?;
        self.ledger.lock_in(tx, context.user.id).await?;
        let (card, work) = self
            .plan(context, &payload.call)
            .await
            .map_err(|Failure(error)| ApplyError::Refused(error))?;
        if in_plain_text(card) != in_plain_text(payload.shown) {
            return Err(ApplyError::Stale);
        }
        match work {
            Work::Receipts(changes) => apply_changes(&self.ledger, tx, context, &changes).await,
            Work::Statement(preview) => apply_import(&self.ledger, tx, context, &preview).await,
        }
    }
}

impl LogDocument {
    async fn plan(&self, context: &ToolContext, call: &Document) -> Result<(Card, Work), Failure> {
        let file = attached_file(&self.ledger, context.user.id, &call.file).await?;
        if !file.is_document() {
            let message = "That file is not an image or a PDF. Use import_statement.";
            return Err(invalid(message).into());
        }
        let has_receipts = !call.receipts.is_empty();
        let has_rows = !call.rows.is_empty();
        if has_receipts == has_rows {
            return Err(invalid("Give either `receipts` or a statement's `rows`.").into());
        }
        let (mut card, work) = if has_receipts {
            receipt::plan(&self.ledger, context, call).await?
        } else {
            statement::plan(&self.ledger, context, call, &file).await?
        };
        if self.is_recorded(context.user.id, &file, &work).await? {
            return Err(already_logged("What this file shows is in the ledger already.").into());
        }
        let document = Section::Document {
            id: file.id,
            name: file.name,
            media_type: file.media_type,
        };
        card.sections.insert(0, document);
        Ok((card, work))
    }

    async fn is_recorded(&self, user: UserId, file: &File, work: &Work) -> ledger::Result<bool> {
        let uses = FileUses::of(&self.ledger, user, file).await?;
        if uses.is_imported {
            return Ok(true);
        }
        Ok(match work {
            Work::Receipts(_) => !uses.rows.is_empty(),
            // An undo leaves the rows that another import has, and the importer knows those again.
            Work::Statement(preview) => {
                let was_logged_as_receipt = !uses.rows.iter().all(Transaction::is_imported);
                was_logged_as_receipt || preview.report.is_nothing_new()
            }
        })
    }
}

/// The card as the user read it. An older card has only text in its cells.
fn in_plain_text(mut card: Card) -> Card {
    for section in &mut card.sections {
        if let Section::Table { rows, .. } = section {
            for cell in rows.iter_mut().flatten() {
                *cell = Cell::Text(cell.written(&|date| date.to_string()));
            }
        }
    }
    card
}
