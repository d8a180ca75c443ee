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
        // To offer "ana" beside "Ana Silva" would make two people of one.
        let is_in_use = |sign_in: &str| {
            let mut words = names.iter().flat_map(|name| name.split(' '));
            words.any(|word| same_name(word, sign_in))
        };
        let sign_ins = members.into_iter().map(|member| member.name);
        others.extend(sign_ins.filter(|name| !is_in_use(name)));
    }
    for other in others {
        if !names.iter().any(|name| same_name(name, &other)) {
            names.push(other);
        }
    }
    Ok(names)
}
