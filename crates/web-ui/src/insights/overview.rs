//! The month at a glance.

use std::cmp::Reverse;

use askama::Template;
use axum::extract::{Query, State};
use axum::response::Html;
use axum::routing::get;
use charts::Kind;
use ledger::Currency;
use reports::insights::{
    BudgetLine, BudgetMonth, CashFlow, Month, MonthReport, Pace, Recurring, Total,
};
use reports::{Gap, Snapshot};

use super::bar::Bar;
use super::findings::{Note, excess};
use super::model::has_model;
use super::months::{MonthField, Months};
use super::plot::{Plot, PlotData};
use super::recurring::BILL_DAYS;
use super::worth::Worth;
use crate::page::{Page, html};
use crate::{App, Result, Routes};

/// How many lines a card lists.
const CARD_LINES: usize = 6;
const OPEN_FINDINGS: usize = 4;
const MAX_FINDINGS: usize = 25;
const MAX_BALANCES: usize = 15;

pub fn routes() -> Routes {
    Routes::new().route("/overview", get(show))
}

#[derive(Template)]
#[template(path = "insights/overview.html")]
struct OverviewPage {
    has_model: bool,
    page: Page,
    months: Months,
    report: MonthReport,
    worth: Worth,
    budgets: BudgetMonth,
    recurring: Recurring,
    gaps: Vec<Gap>,
    sync_problems: Vec<feeds::Problem>,
    notes: Vec<Note>,
    finding_count: usize,
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(field): Query<MonthField>,
) -> Result<Html<String>> {
    let months = Months::new(&field, &page)?.up_to_today();
    let has_model = has_model(&app, &page.user).await?;
    let snapshot = app.reports.snapshot(&page.user).await?;
    let sync_problems = app.feeds.problems(&page.user).await?;
    snapshot
        .run(move |snapshot| {
            html(OverviewPage::load(
                snapshot,
                page,
                months,
                has_model,
                sync_problems,
            )?)
        })
        .await?
}

impl OverviewPage {
    fn load(
        snapshot: &Snapshot,
        page: Page,
        months: Months,
        has_model: bool,
        sync_problems: Vec<feeds::Problem>,
    ) -> Result<Self> {
        let findings = snapshot.findings()?;
        let most_pressing = findings.iter().take(MAX_FINDINGS);
        Ok(Self {
            has_model,
            sync_problems,
            report: snapshot.month_report(months.shown)?,
            worth: snapshot.accounts(months.shown)?.into(),
            budgets: snapshot.budget_month(months.shown)?,
            recurring: snapshot.recurring(BILL_DAYS)?,
            gaps: snapshot.gaps(months.shown.days()),
            notes: most_pressing.map(|it| Note::new(it, &page)).collect(),
            finding_count: findings.len(),
            months,
            page,
        })
    }

    /// The latest month with a transaction, when the one on show comes after it.
    fn latest_month(&self) -> Option<Month> {
        let latest = Month::of(self.report.extent?.to);
        (latest < self.months.shown).then_some(latest)
    }

    /// Those in sight, and those folded away.
    fn note_groups(&self) -> [&[Note]; 2] {
        let (open, folded) = self.notes.split_at(self.notes.len().min(OPEN_FINDINGS));
        [open, folded]
    }

    /// What the month is compared with.
    fn before(&self) -> String {
        let month = name_without_year(Month::of(self.report.before.from));
        if !self.report.is_partial {
            return month;
        }
        match self.report.before.to.day() {
            1 => format!("the first day of {month}"),
            days => format!("the first {days} days of {month}"),
        }
    }

    /// Of the month on show, which is the last on the chart.
    fn cash_flow(&self) -> &CashFlow {
        &self.report.cash_flow[self.report.cash_flow.len() - 1]
    }

    /// Those that are overspent first, then the fullest.
    fn fullest_budgets(&self) -> Vec<&BudgetLine> {
        let mut lines: Vec<_> = self.budgets.lines.iter().collect();
        lines.sort_by_key(|line| {
            let is_over = line.pace == Pace::Over;
            let percent_spent = Bar::new(&line.spent, &line.available()).percent;
            Reverse((is_over, percent_spent))
        });
        // The card's total takes one line.
        lines.truncate(CARD_LINES - 1);
        lines
    }

    fn spending_plot(&self) -> Plot {
        let month = self.months.shown;
        let name = name_without_year(month);
        let name_before = name_without_year(month.plus(-1));
        let title = "Spending so far, by day of the month";
        let mut data = PlotData::new(Kind::Line, title, &[&name, &name_before]);
        let [now, before] = &self.report.spending_by_day;
        let days_in_month = usize::from(month.last().day().unsigned_abs());
        for day in 0..days_in_month.max(before.len()) {
            data.add(day + 1, &[now.get(day).copied(), before.get(day).copied()]);
        }
        data.draw(self.home(), &self.page)
    }

    fn cash_flow_plot(&self) -> Plot {
        let title = "Income and spending by month";
        let mut data = PlotData::new(Kind::GroupedBar, title, &["Income", "Spending"]);
        for flow in &self.report.cash_flow {
            let amounts = [Some(flow.income.money), Some(flow.spending.money)];
            data.add(flow.month, &amounts);
        }
        data.draw(self.home(), &self.page)
    }

    /// Whether the charts leave something out.
    fn lacks_rates(&self) -> bool {
        let lacks_rate = |total: &Total| total.exact().is_none();
        let mut cash_flow = self.report.cash_flow.iter();
        cash_flow.any(|flow| lacks_rate(&flow.income) || lacks_rate(&flow.spending))
            || self.worth.lacks_rates()
    }

    fn home(&self) -> Currency {
        self.report.spending.now.money.currency
    }
}

fn name_without_year(month: Month) -> String {
    month.first().strftime("%B").to_string()
}
