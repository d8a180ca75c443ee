//! A statement's rows are checked against its printed figures, then imported as a bank file is,
//! so that duplicates, transfers, refunds, rules and the opening balance are handled alike.

use agent::{Card, Section, ToolContext, ToolError};
use importer::{Columns, Options, Outcome, PositiveIs, Role, Upload};
use jiff::civil::Date;
use ledger::text::{MAX_NOTE_CHARS, clip, tidy};
use ledger::{Currency, Ledger, Locale, Money};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Document, Work};
use crate::tools::arguments::{date, given, parsed};
use crate::tools::failure::{Failure, invalid};
use crate::tools::import;

/// About as many as a model can write out in one reply.
const MAX_ROWS: usize = 500;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Row {
    /// YYYY-MM-DD
    date: String,
    /// As printed
    text: String,
    /// Without a sign, like 12.50
    amount: String,
    /// On a card, a purchase is out and a payment or refund is in
    direction: Direction,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Out,
    In,
}

struct Line {
    date: Date,
    text: String,
    flow: Money,
}

impl Row {
    fn read(&self, currency: Currency) -> Result<Line, Failure> {
        let text = clip(&tidy(&self.text), MAX_NOTE_CHARS);
        let flow = match (self.direction, Money::parse(&self.amount, currency)?.minor) {
            (Direction::Out, minor) => -minor.abs(),
            (Direction::In, minor @ 0..) => minor,
            (Direction::In, _) => {
                return Err(
                    invalid(format!("{text:?} is negative money in. Drop the sign.")).into(),
                );
            }
        };
        let date = date(Some(self.date.clone()))?;
        let date = date.ok_or_else(|| invalid(format!("{text:?} needs a date.")))?;
        Ok(Line {
            date,
            text,
            flow: Money::new(flow, currency),
        })
    }
}

pub(super) async fn plan(
    ledger: &Ledger,
    context: &ToolContext,
    call: &Document,
    file: &agent::File,
) -> Result<(Card, Work), Failure> {
    if call.rows.len() > MAX_ROWS {
        let advice = "Ask the user for the bank's CSV or OFX file instead.";
        return Err(invalid(format!("A document can have {MAX_ROWS} rows. {advice}")).into());
    }
    let account = given(call.account.clone())
        .ok_or_else(|| invalid("Give the `account` that this statement belongs to."))?;
    let (user, locale) = (&context.user, Locale::new(&context.user.locale));
    let catalog = ledger.catalog(user.id).await?;
    let of_account = catalog
        .account_named(&account)
        .map(|account| account.currency);
    let currency = parsed(call.currency.clone())?
        .or(of_account)
        .unwrap_or(catalog.home());
    let mut lines = call
        .rows
        .iter()
        .map(|row| row.read(currency))
        .collect::<Result<Vec<_>, _>>()?;
    lines.retain(|line| line.flow.minor != 0);
    lines.sort_by_key(|line| line.date);
    let (opening, verdict) = check(call, &lines, currency, &locale)?;

    let (bytes, columns) = as_csv(&lines, opening).map_err(ToolError::internal)?;
    let options = Options {
        account: Some(account),
        kind: parsed(call.kind.clone())?,
        currency: Some(currency),
        positive_is: Some(PositiveIs::Income),
        columns: Some(columns),
        merge: call.merge.unwrap_or(true),
        ..Options::default()
    };
    let mut preview =
        match importer::preview(ledger, user, &Upload::new(&file.name, bytes), &options).await? {
            Outcome::Ready(preview) => preview,
            Outcome::Needs(question) => return Err(invalid(question.message).into()),
        };
    if let Some(skipped) = preview.report.skipped.first() {
        let advice = "Give only transactions, not balances or totals.";
        return Err(invalid(format!("A row was not taken: {}. {advice}", skipped.reason)).into());
    }

    // The import is on record as one of the document, and its rows lead back to that.
    for record in preview
        .changes
        .imports
        .iter_mut()
        .filter_map(|edit| edit.after.as_mut())
    {
        record.sha256.clone_from(&file.sha256);
    }
    for edit in &mut preview.changes.transactions {
        let import_key = edit.before.as_ref().and_then(|row| row.import_key);
        if let Some(row) = edit
            .after
            .as_mut()
            .filter(|row| row.import_key != import_key)
        {
            row.file_id.get_or_insert_with(|| call.file.clone());
        }
    }

    let mut card = import::card(&preview.report, &locale);
    card.sections.insert(0, Section::Note(verdict));
    if preview.report.samples.len() < lines.len() {
        let cells = |line: Line| {
            vec![
                agent::Cell::Date(line.date),
                line.text.into(),
                agent::Cell::Number(locale.money(line.flow)),
            ]
        };
        card.sections.push(Section::Table {
            title: "Every row read from the document".into(),
            columns: ["Date", "Text", "Amount"].map(String::from).into(),
            rows: lines.into_iter().map(cells).collect(),
        });
    }
    Ok((card, Work::Statement(preview)))
}

/// Refuses rows that contradict a printed figure. Returns the opening balance, and what the card
/// says of the check.
fn check(
    call: &Document,
    lines: &[Line],
    currency: Currency,
    locale: &Locale,
) -> Result<(Option<i64>, String), Failure> {
    let stated = |text: &Option<String>| {
        given(text.clone())
            .map(|text| Money::parse(&text, currency).map(|it| it.minor))
            .transpose()
    };
    let money = |minor| locale.money(Money::new(minor, currency));
    let sum = |sign: i64| {
        lines
            .iter()
            .map(|line| (line.flow.minor * sign).max(0))
            .sum::<i64>()
    };
    let (money_out, money_in) = (sum(-1), sum(1));

    // What the document states, its figure, and the figure that the rows give.
    let mut figures = Vec::new();
    let opening = stated(&call.opening_balance)?;
    match (opening, stated(&call.closing_balance)?) {
        (None, None) => {}
        (Some(opening), Some(closing)) => {
            figures.push(("closing balance", closing, opening + money_in - money_out));
        }
        _ => return Err(invalid("Give both balances, or neither.").into()),
    }
    figures.extend(stated(&call.total_out)?.map(|total| ("total out", total.abs(), money_out)));
    figures.extend(stated(&call.total_in)?.map(|total| ("total in", total.abs(), money_in)));

    if let Some(&(name, printed, found)) = figures.iter().find(|figure| figure.1 != figure.2) {
        let message = format!(
            "The rows give a {name} of {}, but the document says {}: {} apart. Nothing was \
             proposed. A balance that is owed, as on a card, must be negative. Otherwise look for \
             a missed, repeated or misread row. Never invent one.",
            money(found),
            money(printed),
            money((found - printed).abs()),
        );
        return Err(ToolError::new("does_not_add_up", message).into());
    }
    let agreed: Vec<String> = figures
        .iter()
        .map(|&(name, printed, _)| format!("{name} of {}", money(printed)))
        .collect();
    let verdict = match agreed.is_empty() {
        true => {
            "Not checked against a balance or a total. Compare each row with the document.".into()
        }
        false => format!("The rows add up to the {}.", agreed.join(" and the ")),
    };
    Ok((opening, verdict))
}

fn as_csv(lines: &[Line], mut balance: Option<i64>) -> csv::Result<(Vec<u8>, Columns)> {
    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    // These headings are a layout of their own, so no bank's file is taken for the same format.
    writer.write_record(["Date", "Printed text", "Amount", "Balance"])?;
    for Line { date, text, flow } in lines {
        balance = balance.map(|balance| balance + flow.minor);
        let balance = balance.map(|minor| Money::new(minor, flow.currency).decimal());
        writer.serialize((date.to_string(), text, flow.decimal(), balance))?;
    }
    writer.flush()?;
    drop(writer);
    Ok((
        bytes,
        Columns(vec![Role::Date, Role::Payee, Role::Amount, Role::Balance]),
    ))
}
