//! Categories: adding, renaming, merging and deleting.

use std::collections::HashMap;

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use ledger::text::fold;
use ledger::{Catalog, Category, CategoryId};
use reports::Query;
use store::User;

use crate::fields::Fields;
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
}

#[derive(Template)]
#[template(path = "settings/categories.html")]
struct CategoriesPage {
    page: Page,
    categories: Vec<Category>,
    /// How many rows each has.
    counts: HashMap<CategoryId, i64>,
}

impl CategoriesPage {
    fn count(&self, category: &Category) -> String {
        let count = self.counts.get(&category.id).unwrap_or(&0);
        self.page.locale.number(&count.to_string())
    }
}

async fn show(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let rows = app.reports.query(&page.user, Query::new(USES)).await?.rows;
    let counts = rows
        .iter()
        .filter_map(|row| Some((CategoryId(row[0].as_i64()?), row[1].as_i64()?)))
        .collect();
    let mut categories: Vec<Category> = app.ledger.all(page.user.id).await?;
    categories.sort_by_cached_key(|category| fold(&category.name));
    html(CategoriesPage {
        page,
        categories,
        counts,
    })
}

async fn add(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let id = draft.category(form.get("name"))?;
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
