//! The `accounts` and `net_worth` tables.

use ledger::{LAST_DATE, Month};

use super::cells::{amount, amount_resting_on, day, missing_currency, text};
use super::column::{ACCOUNT_MONEY, Column, HOME_MONEY, MISSING_CURRENCY};
use super::table::{DerivedTable, QueryTable, Rows};
use crate::source::Source;

pub(super) const ACCOUNTS: DerivedTable = DerivedTable {
    table: QueryTable {
        name: "accounts",
        singular: "account",
        stored: "stored_accounts",
        columns: &[
            Column::id(),
            Column::name("name"),
            Column::word("kind")
                .means("checking, savings, card, cash, loan, wallet, investment or asset"),
            Column::word("currency"),
            Column::real("opening_balance", ACCOUNT_MONEY).means("in the account's currency"),
            Column::total("balance", ACCOUNT_MONEY)
                .means("in the account's currency; money owed is negative"),
            Column::total("home_balance", HOME_MONEY)
                .means("balance in the home currency at today's rate"),
            Column::rate_missing("home_balance").means("1 when a balance lacks a rate"),
            MISSING_CURRENCY.means("the currency that lacks it"),
            Column::integer("balance_known")
                .means("0 when balance is only the sum of its transactions; say so"),
            Column::real("unexplained", ACCOUNT_MONEY)
                .means("what no transaction explains between known balances; 0 if they reconcile"),
            Column::text("complete_through")
                .means("the last day that its statements cover; NULL if it has had none"),
            Column::label("holder").means("whose it is; '' if joint"),
            Column::text("balance_date").means("the day of its latest known balance or value"),
            Column::text("closed_on").means("NULL while it is open"),
        ],
    },
    rows: accounts,
};

fn accounts(source: &Source) -> Rows {
    let balances = source.balances()?;
    let rows = source.catalog.accounts.iter().map(|account| {
        let opening_balance = balances.history(account).opening;
        let balance = balances.on(account, LAST_DATE);
        let home_balance = balance.converted(source.catalog.home(), source.rates, source.today);
        let complete_through = source.coverage.complete_through(account.id);
        vec![
            account.id.0.into(),
            text(&account.name),
            text(account.kind),
            text(account.currency),
            opening_balance.to_major().into(),
            amount(&balance),
            amount_resting_on(&balance, &home_balance),
            missing_currency(&[&balance, &home_balance]),
            i64::from(source.is_balance_known(account) || !account.is_open()).into(),
            balances.unexplained(account).to_major().into(),
            day(complete_through),
            text(account.holder.as_deref().unwrap_or_default()),
            day(source.last_known_by(account, LAST_DATE)),
            day(account.closed_on),
        ]
    });
    Ok(rows.collect())
}

pub(super) const NET_WORTH: DerivedTable = DerivedTable {
    table: QueryTable {
        name: "net_worth",
        singular: "net_worth",
        stored: "stored_net_worth",
        columns: &[
            Column::text("month"),
            Column::total("amount", HOME_MONEY).means("all balances at the month's end"),
            Column::rate_missing("amount + assets + debts + saved + value_change + other_change"),
            MISSING_CURRENCY,
            Column::total("assets", HOME_MONEY),
            Column::total("debts", HOME_MONEY).means("positive"),
            Column::total("saved", HOME_MONEY).means("the month's change from transactions"),
            Column::total("value_change", HOME_MONEY).means("from values, returns and rates"),
            Column::total("other_change", HOME_MONEY).means("first values, gaps and closings"),
        ],
    },
    rows: net_worth,
};

fn net_worth(source: &Source) -> Rows {
    let balances = source.balances()?;
    let months = source
        .first_month(&balances)
        .through(Month::of(source.today));
    let rows = months.map(|month| {
        let worth = source.net_worth(&balances, month);
        let total = worth.total();
        let change = &worth.change;
        let parts = [
            &worth.assets,
            &worth.debts,
            &change.saved,
            &change.value,
            &change.other,
        ];
        let mut row = vec![text(month), amount(&total), missing_currency(&parts)];
        row.extend(parts.map(amount));
        row
    });
    Ok(rows.collect())
}
