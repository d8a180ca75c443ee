//! Each category's budget for a month, and setting them.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Form, Router};
use ledger::insights::{BudgetLine, BudgetMonth, History, Month, Pace, Unbudgeted};
use ledger::text::counted;
use ledger::{BudgetEdit, Money, Snapshot};
use serde::Deserialize;

use super::{Bar, MonthField, Months};
use crate::fields::save_as;
use crate::page::{Page, given, html};
use crate::{App, Error, Result};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/budgets", get(show).post(set))
        .route("/budgets/edit", get(edit))
        .route("/budgets/suggested", post(use_suggestions))
}

#[derive(Template)]
#[template(path = "insights/budgets.html")]
struct BudgetsPage {
    has_model: bool,
    page: Page,
    months: Months,
    budgets: BudgetMonth,
}

async fn budget_month(app: &App, page: &Page, month: Month) -> Result<BudgetMonth> {
    Ok(app
        .ledger
        .snapshot(&page.user)
        .await?
        .run(move |it| it.budget_month(month))
        .await??)
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(field): Query<MonthField>,
) -> Result<Html<String>> {
    let months = Months::new(&field.month, &page)?;
    let has_model = super::has_model(&app, &page).await?;
    html(BudgetsPage {
        has_model,
        budgets: budget_month(&app, &page, months.shown).await?,
        months,
        page,
    })
}

impl BudgetsPage {
    fn has_suggestions(&self) -> bool {
        self.budgets
            .unbudgeted
            .iter()
            .any(|it| suggestion(it).is_some())
    }

    /// Today included.
    fn days_left(&self) -> String {
        let today = self.months.today;
        counted(
            (today.days_in_month() - today.day() + 1)
                .unsigned_abs()
                .into(),
            "day",
            "days",
        )
    }
}

fn suggestion(category: &Unbudgeted) -> Option<Money> {
    category
        .history
        .suggested()
        .filter(|_| category.category_id != 0)
}

#[derive(Template)]
#[template(path = "insights/budget_form.html")]
struct BudgetForm {
    page: Page,
    month: Month,
    currency: ledger::Currency,
    /// None when the user is yet to name one of `categories`, or a new one.
    category: Option<(String, History)>,
    categories: Vec<String>,
    line: Option<BudgetLine>,
}

#[derive(Deserialize)]
struct Chosen {
    month: String,
    category: Option<i64>,
}

async fn edit(
    State(app): State<App>,
    page: Page,
    Query(chosen): Query<Chosen>,
) -> Result<Html<String>> {
    let month = chosen.month.parse()?;
    let snapshot = app.ledger.snapshot(&page.user).await?;
    let render = move |snapshot: &Snapshot| {
        let catalog = snapshot.catalog();
        let with_history = |id| -> Result<_> {
            let category = catalog.category(id).ok_or(Error::not_found("category"))?;
            Ok((category.name.clone(), snapshot.spending_history(id, month)?))
        };
        let mut lines = snapshot.budget_month(month)?.lines.into_iter();
        html(BudgetForm {
            category: chosen.category.map(with_history).transpose()?,
            categories: catalog
                .categories
                .iter()
                .map(|it| it.name.clone())
                .collect(),
            line: lines.find(|line| Some(line.category_id) == chosen.category),
            currency: catalog.home(),
            month,
            page,
        })
    };
    snapshot.run(render).await?
}

impl BudgetForm {
    /// The budget as it stands, or else the suggestion.
    fn amount(&self) -> String {
        let set = self.line.as_ref().and_then(|line| line.amount.exact());
        let amount = set.or_else(|| self.category.as_ref()?.1.suggested());
        amount
            .map(|it| self.page.locale.number(&it.decimal()))
            .unwrap_or_default()
    }

    fn rolls_over(&self) -> bool {
        self.line.as_ref().is_some_and(|line| line.rollover)
    }
}

#[derive(Deserialize)]
struct Fields {
    month: String,
    category: String,
    amount: String,
    rollover: Option<String>,
    only_this_month: Option<String>,
    remove: Option<String>,
}

async fn set(State(app): State<App>, page: Page, Form(form): Form<Fields>) -> Result<Response> {
    let mut draft = app.ledger.draft(&page.user).await?;
    let amount = if form.remove.is_some() {
        Some("0")
    } else {
        given(&form.amount)
    };
    let amount = amount.ok_or_else(|| Error::refused("Give an amount for each month."))?;
    let summary = draft.edit_budget(&BudgetEdit {
        category: &form.category,
        month: form.month.parse()?,
        amount: Money::parse_in(amount, draft.catalog().home(), &page.locale)?,
        rollover: Some(form.rollover.is_some()),
        only_this_month: form.only_this_month.is_some(),
    })?;
    save_as(&app, &page.user, draft, summary).await
}

async fn use_suggestions(
    State(app): State<App>,
    page: Page,
    Form(field): Form<MonthField>,
) -> Result<Response> {
    let month = Months::new(&field.month, &page)?.shown;
    let (mut draft, mut count) = (app.ledger.draft(&page.user).await?, 0);
    for it in budget_month(&app, &page, month).await?.unbudgeted {
        if let Some(amount) = suggestion(&it) {
            draft.set_budget(&it.category, month.first(), &amount.decimal(), false)?;
            count += 1;
        }
    }
    let budgets = counted(count, "suggested budget", "suggested budgets");
    save_as(
        &app,
        &page.user,
        draft,
        format!("Set {budgets} from {}", month.name()),
    )
    .await
}
