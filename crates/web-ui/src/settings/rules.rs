//! The rules that file imported rows.

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::get;
use axum::{Extension, Form};
use ledger::text::{fold, same_name, tidy};
use ledger::{Catalog, Draft};
use store::User;

use crate::fields::Fields;
use crate::page::{Page, html};
use crate::save::save_as;
use crate::{App, Error, Result, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .route("/settings/rules", get(show).post(add))
        .route("/settings/rules/{id}", get(form).post(edit).delete(delete))
}

fn fields_of(catalog: &Catalog, id: i64) -> Result<Fields> {
    let found = catalog.rules.binary_search_by_key(&id, |rule| rule.id);
    let rule = &catalog.rules[found.map_err(|_| Error::not_found("rule"))?];
    Ok(Fields::of([
        ("text", &rule.pattern),
        (
            "category",
            rule.category_id
                .map_or("", |id| catalog.category_name(Some(id))),
        ),
        ("payee", rule.payee.as_deref().unwrap_or_default()),
    ]))
}

#[derive(Template)]
#[template(path = "settings/rules.html")]
struct RulesPage {
    page: Page,
    catalog: Catalog,
    rules: Vec<(i64, Fields)>,
    /// For the form that adds one.
    fields: Fields,
}

async fn show(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let catalog = app.ledger.catalog(page.user.id).await?;
    let listed = catalog
        .rules
        .iter()
        .map(|rule| Ok((rule.id, fields_of(&catalog, rule.id)?)));
    let mut rules = listed.collect::<Result<Vec<_>>>()?;
    rules.sort_by_cached_key(|(_, rule)| fold(rule.get("text")));
    html(RulesPage {
        page,
        catalog,
        rules,
        fields: Fields::default(),
    })
}

/// It never replaces another rule.
fn put(draft: &mut Draft, [text, category, payee]: [&str; 3]) -> Result<String> {
    let text = tidy(text);
    if draft
        .catalog()
        .rules
        .iter()
        .any(|rule| same_name(&rule.pattern, &text))
    {
        return Err(Error::refused(format!(
            "There is already a rule for “{text}”. Edit that one."
        )));
    }
    draft.set_rule(&text, Some(category), Some(payee))?;
    Ok(format!("Save the rule for “{text}”"))
}

const NAMES: [&str; 3] = ["text", "category", "payee"];

async fn add(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let summary = put(&mut draft, NAMES.map(|name| form.get(name)))?;
    save_as(&app, &user, draft, summary).await
}

#[derive(Template)]
#[template(path = "settings/rule.html")]
struct RuleForm {
    id: i64,
    fields: Fields,
}

async fn form(State(app): State<App>, page: Page, Path(id): Path<i64>) -> Result<Html<String>> {
    html(RuleForm {
        id,
        fields: fields_of(&app.ledger.catalog(page.user.id).await?, id)?,
    })
}

async fn edit(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let now = fields_of(draft.catalog(), id)?;
    let edits = form.edits(&now)?;
    let mut summary = String::new();
    if !edits.is_empty() {
        draft.delete_rule(id)?;
        let latest = |name| edits.get(name).map_or(now.get(name), String::as_str);
        summary = put(&mut draft, NAMES.map(latest))?;
    }
    save_as(&app, &user, draft, summary).await
}

async fn delete(State(app): State<App>, page: Page, Path(id): Path<i64>) -> Result<Response> {
    let mut draft = app.ledger.draft(&page.user).await?;
    let summary = format!(
        "Delete the rule for “{}”",
        fields_of(draft.catalog(), id)?.get("text")
    );
    draft.delete_rule(id)?;
    save_as(&app, &page.user, draft, summary).await
}
