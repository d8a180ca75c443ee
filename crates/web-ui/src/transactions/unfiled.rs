//! The part of Review that lists the rows with no category by payee, and files them.

use askama::Template;
use axum::extract::State;
use axum::response::Response;
use axum::routing::post;
use axum::{Extension, Form};
use ledger::text::{counted, same_name};
use ledger::{Catalog, CategoryId, TransactionId, UNCATEGORIZED, is_way_of_paying};
use reports::insights::{Unfiled, UnfiledPayee};
use reports::listing::Filter;
use serde::Deserialize;
use store::User;

use super::bulk::list_changed;
use super::wording::and_rules;
use crate::fields::Fields;
use crate::page::{Page, html};
use crate::reply::encoded;
use crate::save::save_as;
use crate::{App, Error, Result, Routes};

const PAYEES_SHOWN: usize = 25;

pub fn routes() -> Routes {
    Routes::new().route("/transactions/review/file", post(file))
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Skipped {
    /// How many of the largest payees the user has passed over.
    skip: usize,
}

#[derive(Template)]
#[template(path = "transactions/unfiled.html")]
struct UnfiledList<'a> {
    page: &'a Page,
    catalog: &'a Catalog,
    unfiled: Unfiled,
    skip: usize,
}

/// The list's HTML, which is empty when every payee is filed.
pub async fn unfiled_list(app: &App, page: &Page, skipped: Skipped) -> Result<String> {
    let snapshot = app.reports.snapshot(&page.user).await?;
    let finding = snapshot.run(move |snapshot| {
        let unfiled = snapshot.unfiled(skipped.skip, PAYEES_SHOWN)?;
        if unfiled.payees.is_empty() && unfiled.payee_count > 0 {
            // All that came after those passed over have been filed.
            return snapshot.unfiled(0, PAYEES_SHOWN).map(|first| (0, first));
        }
        Ok((skipped.skip, unfiled))
    });
    let (skip, unfiled) = finding.await??;
    if unfiled.payees.is_empty() {
        return Ok(String::new());
    }
    let list = UnfiledList {
        page,
        catalog: snapshot.catalog(),
        unfiled,
        skip,
    };
    Ok(html(list)?.0)
}

impl UnfiledList<'_> {
    fn count(&self) -> String {
        counted(self.unfiled.payee_count, "payee", "payees")
    }

    /// The `skip` that shows the next ones, if there are any.
    fn next(&self) -> Option<usize> {
        Some(self.skip + PAYEES_SHOWN).filter(|next| *next < self.unfiled.payee_count)
    }

    fn previous(&self) -> Option<usize> {
        (self.skip > 0).then(|| self.skip.saturating_sub(PAYEES_SHOWN))
    }

    fn suggested(&self, unfiled: &UnfiledPayee) -> &str {
        let suggestion = unfiled.suggestion.as_ref();
        suggestion.map_or("", |it| self.catalog.category_name(Some(it.category_id)))
    }
}

fn rows_in_words(unfiled: &UnfiledPayee) -> String {
    counted(unfiled.row_count, "transaction", "transactions")
}

fn rows_link(unfiled: &UnfiledPayee) -> String {
    let payee = encoded(&unfiled.payee);
    let kind = unfiled.kind;
    format!("/transactions?category={UNCATEGORIZED}&type={kind}&payee={payee}")
}

/// Later imports follow, since they file a payee as the user last did. A mere way of paying is
/// the exception.
async fn file(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let payee = form.get("payee");
    let filter = Filter {
        payee: Some(payee.to_owned()),
        kind: Some(form.get("type").parse()?),
        category: Some(UNCATEGORIZED.to_owned()),
        ..Filter::default()
    };
    let entries = app.reports.entries(&user, &filter).await?;
    if entries.is_empty() || !form.is("rows", entries.len().to_string()) {
        return Err(list_changed());
    }
    let ids: Vec<TransactionId> = entries.iter().map(|entry| entry.id).collect();

    let mut draft = app.ledger.draft(&user).await?;
    let category = form.get("category");
    let Some(category_id) = draft.category(category)? else {
        return Err(Error::refused("Name a category."));
    };
    draft.recategorize(&ids, category).await?;
    let name = draft.catalog().category_name(Some(category_id));
    let filed = counted(ids.len(), "transaction", "transactions");
    let mut summary = format!("File {payee} under {name}: {filed}");
    if !is_way_of_paying(payee) && has_other_habit(&app, &user, &filter, category_id).await? {
        let latest = draft.transactions(&ids[ids.len() - 1..]).await?;
        summary += &and_rules(&draft.always_file_payees(&latest, category)?);
    }
    save_as(&app, &user, draft, summary).await
}

/// Whether the user has filed other rows of the payee elsewhere. Imports might follow those, so
/// only a rule makes the new choice hold.
async fn has_other_habit(
    app: &App,
    user: &User,
    filter: &Filter,
    category_id: CategoryId,
) -> Result<bool> {
    let filings = app.ledger.read(user.id).await?.filings().await?;
    Ok(filings.iter().any(|filing| {
        let payee = filter.payee.as_deref().unwrap_or_default();
        let is_same_payee = same_name(&filing.payee, payee) && Some(filing.kind) == filter.kind;
        is_same_payee && filing.source.is_users_choice() && filing.category_id != category_id
    }))
}
