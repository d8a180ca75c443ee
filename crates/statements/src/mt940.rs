//! SWIFT MT940 statements and MT942 interim reports.

use jiff::civil::Date;

use crate::currency::Currency;
use crate::date::{civil, full_year};
use crate::findings::Findings;
use crate::number::Number;
use crate::text::{self, append, filled, is_blank, quote, tidy};
use crate::{AccountStatement, Decimal, Format, Options, ReadError, Row, Statement};

/// A line of this many characters was cut by the format, perhaps inside a word.
const FULL_LINE: usize = 60;
/// The codes of `/CODE/value` narratives.
const CODES: [&str; 22] = [
    "NAME", "REMI", "CNTP", "EREF", "MARF", "CSID", "BENM", "ORDP", "ADDR", "IBAN", "BIC", "TRTP",
    "ISDT", "PREF", "PURP", "RTRN", "ULTC", "ULTD", "ID", "ACCW", "CDTRREF", "SVCL",
];

struct Field<'a> {
    line: u32,
    tag: &'a str,
    lines: Vec<&'a str>,
}

/// Home-banking exports may end their lines with "@@".
fn lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    text::lines(text).flat_map(|(line, text)| text.split("@@").map(move |part| (line, part)))
}

pub fn is_mt940(head: &str) -> bool {
    let has = |wanted: &[&str]| {
        lines(head).any(|(_, line)| tagged(line).is_some_and(|(tag, _)| wanted.contains(&tag)))
    };
    has(&["20", "25"]) && has(&["60F", "60M", "61"])
}

/// The tag that starts a line, and the rest of the line.
fn tagged(line: &str) -> Option<(&str, &str)> {
    let line = line.rsplit("{4:").next()?.trim_start_matches(is_blank);
    let (tag, value) = line.strip_prefix(':')?.split_once(':')?;
    let number = tag
        .strip_suffix(|c: char| c.is_ascii_uppercase())
        .unwrap_or(tag);
    // A narrative's line can start with the end of a time, such as ":12:30".
    let known = [
        "20", "21", "25", "28", "34", "60", "61", "62", "64", "65", "86", "90",
    ]
    .contains(&number);
    (known || tag == "13D" || tag == "NS").then_some((tag, value))
}

fn fields(text: &str) -> impl Iterator<Item = Field<'_>> {
    let mut lines = lines(text).peekable();
    std::iter::from_fn(move || {
        let (line, (tag, value)) = lines.find_map(|(line, text)| Some((line, tagged(text)?)))?;
        let mut field = Field {
            line,
            tag,
            lines: vec![value],
        };
        let continues = |text: &str| {
            tagged(text).is_none() && text.trim_matches(is_blank) != "-" && !text.starts_with("-}")
        };
        while let Some((_, text)) = lines.next_if(|(_, text)| continues(text)) {
            field.lines.push(text);
        }
        Some(field)
    })
}

pub fn read(text: &str, options: &Options) -> Result<Statement, ReadError> {
    let mut findings = Findings::new(options);
    let mut account = AccountStatement::default();
    let mut after_row = false;
    for field in fields(text) {
        let value = field.lines[0].trim();
        match field.tag {
            "25" | "25P" => {
                findings.add(account);
                // A report with no balances may name its currency only after the account number.
                let suffix = value.rsplit(|c: char| !c.is_ascii_uppercase()).next();
                let currency = suffix
                    .filter(|code| code.len() == 3)
                    .and_then(Currency::named);
                account = AccountStatement {
                    number: filled(value),
                    currency: currency.map(|currency| currency.code().to_owned()),
                    ..AccountStatement::default()
                };
            }
            "34F" => {
                account.currency = value
                    .get(..3)
                    .and_then(Currency::named)
                    .map(|found| found.code().to_owned())
            }
            "60F" | "60M" | "60" => {
                let number = account.number.clone();
                findings.add(account);
                let (currency, opening_balance) = balance(value);
                account = AccountStatement {
                    number,
                    currency,
                    opening_balance,
                    ..AccountStatement::default()
                };
            }
            "62F" | "62M" | "62" => {
                let (currency, closing) = balance(value);
                (account.currency, account.closing_balance) =
                    (account.currency.or(currency), closing);
            }
            "61" => {
                findings.count_row()?;
                let unreadable =
                    || ReadError::at(field.line, format!("{} is not a transaction", quote(value)));
                // The line may be wrapped before its amount.
                let rejoined = || {
                    let (start, more) = field.lines.split_at_checked(2)?;
                    row(field.line, &start.concat(), more)
                };
                let (row, booked) = row(field.line, value, &field.lines[1..])
                    .or_else(rejoined)
                    .ok_or_else(unreadable)?;
                if booked {
                    account.rows.push(row)
                } else {
                    findings.skip(field.line, "pending")
                }
                after_row = booked;
            }
            "86" => {
                if let Some(row) = account.rows.last_mut().filter(|_| after_row) {
                    describe(row, &field.lines);
                }
            }
            _ => {}
        }
        after_row &= matches!(field.tag, "61" | "86" | "NS");
    }
    if account.opening_balance.is_some() && account.closing_balance.is_none() {
        findings.warn(
            "The last statement has no closing balance, so the file may be cut short.".to_owned(),
        );
    }
    findings.add(account);
    let mut statement = findings.finish(Format::Mt940, "mt940".to_owned(), None)?;
    // A row that names no party takes its narrative as the payee.
    for row in statement
        .accounts
        .iter_mut()
        .flat_map(|account| &mut account.rows)
        .filter(|row| row.payee.is_empty())
    {
        row.payee = std::mem::take(&mut row.note);
    }
    Ok(statement)
}

/// The currency and amount of `C260131EUR1234,56`.
fn balance(text: &str) -> (Option<String>, Option<Decimal>) {
    let rest = text.get(7..).unwrap_or_default();
    let currency = rest
        .get(..3)
        .filter(|code| code.bytes().all(|b| b.is_ascii_uppercase()));
    let amount = amount(rest.trim_start_matches(char::is_alphabetic))
        .map(|(size, _)| size.negated_if(text.starts_with('D')));
    (currency.map(str::to_owned), amount)
}

fn amount(text: &str) -> Option<(Decimal, &str)> {
    let text = text.trim_start();
    let (digits, rest) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit() && c != ',' && c != '.')
            .unwrap_or(text.len()),
    );
    Some((
        Number::parse(digits.trim_end_matches(','))?.ungrouped(),
        rest,
    ))
}

/// Reads `YYMMDD[MMDD]<mark>[funds code]<amount><type><reference>[//bank's reference]`, and says whether it is booked.
fn row(line: u32, text: &str, more: &[&str]) -> Option<(Row, bool)> {
    let (valued, rest) = text.trim().split_at_checked(6)?;
    let (entered, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    let rest = rest.trim_start();
    let mark = ["RC", "RD", "EC", "ED", "C", "D"]
        .into_iter()
        .find(|mark| rest.starts_with(mark))?;
    let (size, rest) =
        amount(rest[mark.len()..].trim_start_matches(|c: char| c.is_ascii_alphabetic()))?;
    let row = Row {
        line,
        date: booking_day(valued, entered)?,
        amount: size.negated_if(matches!(mark, "D" | "RC" | "ED")),
        note: tidy(&more.join(" ")),
        bank_id: rest
            .split_once("//")
            .and_then(|(_, id)| filled(id))
            .filter(|id| id != "NONREF"),
        ..Row::default()
    };
    Some((row, !mark.starts_with('E')))
}

/// The entry date has no year, and near New Year it is not that of the value date.
fn booking_day(valued: &str, entered: &str) -> Option<Date> {
    let pair = |text: &str, at: usize| text.get(at..at + 2)?.parse::<u32>().ok();
    // Interest is valued on 30 February by banks that count every month as 30 days.
    let day = |year, month, day: u32| {
        civil(year, month, day).or_else(|| {
            (28..=29).rev().find_map(|last| {
                civil(year, month, last).filter(|_| month == 2 && (29..=30).contains(&day))
            })
        })
    };
    let (year, month) = (full_year(valued.get(..2)?)?, pair(valued, 2)?);
    let booked = || {
        let start = entered.len().checked_sub(4)?;
        let entry_month = pair(entered, start)?;
        day(
            year + u32::from(month > entry_month + 6) - u32::from(entry_month > month + 6),
            entry_month,
            pair(entered, start + 2)?,
        )
    };
    booked().or_else(|| day(year, month, pair(valued, 4)?))
}

/// Takes the payee and the note from a `:86:` narrative.
fn describe(row: &mut Row, lines: &[&str]) {
    let joined = lines.concat();
    let (name, note) = numbered(joined.trim())
        .or_else(|| coded(joined.trim()))
        .unwrap_or_else(|| {
            let gap = |line: &str| if line.len() >= FULL_LINE { "" } else { " " };
            (
                lines.iter().flat_map(|line| [*line, gap(line)]).collect(),
                String::new(),
            )
        });
    append(
        if row.payee.is_empty() {
            &mut row.payee
        } else {
            &mut row.note
        },
        &name,
    );
    if let Some(note) = filled(&note) {
        row.note = note;
    }
}

/// `166?00Transfer?20Rent?32Name`, with whatever separator follows the three-digit code.
fn numbered(text: &str) -> Option<(String, String)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let separator = rest.chars().next().filter(|&c| "?~<>^".contains(c))?;
    let (mut kind, mut name, mut note) = (String::new(), String::new(), String::new());
    for (code, value) in rest
        .split(separator)
        .filter_map(|part| part.split_at_checked(2))
    {
        match code.parse::<u8>() {
            Ok(0) => kind.push_str(value),
            Ok(20..=29 | 60..=63) => note.push_str(value),
            Ok(32 | 33) => name.push_str(value),
            _ => {}
        }
    }
    let purpose = note
        .split_once("SVWZ+")
        .map_or(note.as_str(), |(_, purpose)| purpose);
    Some((name, filled(purpose).unwrap_or(kind)))
}

/// `/NAME/Someone/REMI/Rent`.
fn coded(text: &str) -> Option<(String, String)> {
    let parts: Vec<&str> = text.strip_prefix('/')?.split('/').collect();
    let values = |code: &'static str| {
        parts
            .iter()
            .copied()
            .skip_while(move |&part| part != code)
            .skip(1)
            .take_while(|part| !CODES.contains(part))
    };
    let name = values("NAME").next().or_else(|| values("CNTP").nth(2));
    let note: Vec<&str> = values("REMI")
        .filter(|part| !["", "USTD", "STRD", "CUR"].contains(part))
        .collect();
    (name.is_some() || !note.is_empty())
        .then(|| (name.unwrap_or_default().to_owned(), note.join("/")))
}
