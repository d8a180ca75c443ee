//! OFX and QFX, both the SGML of version 1 and the XML of version 2.

use jiff::civil::Date;

use crate::currency::Currency;
use crate::date::WrittenDate;
use crate::findings::Findings;
use crate::number::{MarkEvidence, Number};
use crate::tags::{Tag, tags};
use crate::text::{filled, quote, tidy};
use crate::{AccountKind, AccountStatement, Format, Options, ReadError, Row, Statement, Transfer};

const STATEMENTS: [&str; 4] = ["STMTRS", "CCSTMTRS", "INVSTMTRS", "LOANSTMTRS"];
const CASH_RECORDS: [&str; 6] =
    ["STMTTRN", "LOANSTMTTRN", "INCOME", "INVEXPENSE", "MARGININTEREST", "RETOFCAP"];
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
const CASHLESS: [&str; 6] = ["REINVEST", "TRANSFER", "SPLIT", "JRNLSEC", "JRNLFUND", "CLOSUREOPT"];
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
        Self { line: tag.line, name: tag.name, fields: Vec::new() }
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.fields
            .iter()
            .find(|(key, value)| key == name && !value.is_empty())
            .map(|(_, value)| value.as_str())
    }

    /// A field among the few that follow the opening of `group`.
    fn within(&self, group: &str, name: &str) -> Option<&str> {
        let mut fields = self.fields.iter().skip_while(|(key, _)| key != group).take(4);
        fields.find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    fn amount(&self) -> Option<&str> {
        self.get("TRNAMT").or_else(|| self.get("TOTAL"))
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
            add_statement(&statement, &records, &mut findings)?;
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
    add_statement(&statement, &records, &mut findings)?;
    findings.finish(Format::Ofx, "ofx".to_owned(), None)
}

fn add_statement(
    statement: &Record,
    records: &[Record],
    findings: &mut Findings<'_>,
) -> Result<(), ReadError> {
    let mut booked = Vec::new();
    let mut marks = MarkEvidence::default();
    for record in records {
        if record.name == PENDING || record.is_type(&["HOLD"]) {
            findings.skip(record.line, "pending");
        } else if CASHLESS.contains(&record.name.as_str()) {
            findings.skip(record.line, "moves securities, not money");
        } else if let Some(amount) = record.amount() {
            let amount = Number::required(amount, record.line)?;
            marks.see(&amount, record.line);
            booked.push((record, amount));
        } else {
            findings.skip(record.line, "no amount");
        }
    }
    let value =
        |number: &Number| marks.proven().map_or(number.ungrouped(), |mark| number.value(mark));

    // The sign should say it all, but some banks leave it off or turn it round.
    let debits = || {
        booked
            .iter()
            .filter(|(record, _)| record.is_type(&["DEBIT"]))
            .map(|(_, amount)| value(amount))
    };
    let negatives = || booked.iter().filter(|(_, amount)| value(amount).is_negative());
    let types_rule = debits().any(|amount| amount.is_positive())
        && negatives().all(|(record, _)| record.is_type(&["CREDIT"]));
    if types_rule {
        findings.warn(
            "The file's debits are positive, so each row's type was used for its direction."
                .to_owned(),
        );
    }

    let home = statement.get("CURDEF").and_then(Currency::named);
    let mut account = AccountStatement {
        number: statement.get("ACCTID").map(str::to_owned),
        kind: kind(statement),
        currency: home.map(|currency| currency.code().to_owned()),
        ..AccountStatement::default()
    };
    let mut foreign = Vec::new();
    for (record, amount) in &booked {
        let mut row = row(record)?;
        row.amount = if types_rule {
            value(amount).abs().negated_if(record.is_type(&OUTGOING_TYPES))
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
    let period_end = statement.get("DTEND").and_then(day).and_then(|end| end.tomorrow().ok());
    if as_of >= account.rows.iter().map(|row| row.date).max()
        && period_end.is_none_or(|end| as_of <= Some(end))
    {
        account.closing_balance =
            statement.within("LEDGERBAL", "BALAMT").and_then(Number::parse).as_ref().map(value);
        account.opening_balance = account
            .opening_balance
            .or(account.closing_balance.map(|closing| closing - account.net()));
    }
    findings.add_by_currency(account, foreign);
    Ok(())
}

fn kind(statement: &Record) -> Option<AccountKind> {
    match (
        statement.name.as_str(),
        statement.get("ACCTTYPE").unwrap_or_default().to_ascii_uppercase().as_str(),
    ) {
        ("CCSTMTRS", _) | (_, "CREDITLINE" | "CREDITCARD") => Some(AccountKind::Card),
        ("LOANSTMTRS", _) => Some(AccountKind::Loan),
        (_, "CHECKING") => Some(AccountKind::Checking),
        (_, "SAVINGS" | "MONEYMRKT" | "CD") => Some(AccountKind::Savings),
        _ => None,
    }
}

fn row(record: &Record) -> Result<Row, ReadError> {
    let dates = || {
        ["DTPOSTED", "DTTRADE", "DTUSER", "DTAVAIL"].into_iter().filter_map(|name| record.get(name))
    };
    let not_a_date = || {
        ReadError::at(
            record.line,
            format!("{} is not a date", quote(dates().next().unwrap_or_default())),
        )
    };
    let mut texts = ["NAME", "EXTDNAME", "MEMO"].into_iter().filter_map(|name| record.get(name));
    let payee =
        texts.next().or(record.get("INCOMETYPE")).or(record.get("TRNTYPE")).unwrap_or(&record.name);
    let other_account = record.get("ACCTID").filter(|_| record.is_type(&["XFER"]));
    let is_transfer = other_account.is_some() || TRADES.contains(&record.name.as_str());
    Ok(Row {
        line: record.line,
        date: dates().find_map(day).ok_or_else(not_a_date)?,
        payee: payee.to_owned(),
        note: texts.filter(|&text| text != payee).collect::<Vec<_>>().join(" "),
        bank_id: record.get("FITID").and_then(filled),
        transfer: is_transfer.then(|| Transfer { account: other_account.map(str::to_owned) }),
        ..Row::default()
    })
}

fn day(text: &str) -> Option<Date> {
    text.get(..8)
        .filter(|day| day.bytes().all(|b| b.is_ascii_digit()))
        .or(Some(text))
        .and_then(WrittenDate::parse)?
        .only_reading()
}
