//! The rules that file imported rows.

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::get;
use axum::{Extension, Form};
use ledger::text::{fold, tidy};
use ledger::{Catalog, Draft, Rule, RuleId};
use store::User;

use crate::fields::{Fields, category_field};
use crate::page::{Page, html};
use crate::rows::stored;
use crate::save::{save, save_as};
use crate::{App, Error, Result, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .route("/settings/rules", get(show).post(add))
        .route("/settings/rules/{id}", get(form).post(edit).delete(delete))
}

#[derive(Template)]
#[template(path = "settings/rule.html")]
struct RuleForm {
    id: RuleId,
    fields: Fields,
}

impl RuleForm {
    fn of(rule: &Rule, catalog: &Catalog) -> Self {
        let fields = Fields::of([
            ("text", &rule.pattern),
            ("category", category_field(catalog, rule.category_id)),
            ("payee", rule.payee.as_deref().unwrap_or_default()),
        ]);
        Self {
            id: rule.id,
            fields,
        }
    }
}

#[derive(Template)]
#[template(path = "settings/rules.html")]
struct RulesPage {
    page: Page,
    catalog: Catalog,
    rules: Vec<RuleForm>,
    /// For the form that adds one.
    fields: Fields,
}

async fn show(State(app): State<App>, page: Page) -> Result<Html<String>> {
    let catalog = app.ledger.catalog(page.user.id).await?;
    let mut rules: Vec<RuleForm> = catalog
        .rules
        .iter()
        .map(|rule| RuleForm::of(rule, &catalog))
        .collect();
    rules.sort_by_cached_key(|rule| fold(rule.fields.get("text")));
    html(RulesPage {
        page,
        catalog,
        rules,
        fields: Fields::default(),
    })
}

/// It never replaces another rule. Returns a summary.
fn add_rule(draft: &mut Draft, text: &str, category: &str, payee: &str) -> Result<String> {
    let text = tidy(text);
    if draft.catalog().rule_with_pattern(&text).is_some() {
        return Err(Error::refused(format!(
            "There is already a rule for “{text}”. Edit that one."
        )));
    }
    draft.set_rule(&text, category, payee)?;
    Ok(format!("Save the rule for “{text}”"))
}

async fn add(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let summary = add_rule(
        &mut draft,
        form.get("text"),
        form.get("category"),
        form.get("payee"),
    )?;
    save_as(&app, &user, draft, summary).await
}

async fn form(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<RuleId>,
) -> Result<Html<String>> {
    let rule = stored(&app, user.id, id).await?;
    html(RuleForm::of(&rule, &app.ledger.catalog(user.id).await?))
}

async fn edit(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<RuleId>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let rule = stored(&app, user.id, id).await?;
    let edits = form.edits(RuleForm::of(&rule, draft.catalog()).fields)?;
    if edits.is_empty() {
        return save(&app, &user, draft).await;
    }
    draft.delete_rule(id)?;
    let summary = add_rule(
        &mut draft,
        edits.latest("text"),
        edits.latest("category"),
        edits.latest("payee"),
    )?;
    save_as(&app, &user, draft, summary).await
}

async fn delete(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<RuleId>,
) -> Result<Response> {
    let rule: Rule = stored(&app, user.id, id).await?;
    let mut draft = app.ledger.draft(&user).await?;
    draft.delete_rule(id)?;
    let summary = format!("Delete the rule for “{}”", rule.pattern);
    save_as(&app, &user, draft, summary).await
}
