//! The query tables that this module fills.

use rusqlite::types::Value;

use super::{BudgetLine, Finding, Month, Series, Total};
use crate::sandbox::tables::Type::*;
use crate::sandbox::tables::{Derived, QueryTable, Rows, Source, Type, text};
use ledger::{FIRST_DATE, Money};

const AMOUNT: Type = Converted("missing_currency");
const MISSING_CURRENCY: (&str, Type, &str) = ("missing_currency", Word, "");

/// NULL if part of it has no rate, which fails a query that uses it.
pub(crate) fn amount(total: &Total) -> Value {
    total.exact().map(Money::to_major).into()
}

pub(crate) fn missing_currency(totals: &[&Total]) -> Value {
    let mut unconverted = totals.iter().flat_map(|total| &total.unconverted);
    unconverted
        .next()
        .map_or(Value::Null, |money| text(money.currency))
}

pub(crate) const BUDGETS: Derived = Derived {
    table: QueryTable {
        name: "budgets",
        singular: "budget",
        stored: "stored_budgets",
        columns: &[
            (
                "month",
                Text,
                "one row per budgeted category and month, so filter on it",
            ),
            ("category", Name, ""),
            ("category_id", Integer, ""),
            ("amount", AMOUNT, "the month's budget"),
            ("rollover", Integer, ""),
            (
                "carried",
                AMOUNT,
                "rolled over from the month before; negative if overspent",
            ),
            ("spent", AMOUNT, ""),
            ("remaining", AMOUNT, "amount + carried - spent"),
            ("projected", AMOUNT, "likely spending by the month's end"),
            ("status", Word, "within, at risk, over or unknown"),
            ("rate_missing", IsMissing("remaining"), ""),
            MISSING_CURRENCY,
        ],
    },
    rows: budgets,
};

fn budgets(source: &Source) -> Rows {
    let starts = source
        .catalog
        .budgets
        .iter()
        .map(|budget| budget.from_month);
    let last = Month::of(starts.fold(source.today, Ord::max));
    let row = |line: &BudgetLine| {
        let remaining = line.remaining();
        vec![
            text(line.month),
            text(&line.category),
            line.category_id.into(),
            amount(&line.amount),
            line.rollover.into(),
            amount(&line.carried),
            amount(&line.spent),
            amount(&remaining),
            amount(&line.projected),
            text(remaining.exact().map_or("unknown", |_| line.pace.as_str())),
            missing_currency(&[&line.amount, &line.carried, &line.spent]),
        ]
    };
    Ok(source
        .budget_lines(Month::of(FIRST_DATE), last)?
        .iter()
        .map(row)
        .collect())
}

pub(crate) const TYPICAL_SPENDING: Derived = Derived {
    table: QueryTable {
        name: "typical_spending",
        singular: "typical_spending",
        stored: "stored_typical_spending",
        columns: &[
            ("category", Name, ""),
            (
                "months",
                Integer,
                "how many recent whole months this covers, up to 6",
            ),
            ("typical", AMOUNT, "the median month"),
            ("highest", AMOUNT, ""),
            ("suggested_budget", Real, "NULL when there is none"),
            ("rate_missing", IsMissing("typical"), ""),
            MISSING_CURRENCY,
        ],
    },
    rows: typical_spending,
};

fn typical_spending(source: &Source) -> Rows {
    let spending = &source.totals()?.spending;
    let row = |id| {
        let history = source.history(spending, id, Month::of(source.today));
        // A month with no rate may be the highest.
        let highest = history
            .typical
            .exact()
            .map_or(Value::Null, |_| amount(&history.highest));
        history
            .months
            .iter()
            .any(|(_, spent)| !spent.is_zero())
            .then(|| {
                vec![
                    text(source.catalog.category_name(Some(id.into()))),
                    (history.months.len() as i64).into(),
                    amount(&history.typical),
                    highest,
                    history
                        .suggested()
                        .filter(|_| id != 0)
                        .map(Money::to_major)
                        .into(),
                    missing_currency(&[&history.typical, &history.highest]),
                ]
            })
    };
    Ok(spending.categories().filter_map(row).collect())
}

pub(crate) const RECURRING: Derived = Derived {
    table: QueryTable {
        name: "recurring",
        singular: "recurring",
        stored: "stored_recurring",
        columns: &[
            (
                "payee",
                Label,
                "one row per subscription, bill, pay or side of a standing transfer",
            ),
            ("type", Word, "expense, income or transfer"),
            ("account", Name, ""),
            ("category", Name, ""),
            (
                "cadence",
                Word,
                "such as weekly, monthly, quarterly or yearly",
            ),
            ("status", Word, "active or stopped"),
            ("latest_amount", Converted("original_currency"), ""),
            (
                "previous_amount",
                Converted("original_currency"),
                "before the amount last changed",
            ),
            ("price_changed_on", Text, ""),
            ("varies", Integer, "1 when the amount differs most times"),
            ("first_date", Text, ""),
            ("last_date", Text, ""),
            ("next_date", Text, ""),
            (
                "yearly_cost",
                Converted("original_currency"),
                "0 unless an active expense",
            ),
            ("charges", Integer, ""),
            (
                "original_amount",
                Real,
                "latest_amount as the bank stated it",
            ),
            ("original_currency", Word, ""),
            ("rate_missing", IsMissing("latest_amount"), ""),
        ],
    },
    rows: recurring,
};

fn recurring(source: &Source) -> Rows {
    let catalog = source.catalog;
    let row = |it: &Series| {
        // One rate for both, so that a moving rate is no price change.
        let home = |money: Money| {
            amount(&Total::from(money).converted(catalog.home(), source.rates, it.last_date()))
        };
        vec![
            text(&it.payee),
            text(it.kind),
            text(catalog.account_name(it.account_id.into())),
            text(catalog.category_name(Some(it.category_id.into()))),
            text(it.cadence.name),
            text(if it.next.is_some() {
                "active"
            } else {
                "stopped"
            }),
            home(it.latest),
            home(it.previous),
            it.changed_on.map_or(Value::Null, text),
            it.varies.into(),
            text(it.charges[0].1),
            text(it.last_date()),
            it.next.map_or(Value::Null, text),
            amount(&it.yearly_cost),
            (it.charges.len() as i64).into(),
            it.latest.to_major().into(),
            text(it.latest.currency),
        ]
    };
    Ok(source.series()?.iter().map(row).collect())
}

pub(crate) const FORECAST: Derived = Derived {
    table: QueryTable {
        name: "forecast",
        singular: "forecasts",
        stored: "stored_forecast",
        columns: &[
            ("date", Text, "today and the next 90 days, for each account"),
            ("account", Name, ""),
            ("currency", Word, ""),
            (
                "balance",
                AMOUNT,
                "if recurring items go on and the rest keeps its 90-day average",
            ),
            ("home_balance", AMOUNT, ""),
            ("rate_missing", IsMissing("home_balance"), ""),
            MISSING_CURRENCY,
        ],
    },
    rows: forecast,
};

fn forecast(source: &Source) -> Rows {
    let mut rows = Vec::new();
    for it in source.forecasts()? {
        for (date, balance) in &it.days {
            let home = balance.converted(source.catalog.home(), source.rates, source.today);
            rows.push(vec![
                text(date),
                text(&it.account.name),
                text(it.account.currency),
                amount(balance),
                amount(&home),
                missing_currency(&[balance, &home]),
            ]);
        }
    }
    Ok(rows)
}

pub(crate) const FINDINGS: Derived = Derived {
    table: QueryTable {
        name: "findings",
        singular: "finding",
        stored: "stored_findings",
        columns: &[
            (
                "kind",
                Word,
                "possible double charge, price rise, over budget, budget at risk or unusual spending",
            ),
            ("subject", Label, "a payee or category"),
            ("date", Text, ""),
            (
                "amount",
                AMOUNT,
                "charged, spent, or projected for a budget at risk",
            ),
            (
                "compared_with",
                AMOUNT,
                "the earlier price, the budget or the typical month",
            ),
            ("currency", Word, ""),
            ("rate_missing", IsMissing("amount + compared_with"), ""),
            MISSING_CURRENCY,
        ],
    },
    rows: findings,
};

fn findings(source: &Source) -> Rows {
    let row = |it: &Finding| {
        vec![
            text(it.kind.as_str()),
            text(&it.subject),
            text(it.date),
            amount(&it.amount),
            amount(&it.compared_with),
            text(it.amount.money.currency),
            missing_currency(&[&it.amount, &it.compared_with]),
        ]
    };
    Ok(source.findings()?.iter().map(row).collect())
}

pub(crate) const NET_WORTH: Derived = Derived {
    table: QueryTable {
        name: "net_worth",
        singular: "net_worth",
        stored: "stored_net_worth",
        columns: &[
            ("month", Text, ""),
            ("amount", AMOUNT, "all balances at the month's end"),
            ("rate_missing", IsMissing("amount"), ""),
            MISSING_CURRENCY,
        ],
    },
    rows: net_worth,
};

fn net_worth(source: &Source) -> Rows {
    let balances = source.balances()?;
    let row = |month| {
        let worth = source.net_worth(&balances, month);
        vec![text(month), amount(&worth), missing_currency(&[&worth])]
    };
    let first = balances.extent.map_or(source.today, |extent| extent.from);
    Ok(Month::of(first)
        .through(Month::of(source.today))
        .map(row)
        .collect())
}
