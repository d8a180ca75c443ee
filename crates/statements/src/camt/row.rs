//! Reads a CAMT entry (`Ntry`) and the payments (`TxDtls`) in it.

use jiff::civil::Date;

use super::element::Element;
use crate::direction::Direction;
use crate::number::Number;
use crate::table::is_same_person;
use crate::text::{non_empty, tidy};
use crate::{Decimal, ReadError, Row, Split, date};

// Where each thing may be, the best place first.
const DATES: [&str; 6] = [
    "BookgDt/Dt",
    "BookgDt/DtTm",
    "ValDt/Dt",
    "ValDt/DtTm",
    "NtryDtls/TxDtls/RltdDts/TxDtTm",
    "NtryDtls/TxDtls/RltdDts/AccptncDtTm",
];
const BANK_IDS: [&str; 3] = ["AcctSvcrRef", "NtryDtls/TxDtls/Refs/AcctSvcrRef", "NtryRef"];
const PAYMENT_AMOUNTS: [&str; 3] = ["Amt", "AmtDtls/TxAmt/Amt", "AmtDtls/InstdAmt/Amt"];
const OTHER_MESSAGES: [&str; 3] = [
    "AddtlTxInf",
    "RmtInf/Strd/AddtlRmtInf",
    "RmtInf/Strd/CdtrRefInf/Ref",
];

pub fn read_row(entry: &Element) -> Result<Row, ReadError> {
    let written_amount = entry.text_at(&["Amt"]).unwrap_or_default();
    let amount = entry.signed(Number::required(written_amount, entry.line)?);
    let date = day(entry)?;
    let payments: Vec<&Element> = entry
        .children_named("NtryDtls")
        .flat_map(|details| details.children_named("TxDtls"))
        .collect();

    let mut texts = texts(entry, &payments, amount).into_iter();
    let bank_code = || tidy(entry.text_at(&["BkTxCd/Prtry/Cd"]).unwrap_or_default());
    Ok(Row {
        line: entry.line,
        date,
        amount,
        payee: texts.next().unwrap_or_else(bank_code),
        note: texts.next().unwrap_or_default(),
        bank_id: entry.text_at(&BANK_IDS).and_then(non_empty),
        merchant_code: merchant_code(entry),
        names_holder: matches!(payments[..], [payment] if is_to_self(payment)),
        splits: batch_splits(&payments, amount).unwrap_or_default(),
        ..Row::default()
    })
}

/// Banks put it at different depths of a card payment's details.
fn merchant_code(entry: &Element) -> Option<u16> {
    let mut unvisited = vec![entry];
    while let Some(element) = unvisited.pop() {
        if element.name == "MrchntCtgyCd" {
            return element.text.trim().parse().ok();
        }
        unvisited.extend(&element.children);
    }
    None
}

fn day(entry: &Element) -> Result<Date, ReadError> {
    let text = entry.text_at(&DATES).unwrap_or_default();
    let without_time = text.get(.."YYYY-MM-DD".len()).unwrap_or(text);
    date::parse(without_time)
        .and_then(|written| written.only_reading())
        .ok_or_else(|| ReadError::expected("a date", entry.line, text))
}

/// What the entry says about itself, the best payee first.
fn texts(entry: &Element, payments: &[&Element], amount: Decimal) -> Vec<String> {
    let mut texts = Vec::new();
    if let [payment] = payments {
        // A reversal keeps the parties of the payment that it undoes.
        let direction = if entry.is_reversal() {
            Direction::of(amount).opposite()
        } else {
            Direction::of(amount)
        };
        texts.extend(other_party(payment, direction));
        texts.extend(message(payment));
    }
    texts.extend(entry.text_at(&["AddtlNtryInf"]).and_then(non_empty));
    texts
}

/// The payments in a batch entry, if they add up to it.
fn batch_splits(payments: &[&Element], total: Decimal) -> Option<Vec<Split>> {
    if payments.len() < 2 {
        return None;
    }
    let mut splits = Vec::new();
    for payment in payments {
        let written = Number::parse(payment.text_at(&PAYMENT_AMOUNTS)?)?;
        let direction = payment.direction().unwrap_or(Direction::of(total));
        let texts: Vec<String> = [other_party(payment, direction), message(payment)]
            .into_iter()
            .flatten()
            .collect();
        splits.push(Split {
            amount: direction.signed(written.face_value.abs()),
            note: texts.join(": "),
            ..Split::default()
        });
    }
    let sum: Decimal = splits.iter().map(|split| split.amount).sum();
    (sum == total).then_some(splits)
}

/// The ultimate party is the shop or the person, where the direct one is their payment processor.
fn other_party(payment: &Element, direction: Direction) -> Option<String> {
    let parties = payment.find("RltdPties")?;
    let roles = match direction {
        Direction::Out => ["UltmtCdtr", "Cdtr"],
        Direction::In => ["UltmtDbtr", "Dbtr"],
    };
    roles.iter().find_map(|role| {
        let name = parties.find(role)?.text_at(&["Nm", "Pty/Nm"])?;
        non_empty(name)
    })
}

fn is_to_self(payment: &Element) -> bool {
    let payer = other_party(payment, Direction::In).unwrap_or_default();
    let payee = other_party(payment, Direction::Out).unwrap_or_default();
    is_same_person(&payer, &payee)
}

/// What the payer wrote, or else a reference.
fn message(payment: &Element) -> Option<String> {
    let lines: Vec<&str> = payment
        .children_named("RmtInf")
        .flat_map(|remittance| remittance.children_named("Ustrd"))
        .map(|line| line.text.as_str())
        .collect();
    non_empty(&lines.join(" ")).or_else(|| non_empty(payment.text_at(&OTHER_MESSAGES)?))
}
