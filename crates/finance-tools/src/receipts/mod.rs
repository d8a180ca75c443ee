//! `log_document`: what a model read from an attached image or PDF, as receipts or as a statement.

mod receipt;
mod statement;

use agent::{
    ApplyError, Attached, Card, File, GatedTool, Output, Proposal, Section, ToolContext, ToolError,
};
use ledger::import::Preview;
use ledger::{ChangeSet, Door, Ledger};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::{Any, Executor};
use store::{Tx, UserId};

use crate::change::{self, apply_error};
use crate::failure::{Failure, invalid};
use crate::import;

/// What the model is told about an image or a PDF.
pub(crate) async fn attach(ledger: &Ledger, user: UserId, file: &File) -> sqlx::Result<Attached> {
    let File { id, name, .. } = file;
    let uses = Uses::of(ledger.store().reader(), user, id).await?;
    let advice = match uses.rows + uses.imports {
        0 => "To record it, use log_document, never log_transactions.",
        _ => "It is in the ledger already: say so, and do not record it again with any tool.",
    };
    let note = format!("Attached image or PDF {name:?}, file id {id}. {advice}");
    Ok(Attached {
        note,
        skill: Some("receipts".into()),
    })
}

/// Where a file appears in the ledger. Equal content has one id, so a renamed copy counts too.
struct Uses {
    /// Transactions that it is attached to.
    rows: i64,
    /// Those of them that no statement has.
    logged_rows: i64,
    /// Imports of it as a statement.
    imports: i64,
}

impl Uses {
    async fn of<'c>(
        database: impl Executor<'c, Database = Any>,
        user: UserId,
        file: &str,
    ) -> sqlx::Result<Self> {
        let select = sqlx::query_as(
            "SELECT COUNT(*), COUNT(*) - COUNT(import_key), \
               (SELECT COUNT(*) FROM imports WHERE user_id = $1 \
                AND sha256 IN (SELECT sha256 FROM files WHERE user_id = $1 AND id = $2)) \
             FROM transactions WHERE user_id = $1 AND file_id = $2",
        );
        let (rows, logged_rows, imports) =
            select.bind(user.0).bind(file).fetch_one(database).await?;
        Ok(Self {
            rows,
            logged_rows,
            imports,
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
            (true, false) => statement::plan(ledger, context, call, &file.name).await?,
            _ => return Err(invalid("Give either `receipts` or a statement's `rows`.").into()),
        };
        let uses = Uses::of(ledger.store().reader(), user, &file.id).await;
        let uses = uses.map_err(ToolError::internal)?;
        let (rows, is_nothing_new) = match &work {
            Work::Receipts(_) => (uses.rows, false),
            // An undo leaves the rows that another import has, and the importer knows those again.
            Work::Statement(preview) => (uses.logged_rows, preview.report.is_nothing_new()),
        };
        if rows + uses.imports > 0 || is_nothing_new {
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
        if card != shown {
            return Err(ApplyError::Stale);
        }
        let user = context.user.id;
        let door = if context.in_thread {
            Door::Chat
        } else {
            Door::Mcp
        };
        match work {
            Work::Statement(preview) => {
                let applied = preview.apply(tx, user, door).await.map_err(apply_error)?;
                Ok(import::receipt(applied, &preview.report))
            }
            Work::Receipts(changes) => {
                let applied = ledger::apply(tx, user, &changes, door)
                    .await
                    .map_err(apply_error)?;
                // Only now is the ledger locked against another server logging the same file.
                let uses = Uses::of(&mut **tx, user, &call.file).await?;
                match uses.rows + uses.imports == call.receipts.len() as i64 {
                    true => Ok(change::receipt(applied, &changes)),
                    false => Err(ApplyError::Stale),
                }
            }
        }
    }
}
