//! Choosing transactions, in SQL and in memory alike.

use std::collections::BTreeSet;

use jiff::civil::Date;

use crate::calendar::Period;
use crate::ids::{AccountId, CategoryId};
use crate::rows::Transaction;

/// A row matches if it meets every condition that is set.
#[derive(Clone, Debug, Default)]
pub struct TransactionFilter {
    pub account: Option<AccountId>,
    /// Its own, or that of one of its parts.
    pub category: Option<CategoryId>,
    pub period: Option<Period>,
    pub dates: Option<BTreeSet<Date>>,
    pub flows: Option<BTreeSet<i64>>,
    pub is_money_in: Option<bool>,
    pub is_linked: Option<bool>,
    pub is_split: Option<bool>,
    pub is_imported: Option<bool>,
    pub is_payback: Option<bool>,
}

impl TransactionFilter {
    pub fn within(period: Period) -> Self {
        Self {
            period: Some(period),
            ..Self::default()
        }
    }

    /// Finds the earlier side of every link whose rate is dated on one of these days.
    pub(crate) fn linked_on(dates: BTreeSet<Date>) -> Self {
        Self {
            dates: Some(dates),
            is_linked: Some(true),
            ..Self::default()
        }
    }

    pub(crate) fn matches(&self, row: &Transaction) -> bool {
        self.account.is_none_or(|account| row.account_id == account)
            && self
                .category
                .is_none_or(|category| row.category_ids().any(|id| id == category))
            && self.period.is_none_or(|period| period.contains(row.date))
            && self
                .dates
                .as_ref()
                .is_none_or(|dates| dates.contains(&row.date))
            && self
                .flows
                .as_ref()
                .is_none_or(|flows| flows.contains(&row.flow))
            && self
                .is_money_in
                .is_none_or(|wanted| (row.flow > 0) == wanted)
            && self
                .is_linked
                .is_none_or(|wanted| row.is_linked() == wanted)
            && self.is_split.is_none_or(|wanted| row.is_split() == wanted)
            && self
                .is_imported
                .is_none_or(|wanted| row.is_imported() == wanted)
            && self
                .is_payback
                .is_none_or(|wanted| row.pays_back.is_some() == wanted)
    }

    /// Selects every row that matches, and also splits of other categories. It holds no user's text.
    pub(super) fn sql(&self) -> String {
        let is = |wanted: Option<bool>, condition: &str| {
            wanted.map(|wanted| {
                if wanted {
                    condition.to_owned()
                } else {
                    format!("NOT ({condition})")
                }
            })
        };
        let conditions = [
            self.account.map(|id| format!("account_id = {id}")),
            self.category
                .map(|id| format!("(category_id = {id} OR parts IS NOT NULL)")),
            self.period
                .map(|Period { from, to }| format!("date BETWEEN '{from}' AND '{to}'")),
            self.dates
                .as_ref()
                .map(|dates| is_among("date", dates.iter().map(|date| format!("'{date}'")))),
            self.flows
                .as_ref()
                .map(|flows| is_among("flow", flows.iter().map(i64::to_string))),
            is(self.is_money_in, "flow > 0"),
            is(self.is_linked, "counterpart_id IS NOT NULL"),
            is(self.is_split, "parts IS NOT NULL"),
            is(self.is_imported, "import_key IS NOT NULL"),
            is(self.is_payback, "pays_back IS NOT NULL"),
        ];
        let mut sql = String::from("1 = 1");
        for condition in conditions.into_iter().flatten() {
            sql += " AND ";
            sql += &condition;
        }
        sql
    }
}

fn is_among(column: &str, literals: impl Iterator<Item = String>) -> String {
    let literals: Vec<String> = literals.collect();
    if literals.is_empty() {
        return "1 = 0".into();
    }
    format!("{column} IN ({})", literals.join(","))
}
