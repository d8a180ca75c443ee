//! The budgets of categories and groups for a month, and setting them.

use askama::Template;
use axum::Form;
use axum::extract::{Query, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use ledger::text::counted;
use ledger::{BudgetEdit, BudgetTarget, Catalog, Money};
use reports::Gap;
use reports::insights::{BudgetMonth, Month, Pace, Unbudgeted};
use serde::Deserialize;
use store::User;

use super::budget_form::state_of;
use super::model::has_model;
use super::months::{MonthField, Months};
use crate::fields::{changed_meanwhile, given};
use crate::page::{Page, html};
use crate::reply::encoded;
use crate::save::save_as;
use crate::{App, Error, Result, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .route("/budgets", get(show).post(set))
        .route("/budgets/suggested", post(use_suggestions))
}

#[derive(Template)]
#[template(path = "insights/budgets.html")]
struct BudgetsPage {
    has_model: bool,
    page: Page,
    months: Months,
    budgets: BudgetMonth,
    gaps: Vec<Gap>,
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(field): Query<MonthField>,
) -> Result<Html<String>> {
    let months = Months::new(&field, &page)?;
    let snapshot = app.reports.snapshot(&page.user).await?;
    let gaps = snapshot.gaps(months.shown.days());
    drop(snapshot);
    html(BudgetsPage {
        gaps,
        has_model: has_model(&app, &page.user).await?,
        budgets: budget_month(&app, &page.user, months.shown).await?,
        months,
        page,
    })
}

async fn budget_month(app: &App, user: &User, month: Month) -> Result<BudgetMonth> {
    let snapshot = app.reports.snapshot(user).await?;
    let budgets = snapshot.run(move |it| it.budget_month(month)).await?;
    Ok(budgets?)
}

impl BudgetsPage {
    fn has_suggestions(&self) -> bool {
        let unbudgeted = &self.budgets.unbudgeted;
        unbudgeted.iter().any(|it| suggestion(it).is_some())
    }

    /// Today included.
    fn days_left(&self) -> String {
        let today = self.months.today;
        let days = today.days_in_month() - today.day() + 1;
        counted(days.unsigned_abs().into(), "day", "days")
    }
}

/// For the address of its form.
fn parameter(target: &BudgetTarget) -> String {
    match target {
        BudgetTarget::Category(id) => format!("category={id}"),
        BudgetTarget::Group(name) => format!("group={}", encoded(name)),
    }
}

/// As in the query tables, where uncategorized spending has 0.
fn category_number(category: &Unbudgeted) -> i64 {
    category.category_id.map_or(0, i64::from)
}

fn suggestion(category: &Unbudgeted) -> Option<Money> {
    let is_uncategorized = category.category_id.is_none();
    if is_uncategorized {
        return None;
    }
    category.history.suggested()
}

/// A checkbox or a button is sent only if it was ticked or pressed.
#[derive(Deserialize)]
struct NewBudget {
    month: String,
    #[serde(default)]
    category: String,
    #[serde(default)]
    group: String,
    amount: String,
    rollover: Option<String>,
    /// Sent by a form that opened with `rollover` ticked.
    had_rollover: Option<String>,
    only_this_month: Option<String>,
    remove: Option<String>,
    /// Sent by the form of one budget.
    was: Option<String>,
}

impl NewBudget {
    fn check_unchanged(&self, catalog: &Catalog) -> Result<()> {
        let Some(was) = &self.was else {
            return Ok(());
        };
        let month = self.month.parse()?;
        let target = match given(&self.group) {
            Some(group) => Some(BudgetTarget::Group(group.to_owned())),
            None => catalog
                .category_known_as(&self.category)
                .map(|category| BudgetTarget::Category(category.id)),
        };
        if target.is_some_and(|target| state_of(catalog, &target, month) != *was) {
            return Err(changed_meanwhile("budget"));
        }
        Ok(())
    }

    /// "Add a budget" cannot show the category's setting, so only unticking it turns it off.
    fn rollover(&self) -> Option<bool> {
        if self.rollover.is_some() {
            Some(true)
        } else if self.had_rollover.is_some() {
            Some(false)
        } else {
            None
        }
    }

    /// A budget of zero is no budget.
    fn amount(&self) -> Result<&str> {
        if self.remove.is_some() {
            return Ok("0");
        }
        given(&self.amount).ok_or_else(|| Error::refused("Give an amount for each month."))
    }
}

async fn set(State(app): State<App>, page: Page, Form(form): Form<NewBudget>) -> Result<Response> {
    let mut draft = app.ledger.draft(&page.user).await?;
    let group = given(&form.group);
    if group.is_some() == given(&form.category).is_some() {
        return Err(Error::refused("Choose either a category or a group."));
    }
    form.check_unchanged(draft.catalog())?;
    let edit = BudgetEdit {
        category: group.unwrap_or(&form.category),
        month: form.month.parse()?,
        amount: Money::parse_in(form.amount()?, draft.catalog().home(), &page.locale)?,
        rollover: form.rollover(),
        only_this_month: form.only_this_month.is_some(),
    };
    let summary = if group.is_some() {
        draft.edit_group_budget(&edit)?
    } else {
        draft.edit_budget(&edit)?
    };
    save_as(&app, &page.user, draft, summary).await
}

async fn use_suggestions(
    State(app): State<App>,
    page: Page,
    Form(field): Form<MonthField>,
) -> Result<Response> {
    let month = Months::new(&field, &page)?.shown;
    let mut draft = app.ledger.draft(&page.user).await?;
    let mut count = 0;
    for unbudgeted in budget_month(&app, &page.user, month).await?.unbudgeted {
        if let Some(amount) = suggestion(&unbudgeted) {
            draft.edit_budget(&BudgetEdit {
                category: &unbudgeted.category,
                month,
                amount,
                rollover: Some(false),
                only_this_month: false,
            })?;
            count += 1;
        }
    }
    let budgets = counted(count, "suggested budget", "suggested budgets");
    let summary = format!("Set {budgets} from {}", month.name());
    save_as(&app, &page.user, draft, summary).await
}
