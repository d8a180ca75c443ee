//! The page: its choices, its chart and its table.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use charts::Kind;
use ledger::TransactionType;
use reports::listing::Dimension;
use reports::period_report::Baseline;
use strum::VariantArray;

use super::address::PATH;
use super::loaded::Loaded;
use super::period::{PeriodName, date_pairs};
use super::tables::{FlowFigures, NameLine, TimeLine};
use super::wording::{baseline_label, heading, kind_label, period_name, step_heading};
use crate::fields::Fields;
use crate::insights::plot::{Plot, PlotData};
use crate::page::{Page, html};
use crate::{App, Result, Routes};

/// The rest are summed in one more line.
const MAX_LINES: usize = 30;

pub fn routes() -> Routes {
    Routes::new().route(PATH, get(show))
}

#[derive(Template)]
#[template(path = "insights/report.html")]
struct ReportPage {
    page: Page,
    loaded: Loaded,
    now: FlowFigures,
    before: Option<FlowFigures>,
}

struct Select {
    label: &'static str,
    field: &'static str,
    choices: Vec<Choice>,
}

/// An option, whose value is that of its field, or a tab, whose value is its address.
struct Choice {
    label: &'static str,
    value: String,
    is_chosen: bool,
}

async fn show(
    State(app): State<App>,
    page: Page,
    Query(fields): Query<Fields>,
) -> Result<Response> {
    let snapshot = app.reports.snapshot(&page.user).await?;
    let drawing = snapshot.run(move |snapshot| {
        let loaded = Loaded::new(snapshot, &fields, MAX_LINES)?;
        // A form also sends dates that the period's name has replaced.
        let header = [("hx-push-url", loaded.address.at(PATH))];
        Ok((header, html(ReportPage::new(page, loaded))?).into_response())
    });
    drawing.await?
}

impl ReportPage {
    fn new(page: Page, loaded: Loaded) -> Self {
        let report = &loaded.report;
        let figures_before = |days| loaded.flow_figures(&report.before, days, &page);
        Self {
            now: loaded.flow_figures(&report.now, loaded.days, &page),
            before: loaded.before.map(figures_before),
            loaded,
            page,
        }
    }

    fn selects(&self) -> Vec<Select> {
        let address = &self.loaded.address;
        let kinds = [TransactionType::Expense, TransactionType::Income];
        let mut selects = vec![
            Select {
                label: "Period",
                field: "period",
                choices: choices(PeriodName::VARIANTS, address.period.name, PeriodName::label),
            },
            Select {
                label: "Compare with",
                field: "compare",
                choices: choices(Baseline::VARIANTS, address.baseline, baseline_label),
            },
        ];
        if address.by.is_some() {
            selects.push(Select {
                label: "Break down",
                field: "type",
                choices: choices(&kinds, address.kind, kind_label),
            });
        }
        selects
    }

    /// What the form has no control for. With the dates, "Choose dates" starts from those on show.
    fn hidden_fields(&self) -> Vec<(String, String)> {
        let address = &self.loaded.address;
        let mut shown = vec!["from", "to"];
        shown.extend(self.selects().iter().map(|select| select.field));
        let mut pairs = address.pairs();
        pairs.retain(|(field, _)| !shown.contains(&field.as_str()));
        if !self.has_dates() {
            pairs.extend(date_pairs(address.period.days));
        }
        pairs
    }

    fn has_dates(&self) -> bool {
        self.loaded.address.period.name == PeriodName::Custom
    }

    /// Each name to which the report is narrowed, and the address without it.
    fn chips(&self) -> Vec<(String, String)> {
        let address = &self.loaded.address;
        let chip = |(dimension, name): (&Dimension, &String)| {
            let label = format!("{}: {name}", heading(*dimension));
            (label, address.without(*dimension).at(PATH))
        };
        address.names.iter().map(chip).collect()
    }

    /// Tags and members have a tab once a row has one.
    fn tabs(&self) -> Vec<Choice> {
        let Loaded {
            address, contents, ..
        } = &self.loaded;
        let is_of_use = |by: &Option<Dimension>| match by {
            _ if *by == address.by => true,
            Some(Dimension::Tag) => !contents.tags.is_empty(),
            Some(Dimension::Member) => !contents.members.is_empty(),
            _ => true,
        };
        let tab = |by: Option<Dimension>| Choice {
            label: by.map_or("Over time", heading),
            value: address.split_by(by).at(PATH),
            is_chosen: by == address.by,
        };
        let all = Dimension::VARIANTS.iter().copied().map(Some).chain([None]);
        all.filter(is_of_use).map(tab).collect()
    }

    fn csv_link(&self) -> String {
        self.loaded.address.at(super::csv::PATH)
    }

    fn period_name(&self) -> String {
        period_name(self.loaded.days, &self.page)
    }

    /// Empty if there is nothing to compare with.
    fn name_before(&self) -> String {
        let name = |days| period_name(days, &self.page);
        self.loaded.before.map(name).unwrap_or_default()
    }

    fn lacks_earlier_rows(&self) -> bool {
        self.loaded.before.is_none() && self.loaded.address.baseline != Baseline::None
    }

    /// A report on groceries has no income to show, and so no savings.
    fn shows_income(&self) -> bool {
        let report = &self.loaded.report;
        let has_income = !report.now.income.is_zero() || !report.before.income.is_zero();
        has_income || self.loaded.address.names.is_empty()
    }

    fn shows_spending(&self) -> bool {
        let report = &self.loaded.report;
        let has_spending = !report.now.spending.is_zero() || !report.before.spending.is_zero();
        has_spending || self.loaded.address.names.is_empty() || !self.shows_income()
    }

    /// Of the table's first column.
    fn heading(&self) -> &'static str {
        let of_steps = step_heading(self.loaded.report.step);
        self.loaded.address.by.map_or(of_steps, heading)
    }

    fn kind_label(&self) -> &'static str {
        kind_label(self.loaded.address.kind)
    }

    fn time_lines(&self) -> Vec<TimeLine> {
        self.loaded.time_lines(&self.page)
    }

    fn name_lines(&self) -> Vec<NameLine> {
        let lines = |by| self.loaded.name_lines(by, &self.page);
        self.loaded.address.by.map(lines).unwrap_or_default()
    }

    fn total_line(&self) -> NameLine {
        self.loaded.total_line(&self.page)
    }

    fn plot(&self) -> Plot {
        let report = &self.loaded.report;
        let step = step_heading(report.step).to_lowercase();
        let title = format!("Income and spending by {step}");
        let mut data = PlotData::new(Kind::GroupedBar, &title, &["Income", "Spending"]);
        for (days, flows) in &report.over_time {
            // With no amount at all, nothing is drawn.
            let amounts = [flows.income.money, flows.spending.money]
                .map(|money| (money.minor != 0).then_some(money));
            data.add(report.step.label(days.from), &amounts);
        }
        data.draw(self.loaded.contents.home, &self.page)
    }
}

fn choices<T>(all: &[T], chosen: T, label: fn(T) -> &'static str) -> Vec<Choice>
where
    T: AsRef<str> + Copy + PartialEq,
{
    let choice = |value: &T| Choice {
        label: label(*value),
        value: value.as_ref().to_owned(),
        is_chosen: *value == chosen,
    };
    all.iter().map(choice).collect()
}
