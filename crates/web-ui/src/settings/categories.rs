//! Categories: adding, renaming, grouping, merging and deleting.

use std::collections::HashMap;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use ledger::text::fold;
use ledger::{Catalog, Category, CategoryId};
use store::User;

use crate::fields::{Fields, given};
use crate::page::{Page, html};
use crate::save::save_as;
use crate::{App, Error, Result, Routes};

const USES: &str = "SELECT category_id, COUNT(*) FROM transactions GROUP BY 1";

pub fn routes() -> Routes {
    Routes::new()
        .route("/settings/categories", get(show).post(add))
        .route(
            "/settings/categories/{id}",
            get(form).post(rename).delete(delete),
        )
        .route("/settings/categories/{id}/merge", post(merge))
        .route("/settings/categories/{id}/group", post(regroup))
        .route("/settings/groups", get(group_form).post(rename_group))
}

#[derive(Template)]
#[template(path = "settings/categories.html")]
struct CategoriesPage {
    page: Page,
    catalog: Catalog,
    /// How many rows each has.
    counts: HashMap<CategoryId, i64>,
}

impl CategoriesPage {
    /// Each group with its categories, and last those in none, under an empty name.
    fn sections(&self) -> Vec<(&str, Vec<&Category>)> {
        let groups = self.catalog.groups().into_iter();
        let mut sections: Vec<_> = groups
            .map(|group| (group, self.catalog.categories_in(group)))
            .collect();
        let all = self.catalog.categories.iter();
        sections.push(("", all.filter(|it| it.group().is_none()).collect()));
        sections.retain(|(_, categories)| !categories.is_empty());
        for (_, categories) in &mut sections {
            categories.sort_by_cached_key(|category| fold(&category.name));
        }
        sections
    }

    fn deleted_names(&self) -> String {
        former_names(&self.catalog, None)
    }

    fn count(&self, category: &Category) -> String {
        let count = self.counts.get(&category.id).unwrap_or(&0);
        self.page.locale.number(&count.to_string())
    }
}

async fn show(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let uses = reports::Query::new(USES);
    let rows = app.reports.query(&page.user, uses).await?.rows;
    let counts = rows
        .iter()
        .filter_map(|row| Some((CategoryId(row[0].as_i64()?), row[1].as_i64()?)))
        .collect();
    html(CategoriesPage {
        catalog: app.ledger.catalog(page.user.id).await?,
        page,
        counts,
    })
}

async fn add(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let id = draft.add_category(form.get("name"))?;
    if let (Some(id), Some(group)) = (id, given(form.get("group"))) {
        draft.set_group(id, group)?;
    }
    let summary = format!("Add the category {}", draft.catalog().category_name(id));
    save_as(&app, &user, draft, summary).await
}

#[derive(Template)]
#[template(path = "settings/category.html")]
struct CategoryForm {
    id: CategoryId,
    name: String,
    catalog: Catalog,
}

impl CategoryForm {
    fn group(&self) -> &str {
        let category = self.catalog.category(self.id);
        category.and_then(Category::group).unwrap_or_default()
    }

    fn former_names(&self) -> String {
        former_names(&self.catalog, Some(self.id))
    }
}

/// Those that imports follow to this category, or to none.
fn former_names(catalog: &Catalog, id: Option<CategoryId>) -> String {
    let names: Vec<&str> = catalog
        .former_names
        .iter()
        .filter(|former| former.category_id == id)
        .map(|former| former.name.as_str())
        .filter(|name| catalog.category_named(name).is_none())
        .collect();
    names.join(", ")
}

fn name_of(catalog: &Catalog, id: CategoryId) -> Result<String> {
    let category = catalog
        .category(id)
        .ok_or_else(|| Error::not_found("category"))?;
    Ok(category.name.clone())
}

async fn form(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<CategoryId>,
) -> Result<Html<String>> {
    let catalog = app.ledger.catalog(user.id).await?;
    html(CategoryForm {
        id,
        name: name_of(&catalog, id)?,
        catalog,
    })
}

async fn rename(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<CategoryId>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let old = name_of(draft.catalog(), id)?;
    draft.rename_category(id, form.get("name"))?;
    let new = name_of(draft.catalog(), id)?;
    let summary = format!("Rename the category {old} to {new}");
    save_as(&app, &user, draft, summary).await
}

async fn regroup(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<CategoryId>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    name_of(draft.catalog(), id)?;
    let summary = draft.set_group(id, form.get("group"))?;
    save_as(&app, &user, draft, summary).await
}

#[derive(Template)]
#[template(path = "settings/group.html")]
struct GroupForm {
    name: String,
}

async fn group_form(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Query(wanted): Query<Fields>,
) -> Result<Html<String>> {
    let catalog = app.ledger.catalog(user.id).await?;
    let name = catalog.group_named(wanted.get("group"));
    let name = name.ok_or_else(|| Error::not_found("group"))?.to_owned();
    html(GroupForm { name })
}

async fn rename_group(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let summary = draft
        .rename_group(form.get("group"), form.get("name"))
        .await?;
    save_as(&app, &user, draft, summary).await
}

async fn merge(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<CategoryId>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let from_name = name_of(draft.catalog(), id)?;
    let into = draft.existing_category(form.get("into"))?;
    draft.merge_categories(id, into).await?;
    let into_name = name_of(draft.catalog(), into)?;
    let summary = format!("Merge the category {from_name} into {into_name}");
    save_as(&app, &user, draft, summary).await
}

async fn delete(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<CategoryId>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let summary = format!("Delete the category {}", name_of(draft.catalog(), id)?);
    draft.delete_category(id).await?;
    save_as(&app, &user, draft, summary).await
}
