//! `pay_back`.

use agent::ToolContext;
use ledger::text::counted;
use ledger::{Draft, TransactionId};
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use super::chosen::chosen_ids;
use crate::tools::change::{Change, Plan};
use crate::tools::failure::{Failure, invalid};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct PayBack {
    /// The payments: SELECT id FROM transactions WHERE ...
    query: String,
    /// The id of the purchase, or of the part of a split, that they pay back
    purchase_id: Option<i64>,
    /// Instead, make each payment income again
    unlink: Option<bool>,
}

impl Change for PayBack {
    const NAME: &str = "pay_back";
    const DESCRIPTION: &str = "Mark money from someone as paying back a purchase. It takes the \
        purchase's category and tags, and lowers that spending instead of being income.";

    async fn plan(
        self,
        mut draft: Draft,
        reports: &Reports,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        let ids = chosen_ids(reports, context, self.query).await?;
        let payments = counted(ids.len(), "payment", "payments");
        if self.unlink == Some(true) {
            for id in ids {
                draft.end_payback(id).await?;
            }
            return Ok(draft
                .finish_as(format!("Count {payments} as income"))
                .into());
        }
        let Some(purchase) = self.purchase_id.map(TransactionId) else {
            return Err(invalid("Give `purchaseId`, or `unlink`.").into());
        };
        for id in ids {
            draft.pay_back(id, purchase).await?;
        }
        let row = draft.transaction(purchase).await?;
        let summary = format!(
            "Mark {payments} as paying back {} of {}",
            row.payee, row.date
        );
        Ok(draft.finish_as(summary).into())
    }
}
