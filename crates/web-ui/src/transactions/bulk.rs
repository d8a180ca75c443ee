//! Acting on the ticked rows, or on everything that the filters match.

use std::collections::{BTreeSet, HashSet};

use axum::Extension;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::post;
use axum_extra::extract::Form;
use ledger::text::{counted, filled};
use ledger::{Draft, Tags, TransactionEdit, TransactionId, TransactionType};
use reports::listing::{Entry, Filter};
use serde::Deserialize;
use store::User;

use super::address::{Address, id_set};
use super::links::link_pair;
use super::review::merge_pair;
use super::wording::{and_rules, rules_refused};
use crate::fields::given;
use crate::save::save_as;
use crate::{App, Error, Result, Routes};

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
    payee: String,
    member: String,
    tags: String,
    #[serde(rename = "type")]
    kind: String,
    always: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    #[default]
    #[serde(alias = "categorize")]
    Edit,
    Untag,
    Link,
    Merge,
    Delete,
}

async fn act(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Query(address): Query<Address>,
    Form(form): Form<BulkForm>,
) -> Result<Response> {
    let chosen = match &form.all {
        Some(count_seen) => all_matching(&app, &user, address, count_seen).await?,
        None => ticked(&app, &user, &form.row).await?,
    };
    if chosen.0.is_empty() {
        return Err(Error::refused("Tick at least one transaction."));
    }
    match form.action {
        Action::Link => link_pair(&app, &user, chosen.pair()?).await,
        Action::Merge => merge_pair(&app, &user, chosen.pair()?).await,
        Action::Untag => untag(&app, &user, chosen, &form).await,
        Action::Delete => delete(&app, &user, chosen).await,
        Action::Edit => edit(&app, &user, chosen, &form).await,
    }
}

/// Whole transactions, and parts of splits.
struct Chosen(Vec<Entry>);

impl Chosen {
    fn ids(&self) -> Vec<TransactionId> {
        self.0.iter().map(|entry| entry.id).collect()
    }

    /// Each once, however many of its parts are chosen.
    fn transaction_ids(&self) -> Vec<TransactionId> {
        let ids: BTreeSet<TransactionId> =
            self.0.iter().map(|entry| entry.transaction_id).collect();
        ids.into_iter().collect()
    }

    fn pair(&self) -> Result<[TransactionId; 2]> {
        let pair = self.transaction_ids().try_into();
        pair.map_err(|_| Error::refused("Tick exactly two transactions."))
    }
}

fn in_words(count: usize) -> String {
    counted(count, "transaction", "transactions")
}

async fn all_matching(
    app: &App,
    user: &User,
    mut address: Address,
    count_seen: &str,
) -> Result<Chosen> {
    let filter = address.filter(app, user.id).await?;
    let chosen = Chosen(app.reports.entries(user, &filter).await?);
    if chosen.transaction_ids().len().to_string() != count_seen {
        return Err(list_changed());
    }
    Ok(chosen)
}

async fn ticked(app: &App, user: &User, id_lists: &[String]) -> Result<Chosen> {
    let mut ids = HashSet::new();
    for list in id_lists {
        ids.extend(id_set(list)?);
    }
    let count_ticked = ids.len();
    let filter = Filter {
        ids: Some(ids),
        ..Filter::default()
    };
    let entries = app.reports.entries(user, &filter).await?;
    if entries.len() < count_ticked {
        return Err(list_changed());
    }
    Ok(Chosen(entries))
}

pub(super) fn list_changed() -> Error {
    let message = "The list changed after you chose from it. Nothing was saved. Choose again.";
    Error::new(StatusCode::CONFLICT, message)
}

async fn delete(app: &App, user: &User, chosen: Chosen) -> Result<Response> {
    let mut draft = app.ledger.draft(user).await?;
    draft.delete(&chosen.ids()).await?;
    let deleted = in_words(chosen.transaction_ids().len());
    save_as(app, user, draft, format!("Delete {deleted}")).await
}

async fn untag(app: &App, user: &User, chosen: Chosen, form: &BulkForm) -> Result<Response> {
    let edit = TransactionEdit {
        remove_tags: Tags::parse(&form.tags),
        ..TransactionEdit::default()
    };
    if edit.remove_tags.is_empty() {
        return Err(Error::refused("Name the tags to remove."));
    }
    let mut draft = app.ledger.draft(user).await?;
    draft.edit(&chosen.ids(), &edit).await?;
    let edited = in_words(chosen.transaction_ids().len());
    let summary = format!("Remove {} from {edited}", edit.remove_tags);
    save_as(app, user, draft, summary).await
}

/// A field that is left empty stays as it is.
async fn edit(app: &App, user: &User, mut chosen: Chosen, form: &BulkForm) -> Result<Response> {
    let category = given(&form.category);
    let edit = TransactionEdit {
        payee: filled(&form.payee),
        member: filled(&form.member),
        kind: given(&form.kind).map(str::parse).transpose()?,
        ..TransactionEdit::default()
    };
    let mut settings = Vec::new();
    settings.extend(edit.payee.iter().map(|name| format!("the payee to {name}")));
    settings.extend(
        edit.member
            .iter()
            .map(|name| format!("the member to {name}")),
    );
    settings.extend(edit.kind.map(|kind| format!("the type to {kind}")));
    let tags = Tags::parse(&form.tags);
    if category.is_none() && settings.is_empty() && tags.is_empty() {
        return Err(Error::refused(
            "Give a category, a payee, a type, a tag or a member.",
        ));
    }
    if category.is_none() && form.always.is_some() {
        return Err(Error::refused("Name the category to always use."));
    }

    let mut draft = app.ledger.draft(user).await?;
    let mut steps = Vec::new();
    if !settings.is_empty() {
        draft.edit(&chosen.ids(), &edit).await?;
        let edited = in_words(chosen.transaction_ids().len());
        steps.push(format!("Set {} on {edited}", settings.join(" and ")));
    }
    if !tags.is_empty() {
        let tagged = in_words(chosen.transaction_ids().len());
        steps.push(format!("Tag {tagged} with {tags}"));
        draft
            .edit(&chosen.ids(), &TransactionEdit::tagging(tags))
            .await?;
    }
    if let Some(category) = category {
        for entry in &mut chosen.0 {
            entry.kind = edit.kind.unwrap_or(entry.kind);
        }
        steps.push(categorize(&mut draft, chosen, category, form).await?);
    }
    save_as(app, user, draft, steps.join(". ")).await
}

/// Returns what it did, in words.
async fn categorize(
    draft: &mut Draft,
    mut chosen: Chosen,
    category: &str,
    form: &BulkForm,
) -> Result<String> {
    // Transfers among other rows are passed over. Alone, they are the draft's to refuse.
    let takes_category = |entry: &Entry| entry.kind != TransactionType::Transfer;
    if chosen.0.iter().any(takes_category) {
        chosen.0.retain(takes_category);
    }
    let splits_left = draft.recategorize(&chosen.ids(), category).await?;
    let category_id = draft.category(category)?;
    let name = draft.catalog().category_name(category_id);
    let filed = in_words(chosen.transaction_ids().len() - splits_left);
    let mut summary = format!("Categorize {filed} as {name}");
    if splits_left > 0 {
        summary += &format!(
            ", leaving {} unchanged",
            counted(splits_left, "split", "splits")
        );
    }
    if form.always.is_some() {
        let rows = draft.transactions(&chosen.transaction_ids()).await?;
        let patterns = draft.always_file_payees(&rows, category);
        summary += &and_rules(&patterns.map_err(rules_refused)?);
    }
    Ok(summary)
}
