//! Balances that a table with no running balance states outside its transactions: in a title, or in
//! a "Beginning balance" and an "Ending balance" column that are each filled once.

use super::tables::Table;
use super::titles::TitleBalance;
use super::transactions::Transactions;
use crate::number::Number;
use crate::words::Summary;
use crate::{AccountStatement, DatedBalance};

/// For the table's only account, once it has all its rows, the implied ones included.
pub fn apply(
    table: &Table<'_>,
    transactions: &Transactions<'_>,
    is_card: bool,
    statement: &mut AccountStatement,
) {
    if transactions.balances.iter().any(Option::is_some) {
        return;
    }
    let in_column = |summary| Some(transactions.balance(only_number(table, summary)?));
    let in_title = match transactions.titles {
        [only] => only.balance,
        _ => None,
    };
    let closing_in_title = in_title.filter(|balance| balance.is_closing);
    let opening = in_column(Summary::Opening).or(transactions.first_opening);
    let closing = in_column(Summary::Closing)
        .or(closing_in_title.map(|balance| transactions.balance(balance.amount)));

    if let (Some(opening), Some(closing)) = (opening, closing) {
        // A debt may be written as owed or as held, and the rows show which.
        let net = statement.net();
        let is_written_as_owed = !net.is_zero() && opening - closing == net;
        let is_borne_out = !net.is_zero() && (closing - opening).abs() == net.abs();
        if is_borne_out || !is_card {
            statement.opening_balance = Some(opening.negated_if(is_written_as_owed));
            statement.closing_balance = Some(closing.negated_if(is_written_as_owed));
        }
    } else if let Some(balance) = in_title.filter(|_| !is_card) {
        let dated = dated(balance, transactions, statement);
        statement.dated_balances.extend(dated);
    }
}

/// A lone balance is that of the day it names, or else of the download, which may be long after
/// the last row. The latest day in the file is the nearest thing to that.
fn dated(
    balance: TitleBalance,
    transactions: &Transactions<'_>,
    statement: &AccountStatement,
) -> Option<DatedBalance> {
    let order = transactions.order;
    let last_row = statement.rows.iter().map(|row| row.date).max()?;
    let date = if let Some(written) = balance.date {
        written.read(order).filter(|&date| date >= last_row)?
    } else if balance.is_closing {
        last_row
    } else {
        let in_titles = transactions.titles[0].dates.iter();
        let days = in_titles.filter_map(|written| written.read(order));
        days.fold(last_row, Ord::max)
    };
    let amount = transactions.balance(balance.amount);
    Some(DatedBalance { date, amount })
}

/// The one number in the column whose header is this `summary`.
fn only_number(table: &Table<'_>, summary: Summary) -> Option<Number> {
    let mut names = table.names().iter();
    let column = names.position(|name| Summary::of(name) == Some(summary))?;
    let cells = table.records().map(|record| record.cell(column));
    let mut numbers = cells.filter_map(Number::parse);
    let only = numbers.next()?;
    numbers.next().is_none().then_some(only)
}
