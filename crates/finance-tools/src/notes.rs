//! What follows the prompt: the names in the user's ledger, and their lasting facts. It changes
//! seldom, since each change costs the provider's cache.

use ledger::{Month, Notes, UNCATEGORIZED};
use reports::{Overview, Reports};
use serde_json::Value;
use store::User;

use crate::tools::fitting::fitting;

const MAX_CATEGORY_BYTES: usize = 370;
const MAX_ACCOUNT_BYTES: usize = 160;
const MAX_TAG_BYTES: usize = 70;

pub(crate) async fn about(reports: &Reports, user: &User) -> reports::Result<String> {
    let Notes { home, facts } = reports.ledger().notes(user.id).await?;
    let members = reports.ledger().members(user).await?;
    let mut lines = vec![format!("Home currency: {home}")];
    lines.extend(contents(&reports.overview(user).await?));
    lines.extend(sharing(user, &members));
    lines.extend(facts);
    Ok(format!("# About the user\n- {}", lines.join("\n- ")))
}

fn contents(overview: &Overview) -> Vec<String> {
    let accounts = overview.accounts.iter().map(|it| it.name.as_str());
    let categories = overview.categories.iter().map(|it| it.name.as_str());
    let categories = categories.filter(|name| *name != UNCATEGORIZED);
    let dates = match overview.dates {
        Some((first, last)) => {
            format!("Transactions: {} to {}", Month::of(first), Month::of(last))
        }
        None => "No transactions yet".into(),
    };
    let lines = [
        Some(dates),
        list("Accounts", accounts, MAX_ACCOUNT_BYTES),
        list("Categories", categories, MAX_CATEGORY_BYTES),
        list("Tags", overview.tags.iter(), MAX_TAG_BYTES),
    ];
    lines.into_iter().flatten().collect()
}

fn list<'a>(label: &str, names: impl Iterator<Item = &'a str>, bytes: usize) -> Option<String> {
    let names: Vec<&str> = names.collect();
    let shown = fitting(names.iter().map(|&name| Value::from(name)), bytes).len();
    let mut line = format!("{label}: {}", names[..shown].join(", "));
    if shown < names.len() {
        line += &format!(" and {} more", names.len() - shown);
    }
    (!names.is_empty()).then_some(line)
}

/// So that "what did I spend?" can be told from "what did we spend?".
fn sharing(user: &User, members: &[User]) -> Option<String> {
    let others = members.iter().filter(|member| member.id != user.id);
    let names: Vec<&str> = others.map(|member| member.name.as_str()).collect();
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "Signs in as {}, and shares this ledger with {}. transactions.member says whose a row is.",
        user.name,
        names.join(", ")
    ))
}
