//! The list of query tables.

use super::table::{DerivedTable, QueryTable};
use super::{accounts, budgets, lists, loans, outlook, questions, recurring, tags, transactions};

pub(crate) const DERIVED: &[DerivedTable] = &[
    tags::TAGS,
    lists::CATEGORIES,
    accounts::ACCOUNTS,
    lists::RATES,
    lists::RULES,
    budgets::BUDGETS,
    budgets::TYPICAL_SPENDING,
    budgets::WHOLE_MONTHS,
    recurring::RECURRING,
    outlook::FORECAST,
    outlook::FINDINGS,
    accounts::NET_WORTH,
    loans::LOANS,
    questions::QUESTIONS,
];

pub fn query_tables() -> impl Iterator<Item = &'static QueryTable> {
    let derived = DERIVED.iter().map(|derived| &derived.table);
    std::iter::once(&transactions::TABLE).chain(derived)
}
