//! Groups a table's rows by account and currency, and gives each account its balances.

use std::collections::HashMap;

use super::apps::destinations::{self, DestinationColumns};
use super::apps::splits::Splits;
use super::apps::starting_balances;
use super::describe::Describer;
use super::layout::Layout;
use super::profile::Profile;
use super::rows::{DatedOpening, TableRow};
use super::tables::Table;
use super::transactions::Transactions;
use super::{balance, dated_balances, holder, outer_balances, rates, wallet};
use crate::builder::StatementBuilder;
use crate::currency::Currency;
use crate::text::tidy;
use crate::words::sense::{MEASURE, NUMBER, SECURITY};
use crate::{AccountKind, AccountStatement, Decimal, Options, Role};

/// One account in one currency.
pub struct TableAccount {
    /// As yet without rows or balances.
    statement: AccountStatement,
    /// The indexes of its transactions. There is at least one.
    pub rows: Vec<usize>,
}

/// What the table says about a row's account.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct AccountLabel<'a> {
    name: Option<&'a str>,
    number: Option<&'a str>,
    currency: Option<Currency>,
}

pub fn group(transactions: &Transactions<'_>, options: &Options) -> Vec<TableAccount> {
    let mut accounts = Vec::new();
    let mut account_indexes = HashMap::new();
    let mut labels = labels(transactions, options).enumerate().peekable();
    while let Some((row, label)) = labels.next() {
        let index = *account_indexes.entry(label).or_insert_with(|| {
            accounts.push(TableAccount::new(label));
            accounts.len() - 1
        });
        accounts[index].rows.push(row);
        // Most rows belong to the same account as the row above, and need no look-up.
        while let Some((row, _)) = labels.next_if(|(_, next)| *next == label) {
            accounts[index].rows.push(row);
        }
    }
    accounts
}

fn labels<'a>(
    transactions: &Transactions<'a>,
    options: &Options,
) -> impl Iterator<Item = AccountLabel<'a>> {
    let layout = transactions.layout;
    let header_currency = layout.header_currency();
    let dollar_signs = transactions.rows.iter().map(|row| {
        let mut cells = layout.amount_cells(row.record);
        cells.any(|cell| cell.contains('$'))
    });
    let usual_currency =
        usual_currency(transactions.rows).or_else(|| options.foreign_dollar(dollar_signs));
    let column_holds_names = layout
        .profile(Role::Account)
        .is_some_and(Profile::is_mostly_words);
    transactions.rows.iter().map(move |row| {
        let titles = &transactions.titles[row.section];
        let mut label = AccountLabel {
            name: None,
            number: None,
            currency: row
                .currency
                .or(header_currency)
                .or(titles.currency)
                .or(usual_currency),
        };
        let cell = layout.cell(row.record, Role::Account);
        if cell.is_empty() {
            label.name = titles.account_name.as_deref();
            label.number = titles.account_number.as_deref();
        } else if column_holds_names {
            label.name = Some(cell);
        } else {
            label.number = Some(cell);
        }
        label
    })
}

/// A currency that at least half of the rows name, with no other beside it, is that of them all.
fn usual_currency(rows: &[TableRow<'_>]) -> Option<Currency> {
    let named = rows.iter().filter_map(|row| row.currency);
    if named.clone().count() * 2 < rows.len() {
        return None;
    }
    Currency::if_all_same(named)
}

pub fn add_all(
    table: &Table<'_>,
    accounts: Vec<TableAccount>,
    transactions: &Transactions<'_>,
    amounts: &[Decimal],
    splits: &Splits,
    is_card: bool,
    builder: &mut StatementBuilder<'_>,
) {
    let mut describer = Describer::new(transactions);
    let kind = if is_card {
        Some(AccountKind::Card)
    } else {
        lists_securities(transactions.layout).then_some(AccountKind::Investment)
    };
    let destination = DestinationColumns::find(transactions.layout);
    let mut statements = Vec::new();
    let mut other_sides = Vec::new();
    for mut account in accounts {
        account.rows.retain(|&index| !splits.is_part(index));
        if account.rows.is_empty() {
            continue;
        }
        // Finance apps name the user's accounts, and keep no running balance as a bank does.
        let is_from_app =
            account.statement.name.is_some() && !transactions.layout.has(Role::Balance);
        account.statement.rows.reserve_exact(account.rows.len());
        for &index in &account.rows {
            let listed = &transactions.rows[index];
            let mut row = describer.row(listed, amounts[index], is_from_app);
            for &(part, amount) in splits.parts_of(index) {
                let part = &transactions.rows[part];
                row.splits.push(describer.split(part, amount, is_from_app));
            }
            other_sides.extend(destination.and_then(|columns| {
                columns.other_side(transactions, listed.record, &row, &account.statement)
            }));
            account.statement.rows.push(row);
        }
        if let Some(loan) = &transactions.loan {
            loan.break_down(&mut account.statement, &account.rows, builder);
        } else {
            account.statement.kind = kind;
            account.set_balances(transactions, amounts, is_card, builder);
            account.statement.rates = rates::stated(transactions, &account.rows);
            holder::mark_own_name(&mut account.statement.rows, &account.rows, transactions);
            wallet::mark_own_money(&mut account.statement, &account.rows, transactions);
        }
        statements.push(account.statement);
    }
    destinations::add_other_sides(other_sides, &mut statements, builder);
    if !is_card && transactions.loan.is_none() {
        starting_balances::apply(transactions, &mut statements);
    }
    if let [only] = &mut statements[..] {
        only.title = transactions.titles[0].account_title.clone();
        if transactions.loan.is_none() {
            outer_balances::apply(table, transactions, is_card, only);
        }
    }
    for statement in statements {
        builder.add(statement);
    }
}

/// One column names a security or counts its shares, and there is a price or a quantity. Or at
/// least half of the rows have a code such as an ISIN.
pub fn lists_securities(layout: &Layout<'_>) -> bool {
    let has_used_column = |sense| {
        let mut columns = layout.profiles.iter();
        columns.any(|column| column.header.any(sense) && column.filled > 0)
    };
    let has_codes =
        |column: &Profile| column.header.all(SECURITY | NUMBER) && column.filled * 2 >= column.rows;
    (has_used_column(SECURITY) && has_used_column(MEASURE)) || layout.profiles.iter().any(has_codes)
}

impl TableAccount {
    fn new(label: AccountLabel<'_>) -> Self {
        let statement = AccountStatement {
            name: label.name.map(tidy),
            number: label.number.map(tidy),
            currency: label.currency.map(String::from),
            ..AccountStatement::default()
        };
        Self {
            statement,
            rows: Vec::new(),
        }
    }

    /// A card's balance may be written as owed or as held, so it counts only where the rows bear it out.
    fn set_balances(
        &mut self,
        transactions: &Transactions<'_>,
        amounts: &[Decimal],
        is_card: bool,
        builder: &mut StatementBuilder<'_>,
    ) {
        let statement = &mut self.statement;
        let steps = transactions.steps(self.rows.iter().copied(), amounts);
        let fit = balance::best_fit(&steps);
        let runs = dated_balances::trusted_runs(&fit, &steps);
        if let Some(step) = fit.first_break {
            builder.warn(format!(
                "The running balance does not reconcile at line {}: it differs from the amounts \
                 around it. The file may be missing rows.",
                statement.rows[step].line
            ));
            statement.opening_balance = runs.first().map(|run| run.opening);
        } else if fit.matches > 0 || !is_card {
            statement.opening_balance = fit.opening;
            statement.closing_balance = fit.opening.map(|opening| opening + statement.net());
        }
        if statement.opening_balance.is_some() {
            statement.dated_balances = dated_balances::of(&runs, &fit, &steps);
        }
        // A starting balance that names its account need not be that of the row below it.
        let layout = transactions.layout;
        let names_account =
            |opening: &DatedOpening<'_>| !layout.cell(opening.record, Role::Account).is_empty();
        let balances_name_accounts =
            !layout.has(Role::Balance) && transactions.dated_openings.iter().any(names_account);
        if !is_card && !balances_name_accounts && statement.opening_balance.is_none() {
            statement.opening_balance = transactions.openings.get(&self.rows[0]).copied();
        }
    }
}
