//! The dialog that adds or edits one budget.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::Html;
use axum::routing::get;
use ledger::{BudgetTarget, Catalog, CategoryId, Currency, Money};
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
    /// With its name and its past. None when the user is yet to choose.
    chosen: Option<(BudgetTarget, String, History)>,
    categories: Vec<String>,
    groups: Vec<String>,
    line: Option<BudgetLine>,
    /// The [`state_of`] the chosen budget.
    was: String,
}

#[derive(Deserialize)]
struct Shown {
    month: String,
    category: Option<CategoryId>,
    group: Option<String>,
}

impl Shown {
    fn target(&self, catalog: &Catalog) -> Result<Option<BudgetTarget>> {
        if let Some(id) = self.category {
            let category = catalog.category(id);
            let category = category.ok_or_else(|| Error::not_found("category"))?;
            return Ok(Some(BudgetTarget::Category(category.id)));
        }
        let Some(name) = &self.group else {
            return Ok(None);
        };
        let group = catalog.group_named(name);
        let group = group.ok_or_else(|| Error::not_found("group"))?;
        Ok(Some(BudgetTarget::Group(group.to_owned())))
    }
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

/// The form sends it back, so that it cannot overwrite what someone else has set meanwhile.
pub(super) fn state_of(catalog: &Catalog, target: &BudgetTarget, month: Month) -> String {
    match catalog.budget_in(target, month) {
        Some(budget) => format!("{} {}", budget.money(), budget.rollover),
        None => "none".into(),
    }
}

impl BudgetForm {
    fn load(snapshot: &Snapshot, page: Page, shown: &Shown) -> Result<Self> {
        let catalog = snapshot.catalog();
        let month = shown.month.parse()?;
        let mut form = Self {
            page,
            month,
            currency: catalog.home(),
            chosen: None,
            groups: catalog.groups().into_iter().map(str::to_owned).collect(),
            categories: catalog
                .categories
                .iter()
                .map(|it| it.name.clone())
                .collect(),
            line: None,
            was: String::new(),
        };
        if let Some(target) = shown.target(catalog)? {
            let history = snapshot.spending_history(&target, month)?;
            let lines = snapshot.budget_month(month)?.lines;
            form.line = lines.into_iter().find(|line| line.target == target);
            form.was = state_of(catalog, &target, month);
            let name = catalog.target_name(&target).to_owned();
            form.chosen = Some((target, name, history));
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
        let (_target, _name, history) = self.chosen.as_ref()?;
        history.suggested()
    }

    fn is_one_off(&self) -> bool {
        self.line.as_ref().is_some_and(|line| line.is_one_off)
    }

    fn rolls_over(&self) -> bool {
        self.line.as_ref().is_some_and(|line| line.rollover)
    }
}
