//! Makes a gated tool of anything that turns arguments into a change set.

use std::marker::PhantomData;

use agent::{ApplyError, GatedTool, Output, Proposal, Section, ToolContext, ToolError};
use ledger::{ChangeSet, Draft};
use reports::Reports;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use store::Tx;

use crate::tools::apply::{apply_changes, apply_error};
use crate::tools::card::change_card;
use crate::tools::failure::{Failure, tool_error};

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

/// The tool whose arguments are `C`. The payload of its card is the change set.
pub(crate) struct Gated<C> {
    reports: Reports,
    change: PhantomData<fn(C)>,
}

impl<C> Gated<C> {
    pub fn new(reports: Reports) -> Self {
        Self {
            reports,
            change: PhantomData,
        }
    }
}

impl<C: Change> GatedTool for Gated<C> {
    const NAME: &str = C::NAME;
    const DESCRIPTION: &str = C::DESCRIPTION;
    type Arguments = C;

    async fn preview(&self, context: &ToolContext, change: C) -> Result<Proposal, ToolError> {
        let ledger = self.reports.ledger();
        let draft = ledger.draft(&context.user).await.map_err(tool_error)?;
        let Plan { changes, sections } = change.plan(draft, &self.reports, context).await?;
        if changes.is_empty() {
            let message = "The ledger is already like that, so there is nothing to approve.";
            return Err(ToolError::plain("nothing_to_change", message));
        }
        let description = ledger
            .describe(&context.user, &changes)
            .await
            .map_err(tool_error)?;
        Ok(Proposal {
            card: change_card(description, sections),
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
        apply_changes(self.reports.ledger(), tx, context, &changes).await
    }
}
