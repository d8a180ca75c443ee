//! The dialog that adds or edits one budget.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::Html;
use axum::routing::get;
use ledger::CategoryId;
use ledger::{Currency, Money};
use reports::Snapshot;
use reports::insights::{BudgetLine, History, Month};
use serde::Deserialize;

use super::bar::Bar;
use crate::page::{Page, html};
use crate::{App, Error, Result, Routes};

pub fn routes() -> Routes {
    Routes::new().route("/budgets/edit", get(show))
}

#[derive(Template)]
#[template(path = "insights/budget_form.html")]
struct BudgetForm {
    page: Page,
    month: Month,
    currency: Currency,
    /// Its name and its past. None when the user is yet to name one of `categories`, or a new one.
    category: Option<(String, History)>,
    categories: Vec<String>,
    line: Option<BudgetLine>,
}

#[derive(Deserialize)]
struct Shown {
    month: String,
    category: Option<CategoryId>,
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(shown): Query<Shown>,
) -> Result<Html<String>> {
    let snapshot = app.reports.snapshot(&page.user).await?;
    snapshot
        .run(move |snapshot| html(BudgetForm::load(snapshot, page, &shown)?))
        .await?
}

impl BudgetForm {
    fn load(snapshot: &Snapshot, page: Page, shown: &Shown) -> Result<Self> {
        let catalog = snapshot.catalog();
        let month = shown.month.parse()?;
        let mut form = Self {
            page,
            month,
            currency: catalog.home(),
            category: None,
            categories: catalog
                .categories
                .iter()
                .map(|it| it.name.clone())
                .collect(),
            line: None,
        };
        if let Some(id) = shown.category {
            let category = catalog
                .category(id)
                .ok_or_else(|| Error::not_found("category"))?;
            let history = snapshot.spending_history(id, month)?;
            let lines = snapshot.budget_month(month)?.lines;
            form.category = Some((category.name.clone(), history));
            form.line = lines.into_iter().find(|line| line.category_id == id);
        }
        Ok(form)
    }

    /// The budget as it stands, or else the suggestion.
    fn amount(&self) -> String {
        let budgeted = self.line.as_ref().and_then(|line| line.amount.exact());
        match budgeted.or_else(|| self.suggested()) {
            Some(amount) => self.page.locale.number(&amount.decimal()),
            None => String::new(),
        }
    }

    fn suggested(&self) -> Option<Money> {
        let (_name, history) = self.category.as_ref()?;
        history.suggested()
    }

    fn is_one_off(&self) -> bool {
        self.line.as_ref().is_some_and(|line| line.is_one_off)
    }

    fn rolls_over(&self) -> bool {
        self.line.as_ref().is_some_and(|line| line.rollover)
    }
}
