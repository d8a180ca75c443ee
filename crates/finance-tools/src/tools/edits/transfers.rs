//! `link_transfers`.

use std::collections::HashSet;

use agent::{ToolContext, ToolError};
use ledger::text::counted;
use ledger::{Draft, TransactionId};
use reports::{Query, QueryResult, Reports};
use schemars::JsonSchema;
use serde::Deserialize;

use super::chosen::{chosen_rows, ids_in};
use crate::tools::change::{Change, Plan};
use crate::tools::failure::Failure;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LinkTransfers {
    /// Returns two rows with an id, or any number of pairs as id and other_id
    query: String,
    /// Instead, unlink each id from its other side
    unlink: Option<bool>,
}

impl Change for LinkTransfers {
    const NAME: &str = "link_transfers";
    const DESCRIPTION: &str = "Link money out of one account and into another as a transfer, \
        which is neither spending nor income.";

    async fn plan(
        self,
        mut draft: Draft,
        reports: &Reports,
        context: &ToolContext,
    ) -> Result<Plan, Failure> {
        let chosen = chosen_rows(reports, context, Query::new(self.query)).await?;
        let summary = if self.unlink == Some(true) {
            let count = unlink_all(&mut draft, ids_in(&chosen, "id")?).await?;
            format!("Unlink {}", counted(count, "transfer", "transfers"))
        } else {
            let count = link_all(&mut draft, pairs_in(&chosen)?).await?;
            format!("Link {}", counted(count, "transfer", "transfers"))
        };
        Ok(draft.finish_as(summary).into())
    }
}

type Pair = (TransactionId, TransactionId);

fn pairs_in(chosen: &QueryResult) -> Result<Vec<Pair>, ToolError> {
    let ids = ids_in(chosen, "id")?;
    match ids_in(chosen, "other_id") {
        Ok(other_ids) => Ok(ids.into_iter().zip(other_ids).collect()),
        Err(_) if ids.len() == 2 => Ok(vec![(ids[0], ids[1])]),
        Err(error) => Err(error),
    }
}

/// Returns how many transfers that made. A pair may be given both ways round.
async fn link_all(draft: &mut Draft, pairs: Vec<Pair>) -> ledger::Result<usize> {
    let mut transfers = HashSet::new();
    for (a, b) in pairs {
        draft.link(a, b).await?;
        transfers.insert(a.min(b));
    }
    Ok(transfers.len())
}

/// Returns how many transfers that parted. Both sides of one may be given.
async fn unlink_all(draft: &mut Draft, ids: Vec<TransactionId>) -> ledger::Result<usize> {
    let mut unlinked_sides = HashSet::new();
    let mut count = 0;
    for id in ids {
        if unlinked_sides.contains(&id) {
            continue;
        }
        unlinked_sides.insert(id);
        unlinked_sides.extend(draft.transaction(id).await?.counterpart_id);
        draft.unlink(id).await?;
        count += 1;
    }
    Ok(count)
}
