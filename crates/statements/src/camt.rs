//! ISO 20022 statements (camt.053), reports (052) and notifications (054), in any version.

use quick_xml::events::{BytesStart, Event};

use crate::currency::Currency;
use crate::date::WrittenDate;
use crate::findings::Findings;
use crate::number::Number;
use crate::tags::unescape;
use crate::text::{LineCounter, filled, quote, tidy};
use crate::{
    AccountKind, AccountStatement, Decimal, Format, Options, ReadError, Row, Split, Statement,
};

const STATEMENTS: [&str; 3] = ["Stmt", "Rpt", "Ntfctn"];
/// Where an entry's date may be, the best first.
const DATES: [&str; 6] = [
    "BookgDt/Dt",
    "BookgDt/DtTm",
    "ValDt/Dt",
    "ValDt/DtTm",
    "NtryDtls/TxDtls/RltdDts/TxDtTm",
    "NtryDtls/TxDtls/RltdDts/AccptncDtTm",
];
const MAX_DEPTH: usize = 64;

#[derive(Default)]
struct Element {
    line: u32,
    name: String,
    text: String,
    currency: Option<Currency>,
    children: Vec<Element>,
}

impl Element {
    fn new(start: &BytesStart<'_>, line: u32) -> Self {
        let currency = start
            .try_get_attribute("Ccy")
            .ok()
            .flatten()
            .and_then(|code| Currency::named(&code.value));
        Self {
            line,
            name: start.local_name().into_inner().to_owned(),
            currency,
            ..Self::default()
        }
    }

    fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    fn find(&self, path: &str) -> Option<&Self> {
        path.split('/').try_fold(self, |element, name| {
            element.children.iter().find(|child| child.name == name)
        })
    }

    /// The text at the first of these paths that has any.
    fn text(&self, paths: &[&str]) -> Option<&str> {
        paths
            .iter()
            .filter_map(|path| self.find(path))
            .map(|element| element.text.trim())
            .find(|text| !text.is_empty())
    }

    fn is_reversal(&self) -> bool {
        matches!(self.text(&["RvslInd"]), Some("true" | "1"))
    }

    /// The direction as booked. That of a reversal should already be turned round.
    fn is_debit(&self) -> Option<bool> {
        self.text(&["CdtDbtInd"])
            .map(|mark| mark.starts_with(['D', 'd']))
    }

    fn signed(&self, number: Number) -> Decimal {
        self.is_debit().map_or(number.ungrouped(), |debit| {
            number.ungrouped().abs().negated_if(debit)
        })
    }
}

/// The statement being read.
#[derive(Default)]
struct Open {
    account: AccountStatement,
    currency: Option<Currency>,
    balances: Vec<Element>,
    rows: Vec<(Option<Currency>, Row)>,
    /// The places in `rows` of the entries marked as reversals.
    reversals: Vec<usize>,
}

pub fn read(text: &str, options: &Options) -> Result<Statement, ReadError> {
    let mut findings = Findings::new(options);
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let mut lines = LineCounter::new(text);
    let (mut path, mut open) = (Vec::<Element>::new(), Open::default());
    loop {
        let line = lines.line_at(reader.buffer_position() as usize);
        let damaged =
            |_| ReadError::Damaged(format!("the XML is not well formed near line {line}"));
        match (reader.read_event().map_err(damaged)?, path.last_mut()) {
            (Event::Start(start), _) => path.push(Element::new(&start, line)),
            (Event::Text(text), Some(element)) if element.children.is_empty() => {
                element.text.push_str(&text)
            }
            (Event::CData(text), Some(element)) => element.text.push_str(&text),
            (Event::GeneralRef(name), Some(element)) => {
                element.text.push_str(&unescape(&format!("&{};", &*name)))
            }
            (Event::End(_), _) => {
                let Some(element) = path.pop() else { continue };
                // Entries are read and dropped one by one, so a long file takes little memory.
                match path.last_mut() {
                    _ if STATEMENTS.contains(&element.name.as_str()) => {
                        std::mem::take(&mut open).close(&mut findings)
                    }
                    Some(parent) if STATEMENTS.contains(&parent.name.as_str()) => {
                        open.take(element, &mut findings)?
                    }
                    Some(parent) => parent.children.push(element),
                    None => {}
                }
            }
            (Event::Eof, Some(_)) => return Err(ReadError::cut_short()),
            (Event::Eof, None) => return findings.finish(Format::Camt, "camt".to_owned(), None),
            _ => {}
        }
        if path.len() > MAX_DEPTH {
            return Err(ReadError::Damaged(
                "the XML is nested too deeply".to_owned(),
            ));
        }
    }
}

impl Open {
    fn take(&mut self, element: Element, findings: &mut Findings<'_>) -> Result<(), ReadError> {
        match element.name.as_str() {
            "Acct" => {
                self.account.number = element
                    .text(&["Id/IBAN", "Id/Othr/Id", "Id/BBAN", "Id/PrtryAcct/Id"])
                    .and_then(filled);
                self.account.name = element.text(&["Nm"]).and_then(filled);
                self.currency = element.text(&["Ccy"]).and_then(Currency::named);
                self.account.kind = match element.text(&["Tp/Cd"]) {
                    Some("CACC") => Some(AccountKind::Checking),
                    Some("SVGS") => Some(AccountKind::Savings),
                    Some("CARD") => Some(AccountKind::Card),
                    Some("LOAN") => Some(AccountKind::Loan),
                    _ => None,
                };
            }
            "Bal" => self.balances.push(element),
            "Ntry" => match element.text(&["Sts/Cd", "Sts/Prtry", "Sts"]) {
                Some("PDNG" | "FUTR") => findings.skip(element.line, "pending"),
                Some("INFO") => findings.skip(element.line, "for information, not booked"),
                _ => {
                    findings.count_row()?;
                    self.reversals
                        .extend(element.is_reversal().then_some(self.rows.len()));
                    self.rows.push((
                        element.find("Amt").and_then(|amount| amount.currency),
                        row(&element)?,
                    ));
                }
            },
            _ => {}
        }
        Ok(())
    }

    /// Some banks give a reversal the direction of the entry that it undoes. Only the balances show it.
    fn turn_reversals(&mut self) {
        let net: Decimal = self.rows.iter().map(|(_, row)| row.amount).sum();
        let reversed: Decimal = self
            .reversals
            .iter()
            .map(|&at| self.rows[at].1.amount)
            .sum();
        let turned = self
            .account
            .opening_balance
            .map(|opening| opening + net - reversed - reversed);
        if reversed.is_zero() || turned.is_none() || turned != self.account.closing_balance {
            return;
        }
        for &at in &self.reversals {
            let row = &mut self.rows[at].1;
            row.amount = -row.amount;
            row.splits
                .iter_mut()
                .for_each(|split| split.amount = -split.amount);
        }
    }

    fn close(mut self, findings: &mut Findings<'_>) {
        let home = self.currency.or_else(|| self.rows.first()?.0);
        let balance = |codes: [&str; 2]| {
            self.balances.iter().find_map(|balance| {
                let amount = balance
                    .find("Amt")
                    .filter(|amount| amount.currency.or(home) == home)?;
                balance
                    .text(&["Tp/CdOrPrtry/Cd", "Tp/Cd"])
                    .filter(|code| codes.contains(code))?;
                Some(balance.signed(Number::parse(amount.text.trim())?))
            })
        };
        self.account.opening_balance = balance(["OPBD", "PRCD"]);
        self.account.closing_balance = balance(["CLBD", "CLSG"]);
        self.account.currency = home.map(|currency| currency.code().to_owned());
        self.turn_reversals();
        let mut foreign = Vec::new();
        for (currency, row) in self.rows {
            match currency.filter(|&currency| Some(currency) != home) {
                Some(currency) => foreign.push((currency, row)),
                None => self.account.rows.push(row),
            }
        }
        findings.add_by_currency(self.account, foreign);
    }
}

fn row(entry: &Element) -> Result<Row, ReadError> {
    let line = entry.line;
    let amount = entry.signed(Number::required(
        entry.text(&["Amt"]).unwrap_or_default(),
        line,
    )?);
    let written = entry.text(&DATES).unwrap_or_default();
    let date = WrittenDate::parse(written.get(..10).unwrap_or(written))
        .and_then(|date| date.only_reading());
    let date =
        date.ok_or_else(|| ReadError::at(line, format!("{} is not a date", quote(written))))?;

    let details: Vec<&Element> = entry
        .all("NtryDtls")
        .flat_map(|details| details.all("TxDtls"))
        .collect();
    let only = details.first().filter(|_| details.len() == 1);
    // A reversal keeps the parties of the payment that it undoes.
    let was_paid = amount.is_negative() != entry.is_reversal();
    let texts = [
        only.and_then(|detail| party(detail, was_paid)),
        only.and_then(|detail| remittance(detail)),
        entry.text(&["AddtlNtryInf"]).and_then(filled),
    ];
    let mut texts = texts.into_iter().flatten();
    Ok(Row {
        line,
        date,
        amount,
        payee: texts
            .next()
            .unwrap_or_else(|| tidy(entry.text(&["BkTxCd/Prtry/Cd"]).unwrap_or_default())),
        note: texts.next().unwrap_or_default(),
        bank_id: entry
            .text(&["AcctSvcrRef", "NtryDtls/TxDtls/Refs/AcctSvcrRef", "NtryRef"])
            .and_then(filled),
        splits: batch(&details, amount).unwrap_or_default(),
        ..Row::default()
    })
}

/// The payments in a batch entry, if they add up to it.
fn batch(details: &[&Element], total: Decimal) -> Option<Vec<Split>> {
    let split = |detail: &&Element| {
        let size =
            Number::parse(detail.text(&["Amt", "AmtDtls/TxAmt/Amt", "AmtDtls/InstdAmt/Amt"])?)?
                .ungrouped()
                .abs();
        let debit = detail.is_debit().unwrap_or(total.is_negative());
        let note = party(detail, debit)
            .into_iter()
            .chain(remittance(detail))
            .collect::<Vec<_>>()
            .join(": ");
        Some(Split {
            amount: size.negated_if(debit),
            note,
            ..Split::default()
        })
    };
    let splits: Vec<Split> = details.iter().map(split).collect::<Option<_>>()?;
    (splits.len() > 1 && splits.iter().map(|split| split.amount).sum::<Decimal>() == total)
        .then_some(splits)
}

fn party(detail: &Element, was_paid: bool) -> Option<String> {
    let roles = if was_paid {
        ["Cdtr", "UltmtCdtr"]
    } else {
        ["Dbtr", "UltmtDbtr"]
    };
    roles.iter().find_map(|role| {
        filled(
            detail
                .find("RltdPties")?
                .find(role)?
                .text(&["Nm", "Pty/Nm"])?,
        )
    })
}

fn remittance(detail: &Element) -> Option<String> {
    let lines = detail
        .all("RmtInf")
        .flat_map(|remittance| remittance.all("Ustrd"))
        .map(|line| line.text.as_str());
    filled(&lines.collect::<Vec<_>>().join(" ")).or_else(|| {
        filled(detail.text(&[
            "AddtlTxInf",
            "RmtInf/Strd/AddtlRmtInf",
            "RmtInf/Strd/CdtrRefInf/Ref",
        ])?)
    })
}
