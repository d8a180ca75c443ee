//! Takes a PDF's lines through every step, and asks what they cannot settle.

use std::collections::HashSet;

use super::amount::{Notation, Sign, in_words};
use super::dates::Dates;
use super::entries::{Entry, Standing};
use super::line::Line;
use super::proof::{Disagreement, Proof, Reading};
use super::sections::Section;
use super::signs::{Basis, Signed};
use super::{account, entries, figures, pages, proof, scan, sections, signs};
use crate::builder::StatementBuilder;
use crate::date::PossibleOrders;
use crate::limits::MAX_ROWS;
use crate::skip_reason::SkipReason;
use crate::text::{fold, quote};
use crate::wording::transfer_account;
use crate::words::sense::PENDING;
use crate::{
    AccountKind, AccountStatement, Format, Need, Options, Question, ReadError, Row, Statement,
    Transfer,
};

/// With no balances, fewer dated amounts than this may as well be an invoice or a payslip.
const MIN_UNPROVEN_ROWS: usize = 3;

/// Reads a statement from the lines of its PDF.
pub fn read_pdf(printed: &[pdf_text::Line], options: &Options) -> Result<Statement, ReadError> {
    let words = printed
        .iter()
        .flat_map(|line| &line.phrases)
        .flat_map(|phrase| &phrase.0);
    let notation = Notation::of(words.map(|word| word.text.as_str()));
    let lines = scan::lines(printed, notation);
    let sections = sections::cut(&lines);
    let entries = entries::find(&sections, notation);
    if entries.len() > MAX_ROWS {
        return Err(ReadError::TooManyRows);
    }
    let dated = entries
        .iter()
        .filter(|entry| entry.standing == Standing::Dated);
    let row_lines: HashSet<u32> = dated.map(|entry| entry.line).collect();
    if row_lines.is_empty() {
        return Err(ReadError::NotAStatement);
    }
    let other_lines: Vec<&Line> = lines
        .iter()
        .filter(|line| !row_lines.contains(&line.number))
        .collect();

    let figures = figures::find(&lines, |line| row_lines.contains(&line.number));
    let is_card = options.account_kind == Some(AccountKind::Card)
        || account::is_card(other_lines.iter().copied());
    let signed = signs::likeliest(&entries, is_card, options.positive_is);
    let readings = proof::prove(&signed, &figures, is_card)
        .map_err(|Disagreement(how)| ReadError::Disagrees(how))?;
    let has_balances = readings
        .iter()
        .all(|reading| matches!(reading.proof, Proof::Balances(_)));
    if !has_balances && row_lines.len() < MIN_UNPROVEN_ROWS {
        return Err(ReadError::NotAStatement);
    }

    if !readings.iter().all(Reading::is_whole)
        && let Some(how) = pages::missing(&lines, &row_lines)
    {
        return Err(ReadError::Disagrees(how));
    }

    let layout = layout(&sections, &entries);
    let sign_question = sign_question(&readings).filter(|_| options.positive_is.is_none());
    let rows: Vec<&Entry> = readings
        .iter()
        .flat_map(|reading| &reading.rows)
        .map(|row| row.entry)
        .collect();
    let dates = Dates::of(&rows, other_lines.iter().copied())?;
    let order = PossibleOrders::of(dates.cells.iter().copied())?.choose(
        options.date_order.or(dates.proven_order()),
        dates.stated.iter().copied(),
    );
    let order = match (order, sign_question) {
        (Ok(order), None) => order,
        (order, sign_question) => {
            let questions = order.err().into_iter().chain(sign_question).collect();
            return Err(ReadError::Needs {
                questions,
                layout,
                table: None,
            });
        }
    };

    let mut builder = StatementBuilder::new(options);
    builder.prove_order(order, dates.cells.iter().map(|cell| cell.written));
    report_left_out(&entries, &rows, &mut builder);
    let mut days = dates.cells.iter().map(|cell| cell.read(order));
    let dollar = account::foreign_dollar(&lines, &row_lines, options).map(String::from);
    for mut account in accounts(&readings, &other_lines, is_card) {
        account.currency = account.currency.or_else(|| dollar.clone());
        for (row, day) in account.rows.iter_mut().zip(&mut days) {
            row.date = day;
        }
        builder.add(account);
    }
    let proof = describe_proof(&readings);
    if proof.is_none() {
        builder
            .warn("The PDF prints no balances or totals that its rows could be checked against.");
    }
    let statement = builder.finish(Format::Pdf, layout, None)?;
    Ok(Statement { proof, ..statement })
}

/// The same for every statement with this header.
fn layout(sections: &[Section<'_>], entries: &[Entry]) -> String {
    let first_row = entries
        .iter()
        .find(|entry| entry.standing == Standing::Dated);
    let section = sections
        .iter()
        .rfind(|section| Some(section.list) == first_row.map(|row| row.list));
    match section.and_then(|section| section.header.as_ref()) {
        Some(header) => format!("pdf:{}", fold(&header.text())),
        None => format!("pdf:{:.0}", first_row.map_or(0.0, |row| row.date.span.left)),
    }
}

/// Asks what the amounts mean if nothing shows it.
fn sign_question(readings: &[Reading<'_>]) -> Option<Question> {
    let is_guessed = |reading: &Reading<'_>| {
        let has_balances = matches!(reading.proof, Proof::Balances(_));
        !has_balances && reading.rows.iter().any(|row| row.basis == Basis::Guess)
    };
    // The accounts of one statement write their amounts alike.
    let rows: Vec<Signed<'_>> = readings.iter().flat_map(|it| it.rows.clone()).collect();
    // This may as well be a card that prints its debt with a minus.
    let is_card_in_credit = |reading: &Reading<'_>| {
        matches!(reading.proof, Proof::Balances(it)
            if it.is_debt && it.opening.is_positive() && it.closing.is_positive())
    };
    let is_in_doubt = readings.iter().any(is_guessed)
        || signs::may_be_backwards(&rows)
        || (readings.iter().any(is_card_in_credit) && signs::are_only_customary(&rows));
    if !is_in_doubt {
        return None;
    }
    let example = rows
        .iter()
        .find(|row| row.entry.amount.sign == Sign::None)?;
    Some(Question {
        need: Need::Sign,
        message: format!(
            "Is a positive amount spending or income? Page {} has {} for {}.",
            example.entry.page,
            in_words(example.entry.amount.size),
            quote(&example.entry.description.payee),
        ),
    })
}

fn report_left_out(entries: &[Entry], rows: &[&Entry], builder: &mut StatementBuilder<'_>) {
    let row_lines: HashSet<u32> = rows.iter().map(|row| row.line).collect();
    for entry in entries
        .iter()
        .filter(|entry| !row_lines.contains(&entry.line))
    {
        if entry.heading.any(PENDING) {
            builder.skip(entry.line, SkipReason::Pending);
        } else if entry.standing == Standing::Dated {
            builder.skip(entry.line, SkipReason::InOtherTable);
        }
    }
}

/// An account for each reading, with its rows not yet dated.
fn accounts(
    readings: &[Reading<'_>],
    other_lines: &[&Line],
    is_card: bool,
) -> Vec<AccountStatement> {
    let mut accounts: Vec<AccountStatement> = Vec::new();
    let mut previous_end = 0;
    for reading in readings {
        let start = reading.rows.first().map_or(0, |row| row.entry.line);
        let is_above = |line: &&Line| (previous_end..start).contains(&line.number);
        let above: Vec<&Line> = other_lines.iter().copied().filter(is_above).collect();
        previous_end = reading.rows.last().map_or(0, |row| row.entry.line);

        let mut numbers = account::numbers(&above);
        let mut account = AccountStatement {
            // Above the first of several accounts, a summary may list them all.
            number: if readings.len() > 1 {
                numbers.next_back()
            } else {
                numbers.next()
            },
            kind: is_card.then_some(AccountKind::Card),
            currency: account::currency(&reading.rows, &above).map(String::from),
            rows: reading.rows.iter().map(row).collect(),
            ..AccountStatement::default()
        };
        if let Proof::Balances(balances) = reading.proof {
            account.opening_balance = Some(balances.opening);
            account.closing_balance = Some(balances.closing);
            let is_in_credit = !balances.is_debt && balances.closing.is_positive();
            account.kind = account.kind.filter(|_| !is_in_credit);
        }
        if let Some(previous) = accounts.last() {
            tell_apart(&mut account, previous, accounts.len() + 1);
        }
        accounts.push(account);
    }
    accounts
}

/// A part that starts from the last one's closing balance is the same account's next period.
fn tell_apart(account: &mut AccountStatement, previous: &AccountStatement, position: usize) {
    let has_own_number = account.number.is_some() && account.number != previous.number;
    account.currency = account
        .currency
        .take()
        .or_else(|| previous.currency.clone());
    if has_own_number {
        return;
    }
    if account.opening_balance == previous.closing_balance {
        account.name.clone_from(&previous.name);
        account.number.clone_from(&previous.number);
    } else if account.number.is_none() {
        account.name = Some(format!("Account {position}"));
    }
}

fn row(signed: &Signed<'_>) -> Row {
    let description = &signed.entry.description;
    Row {
        line: signed.entry.line,
        amount: signed.amount,
        payee: description.payee.clone(),
        note: description.note.clone(),
        transfer: transfer_account(&description.payee).map(|account| Transfer {
            account: Some(account.to_owned()),
        }),
        ..Row::default()
    }
}

fn describe_proof(readings: &[Reading<'_>]) -> Option<String> {
    let figures = match readings {
        [only] => match only.proof {
            Proof::Balances(balances) => format!(
                "balances, from {} to {}",
                in_words(balances.opening),
                in_words(balances.closing)
            ),
            Proof::Totals => "totals".to_owned(),
            Proof::Nothing => return None,
        },
        _ => "balances, in each of its parts".to_owned(),
    };
    Some(format!(
        "The rows agree to the cent with the statement's own {figures}."
    ))
}
