//! Acting on the ticked rows, or on everything that the filters match.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use axum::Extension;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::post;
use axum_extra::extract::Form;
use ledger::text::{counted, fold, same_name, tidy};
use ledger::{Draft, Transaction, TransactionType};
use reports::listing::{Entry, Filter};
use serde::Deserialize;
use store::User;

use super::address::{Address, id_set};
use super::links::link_pair;
use super::review::merge_pair;
use crate::fields::given;
use crate::save::save_as;
use crate::{App, Error, Result, Routes};

/// How many rules one "always do this" may save.
const MAX_NEW_RULES: usize = 50;

pub fn routes() -> Routes {
    Routes::new().route("/transactions/bulk", post(act))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct BulkForm {
    action: Action,
    /// The ids of each ticked row.
    row: Vec<String>,
    /// If everything that matches is chosen: the count that the user saw.
    all: Option<String>,
    category: String,
    always: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    #[default]
    Categorize,
    Link,
    Merge,
    Delete,
}

async fn act(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Query(mut address): Query<Address>,
    Form(form): Form<BulkForm>,
) -> Result<Response> {
    let filter = match form.all {
        Some(_) => address.filter(&app, user.id).await?,
        None => {
            let mut ids = HashSet::new();
            for list in &form.row {
                ids.extend(id_set(list)?);
            }
            Filter {
                ids: Some(ids),
                ..Filter::default()
            }
        }
    };
    let entries = app.ledger.entries(&user, &filter).await?;
    let chosen = transaction_ids(&entries);
    let is_stale = match &filter.ids {
        _ if form.all.is_some() => form.all != Some(chosen.len().to_string()),
        ticked => ticked
            .as_ref()
            .is_some_and(|ticked| ticked.len() > entries.len()),
    };
    if is_stale {
        let message = "The list changed after you chose from it. Nothing was saved. Choose again.";
        return Err(Error::new(StatusCode::CONFLICT, message));
    }
    match (form.action, chosen.as_slice()) {
        (_, []) => Err(Error::refused("Tick at least one transaction.")),
        (Action::Link, &[a, b]) => link_pair(&app, &user, a, b).await,
        (Action::Merge, &[a, b]) => merge_pair(&app, &user, [a, b]).await,
        (Action::Link | Action::Merge, _) => Err(Error::refused("Tick exactly two transactions.")),
        (Action::Delete, _) => {
            let mut draft = app.ledger.draft(&user).await?;
            draft
                .delete(&entries.iter().map(|entry| entry.id).collect::<Vec<_>>())
                .await?;
            save_as(
                &app,
                &user,
                draft,
                format!("Delete {}", transactions(&chosen)),
            )
            .await
        }
        (Action::Categorize, _) => {
            let category =
                given(&form.category).ok_or_else(|| Error::refused("Name a category."))?;
            categorize(&app, &user, entries, category, form.always.is_some()).await
        }
    }
}

fn transaction_ids(entries: &[Entry]) -> Vec<i64> {
    let ids: BTreeSet<i64> = entries.iter().map(|entry| entry.transaction_id).collect();
    ids.into_iter().collect()
}

fn transactions(ids: &[i64]) -> String {
    counted(ids.len(), "transaction", "transactions")
}

async fn categorize(
    app: &App,
    user: &User,
    mut entries: Vec<Entry>,
    category: &str,
    always: bool,
) -> Result<Response> {
    entries.retain(|entry| entry.kind != TransactionType::Transfer);
    if entries.is_empty() {
        return Err(Error::refused(
            "A transfer has no category. Change its type first.",
        ));
    }
    let mut draft = app.ledger.draft(user).await?;
    draft
        .recategorize(
            &entries.iter().map(|entry| entry.id).collect::<Vec<_>>(),
            category,
        )
        .await?;
    let (chosen, id) = (transaction_ids(&entries), draft.category(category)?);
    let name = draft.catalog().category_name(id);
    let mut summary = format!("Categorize {} as {name}", transactions(&chosen));
    if always {
        summary += &always_file(
            &mut draft,
            &app.ledger.by_ids(user.id, &chosen).await?,
            category,
        )?;
    }
    save_as(app, user, draft, summary).await
}

/// Saves a rule for each payee of the rows, and gives the end of a summary that says so.
pub fn always_file(draft: &mut Draft, rows: &[Transaction], category: &str) -> Result<String> {
    let patterns = rows
        .iter()
        .map(pattern)
        .filter(|pattern| !pattern.is_empty());
    let patterns: BTreeMap<_, _> = patterns.map(|pattern| (fold(&pattern), pattern)).collect();
    let problem = match patterns.len() {
        _ if draft.category(category)?.is_none() => Some("A rule needs a category.".into()),
        0 => Some("A rule needs a payee.".into()),
        1..=MAX_NEW_RULES => None,
        _ => Some(format!(
            "That would make rules for more than {MAX_NEW_RULES} payees."
        )),
    };
    if let Some(problem) = problem {
        return Err(Error::refused(format!(
            "{problem} Nothing was saved. Untick “Always use this category”."
        )));
    }
    for pattern in patterns.values() {
        let earlier = draft
            .catalog()
            .rules
            .iter()
            .find(|rule| same_name(&rule.pattern, pattern));
        let new_name = earlier.and_then(|rule| rule.payee.clone());
        draft.set_rule(pattern, Some(category), new_name.as_deref())?;
    }
    Ok(match Vec::from_iter(patterns.values()).as_slice() {
        [only] => format!(", and save a rule for “{only}”"),
        several => format!(", and save {} rules", several.len()),
    })
}

/// Rules read what the bank writes, so a payee that the user renamed would never match.
fn pattern(row: &Transaction) -> String {
    if row.bank_text.is_empty() {
        return row.payee.clone();
    }
    tidy(&statements::clean_payee(&row.bank_text))
}
