//! OFX and QFX, both the SGML of version 1 and the XML of version 2.

use std::collections::HashSet;

use jiff::civil::Date;

use crate::currency::Currency;
use crate::date::{DateCell, WrittenDate, require_order};
use crate::findings::Findings;
use crate::number::{MarkEvidence, Number};
use crate::tags::{Tag, tags};
use crate::text::{filled, quote, tidy};
use crate::words::Summary;
use crate::{AccountKind, AccountStatement, Format, Options, ReadError, Row, Statement, Transfer};

const LAYOUT: &str = "ofx";
const STATEMENTS: [&str; 4] = ["STMTRS", "CCSTMTRS", "INVSTMTRS", "LOANSTMTRS"];
const CASH_RECORDS: [&str; 6] = [
    "STMTTRN",
    "LOANSTMTTRN",
    "INCOME",
    "INVEXPENSE",
    "MARGININTEREST",
    "RETOFCAP",
];
const TRADES: [&str; 10] = [
    "BUYDEBT",
    "BUYMF",
    "BUYOPT",
    "BUYOTHER",
    "BUYSTOCK",
    "SELLDEBT",
    "SELLMF",
    "SELLOPT",
    "SELLOTHER",
    "SELLSTOCK",
];
const CASHLESS: [&str; 6] = [
    "REINVEST",
    "TRANSFER",
    "SPLIT",
    "JRNLSEC",
    "JRNLFUND",
    "CLOSUREOPT",
];
const PENDING: &str = "STMTTRNP";
const LISTS: [&str; 4] = ["BANKTRANLIST", "BANKTRANLISTP", "INVTRANLIST", "LEDGERBAL"];
const OUTGOING_TYPES: [&str; 10] = [
    "DEBIT",
    "CHECK",
    "PAYMENT",
    "POS",
    "ATM",
    "FEE",
    "SRVCHG",
    "CASH",
    "DIRECTDEBIT",
    "REPEATPMT",
];

/// The tags of a statement or of a transaction, flattened, since SGML need not close them.
#[derive(Default)]
struct Record {
    line: u32,
    name: String,
    fields: Vec<(String, String)>,
}

impl Record {
    fn starting(tag: Tag<'_>) -> Self {
        Self {
            line: tag.line,
            name: tag.name,
            fields: Vec::new(),
        }
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.fields
            .iter()
            .find(|(key, value)| key == name && !value.is_empty())
            .map(|(_, value)| value.as_str())
    }

    /// A field among the few that follow the opening of `group`.
    fn within(&self, group: &str, name: &str) -> Option<&str> {
        let mut fields = self
            .fields
            .iter()
            .skip_while(|(key, _)| key != group)
            .take(4);
        fields
            .find(|(key, _)| key == name)
            .map(|(_, value)| value.as_str())
    }

    fn amount(&self) -> Option<&str> {
        self.get("TRNAMT").or_else(|| self.get("TOTAL"))
    }

    fn date(&self) -> Result<DateCell<'_>, ReadError> {
        let texts = || {
            ["DTPOSTED", "DTTRADE", "DTUSER", "DTAVAIL"]
                .into_iter()
                .filter_map(|name| self.get(name))
        };
        let cell = |text| {
            Some(DateCell {
                line: self.line,
                text,
                written: written(text)?,
            })
        };
        texts().find_map(cell).ok_or_else(|| {
            let text = quote(texts().next().unwrap_or_default());
            ReadError::at(self.line, format!("{text} is not a date"))
        })
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        ["NAME", "EXTDNAME", "MEMO"]
            .into_iter()
            .filter_map(|name| self.get(name))
    }

    /// The id of the other transaction that this one replaces or deletes.
    fn corrects(&self) -> Option<&str> {
        self.get("CORRECTACTION")?;
        self.get("CORRECTFITID")
            .filter(|&id| self.get("FITID") != Some(id))
    }

    fn is_type(&self, types: &[&str]) -> bool {
        self.get("TRNTYPE")
            .is_some_and(|kind| types.iter().any(|wanted| wanted.eq_ignore_ascii_case(kind)))
    }
}

pub fn read(text: &str, options: &Options) -> Result<Statement, ReadError> {
    let mut findings = Findings::new(options);
    let (mut statement, mut records) = (Record::default(), Vec::<Record>::new());
    let (mut in_record, mut complete) = (false, true);
    for tag in tags(text) {
        let name = tag.name.as_str();
        if STATEMENTS.contains(&name) || name == "OFX" {
            add_statement(&statement, &records, options, &mut findings)?;
            (in_record, complete, records) = (false, tag.closes, Vec::new());
            statement = Record::starting(tag);
        } else if [&CASH_RECORDS[..], &TRADES, &CASHLESS, &[PENDING]]
            .iter()
            .any(|names| names.contains(&name))
        {
            in_record = !tag.closes;
            if in_record {
                findings.count_row()?;
                records.push(Record::starting(tag));
            }
        } else {
            if LISTS.contains(&name) {
                (in_record, complete) = (false, tag.closes || name == "LEDGERBAL");
            }
            if !tag.closes {
                let value = tidy(&tag.text());
                records
                    .last_mut()
                    .filter(|_| in_record)
                    .unwrap_or(&mut statement)
                    .fields
                    .push((tag.name, value));
            }
        }
    }
    if !complete {
        return Err(ReadError::cut_short());
    }
    add_statement(&statement, &records, options, &mut findings)?;
    findings.finish(Format::Ofx, LAYOUT.to_owned(), None)
}

/// A transaction, before the statement's decimal mark, date order and signs are known.
struct Booked<'a> {
    record: &'a Record,
    date: DateCell<'a>,
    amount: Number,
}

fn booked<'a>(
    records: &'a [Record],
    findings: &mut Findings<'_>,
) -> Result<Vec<Booked<'a>>, ReadError> {
    let corrected: HashSet<&str> = records.iter().filter_map(Record::corrects).collect();
    let mut booked = Vec::new();
    for record in records {
        let is_undone = record.get("CORRECTACTION") == Some("DELETE")
            || record.get("CORRECTFITID").is_none()
                && record.get("FITID").is_some_and(|id| corrected.contains(id));
        if record.name == PENDING || record.is_type(&["HOLD"]) {
            findings.skip(record.line, "pending");
        } else if is_undone {
            findings.skip(record.line, "corrected or deleted by the bank");
        } else if CASHLESS.contains(&record.name.as_str()) {
            findings.skip(record.line, "moves securities, not money");
        } else if let Some(amount) = record.amount() {
            let read = Number::required(amount, record.line).and_then(|amount| {
                Ok(Booked {
                    record,
                    date: record.date()?,
                    amount,
                })
            });
            // Balances dressed as transactions often have no proper date or amount.
            match (read, record.texts().next().and_then(Summary::of)) {
                (Err(_), Some(summary)) if summary != Summary::Doubtful => {
                    findings.skip(record.line, Summary::REASON)
                }
                (read, _) => booked.push(read?),
            }
        } else {
            findings.skip(record.line, "no amount");
        }
    }
    Ok(booked)
}

/// The sign should say it all, but some banks leave it off or turn it round.
fn signs_are_wrong(booked: &[Booked<'_>]) -> bool {
    let positives = |types: &[&str]| {
        let typed = booked.iter().filter(|row| row.record.is_type(types));
        typed
            .filter(|row| row.amount.ungrouped().is_positive())
            .count()
    };
    let mut negatives = booked
        .iter()
        .filter(|row| row.amount.ungrouped().is_negative());
    // One positive purchase may be a refund.
    (positives(&["DEBIT"]) > 0 || positives(&["POS", "DIRECTDEBIT"]) > 1)
        && negatives.all(|row| {
            row.record
                .is_type(&["CREDIT", "DEP", "DIRECTDEP", "PAYMENT"])
        })
}

fn add_statement(
    statement: &Record,
    records: &[Record],
    options: &Options,
    findings: &mut Findings<'_>,
) -> Result<(), ReadError> {
    let booked = booked(records, findings)?;
    let mut marks = MarkEvidence::default();
    booked
        .iter()
        .for_each(|row| marks.see(&row.amount, row.record.line));
    let home = statement.get("CURDEF").and_then(Currency::named);
    let mark = marks.proven().or_else(|| {
        home.filter(|home| home.has_no_decimals())?;
        booked.iter().find_map(|row| row.amount.mark_if_whole())
    });
    let value = |number: &Number| mark.map_or(number.ungrouped(), |mark| number.value(mark));
    let order = require_order(
        booked.iter().map(|row| row.date),
        options.date_order,
        LAYOUT,
    )?;
    let types_rule = signs_are_wrong(&booked);
    if types_rule {
        findings.warn(
            "The file's debits are positive, so each row's type was used for its direction."
                .to_owned(),
        );
    }

    let mut account = AccountStatement {
        number: statement.get("ACCTID").map(str::to_owned),
        kind: kind(statement),
        currency: home.map(|currency| currency.code().to_owned()),
        ..AccountStatement::default()
    };
    let mut foreign = Vec::new();
    for Booked {
        record,
        date,
        amount,
    } in &booked
    {
        let mut row = row(record);
        row.date = date.written.read(order).unwrap_or_default();
        row.amount = if types_rule {
            let is_repayment = record.is_type(&["PAYMENT"])
                && (value(amount).is_negative() || account.kind == Some(AccountKind::Card));
            value(amount)
                .abs()
                .negated_if(record.is_type(&OUTGOING_TYPES) && !is_repayment)
        } else {
            value(amount)
        };
        // Under ORIGCURRENCY the amount is already converted; under CURRENCY it is not.
        match record
            .within("CURRENCY", "CURSYM")
            .and_then(Currency::named)
            .filter(|&currency| Some(currency) != home)
        {
            Some(currency) => foreign.push((currency, row)),
            None => findings.push_unless_balance(&mut account, row),
        }
    }

    // The balance is that of the day of the download, which says nothing of an earlier period.
    let as_of = statement.within("LEDGERBAL", "DTASOF").and_then(day);
    let period_end = statement
        .get("DTEND")
        .and_then(day)
        .and_then(|end| end.tomorrow().ok());
    if as_of >= account.rows.iter().map(|row| row.date).max()
        && period_end.is_none_or(|end| as_of <= Some(end))
    {
        account.closing_balance = statement
            .within("LEDGERBAL", "BALAMT")
            .and_then(Number::parse)
            .as_ref()
            .map(value);
        account.opening_balance = account.opening_balance.or(account
            .closing_balance
            .map(|closing| closing - account.net()));
    }
    findings.add_by_currency(account, foreign);
    Ok(())
}

fn kind(statement: &Record) -> Option<AccountKind> {
    match (
        statement.name.as_str(),
        statement
            .get("ACCTTYPE")
            .unwrap_or_default()
            .to_ascii_uppercase()
            .as_str(),
    ) {
        ("CCSTMTRS", _) | (_, "CREDITLINE" | "CREDITCARD") => Some(AccountKind::Card),
        ("LOANSTMTRS", _) => Some(AccountKind::Loan),
        (_, "CHECKING") => Some(AccountKind::Checking),
        (_, "SAVINGS" | "MONEYMRKT" | "CD") => Some(AccountKind::Savings),
        _ => None,
    }
}

fn row(record: &Record) -> Row {
    let mut texts = record.texts();
    let payee = texts
        .next()
        .or(record.get("INCOMETYPE"))
        .or(record.get("TRNTYPE"))
        .unwrap_or(&record.name);
    let other_account = record.get("ACCTID").filter(|_| record.is_type(&["XFER"]));
    let is_transfer = other_account.is_some() || TRADES.contains(&record.name.as_str());
    Row {
        line: record.line,
        payee: payee.to_owned(),
        note: texts
            .filter(|&text| text != payee)
            .collect::<Vec<_>>()
            .join(" "),
        bank_id: record.get("FITID").and_then(filled),
        transfer: is_transfer.then(|| Transfer {
            account: other_account.map(str::to_owned),
        }),
        ..Row::default()
    }
}

fn day(text: &str) -> Option<Date> {
    written(text)?.only_reading()
}

fn written(text: &str) -> Option<WrittenDate> {
    text.get(..8)
        .filter(|day| day.bytes().all(|b| b.is_ascii_digit()))
        .or(Some(text))
        .and_then(WrittenDate::parse)
}
