//! The month at a glance.

use askama::Template;
use axum::Router;
use axum::extract::{Query, State};
use axum::response::Html;
use axum::routing::get;
use charts::Kind;
use ledger::insights::{
    BudgetLine, BudgetMonth, CashFlow, Finding, FindingKind, Month, MonthReport, Pace, Recurring,
    Total,
};
use ledger::{Money, Snapshot};

use super::{Bar, MonthField, Months, Plot, category_link, ids_link};
use crate::page::{Page, html};
use crate::{App, Result};

const BILL_DAYS: i64 = 30;
/// How many lines a card lists.
const CARD_LINES: usize = 6;
const OPEN_FINDINGS: usize = 4;

pub fn routes() -> Router<App> {
    Router::new().route("/overview", get(show))
}

#[derive(Template)]
#[template(path = "insights/overview.html")]
struct OverviewPage {
    has_model: bool,
    page: Page,
    months: Months,
    report: MonthReport,
    budgets: BudgetMonth,
    recurring: Recurring,
    notes: Vec<Note>,
}

/// A finding, in words.
struct Note {
    label: &'static str,
    tone: &'static str,
    subject: String,
    text: String,
    link: String,
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(field): Query<MonthField>,
) -> Result<Html<String>> {
    let months = Months::new(&field.month, &page)?.up_to_today();
    let snapshot = app.ledger.snapshot(&page.user).await?;
    let has_model = super::has_model(&app, &page).await?;
    let render = move |snapshot: &Snapshot| {
        html(OverviewPage {
            has_model,
            report: snapshot.month_report(months.shown)?,
            budgets: snapshot.budget_month(months.shown)?,
            recurring: snapshot.recurring(BILL_DAYS)?,
            notes: snapshot
                .findings()?
                .into_iter()
                .map(|it| Note::new(it, &page))
                .collect(),
            months,
            page,
        })
    };
    snapshot.run(render).await?
}

fn excess(spent: &Total, available: &Total) -> Total {
    spent.clone() - available
}

impl Note {
    fn new(finding: Finding, page: &Page) -> Self {
        let (amount, other) = (
            page.in_words(&finding.amount),
            page.in_words(&finding.compared_with),
        );
        let (date, month) = (page.date(finding.date), Month::of(finding.date));
        let (label, tone, text) = match finding.kind {
            FindingKind::DoubleCharge => (
                "Possible double charge",
                "bad",
                format!("{amount} twice, the second on {date}"),
            ),
            FindingKind::PriceRise => (
                "Price rise",
                "warning",
                format!("Up from {other} to {amount} on {date}"),
            ),
            FindingKind::OverBudget => {
                let over = page.in_words(&excess(&finding.amount, &finding.compared_with));
                let cause = match finding.compared_with.money.minor {
                    ..0 => "counting what rolled over".into(),
                    _ => format!("with {amount} spent"),
                };
                ("Over budget", "bad", format!("{over} over, {cause}"))
            }
            FindingKind::BudgetAtRisk => (
                "Budget at risk",
                "warning",
                format!("Heading for {amount}, against {other}"),
            ),
            FindingKind::UnusualSpending => {
                let text = format!("{amount} in {}; a typical month is {other}", month.name());
                ("Unusual spending", "", text)
            }
        };
        let link = match finding.ids.is_empty() {
            true => category_link(&finding.subject, &month.days()),
            false => ids_link(finding.ids.into_iter()),
        };
        Self {
            label,
            tone,
            subject: finding.subject,
            text,
            link,
        }
    }
}

impl OverviewPage {
    /// The latest month with a transaction, when the one on show comes after it.
    fn latest_month(&self) -> Option<Month> {
        Some(Month::of(self.report.extent?.to)).filter(|latest| *latest < self.months.shown)
    }

    /// Those in sight, and those folded away.
    fn note_groups(&self) -> [&[Note]; 2] {
        self.notes
            .split_at(self.notes.len().min(OPEN_FINDINGS))
            .into()
    }

    /// What the month is compared with.
    fn before(&self) -> String {
        let name = self.report.before.from.strftime("%B");
        match (self.report.is_partial, self.report.before.to.day()) {
            (false, _) => name.to_string(),
            (true, 1) => format!("the first day of {name}"),
            (true, days) => format!("the first {days} days of {name}"),
        }
    }

    fn cash_flow(&self) -> &CashFlow {
        &self.report.cash_flow[self.report.cash_flow.len() - 1]
    }

    /// Since the first month on the chart.
    fn net_worth_change(&self) -> Option<(Month, Money)> {
        let [(month, first), .., (_, last)] = self.report.net_worth.as_slice() else {
            return None;
        };
        Some((*month, (last.clone() - first).exact()?))
    }

    /// The fullest first.
    fn fullest_budgets(&self) -> Vec<&BudgetLine> {
        let mut lines: Vec<_> = self.budgets.lines.iter().collect();
        lines.sort_by_key(|it| {
            (
                it.pace != Pace::Over,
                -Bar::new(&it.spent, &it.available()).percent,
            )
        });
        lines.truncate(CARD_LINES - 1);
        lines
    }

    fn spending_plot(&self) -> Plot {
        let [now, before] = &self.report.spending_by_day;
        let days = usize::from(self.months.shown.last().day().unsigned_abs()).max(before.len());
        let row = |day: usize| {
            (
                (day + 1).to_string(),
                [now, before].map(|it| it.get(day).copied()),
            )
        };
        let names = [0, -1].map(|back| {
            self.months
                .shown
                .plus(back)
                .first()
                .strftime("%B")
                .to_string()
        });
        let chart = (Kind::Line, "Spending so far, by day of the month");
        self.page.plot(
            chart,
            self.home(),
            [&names[0], &names[1]],
            (0..days).map(row),
        )
    }

    fn cash_flow_plot(&self) -> Plot {
        let row = |it: &CashFlow| {
            (
                it.month.to_string(),
                [it.income.money, it.spending.money].map(Some),
            )
        };
        let chart = (Kind::GroupedBar, "Income and spending by month");
        self.page.plot(
            chart,
            self.home(),
            ["Income", "Spending"],
            self.report.cash_flow.iter().map(row),
        )
    }

    fn net_worth_plot(&self) -> Plot {
        let rows = self
            .report
            .net_worth
            .iter()
            .map(|(month, it)| (month.to_string(), [Some(it.money)]));
        self.page.plot(
            (Kind::Area, "Net worth by month"),
            self.home(),
            ["Net worth"],
            rows,
        )
    }

    /// Whether the charts leave something out.
    fn lacks_rates(&self) -> bool {
        let flows = self
            .report
            .cash_flow
            .iter()
            .flat_map(|it| [&it.income, &it.spending]);
        flows
            .chain(self.report.net_worth.iter().map(|(_, it)| it))
            .any(|it| it.exact().is_none())
    }

    fn home(&self) -> ledger::Currency {
        self.report.spending.now.money.currency
    }
}
