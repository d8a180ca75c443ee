//! `log_document`: what a model read from an attached image or PDF, as receipts or as a statement.

mod receipt;
mod statement;

use agent::{
    ApplyError, Attached, Card, File, GatedTool, Output, Proposal, Section, ToolContext, ToolError,
};
use importer::Preview;
use ledger::{ChangeSet, Ledger, Transaction};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::{Tx, UserId};

use crate::tools::change::{self, apply_error, import_error, origin};
use crate::tools::failure::{Failure, invalid};
use crate::tools::import;

/// What the model is told about an image or a PDF.
pub(crate) async fn attach(ledger: &Ledger, user: UserId, file: &File) -> ledger::Result<Attached> {
    let File { id, name, .. } = file;
    let uses = Uses::of(ledger, user, file).await?;
    let advice = if uses.rows.is_empty() && !uses.is_imported {
        "To record it, use log_document, never log_transactions."
    } else {
        "It is in the ledger already: say so, and do not record it again with any tool."
    };
    let note = format!("Attached image or PDF {name:?}, file id {id}. {advice}");
    Ok(Attached {
        note,
        skill: Some("receipts".into()),
    })
}

/// Where a file appears in the ledger. Equal content has one id, so a renamed copy counts too.
struct Uses {
    /// The transactions that it is attached to.
    rows: Vec<Transaction>,
    /// Whether it was imported as a statement.
    is_imported: bool,
}

impl Uses {
    async fn of(ledger: &Ledger, user: UserId, file: &File) -> ledger::Result<Self> {
        let mut ledger = ledger.read(user).await?;
        Ok(Self {
            rows: ledger.transactions_with_file(&file.id).await?,
            is_imported: ledger.has_imported(&file.sha256).await?,
        })
    }
}

pub(crate) struct LogDocument(pub Ledger);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Document {
    /// The attached file's id
    file: String,
    /// Every receipt or bill in the file
    #[serde(default)]
    receipts: Vec<receipt::Receipt>,
    /// Or every transaction of a bank or card statement
    #[serde(default)]
    rows: Vec<statement::Row>,
    /// For a statement; negative when owed
    opening_balance: Option<String>,
    /// For a statement; negative when owed
    closing_balance: Option<String>,
    /// A statement's printed total of money out
    total_out: Option<String>,
    /// A statement's printed total of money in
    total_in: Option<String>,
    /// Required for a statement. For a receipt, only if the user named one
    account: Option<String>,
    /// For a statement's new account: checking, savings, card, cash or loan
    kind: Option<String>,
    /// ISO code
    currency: Option<String>,
    /// False keeps it apart from matching rows in the ledger
    merge: Option<bool>,
}

enum Work {
    Receipts(Box<ChangeSet>),
    Statement(Box<Preview>),
}

impl LogDocument {
    async fn plan(&self, context: &ToolContext, call: &Document) -> Result<(Card, Work), Failure> {
        let (ledger, user) = (&self.0, context.user.id);
        let file = import::attached_file(ledger, user, &call.file).await?;
        if !file.is_document() {
            return Err(
                invalid("That file is not an image or a PDF. Use import_statement.").into(),
            );
        }
        let (mut card, work) = match (call.receipts.is_empty(), call.rows.is_empty()) {
            (false, true) => receipt::plan(ledger, context, call).await?,
            (true, false) => statement::plan(ledger, context, call, &file).await?,
            _ => return Err(invalid("Give either `receipts` or a statement's `rows`.").into()),
        };
        let uses = Uses::of(ledger, user, &file).await?;
        let is_recorded = match &work {
            Work::Receipts(_) => !uses.rows.is_empty(),
            // An undo leaves the rows that another import has, and the importer knows those again.
            Work::Statement(preview) => {
                preview.report.is_nothing_new() || !uses.rows.iter().all(Transaction::is_imported)
            }
        };
        if is_recorded || uses.is_imported {
            let message = "What this file shows is in the ledger already. Tell the user, and do \
                not record it with another tool.";
            return Err(ToolError::new("already_logged", message).into());
        }
        let File {
            id,
            name,
            media_type,
            ..
        } = file;
        card.sections.insert(
            0,
            Section::Document {
                id,
                name,
                media_type,
            },
        );
        Ok((card, work))
    }
}

impl GatedTool for LogDocument {
    const NAME: &str = "log_document";
    const DESCRIPTION: &str = "Record the receipts or the statement in an attached image or PDF, \
        once the user approves. One call for the whole file.";
    type Arguments = Document;

    async fn preview(&self, context: &ToolContext, call: Document) -> Result<Proposal, ToolError> {
        let (card, _) = self
            .plan(context, &call)
            .await
            .map_err(|Failure(error)| error)?;
        let payload = serde_json::to_vec(&(call, &card)).map_err(ToolError::internal)?;
        Ok(Proposal { card, payload })
    }

    /// Plans again and requires the same card: the file or its bank row may have arrived since.
    async fn apply(
        &self,
        tx: &mut Tx,
        context: &ToolContext,
        payload: Vec<u8>,
    ) -> Result<Output, ApplyError> {
        let (call, shown): (Document, Card) =
            serde_json::from_slice(&payload).map_err(|_| ApplyError::Stale)?;
        let planned = self.plan(context, &call).await;
        let (card, work) = planned.map_err(|Failure(error)| ApplyError::Refused(error))?;
        if in_plain_text(&card) != in_plain_text(&shown) {
            return Err(ApplyError::Stale);
        }
        let user = context.user.id;
        match work {
            Work::Statement(preview) => {
                let applied = preview.apply_in(&self.0, tx, user, origin(context)).await;
                Ok(import::receipt(
                    applied.map_err(import_error)?,
                    &preview.report,
                ))
            }
            Work::Receipts(changes) => {
                let applied = self.0.apply_in(tx, user, &changes, origin(context)).await;
                Ok(change::receipt(applied.map_err(apply_error)?, &changes))
            }
        }
    }
}

/// The card as the user read it. A card stored by format 4 has only text in its cells.
fn in_plain_text(card: &Card) -> Card {
    let mut card = card.clone();
    for section in &mut card.sections {
        if let Section::Table { rows, .. } = section {
            for cell in rows.iter_mut().flatten() {
                *cell = cell.written(&|date| date.to_string()).into();
            }
        }
    }
    card
}
