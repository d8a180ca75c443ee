//! Saving an approved change, and the result that the model then gets.

use agent::{ApplyError, Output, ToolContext};
use importer::Preview;
use ledger::{ChangeSet, Edit, Ledger, Origin, Transaction};
use serde_json::{Value, json};
use store::Tx;

use crate::tools::failure::tool_error;

/// A result lists the rows that were logged only when there are this few.
const MAX_ROWS_LISTED: usize = 25;

pub(crate) async fn apply_changes(
    ledger: &Ledger,
    tx: &mut Tx,
    context: &ToolContext,
    changes: &ChangeSet,
) -> Result<Output, ApplyError> {
    let applied = ledger
        .apply_in(tx, context.user.id, changes, origin(context))
        .await
        .map_err(apply_error)?;
    let mut fields = json!({ "changeId": applied.id, "summary": applied.summary });
    let added: Vec<&Transaction> = changes
        .transactions
        .iter()
        .filter(|edit| edit.before.is_none())
        .map(Edit::row)
        .collect();
    if (1..=MAX_ROWS_LISTED).contains(&added.len()) {
        fields["transactions"] = added.into_iter().map(id_and_amount).collect();
    }
    Ok(Output::new(fields))
}

pub(crate) async fn apply_import(
    ledger: &Ledger,
    tx: &mut Tx,
    context: &ToolContext,
    preview: &Preview,
) -> Result<Output, ApplyError> {
    let applied = match preview
        .apply_in(ledger, tx, context.user.id, origin(context))
        .await
    {
        Ok(applied) => applied,
        Err(importer::Error::Ledger(error)) => return Err(apply_error(error)),
        Err(error) => return Err(ApplyError::Refused(tool_error(error))),
    };
    let report = &preview.report;
    let mut output = json!({
        "changeId": applied.id,
        "summary": applied.summary,
        "added": report.added,
        "duplicates": report.duplicates,
        "merged": report.merged,
        "transfersLinked": report.transfers,
        "linesLeftOut": report.skipped.len(),
        "warnings": report.warnings,
    });
    if let Some(sentence) = report.unknown_balances() {
        output["unknownBalances"] = sentence.into();
    }
    Ok(Output::new(output))
}

pub(crate) fn apply_error(error: ledger::Error) -> ApplyError {
    match error {
        ledger::Error::Stale { .. } => ApplyError::Stale,
        ledger::Error::Database(error) => ApplyError::Database(error),
        error => ApplyError::Refused(tool_error(error)),
    }
}

fn origin(context: &ToolContext) -> Origin {
    if context.in_thread {
        Origin::Chat
    } else {
        Origin::Mcp
    }
}

fn id_and_amount(row: &Transaction) -> Value {
    json!({ "id": row.id, "amount": row.amount().decimal(), "currency": row.currency })
}
