//! Lasting facts: the `remember` tool, and the notes that follow the prompt.

use agent::{ToolContext, ToolError};
use ledger::text::{fold, tidy};
use ledger::{Draft, Ledger, Memory};
use schemars::JsonSchema;
use serde::Deserialize;
use store::User;

use crate::tools::arguments::given;
use crate::tools::change::{Change, Plan};
use crate::tools::failure::{Failure, invalid};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Remember {
    fact: Option<String>,
    /// A saved fact to drop
    forget: Option<String>,
}

impl Change for Remember {
    const NAME: &str = "remember";
    const DESCRIPTION: &str =
        "Save a short lasting fact that the user states about themselves, once they approve.";

    async fn plan(
        self,
        mut draft: Draft,
        _: &reports::Reports,
        _: &ToolContext,
    ) -> Result<Plan, Failure> {
        let mut steps = Vec::new();
        if let Some(text) = given(self.forget) {
            let Memory { id, fact } = saved(&draft.catalog().memories, &text)?.clone();
            draft.forget(id)?;
            steps.push(format!("Forget “{fact}”"));
        }
        if let Some(fact) = given(self.fact) {
            draft.remember(&fact)?;
            steps.push(format!("Remember “{}”", tidy(&fact)));
        }
        if steps.is_empty() {
            return Err(invalid("Give `fact`, `forget` or both.").into());
        }
        Ok(draft.finish_as(steps.join(". ")).into())
    }
}

/// The fact that is `text`, or else the only one that contains it.
fn saved<'a>(memories: &'a [Memory], text: &str) -> Result<&'a Memory, ToolError> {
    let wanted = fold(&tidy(text));
    let holding: Vec<&Memory> = memories
        .iter()
        .filter(|memory| fold(&memory.fact).contains(&wanted))
        .collect();
    let is_meant = |memory: &&Memory| holding.len() == 1 || fold(&memory.fact) == wanted;
    holding.iter().copied().find(is_meant).ok_or_else(|| {
        let facts: Vec<&str> = memories.iter().map(|memory| memory.fact.as_str()).collect();
        ToolError::new("unknown_fact", "`forget` must be one of savedFacts.")
            .with("savedFacts", facts)
    })
}

pub(crate) async fn notes(ledger: &Ledger, user: &User) -> Result<String, String> {
    let ledger::Notes { home, facts } = ledger.notes(user.id).await.map_err(|error| {
        tracing::error!(%error, "could not read the user's facts");
        "The database could not be reached, so the answer was not started."
    })?;
    let facts: String = facts.iter().map(|fact| format!("\n- {fact}")).collect();
    Ok(format!(
        "\n\n# About the user\n- Home currency: {home}{facts}"
    ))
}
