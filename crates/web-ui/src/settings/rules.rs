//! The rules that file imported rows.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use ledger::text::{counted, fold};
use ledger::{Catalog, Draft, NewRule, Rule, RuleId};
use store::{User, UserId};

use super::rule_form::{self, fields_of};
use super::search::{PAGE_SIZE, Search};
use crate::fields::{Fields, category_field};
use crate::page::{Page, html};
use crate::pager::Pager;
use crate::save::save_as;
use crate::{App, Error, Result, Routes};

pub fn routes() -> Routes {
    let matches = Routes::new().route("/settings/rules/matches", post(rule_form::show_matches));
    Routes::new()
        .route("/settings/rules", get(show).post(add))
        .route("/settings/rules/{id}", get(form).post(edit).delete(delete))
        .merge(matches.heavy())
}

/// A rule as the list shows it.
struct Line {
    id: RuleId,
    test: String,
    actions: String,
}

impl Line {
    fn of(rule: &Rule, catalog: &Catalog, page: &Page) -> Self {
        let actions = [
            rule.payee.as_ref().map(|name| format!("Rename to {name}")),
            rule.category_id
                .map(|id| format!("File under {}", category_field(catalog, Some(id)))),
            rule.kind.map(|kind| format!("Count as {kind}")),
            (!rule.tags.is_empty()).then(|| format!("Tag with {}", rule.tags)),
        ];
        let actions: Vec<String> = actions.into_iter().flatten().collect();
        Self {
            id: rule.id,
            test: rule.test_in_words(catalog, &page.locale),
            actions: actions.join(" · "),
        }
    }
}

#[derive(Template)]
#[template(path = "settings/rules.html")]
struct RulesPage {
    page: Page,
    catalog: Catalog,
    lines: Vec<Line>,
    search: Search,
    pager: Pager,
    /// For the form that adds one.
    fields: Fields,
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(search): Query<Search>,
) -> Result<Html<String>> {
    let catalog = app.ledger.catalog(page.user.id).await?;
    let mut rules: Vec<&Rule> = catalog.rules.iter().collect();
    rules.sort_by_cached_key(|rule| fold(&rule.pattern));
    let lines: Vec<Line> = rules
        .into_iter()
        .map(|rule| Line::of(rule, &catalog, &page))
        .filter(|line| search.finds(&line.test) || search.finds(&line.actions))
        .collect();
    let pager = search.pager(&page, lines.len());
    html(RulesPage {
        lines: lines
            .into_iter()
            .skip(pager.skipped)
            .take(PAGE_SIZE)
            .collect(),
        page,
        catalog,
        search,
        pager,
        fields: Fields::default(),
    })
}

async fn add(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let new = rule_form::read(|name| form.get(name), &draft)?;
    let rule = add_rule(&mut draft, &new)?;
    save_rule(&app, &user, draft, &form, rule).await
}

/// It never replaces another rule.
fn add_rule(draft: &mut Draft, new: &NewRule) -> Result<Rule> {
    if let Some(other) = draft.rule_like(new)? {
        let test = other.test_in_words(draft.catalog(), draft.locale());
        return Err(Error::refused(format!(
            "There is already a rule for {test}. Edit that one."
        )));
    }
    Ok(draft.save_rule(new)?)
}

/// Applies it to past rows too, if the form says so.
async fn save_rule(
    app: &App,
    user: &User,
    mut draft: Draft,
    form: &Fields,
    rule: Rule,
) -> Result<Response> {
    let test = rule.test_in_words(draft.catalog(), draft.locale());
    let mut summary = format!("Save the rule for {test}");
    if form.is("past", "on") {
        let changed = draft.apply_rule(&rule).await?;
        let transactions = counted(changed, "transaction", "transactions");
        summary += &format!(", and apply it to {transactions}");
    }
    save_as(app, user, draft, summary).await
}

/// An edit makes a rule the newest, which gives it a new id. So one that is not found may still exist.
async fn stored_rule(app: &App, user: UserId, id: RuleId) -> Result<Rule> {
    let message = "That rule has since been edited or deleted. Reload the page to see it as it is.";
    let rule = app.ledger.by_ids(user, &[id]).await?.pop();
    rule.ok_or_else(|| Error::new(StatusCode::NOT_FOUND, message))
}

#[derive(Template)]
#[template(path = "settings/rule.html")]
struct RuleForm {
    id: RuleId,
    catalog: Catalog,
    fields: Fields,
}

async fn form(State(app): State<App>, page: Page, Path(id): Path<RuleId>) -> Result<Html<String>> {
    let rule = stored_rule(&app, page.user.id, id).await?;
    let catalog = app.ledger.catalog(page.user.id).await?;
    html(RuleForm {
        id,
        fields: fields_of(&rule, &catalog, &page.locale),
        catalog,
    })
}

async fn edit(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<RuleId>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let mut rule = stored_rule(&app, user.id, id).await?;
    let edits = form.edits(fields_of(&rule, draft.catalog(), draft.locale()))?;
    if !edits.is_empty() {
        let new = rule_form::read(|name| edits.latest(name), &draft)?;
        draft.delete_rule(id)?;
        rule = add_rule(&mut draft, &new)?;
    }
    save_rule(&app, &user, draft, &form, rule).await
}

async fn delete(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<RuleId>,
) -> Result<Response> {
    let rule = stored_rule(&app, user.id, id).await?;
    let mut draft = app.ledger.draft(&user).await?;
    draft.delete_rule(id)?;
    let test = rule.test_in_words(draft.catalog(), draft.locale());
    save_as(&app, &user, draft, format!("Delete the rule for {test}")).await
}
