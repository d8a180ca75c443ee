//! Takes a file's tables through every step, and asks what they cannot settle.

use super::apps::splits::Splits;
use super::fees::Fees;
use super::fingerprint::fingerprint;
use super::grid::{Grid, Record};
use super::header::{names_date_and_money, stated_date_order};
use super::layout::{AMOUNT_ROLES, Layout};
use super::tables::{self, Table};
use super::transactions::{self, Transactions};
use super::{accounts, columns, fees, profile, rows, signs, titles};
use crate::builder::StatementBuilder;
use crate::skip_reason::SkipReason;
use crate::text::quote;
use crate::{
    Columns, DateOrder, Format, Need, Options, Question, ReadError, Role, Statement, TableView,
};

const MAX_TABLES: usize = 20;
const ROWS_IN_PREVIEW: usize = 5;
const CELLS_IN_QUESTION: usize = 8;
/// Rows that are enough to tell what named columns hold. Unnamed ones are judged by all rows.
const ROWS_TO_PROFILE: usize = 200;

/// What came of reading one table.
struct TableReport {
    fingerprint: String,
    view: TableView,
    /// If there are any, the table's rows were not added.
    questions: Vec<Question>,
}

enum Outcome {
    Added { charged_fee_column: Option<usize> },
    Ask(Vec<Question>),
}

pub fn read(grids: &[Grid], format: Format, options: &Options) -> Result<Statement, ReadError> {
    if grids.iter().all(Grid::is_empty) {
        return Err(ReadError::Empty);
    }
    let mut builder = StatementBuilder::new(options);
    let tables = tables::find(grids, format, &mut builder);
    if tables.is_empty() || tables.len() > MAX_TABLES {
        return Err(ReadError::NotAStatement);
    }

    // The user sees the main table, so the layout and any chosen columns are that table's.
    let main = read_table(&tables[0], options.columns.as_ref(), options, &mut builder)?;
    let mut questions = main.questions;
    for table in &tables[1..] {
        if !questions.is_empty() {
            break;
        }
        if table.has_description() && !table.likely_transactions.is_empty() {
            questions = read_table(table, None, options, &mut builder)?.questions;
        } else {
            leave_out(table, &mut builder);
        }
    }
    if !questions.is_empty() {
        return Err(ReadError::Needs {
            questions,
            layout: main.fingerprint,
            table: Some(Box::new(main.view)),
        });
    }
    builder.finish(format, main.fingerprint, Some(main.view))
}

/// Works out the table's columns, unless the user has chosen them, and adds its rows to `builder`.
fn read_table(
    table: &Table<'_>,
    chosen: Option<&Columns>,
    options: &Options,
    builder: &mut StatementBuilder<'_>,
) -> Result<TableReport, ReadError> {
    if table.likely_transactions.is_empty() {
        return Err(if table.has_description() {
            ReadError::NoTransactions
        } else {
            ReadError::NotAStatement
        });
    }
    let mut names = table.names().to_vec();
    names.resize(table.width, String::new());
    let has_known_header = names_date_and_money(&names);
    let sample = sample(table, has_known_header);
    let profiles = profile::profiles(&names, &sample);

    let (roles, is_doubtful) = match chosen {
        Some(Columns(roles)) => (roles.clone(), false),
        None => {
            let detected = columns::detect(&profiles, &sample);
            // With no header, payee or balance, any dates and numbers could pass for a statement.
            let has_role = |role| detected.roles.contains(&role);
            let is_supported = has_known_header || has_role(Role::Payee) || has_role(Role::Balance);
            (detected.roles, detected.is_doubtful || !is_supported)
        }
    };
    let layout = Layout::new(&profiles, roles);
    let has_amount = AMOUNT_ROLES.into_iter().any(|role| layout.has(role));
    let outcome = if layout.has(Role::Date) && has_amount && !is_doubtful {
        add_rows(table, &layout, chosen.is_some(), options, builder)?
    } else {
        Outcome::Ask(vec![columns_question(table, &layout)])
    };

    let mut report = TableReport {
        fingerprint: fingerprint(&names, &profiles),
        view: TableView {
            header: names,
            samples: preview_rows(table),
            columns: Columns(layout.roles),
        },
        questions: Vec::new(),
    };
    match outcome {
        Outcome::Ask(questions) => report.questions = questions,
        Outcome::Added { charged_fee_column } => {
            if let Some(column) = charged_fee_column {
                report.view.columns.0[column] = Role::Fee;
            }
        }
    }
    Ok(report)
}

/// Reads a table whose columns are known.
fn add_rows(
    table: &Table<'_>,
    layout: &Layout<'_>,
    columns_are_chosen: bool,
    options: &Options,
    builder: &mut StatementBuilder<'_>,
) -> Result<Outcome, ReadError> {
    let titles = titles::read_all(table);
    let mended = rows::mend(table, layout);
    let mut found = rows::find(table, &mended, &titles, layout, builder)?;
    if found.rows.is_empty() {
        return Ok(Outcome::Added {
            charged_fee_column: None,
        });
    }

    let mark = transactions::decimal_mark(&found, &titles, layout, options)?;
    let orders = transactions::possible_orders(&found)?;
    let told_order = options
        .date_order
        .or_else(|| stated_date_order(table.names()));
    let order = orders.choose(
        told_order,
        transactions::other_dates(&found, &titles, layout),
    );
    // Any order will do to learn whether the signs need a question too, so that both are asked at once.
    let working_order = order.clone().unwrap_or(DateOrder::Dmy);
    rows::leave_out_unposted(&mut found, layout, working_order, builder);
    let transactions = Transactions::new(&found, &titles, layout, mark, working_order);
    let clues = signs::Clues {
        transactions: &transactions,
        options,
        is_only_table: table.is_alone,
    };
    let mut amounts = match (order, signs::amounts(&clues)) {
        (Ok(_), Ok(amounts)) => amounts,
        (order, amounts) => {
            let questions = [order.err(), amounts.err()].into_iter().flatten();
            return Ok(Outcome::Ask(questions.collect()));
        }
    };
    let dates = found.rows.iter().map(|row| row.date.written);
    builder.prove_order(transactions.order, dates);

    let is_card = signs::is_credit_card(&clues, &amounts);
    let accounts = accounts::group(&transactions, options);
    let fees = fees::charge(
        &transactions,
        &accounts,
        &mut amounts,
        columns_are_chosen,
        options.fees,
    );
    let charged_fee_column = match fees {
        Fees::Included => None,
        Fees::Charged(column) => Some(column),
        Fees::Unknown(column) => {
            let header = table.names().get(column).map_or("", String::as_str);
            return Ok(Outcome::Ask(vec![fees::question(header)]));
        }
    };
    let splits = Splits::take(&transactions, &mut amounts);
    accounts::add_all(
        table,
        accounts,
        &transactions,
        &amounts,
        &splits,
        is_card,
        builder,
    );
    Ok(Outcome::Added { charged_fee_column })
}

/// The rows by which to judge the columns.
fn sample<'a>(table: &Table<'a>, has_known_header: bool) -> Vec<Record<'a>> {
    let mut sample = table.likely_transactions.clone();
    let fits_columns = |record: &Record<'_>| record.len() <= table.width;
    if sample.iter().any(fits_columns) {
        sample.retain(fits_columns);
    }
    if !has_known_header {
        return sample;
    }
    let step = sample.len().div_ceil(ROWS_TO_PROFILE);
    sample.iter().copied().step_by(step).collect()
}

fn preview_rows(table: &Table<'_>) -> Vec<Vec<String>> {
    let cells = |record: &Record<'_>| {
        (0..table.width)
            .map(|column| record.cell(column).to_owned())
            .collect()
    };
    let first_rows = table.likely_transactions.iter().take(ROWS_IN_PREVIEW);
    first_rows.map(cells).collect()
}

fn columns_question(table: &Table<'_>, layout: &Layout<'_>) -> Question {
    let example = table.likely_transactions[0];
    let cells: Vec<String> = example
        .filled()
        .take(CELLS_IN_QUESTION)
        .map(quote)
        .collect();
    let wanted = if layout.has(Role::Date) {
        "amount"
    } else {
        "date, with its day, month and year"
    };
    Question {
        need: Need::Columns,
        message: format!(
            "Which column holds the {wanted}? Line {} has {}.",
            example.line,
            cells.join(", ")
        ),
    }
}

/// Skips a table beside the main one, such as a list of daily balances.
fn leave_out(table: &Table<'_>, builder: &mut StatementBuilder<'_>) {
    for record in table.records() {
        builder.skip(record.line, SkipReason::InOtherTable);
    }
    if table.likely_transactions.len() > 1 {
        builder.warn(format!(
            "The table at line {} has no description column, and was left out.",
            table.likely_transactions[0].line
        ));
    }
}
