//! The `budgets`, `typical_spending` and `whole_months` tables.

use ledger::{FIRST_DATE, Money, Month};

use super::cells::{amount, amount_resting_on, count, missing_currency, text};
use super::column::{Column, HOME_MONEY, MISSING_CURRENCY};
use super::table::{DerivedTable, QueryTable, Rows};
use crate::source::Source;

pub(super) const BUDGETS: DerivedTable = DerivedTable {
    table: QueryTable {
        name: "budgets",
        singular: "budget",
        stored: "stored_budgets",
        columns: &[
            Column::text("month").means("one row per budget and month, so filter on it"),
            Column::name("category"),
            Column::integer("category_id"),
            Column::total("amount", HOME_MONEY).means("the month's budget"),
            Column::integer("rollover"),
            Column::total("carried", HOME_MONEY)
                .means("rolled over from the month before; negative if overspent"),
            Column::total("spent", HOME_MONEY),
            Column::total("remaining", HOME_MONEY).means("amount + carried - spent"),
            Column::total("projected", HOME_MONEY).means("likely spending by the month's end"),
            Column::word("status").means("within, at risk, over or unknown"),
            Column::rate_missing("remaining"),
            MISSING_CURRENCY,
            Column::label("budget_group").means("set, and category NULL, for a group's budget"),
            Column::integer("in_total").means("0 if its group has a budget too: sum only the 1s"),
        ],
    },
    rows: budgets,
};

fn budgets(source: &Source) -> Rows {
    let starts = source.catalog.budgets.iter().map(|it| it.from_month);
    let last_month = Month::of(starts.fold(source.today, Ord::max));
    let lines = source.budget_lines(Month::of(FIRST_DATE), last_month)?;
    let rows = lines.iter().map(|line| {
        let category_id = line.target.category_id();
        let remaining = line.remaining();
        let status = match remaining.exact() {
            Some(_) => line.pace.into(),
            None => "unknown",
        };
        vec![
            text(line.month),
            category_id.map(|_| line.name.clone()).into(),
            category_id.map(i64::from).into(),
            amount(&line.amount),
            line.rollover.into(),
            amount(&line.carried),
            amount(&line.spent),
            amount(&remaining),
            amount(&line.projected),
            text(status),
            missing_currency(&[&line.amount, &line.carried, &line.spent]),
            line.target.group().map(str::to_owned).into(),
            line.within_group.is_none().into(),
        ]
    });
    Ok(rows.collect())
}

pub(super) const TYPICAL_SPENDING: DerivedTable = DerivedTable {
    table: QueryTable {
        name: "typical_spending",
        singular: "typical_spending",
        stored: "stored_typical_spending",
        columns: &[
            Column::name("category"),
            Column::count("months").means("how many recent whole months this covers, up to 6"),
            Column::total("typical", HOME_MONEY).means("the median month"),
            Column::total("highest", HOME_MONEY),
            Column::real("suggested_budget", HOME_MONEY).means("NULL when there is none"),
            Column::rate_missing("typical"),
            MISSING_CURRENCY,
        ],
    },
    rows: typical_spending,
};

fn typical_spending(source: &Source) -> Rows {
    let spending = &source.totals()?.spending;
    let mut rows = Vec::new();
    for category_id in spending.categories() {
        let history = source.history(spending, &[category_id], Month::of(source.today));
        if history.months.iter().all(|(_, spent)| spent.is_zero()) {
            continue;
        }
        let suggested = history.suggested().filter(|_| category_id.is_some());
        rows.push(vec![
            text(source.catalog.category_name(category_id)),
            count(history.months.len()),
            amount(&history.typical),
            // A month with no rate may be the highest.
            amount_resting_on(&history.typical, &history.highest),
            suggested.map(Money::to_major).into(),
            missing_currency(&[&history.typical, &history.highest]),
        ]);
    }
    Ok(rows)
}

pub(super) const WHOLE_MONTHS: DerivedTable = DerivedTable {
    table: QueryTable {
        name: "whole_months",
        singular: "whole_month",
        stored: "stored_whole_months",
        columns: &[Column::text("month").means("up to 6 recent ones, to average over")],
    },
    rows: whole_months,
};

fn whole_months(source: &Source) -> Rows {
    let months = source.whole_months(&source.totals()?.spending, Month::of(source.today));
    Ok(months.into_iter().map(|month| vec![text(month)]).collect())
}
