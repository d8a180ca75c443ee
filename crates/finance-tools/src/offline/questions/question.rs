//! What a question asks for.

use ledger::Period;
use serde::Serialize;

use crate::offline::language::Unit;

#[derive(Default)]
pub struct Question {
    pub kind: Option<Kind>,
    pub group: Option<Group>,
    /// A ranking of this many.
    pub top: Option<u16>,
    pub wants_chart: bool,
    pub chart_type: Option<ChartType>,
    pub category: Option<String>,
    pub payee: Option<String>,
    pub account: Option<String>,
    pub period: Option<Period>,
}

impl Question {
    pub fn names_category_or_payee(&self) -> bool {
        self.category.is_some() || self.payee.is_some()
    }

    pub fn has_filter(&self) -> bool {
        self.names_category_or_payee() || self.account.is_some() || self.period.is_some()
    }

    pub fn is_over_time(&self) -> bool {
        matches!(self.group, Some(Group::Time(_)))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Spending,
    Income,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Category,
    Payee,
    Account,
    /// With no unit, one is chosen to suit the period.
    Time(Option<Unit>),
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChartType {
    Bar,
    Line,
    Donut,
}
