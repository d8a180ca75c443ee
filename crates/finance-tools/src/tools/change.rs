//! Makes a gated tool of anything that turns arguments into a change set.

use std::marker::PhantomData;

use agent::{
    ApplyError, Card, Cell, GatedTool, Output, Proposal, Section, Tool, ToolContext, ToolError,
};
use ledger::text::counted;
use ledger::{Applied, ChangeSet, Description, Draft, Edit, Ledger, Origin, Transaction};
use reports::Reports;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use store::Tx;

use crate::Finance;
use crate::tools::failure::{Failure, tool_error};

/// A receipt lists the rows that were logged only when there are this few.
const MAX_RECEIPT_ROWS: usize = 25;

/// A tool's arguments. Doc comments on the fields become its schema.
pub(crate) trait Change: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &str;
    const DESCRIPTION: &str;

    /// Works the change out on `draft`, which is empty. Nothing is saved.
    fn plan(
        self,
        draft: Draft,
        reports: &Reports,
        context: &ToolContext,
    ) -> impl Future<Output = Result<Plan, Failure>> + Send;
}

pub(crate) struct Plan {
    pub changes: ChangeSet,
    /// Shown on the card above the change set's own tables.
    pub sections: Vec<Section>,
}

impl From<ChangeSet> for Plan {
    fn from(changes: ChangeSet) -> Self {
        Self {
            changes,
            sections: Vec::new(),
        }
    }
}

impl Finance {
    pub(crate) fn gated<C: Change>(&self) -> Tool {
        Tool::gated(Gated::<C> {
            ledger: self.ledger.clone(),
            reports: self.reports.clone(),
            change: PhantomData,
        })
    }
}

struct Gated<C> {
    ledger: Ledger,
    reports: Reports,
    change: PhantomData<fn(C)>,
}

impl<C: Change> GatedTool for Gated<C> {
    const NAME: &str = C::NAME;
    const DESCRIPTION: &str = C::DESCRIPTION;
    type Arguments = C;

    async fn preview(&self, context: &ToolContext, change: C) -> Result<Proposal, ToolError> {
        let draft = self.ledger.draft(&context.user).await.map_err(tool_error)?;
        let planned = change.plan(draft, &self.reports, context).await;
        let Plan { changes, sections } = planned.map_err(|Failure(error)| error)?;
        if changes.is_empty() {
            let message = "The ledger is already like that, so there is nothing to approve.";
            return Err(ToolError::new("nothing_to_change", message));
        }
        let description = self.ledger.describe(&context.user, &changes).await;
        let card = card(description.map_err(tool_error)?, sections);
        Ok(Proposal {
            card,
            payload: changes.to_bytes(),
        })
    }

    async fn apply(
        &self,
        tx: &mut Tx,
        context: &ToolContext,
        payload: Vec<u8>,
    ) -> Result<Output, ApplyError> {
        let changes = ChangeSet::from_bytes(&payload).map_err(apply_error)?;
        let applied = self
            .ledger
            .apply_in(tx, context.user.id, &changes, origin(context))
            .await;
        Ok(receipt(applied.map_err(apply_error)?, &changes))
    }
}

pub(crate) fn origin(context: &ToolContext) -> Origin {
    if context.in_thread {
        Origin::Chat
    } else {
        Origin::Mcp
    }
}

pub(crate) fn import_error(error: importer::Error) -> ApplyError {
    match error {
        importer::Error::Ledger(error) => apply_error(error),
        error => ApplyError::Refused(tool_error(error)),
    }
}

pub(crate) fn apply_error(error: ledger::Error) -> ApplyError {
    match error {
        ledger::Error::Stale { .. } => ApplyError::Stale,
        ledger::Error::Database(error) => ApplyError::Database(error),
        error => ApplyError::Refused(tool_error(error)),
    }
}

pub(crate) fn card(description: Description, mut sections: Vec<Section>) -> Card {
    for ledger::EditTable {
        title,
        columns,
        rows,
        omitted,
    } in description.tables
    {
        let rows = rows
            .into_iter()
            .map(|row| row.into_iter().map(card_cell).collect())
            .collect();
        sections.push(Section::Table {
            title,
            columns,
            rows,
        });
        if omitted > 0 {
            sections.push(Section::Note(format!(
                "And {}.",
                counted(omitted, "more", "more")
            )));
        }
    }
    // The total of one row is on that row.
    let is_several = description.transactions > 1;
    let totals: Vec<String> = description
        .totals
        .iter()
        .map(|total| format!("{}: {}", total.label, total.text))
        .collect();
    if is_several && !totals.is_empty() {
        sections.insert(0, Section::Note(totals.join(" · ")));
    }
    Card {
        summary: description.summary,
        sections,
    }
}

pub fn card_cell(cell: ledger::Cell) -> Cell {
    let plain = |value| match value {
        ledger::CellValue::Text(text) => Cell::Text(text),
        ledger::CellValue::Date(date) => Cell::Date(date),
        ledger::CellValue::Number(number) => Cell::Number(number),
    };
    match cell.before {
        Some(before) => Cell::change(plain(before), plain(cell.value)),
        None => plain(cell.value),
    }
}

pub(crate) fn receipt(applied: Applied, changes: &ChangeSet) -> Output {
    let mut fields = json!({ "changeId": applied.id, "summary": applied.summary });
    let added = changes
        .transactions
        .iter()
        .filter(|edit| edit.before.is_none());
    if (1..=MAX_RECEIPT_ROWS).contains(&added.clone().count()) {
        fields["transactions"] = added.map(Edit::row).map(logged).collect();
    }
    Output::new(fields)
}

fn logged(row: &Transaction) -> Value {
    json!({ "id": row.id, "amount": row.amount().decimal(), "currency": row.currency })
}
