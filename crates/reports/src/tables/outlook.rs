//! The `forecast` and `findings` tables.

use super::cells::{amount, missing_currency, text};
use super::column::{ACCOUNT_MONEY, Column, HOME_MONEY, MISSING_CURRENCY, ROW_MONEY};
use super::table::{DerivedTable, QueryTable, Rows};
use crate::source::Source;

pub(super) const FORECAST: DerivedTable = DerivedTable {
    table: QueryTable {
        name: "forecast",
        singular: "forecasts",
        stored: "stored_forecast",
        columns: &[
            Column::text("date").means("today and the next 12 months, for each open account"),
            Column::name("account"),
            Column::word("currency"),
            Column::total("balance", ACCOUNT_MONEY)
                .means("if recurring items go on and the rest keeps its 90-day average"),
            Column::total("home_balance", HOME_MONEY),
            Column::rate_missing("home_balance"),
            MISSING_CURRENCY,
        ],
    },
    rows: forecast,
};

fn forecast(source: &Source) -> Rows {
    let mut rows = Vec::new();
    for forecast in source.forecasts()? {
        for (date, balance) in &forecast.days {
            let home_balance = balance.converted(source.catalog.home(), source.rates, source.today);
            rows.push(vec![
                text(date),
                text(&forecast.account.name),
                text(forecast.account.currency),
                amount(balance),
                amount(&home_balance),
                missing_currency(&[balance, &home_balance]),
            ]);
        }
    }
    Ok(rows)
}

pub(super) const FINDINGS: DerivedTable = DerivedTable {
    table: QueryTable {
        name: "findings",
        singular: "finding",
        stored: "stored_findings",
        columns: &[
            Column::word("kind").means(
                "possible double charge, price rise, over budget, budget at risk or unusual \
                 spending",
            ),
            Column::label("subject").means("a payee or category"),
            Column::text("date"),
            Column::total("amount", ROW_MONEY)
                .means("charged, spent, or projected for a budget at risk"),
            Column::total("compared_with", ROW_MONEY)
                .means("the earlier price, the budget or the typical month"),
            Column::word("currency"),
            Column::rate_missing("amount + compared_with"),
            MISSING_CURRENCY,
        ],
    },
    rows: findings,
};

fn findings(source: &Source) -> Rows {
    let rows = source.findings()?.into_iter().map(|finding| {
        vec![
            text(finding.kind),
            text(&finding.subject),
            text(finding.date),
            amount(&finding.amount),
            amount(&finding.compared_with),
            text(finding.amount.money.currency),
            missing_currency(&[&finding.amount, &finding.compared_with]),
        ]
    });
    Ok(rows.collect())
}
