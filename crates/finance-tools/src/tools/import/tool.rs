//! `import_statement`.

use agent::{ApplyError, File, GatedTool, Output, Proposal, ToolContext, ToolError};
use importer::{DateOrder, FeesAre, Options, Outcome, PositiveIs, Preview, Upload};
use ledger::{Ledger, Locale};
use reports::UserQueue;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use store::Tx;

use super::card::card;
use crate::tools::apply::apply_import;
use crate::tools::arguments::{choice, given, parsed};
use crate::tools::failure::tool_error;
use crate::tools::files::attached_file;

pub(crate) struct ImportStatement {
    pub ledger: Ledger,
    pub heavy_work: UserQueue,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Arguments {
    /// The attached file's id.
    file: String,
    /// Only if the user named one. Created if new.
    account: Option<String>,
    /// For a new account: checking, savings, card, cash, loan, wallet or investment.
    kind: Option<String>,
    /// ISO code, where the file names none.
    currency: Option<String>,
    /// The user's answer: day first or month first.
    #[serde(default, deserialize_with = "choice")]
    date_order: Option<Order>,
    /// The user's answer: what a positive amount means.
    #[serde(default, deserialize_with = "choice")]
    positive_is: Option<Positive>,
    /// The user's answer: whether the amounts include the fees.
    #[serde(default, deserialize_with = "choice")]
    fees: Option<Fees>,
    /// False keeps rows the user logged apart from matching bank rows.
    merge: Option<bool>,
    /// True brings back rows deleted after an earlier import.
    restore_deleted: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Order {
    Dmy,
    Mdy,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Positive {
    Spending,
    Income,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Fees {
    Included,
    Extra,
}

impl Arguments {
    fn into_options(self) -> Result<Options, ToolError> {
        Ok(Options {
            account: given(self.account),
            kind: parsed(self.kind)?,
            currency: parsed(self.currency)?,
            date_order: self.date_order.map(|order| match order {
                Order::Dmy => DateOrder::Dmy,
                Order::Mdy => DateOrder::Mdy,
            }),
            positive_is: self.positive_is.map(|meaning| match meaning {
                Positive::Spending => PositiveIs::Spending,
                Positive::Income => PositiveIs::Income,
            }),
            fees: self.fees.map(|fees| match fees {
                Fees::Included => FeesAre::Included,
                Fees::Extra => FeesAre::Extra,
            }),
            merge: self.merge.unwrap_or(true),
            restore_deleted: self.restore_deleted.unwrap_or(false),
            ..Options::default()
        })
    }
}

/// Names the previewed change. It is worked out again when approved, and must come out the same;
/// so approving one file's card leaves another's valid unless the two files bear on each other.
#[derive(Serialize, Deserialize)]
struct Payload {
    file: String,
    options: Options,
    fingerprint: String,
}

impl ImportStatement {
    async fn plan(
        &self,
        context: &ToolContext,
        file: &str,
        options: &Options,
    ) -> Result<Box<Preview>, ToolError> {
        let file = attached_file(&self.ledger, context.user.id, file).await?;
        let upload = Upload::new(file.name, file.content);
        let outcome = importer::preview(&self.ledger, &context.user, &upload, options)
            .await
            .map_err(tool_error)?;
        match outcome {
            Outcome::Ready(preview) => Ok(preview),
            Outcome::Needs(question) => {
                let error = ToolError::plain("needs_answer", question.message);
                Err(error.with("needs", json!(question.needs)))
            }
        }
    }
}

impl GatedTool for ImportStatement {
    const NAME: &str = "import_statement";
    const DESCRIPTION: &str = "Import an attached statement, once the user approves its preview.";
    type Arguments = Arguments;

    async fn wait_for_turn(&self, context: &ToolContext) -> Box<dyn Send> {
        Box::new(self.heavy_work.turn(context.user.id).await)
    }

    async fn preview(&self, context: &ToolContext, call: Arguments) -> Result<Proposal, ToolError> {
        let file = call.file.clone();
        let options = call.into_options()?;
        // Not in `plan`, which also runs inside the approval's transaction.
        let marked = File::mark_used(self.ledger.store(), context.user.id, &file).await;
        marked.map_err(ToolError::internal)?;
        let preview = self.plan(context, &file, &options).await?;
        if preview.changes.is_empty() {
            let mut sentences = vec!["Everything in this file has been imported already.".into()];
            sentences.extend(preview.report.warnings);
            return Err(ToolError::plain("nothing_to_change", sentences.join(" ")));
        }
        let payload = Payload {
            file,
            options,
            fingerprint: preview.fingerprint(),
        };
        Ok(Proposal {
            card: card(&preview.report, &Locale::new(&context.user.locale)),
            payload: serde_json::to_vec(&payload).map_err(ToolError::internal)?,
        })
    }

    async fn apply(
        &self,
        tx: &mut Tx,
        context: &ToolContext,
        payload: Vec<u8>,
    ) -> Result<Output, ApplyError> {
        let payload: Payload = serde_json::from_slice(&payload).map_err(|_| ApplyError::Stale)?;
        let preview = self
            .plan(context, &payload.file, &payload.options)
            .await
            .map_err(ApplyError::Refused)?;
        if preview.changes.is_empty() || preview.fingerprint() != payload.fingerprint {
            return Err(ApplyError::Stale);
        }
        apply_import(&self.ledger, tx, context, &preview).await
    }
}
