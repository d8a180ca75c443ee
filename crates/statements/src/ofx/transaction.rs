//! Tells an OFX statement's booked transactions from the rest, and makes rows of them.

use std::collections::HashSet;

use super::aggregate::{Aggregate, parse_date};
use crate::builder::StatementBuilder;
use crate::currency::Currency;
use crate::date::DateCell;
use crate::number::Number;
use crate::skip_reason::SkipReason;
use crate::text::non_empty;
use crate::words::sense::Sense;
use crate::words::{Summary, WORDING};
use crate::{DateOrder, Decimal, ReadError, Row, Transfer};

// The best first.
const DATES: [&str; 4] = ["DTPOSTED", "DTTRADE", "DTUSER", "DTAVAIL"];
const TEXTS: [&str; 3] = ["NAME", "EXTDNAME", "MEMO"];

/// What the aggregates in a list of transactions can be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Cash,
    Pending,
    Trade,
    /// Securities move and no money does.
    Cashless,
}

impl Activity {
    pub fn of(tag: &str) -> Option<Self> {
        match tag {
            "STMTTRN" | "LOANSTMTTRN" | "INCOME" | "INVEXPENSE" | "MARGININTEREST" | "RETOFCAP" => {
                Some(Self::Cash)
            }
            "STMTTRNP" => Some(Self::Pending),
            "BUYDEBT" | "BUYMF" | "BUYOPT" | "BUYOTHER" | "BUYSTOCK" | "SELLDEBT" | "SELLMF"
            | "SELLOPT" | "SELLOTHER" | "SELLSTOCK" => Some(Self::Trade),
            "REINVEST" | "TRANSFER" | "SPLIT" | "JRNLSEC" | "JRNLFUND" | "CLOSUREOPT" => {
                Some(Self::Cashless)
            }
            _ => None,
        }
    }
}

/// A booked transaction, before the statement's decimal mark, date order and signs are known.
pub struct OfxTransaction<'a> {
    pub fields: &'a Aggregate,
    pub date: DateCell<'a>,
    pub amount: Number,
}

/// The booked ones among a statement's transactions. The others are listed as skipped.
pub fn booked<'a>(
    listed: &'a [Aggregate],
    builder: &mut StatementBuilder<'_>,
) -> Result<Vec<OfxTransaction<'a>>, ReadError> {
    let corrected_ids: HashSet<&str> = listed.iter().filter_map(corrected_id).collect();
    let mut booked = Vec::new();
    for fields in listed {
        if let Some(reason) = why_not_booked(fields, &corrected_ids) {
            builder.skip(fields.line, reason);
            continue;
        }
        let Some(amount) = fields.get_each(&["TRNAMT", "TOTAL"]).next() else {
            builder.skip(fields.line, SkipReason::NoAmount);
            continue;
        };
        match OfxTransaction::read(fields, amount) {
            Ok(transaction) => booked.push(transaction),
            // A balance that is listed like a transaction often has no proper date or amount.
            Err(_) if is_balance(fields) => builder.skip(fields.line, SkipReason::BalanceOrTotal),
            Err(error) => return Err(error),
        }
    }
    Ok(booked)
}

/// The id of the other transaction that this one replaces or deletes.
fn corrected_id(fields: &Aggregate) -> Option<&str> {
    let id = fields.get("CORRECTFITID")?;
    let is_own_id = fields.get("FITID") == Some(id);
    (fields.get("CORRECTACTION").is_some() && !is_own_id).then_some(id)
}

fn why_not_booked(fields: &Aggregate, corrected_ids: &HashSet<&str>) -> Option<SkipReason> {
    let activity = Activity::of(&fields.name);
    let is_deletion = fields.get("CORRECTACTION") == Some("DELETE");
    let is_correction = fields.get("CORRECTFITID").is_some();
    let was_corrected = !is_correction
        && fields
            .get("FITID")
            .is_some_and(|id| corrected_ids.contains(id));
    if activity == Some(Activity::Pending) || fields.is_type(&["HOLD"]) {
        Some(SkipReason::Pending)
    } else if is_deletion || was_corrected {
        Some(SkipReason::Corrected)
    } else if activity == Some(Activity::Cashless) {
        Some(SkipReason::MovesSecurities)
    } else {
        None
    }
}

fn is_balance(fields: &Aggregate) -> bool {
    let label = fields.get_each(&TEXTS).next();
    label.and_then(Summary::certain).is_some()
}

impl<'a> OfxTransaction<'a> {
    fn read(fields: &'a Aggregate, amount: &str) -> Result<Self, ReadError> {
        let amount = Number::required(amount, fields.line)?;
        Ok(Self {
            fields,
            date: first_readable_date(fields)?,
            amount,
        })
    }

    /// The amount's currency, if the transaction names it. Under `ORIGCURRENCY`, which is not read,
    /// the amount is already converted.
    pub fn currency(&self) -> Option<Currency> {
        Currency::named(self.fields.get_in("CURRENCY", "CURSYM")?)
    }

    /// The statement's currency for one unit of the amount's.
    pub fn rate(&self) -> Option<Decimal> {
        let written = self.fields.get_in("CURRENCY", "CURRATE")?.replace(',', ".");
        written
            .parse()
            .ok()
            .filter(|rate: &Decimal| rate.is_positive())
    }

    /// What its texts suggest about the way that the money went.
    pub fn wording(&self) -> Sense {
        let texts = self.fields.get_each(&TEXTS);
        texts.fold(Sense::NONE, |sense, text| sense | WORDING.sense(text))
    }

    pub fn row(&self, order: DateOrder, amount: Decimal) -> Row {
        let fields = self.fields;
        let mut texts = fields.get_each(&TEXTS);
        let payee = texts
            .next()
            .or_else(|| fields.get_each(&["INCOMETYPE", "TRNTYPE"]).next())
            .unwrap_or(&fields.name);
        let notes: Vec<&str> = texts.filter(|&text| text != payee).collect();
        Row {
            line: fields.line,
            date: self.date.read(order),
            amount,
            payee: payee.to_owned(),
            note: notes.join(" "),
            bank_id: fields.get("FITID").and_then(non_empty),
            merchant_code: fields.get("SIC").and_then(|code| code.parse().ok()),
            transfer: self.transfer(),
            ..Row::default()
        }
    }

    fn transfer(&self) -> Option<Transfer> {
        if self.fields.is_type(&["XFER"])
            && let Some(account) = self.fields.get("ACCTID")
        {
            let account = Some(account.to_owned());
            return Some(Transfer { account });
        }
        let is_trade = Activity::of(&self.fields.name) == Some(Activity::Trade);
        is_trade.then(Transfer::default)
    }
}

fn first_readable_date(fields: &Aggregate) -> Result<DateCell<'_>, ReadError> {
    let line = fields.line;
    for text in fields.get_each(&DATES) {
        if let Some(written) = parse_date(text) {
            return Ok(DateCell {
                line,
                text,
                written,
            });
        }
    }
    let first = fields.get_each(&DATES).next().unwrap_or_default();
    Err(ReadError::expected("a date", line, first))
}
