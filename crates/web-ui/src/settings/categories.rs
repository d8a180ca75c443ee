//! Categories: adding, renaming, merging and deleting.

use std::collections::HashMap;

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use ledger::text::fold;
use ledger::{Catalog, Category};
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
    /// Each with how many rows it has.
    categories: Vec<(Category, String)>,
}

async fn show(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let rows = app.ledger.query(&page.user, Query::new(USES)).await?.rows;
    let uses: HashMap<_, _> = rows
        .iter()
        .map(|row| (row[0].as_i64(), row[1].to_string()))
        .collect();
    let mut categories = app.ledger.all::<Category>(page.user.id).await?;
    categories.sort_by_cached_key(|category| fold(&category.name));
    let counted = |category: Category| {
        let count = page
            .locale
            .number(uses.get(&Some(category.id)).map_or("0", String::as_str));
        (category, count)
    };
    html(CategoriesPage {
        categories: categories.into_iter().map(counted).collect(),
        page,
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
    id: i64,
    name: String,
    catalog: Catalog,
}

fn name_of(catalog: &Catalog, id: i64) -> Result<String> {
    Ok(catalog
        .category(id)
        .ok_or_else(|| Error::not_found("category"))?
        .name
        .clone())
}

async fn form(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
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
    Path(id): Path<i64>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let old = name_of(draft.catalog(), id)?;
    draft.rename_category(id, form.get("name"))?;
    let summary = format!(
        "Rename the category {old} to {}",
        name_of(draft.catalog(), id)?
    );
    save_as(&app, &user, draft, summary).await
}

async fn merge(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let (from, into) = (name_of(draft.catalog(), id)?, form.get("into"));
    draft
        .merge_categories(id, draft.existing_category(into)?)
        .await?;
    save_as(
        &app,
        &user,
        draft,
        format!("Merge the category {from} into {into}"),
    )
    .await
}

async fn delete(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let summary = format!("Delete the category {}", name_of(draft.catalog(), id)?);
    draft.delete_category(id).await?;
    save_as(&app, &user, draft, summary).await
}
