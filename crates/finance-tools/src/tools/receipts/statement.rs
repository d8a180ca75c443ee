//! A statement's rows are checked against its printed figures, then imported as a bank file is,
//! so that duplicates, transfers, refunds, rules and the opening balance are handled alike.

use agent::{Card, Cell, File, Section, ToolContext, ToolError};
use importer::{
    AccountStatement, Decimal, Options, ReadStatement, SourceFile, StatementKind, StatementRow,
    Transfer, row_wording,
};
use jiff::civil::Date;
use ledger::text::{MAX_NOTE_CHARS, clip, tidy};
use ledger::{Currency, Ledger, Locale, Money};

use super::document::{Direction, Document, Row, Work};
use crate::tools::arguments::{date, given, money, parsed};
use crate::tools::failure::{Failure, already_logged, invalid};
use crate::tools::import;

/// About as many as a model can write out in one reply.
const MAX_ROWS: usize = 500;
/// The layout of every document's rows, which no bank's file has. Imports have stored it, and know
/// their rows again by it, so it must not change.
const LAYOUT: &str = "table-e8c266930a964036";

/// A [`Row`] once its date and amount are parsed.
struct Line {
    date: Date,
    text: String,
    flow: Money,
}

/// A figure that the document prints, and what its rows give for it.
struct Figure {
    name: &'static str,
    printed: Money,
    from_rows: Money,
}

pub(super) async fn plan(
    ledger: &Ledger,
    context: &ToolContext,
    call: &Document,
    file: &File,
) -> Result<(Card, Work), Failure> {
    if call.rows.len() > MAX_ROWS {
        let advice = "Ask the user for the bank's CSV or OFX file instead.";
        return Err(invalid(format!("A document can have {MAX_ROWS} rows. {advice}")).into());
    }
    let account = given(call.account.clone())
        .ok_or_else(|| invalid("Give the `account` that this statement belongs to."))?;
    let user = &context.user;
    let locale = Locale::new(&user.locale);
    let catalog = ledger.catalog(user.id).await?;
    let currency = parsed(call.currency.clone())?.unwrap_or(catalog.currency_for(&account));
    let lines = read_lines(&call.rows, currency)?;
    let opening = money(call.opening_balance.clone(), currency)?;
    let figures = printed_figures(call, opening, &lines, currency)?;
    check_figures(&figures, &locale)?;

    let statement = ReadStatement {
        file: SourceFile {
            name: file.name.clone(),
            sha256: file.sha256.clone(),
            file_id: Some(call.file.clone()),
        },
        layout: LAYOUT.into(),
        parts: vec![as_part(&lines, opening)?],
        ..ReadStatement::default()
    };
    let options = Options {
        account: Some(account),
        kind: parsed(call.kind.clone())?,
        currency: Some(currency),
        merge: call.merge.unwrap_or(true),
        ..Options::default()
    };
    let preview = match importer::preview_statement(ledger, user, statement, &options).await {
        Err(importer::Error::ImportedDifferently { account }) => {
            return Err(already_logged(&format!("This file is in {account} already.")).into());
        }
        preview => preview?,
    };

    let mut card = import::card(&preview.report, &locale);
    let verdict = Section::Note(verdict(&figures, &locale));
    card.sections.insert(0, verdict);
    if preview.report.samples.len() < lines.len() {
        card.sections.push(table_of(lines, &locale));
    }
    Ok((card, Work::Statement(Box::new(preview))))
}

/// In date order, without those of no amount.
fn read_lines(rows: &[Row], currency: Currency) -> Result<Vec<Line>, Failure> {
    let mut lines = Vec::new();
    for row in rows {
        let line = read_line(row, currency)?;
        if line.flow.minor != 0 {
            lines.push(line);
        }
    }
    lines.sort_by_key(|line| line.date);
    Ok(lines)
}

fn read_line(row: &Row, currency: Currency) -> Result<Line, Failure> {
    let text = clip(&tidy(&row.text), MAX_NOTE_CHARS);
    let amount = Money::parse(&row.amount, currency)?;
    let flow = match row.direction {
        Direction::Out => -amount.abs(),
        Direction::In if amount.minor < 0 => {
            let message = format!("{text:?} is negative money in. Drop the sign.");
            return Err(invalid(message).into());
        }
        Direction::In => amount,
    };
    let date = date(Some(row.date.clone()))?;
    let date = date.ok_or_else(|| invalid(format!("{text:?} needs a date.")))?;
    Ok(Line { date, text, flow })
}

fn printed_figures(
    call: &Document,
    opening: Option<Money>,
    lines: &[Line],
    currency: Currency,
) -> Result<Vec<Figure>, ToolError> {
    let flows = || lines.iter().map(|line| line.flow.minor);
    let money_in: i64 = flows().filter(|&flow| flow > 0).sum();
    let money_out: i64 = flows().filter(|&flow| flow < 0).map(i64::abs).sum();
    let figure = |name, printed, from_rows| Figure {
        name,
        printed,
        from_rows: Money::new(from_rows, currency),
    };

    let mut figures = Vec::new();
    match (opening, money(call.closing_balance.clone(), currency)?) {
        (Some(opening), Some(closing)) => {
            let from_rows = opening.minor + money_in - money_out;
            figures.push(figure("closing balance", closing, from_rows));
        }
        (None, None) => {}
        _ => return Err(invalid("Give both balances, or neither.")),
    }
    if let Some(total) = money(call.total_out.clone(), currency)? {
        figures.push(figure("total out", total.abs(), money_out));
    }
    if let Some(total) = money(call.total_in.clone(), currency)? {
        figures.push(figure("total in", total.abs(), money_in));
    }
    Ok(figures)
}

fn check_figures(figures: &[Figure], locale: &Locale) -> Result<(), ToolError> {
    let Some(wrong) = figures
        .iter()
        .find(|figure| figure.printed != figure.from_rows)
    else {
        return Ok(());
    };
    let difference = wrong.from_rows.minor - wrong.printed.minor;
    let fact = format!(
        "The rows give a {} of {}, but the document says {}: {} apart.",
        wrong.name,
        locale.money(wrong.from_rows),
        locale.money(wrong.printed),
        locale.money(Money::new(difference.abs(), wrong.printed.currency)),
    );
    let message = format!(
        "{fact} Nothing was proposed. A balance that is owed, as on a card, must be negative. \
         Otherwise look for a missed, repeated or misread row. Never invent one."
    );
    Err(ToolError::new("does_not_add_up", message).for_user(fact))
}

/// What the card says of the check.
fn verdict(figures: &[Figure], locale: &Locale) -> String {
    if figures.is_empty() {
        return "Not checked against a balance or a total. Compare each row with the document."
            .into();
    }
    let agreed: Vec<String> = figures
        .iter()
        .map(|figure| format!("{} of {}", figure.name, locale.money(figure.printed)))
        .collect();
    format!("The rows add up to the {}.", agreed.join(" and the "))
}

fn as_part(lines: &[Line], opening: Option<Money>) -> Result<AccountStatement, ToolError> {
    let mut part = AccountStatement::default();
    for (line, number) in lines.iter().zip(1..) {
        if let Some(reason) = row_wording::why_left_out(&line.text) {
            let advice = "Give only transactions, not balances or totals.";
            return Err(invalid(format!("A row was not taken: {reason}. {advice}")));
        }
        if row_wording::reads_as_card_payment(&line.text) && line.flow.minor > 0 {
            part.kind = Some(StatementKind::Card);
        }
        let is_transfer = row_wording::transfer_account(&line.text).is_some();
        part.rows.push(StatementRow {
            line: number,
            date: line.date,
            amount: as_decimal(line.flow)?,
            payee: line.text.clone(),
            transfer: is_transfer.then(Transfer::default),
            ..StatementRow::default()
        });
    }
    part.opening_balance = opening.map(as_decimal).transpose()?;
    part.closing_balance = part.opening_balance.map(|opening| opening + part.net());
    Ok(part)
}

fn as_decimal(money: Money) -> Result<Decimal, ToolError> {
    money.decimal().parse().map_err(ToolError::internal)
}

fn table_of(lines: Vec<Line>, locale: &Locale) -> Section {
    let cells = |line: Line| {
        vec![
            Cell::Date(line.date),
            line.text.into(),
            Cell::Number(locale.money(line.flow)),
        ]
    };
    Section::Table {
        title: "Every row read from the document".into(),
        columns: ["Date", "Text", "Amount"].map(String::from).into(),
        rows: lines.into_iter().map(cells).collect(),
    }
}
