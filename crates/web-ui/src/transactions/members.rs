//! The names that forms offer for a row's member and an account's holder.

use ledger::text::same_name;
use store::User;

use crate::{App, Result};

/// Those in use, then those of the ledger's members. Empty for someone who keeps their books
/// alone, whose forms then leave the field out.
pub async fn member_names(app: &App, user: &User) -> Result<Vec<String>> {
    let mut names = app.reports.row_members(user).await?;
    let snapshot = app.reports.snapshot(user).await?;
    let mut others: Vec<String> = snapshot.catalog().holders().map(str::to_owned).collect();
    let members = app.ledger.members(user).await?;
    if members.len() > 1 {
        others.extend(members.into_iter().map(|member| member.name));
    }
    for other in others {
        if !names.iter().any(|name| same_name(name, &other)) {
            names.push(other);
        }
    }
    Ok(names)
}
