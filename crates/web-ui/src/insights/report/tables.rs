//! The figures of a report, each with the address of the rows that add up to it.

use ledger::{Period, TransactionType};
use reports::insights::{Compared, Total};
use reports::listing::Dimension;
use reports::period_report::{Flows, Rest};

use super::address::{Address, PATH};
use super::loaded::Loaded;
use super::wording::{others, period_name};
use crate::insights::bar::Bar;
use crate::page::Page;
use crate::reply::encoded;

pub struct Figure {
    pub total: Total,
    pub link: String,
}

pub struct FlowFigures {
    pub income: Figure,
    pub spending: Figure,
    pub saved: Figure,
    /// Such as `12.5%`. Its rows are those of `saved`.
    pub savings_rate: Option<String>,
}

/// A day, a month or a year.
pub struct TimeLine {
    pub name: String,
    /// The report on those days alone.
    pub closer: String,
    pub figures: FlowFigures,
}

/// A name, the rest of them, or the total.
pub struct NameLine {
    pub name: String,
    /// The report on that name alone.
    pub closer: Option<String>,
    pub bar: Option<Bar>,
    pub now: Figure,
    pub before: Option<Figure>,
    pub change: String,
}

impl Loaded {
    pub fn flow_figures(&self, flows: &Flows, days: Period, page: &Page) -> FlowFigures {
        let figure = |total, kind| Figure {
            total,
            link: self.address.rows_link(kind, days),
        };
        let percent = |rate: f64| page.locale.number(&format!("{rate:.1}")) + "%";
        FlowFigures {
            income: figure(flows.income.clone(), Some(TransactionType::Income)),
            spending: figure(flows.spending.clone(), Some(TransactionType::Expense)),
            saved: figure(flows.saved(), None),
            savings_rate: flows.savings_rate().map(percent),
        }
    }

    pub fn time_lines(&self, page: &Page) -> Vec<TimeLine> {
        let by_category = self.address.split_by(Some(Dimension::Category));
        let line = |(days, flows): &(Period, Flows)| TimeLine {
            name: period_name(*days, page),
            closer: by_category.during(*days).at(PATH),
            figures: self.flow_figures(flows, *days, page),
        };
        self.report.over_time.iter().map(line).collect()
    }

    pub fn name_lines(&self, by: Dimension, page: &Page) -> Vec<NameLine> {
        let breakdown = &self.report.breakdown;
        let mut lines = Vec::new();
        for named in &breakdown.lines {
            let narrowed = self.address.narrowed_to(by, &named.name);
            let largest = &breakdown.lines[0].amounts.now;
            lines.push(NameLine {
                closer: Some(narrowed.split_by(next_closer(by)).at(PATH)),
                bar: Some(Bar::new(&named.amounts.now, largest)),
                ..self.line(&named.name, &named.amounts, &narrowed, page)
            });
        }
        if let Some(rest) = &breakdown.rest {
            lines.push(self.rest_line(rest, page));
        }
        lines
    }

    pub fn total_line(&self, page: &Page) -> NameLine {
        self.line("Total", &self.total(), &self.address, page)
    }

    fn rest_line(&self, rest: &Rest, page: &Page) -> NameLine {
        let name = others(rest.name_count, rest.rows.dimension);
        let mut line = self.line(&name, &rest.amounts, &self.address, page);
        let only_others = format!("&other={}", encoded(&rest.rows.to_string()));
        line.now.link += &only_others;
        if let Some(before) = &mut line.before {
            before.link += &only_others;
        }
        line
    }

    fn line(&self, name: &str, amounts: &Compared, rows: &Address, page: &Page) -> NameLine {
        let figure = |total: &Total, days| Figure {
            total: total.clone(),
            link: rows.rows_link(Some(rows.kind), days),
        };
        let change = match amounts.difference() {
            Some(more) if more.minor > 0 => format!("+{}", page.money(more)),
            Some(less) => page.money(less),
            None => "Needs a rate".into(),
        };
        NameLine {
            name: name.to_owned(),
            closer: None,
            bar: None,
            now: figure(&amounts.now, self.days),
            before: self.before.map(|days| figure(&amounts.before, days)),
            change,
        }
    }
}

/// What the report on one name is split by.
fn next_closer(by: Dimension) -> Option<Dimension> {
    match by {
        Dimension::Category => Some(Dimension::Payee),
        Dimension::Payee => None,
        Dimension::Group | Dimension::Tag | Dimension::Account | Dimension::Member => {
            Some(Dimension::Category)
        }
    }
}
