//! Lasting facts: the `remember` tool.

use agent::{ToolContext, ToolError};
use ledger::text::tidy;
use ledger::{Draft, Memory};
use reports::Reports;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::arguments::{given, name_key};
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

    async fn plan(self, mut draft: Draft, _: &Reports, _: &ToolContext) -> Result<Plan, Failure> {
        let mut steps = Vec::new();
        if let Some(text) = given(self.forget) {
            let Memory { id, fact } = find_memory(&draft.catalog().memories, &text)?.clone();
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
fn find_memory<'a>(memories: &'a [Memory], text: &str) -> Result<&'a Memory, ToolError> {
    let wanted = name_key(text);
    if let Some(exact) = memories
        .iter()
        .find(|memory| name_key(&memory.fact) == wanted)
    {
        return Ok(exact);
    }
    let containing: Vec<&Memory> = memories
        .iter()
        .filter(|memory| name_key(&memory.fact).contains(&wanted))
        .collect();
    if let [only] = containing[..] {
        return Ok(only);
    }
    let facts: Vec<&str> = memories.iter().map(|memory| memory.fact.as_str()).collect();
    let error = ToolError::new("unknown_fact", "`forget` must be one of savedFacts.");
    Err(error.with("savedFacts", facts))
}
