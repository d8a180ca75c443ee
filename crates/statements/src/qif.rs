//! Quicken Interchange Format: one field a line, with `^` after each record.

use crate::currency::Currency;
use crate::date::{DateCell, WrittenDate, require_order};
use crate::findings::Findings;
use crate::number::{Mark, MarkEvidence, Number};
use crate::text::{filled, is_blank, lines, quote, tidy};
use crate::words::Summary;
use crate::{
    AccountKind, AccountStatement, DateOrder, Decimal, Format, Options, ReadError, Row, Split,
    Statement, Transfer,
};

const LAYOUT: &str = "qif";

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Accounts,
    Transactions(Option<AccountKind>),
    Investments,
    /// Categories, prices, memorised payees and so on.
    List,
}

#[derive(Default)]
struct Record<'a> {
    line: u32,
    fields: Vec<(char, &'a str)>,
}

impl<'a> Record<'a> {
    fn all(&self, code: char) -> impl Iterator<Item = &'a str> {
        let fields = self.fields.iter();
        fields
            .filter(move |field| field.0 == code && !field.1.is_empty())
            .map(|field| field.1)
    }

    fn get(&self, code: char) -> Option<&'a str> {
        self.all(code).next()
    }

    /// Text that runs on to a second line can start with any code, so a readable field comes first.
    fn readable<T>(&self, code: char, read: fn(&str) -> Option<T>) -> Option<&'a str> {
        self.all(code)
            .find(|value| read(value).is_some())
            .or_else(|| self.get(code))
    }
}

/// The records under one `!` line.
struct Block<'a> {
    section: Section,
    records: Vec<Record<'a>>,
}

struct Transaction<'a> {
    record: &'a Record<'a>,
    date: DateCell<'a>,
    /// The total, or where there is none, the amounts of the splits.
    amounts: Vec<Number>,
    /// For investments, whose action gives the direction.
    negated: bool,
}

pub fn is_qif(head: &str) -> bool {
    let mut starts = lines(head).map(|(_, line)| line.trim_matches(is_blank).to_ascii_lowercase());
    let has_line = |wanted: fn(&str) -> bool| lines(head).any(|(_, line)| wanted(line.trim()));
    starts.any(|line| line.starts_with("!type:") || line == "!account")
        || has_line(|line| line == "^")
            && has_line(|line| line.strip_prefix('D').and_then(date).is_some())
}

pub fn read(text: &str, options: &Options) -> Result<Statement, ReadError> {
    let mut findings = Findings::new(options);
    let blocks = blocks(text, &mut findings)?;
    let mut accounts = Vec::new();
    let mut name = None;
    for block in &blocks {
        let kind = match block.section {
            // The last account named is the one whose transactions follow.
            Section::Accounts => {
                name = block
                    .records
                    .last()
                    .and_then(|record| filled(record.get('N')?));
                continue;
            }
            Section::List => {
                block.records.iter().for_each(|record| {
                    findings.skip(record.line, "a list entry, not a transaction")
                });
                continue;
            }
            Section::Investments => None,
            Section::Transactions(kind) => kind,
        };
        let mut transactions = Vec::new();
        for record in &block.records {
            transactions.extend(transaction(record, block.section, &mut findings)?);
        }
        accounts.push((
            AccountStatement {
                name: name.clone(),
                kind,
                ..AccountStatement::default()
            },
            transactions,
        ));
    }

    let all = || accounts.iter().flat_map(|(_, transactions)| transactions);
    let mut marks = MarkEvidence::default();
    let mut named = None;
    for transaction in all() {
        for amount in &transaction.amounts {
            marks.see(amount, transaction.record.line);
            named = named.or(amount.currency);
        }
    }
    let mark = marks.decimal_mark(named, options.currency.as_deref().and_then(Currency::named))?;
    let told = stated_order(text).or(options.date_order);
    let order = require_order(all().map(|transaction| transaction.date), told, LAYOUT)?;

    for (mut account, transactions) in accounts {
        let sign = transactions
            .iter()
            .find_map(|transaction| transaction.amounts[0].currency);
        account.currency = sign.map(|currency| currency.code().to_owned());
        for transaction in transactions {
            let mut row = row(&transaction, mark, &mut findings);
            row.date = transaction.date.written.read(order).unwrap_or_default();
            // Quicken names the account in its opening balance, as a transfer to itself.
            if account.name.is_none() && Summary::of(&row.payee) == Some(Summary::Opening) {
                account.name = row.transfer.take().and_then(|transfer| transfer.account);
            }
            findings.push_unless_balance(&mut account, row);
        }
        findings.add(account);
    }
    findings.finish(Format::Qif, LAYOUT.to_owned(), None)
}

fn stated_order(text: &str) -> Option<DateOrder> {
    let mut headers = lines(text)
        .map(|(_, line)| line.trim())
        .take_while(|line| line.starts_with('!'));
    headers.find_map(|line| match line.to_ascii_lowercase().as_str() {
        "!option:mdy" => Some(DateOrder::Mdy),
        "!option:dmy" => Some(DateOrder::Dmy),
        _ => None,
    })
}

fn blocks<'a>(text: &'a str, findings: &mut Findings<'_>) -> Result<Vec<Block<'a>>, ReadError> {
    let mut blocks = Vec::new();
    let mut block = Block {
        section: Section::Transactions(None),
        records: Vec::new(),
    };
    let mut in_record = false;
    for (line, text) in lines(text) {
        let text = text.trim_matches(is_blank);
        // The next record may start on the line of the `^`.
        in_record &= !text.starts_with('^');
        let mut letters = text.trim_start_matches('^').chars();
        let Some(code) = letters.next().map(|code| code.to_ascii_uppercase()) else {
            continue;
        };
        let value = letters.as_str().trim();
        if code == '!' {
            in_record = false;
            if let Some(section) = section(value) {
                blocks.push(std::mem::replace(
                    &mut block,
                    Block {
                        section,
                        records: Vec::new(),
                    },
                ));
            }
        } else {
            // A second date starts a record whose `^` was left out.
            let is_dated = |record: &Record<'_>| {
                record
                    .fields
                    .iter()
                    .rev()
                    .any(|&(code, text)| code == 'D' && date(text).is_some())
            };
            if !in_record
                || code == 'D'
                    && date(value).is_some()
                    && block.records.last().is_some_and(is_dated)
            {
                findings.count_row()?;
                block.records.push(Record {
                    line,
                    fields: Vec::new(),
                });
            }
            in_record = true;
            if let Some(record) = block.records.last_mut() {
                record.fields.push((code, value));
            }
        }
    }
    blocks.push(block);
    Ok(blocks)
}

fn section(header: &str) -> Option<Section> {
    let header = header.to_lowercase();
    if header == "account" {
        return Some(Section::Accounts);
    }
    Some(
        match header.strip_prefix("type")?.trim_start_matches([':', ' ']) {
            "cash" => Section::Transactions(Some(AccountKind::Cash)),
            "ccard" => Section::Transactions(Some(AccountKind::Card)),
            "oth l" => Section::Transactions(Some(AccountKind::Loan)),
            "invst" | "port" => Section::Investments,
            "cat" | "class" | "memorized" | "security" | "prices" | "tag" | "budget"
            | "invitem" | "template" => Section::List,
            _ => Section::Transactions(None),
        },
    )
}

/// A date, perhaps with text stuck to its end.
fn date(text: &str) -> Option<WrittenDate> {
    let digits = || text.split(char::is_alphabetic).next();
    WrittenDate::parse_expected(text).or_else(|| WrittenDate::parse(digits()?))
}

fn transaction<'a>(
    record: &'a Record<'a>,
    section: Section,
    findings: &mut Findings<'_>,
) -> Result<Option<Transaction<'a>>, ReadError> {
    let line = record.line;
    let total = record
        .readable('T', Number::parse)
        .or_else(|| record.get('U'));
    let amounts: Vec<&str> = total.map_or_else(|| record.all('$').collect(), |total| vec![total]);
    // Some banks put the date in the memo.
    let in_memo = || {
        record
            .get('M')
            .filter(|memo| WrittenDate::parse(memo).is_some())
    };
    let dated = record.readable('D', date).or_else(in_memo);
    if !amounts
        .iter()
        .any(|amount| dated.is_some() || Number::parse(amount).is_some())
    {
        findings.skip(line, "no amount");
        return Ok(None);
    }
    let action = record
        .get('N')
        .filter(|_| section == Section::Investments)
        .unwrap_or("cash")
        .to_ascii_lowercase();
    let negated = match action.as_str() {
        "buy" | "xout" | "miscexp" | "margint" | "withdrwx" | "cvrshrt" => true,
        "cash" | "sell" | "xin" | "div" | "intinc" | "miscinc" | "cglong" | "cgmid" | "cgshort"
        | "rtrncap" | "contribx" | "shtsell" => false,
        _ => {
            findings.skip(line, "does not change the account's cash");
            return Ok(None);
        }
    };
    let text = dated.unwrap_or_default();
    let written =
        date(text).ok_or_else(|| ReadError::at(line, format!("{} is not a date", quote(text))))?;
    Ok(Some(Transaction {
        record,
        date: DateCell {
            line,
            text,
            written,
        },
        amounts: amounts
            .iter()
            .map(|amount| Number::required(amount, line))
            .collect::<Result<_, _>>()?,
        negated,
    }))
}

fn row(transaction: &Transaction<'_>, mark: Mark, findings: &mut Findings<'_>) -> Row {
    let record = transaction.record;
    let mut texts = ['P', 'Y', 'M']
        .into_iter()
        .filter_map(|code| record.get(code));
    let (category, transfer) = category(record.get('L').unwrap_or_default());
    let is_trade = record.get('Y').is_some() && record.get('Q').is_some();
    let total: Decimal = transaction
        .amounts
        .iter()
        .map(|amount| amount.value(mark))
        .sum();
    let mut row = Row {
        line: record.line,
        amount: total.negated_if(transaction.negated),
        payee: tidy(texts.next().unwrap_or_default()),
        note: tidy(texts.next_back().unwrap_or_default()),
        category,
        transfer: transfer.or_else(|| is_trade.then(Transfer::default)),
        ..Row::default()
    };
    let mut splits = splits(record, mark);
    if splits.len() == 1 {
        let only = splits.remove(0);
        (row.category, row.transfer) = (
            row.category.or(only.category),
            row.transfer.or(only.transfer),
        );
    } else if splits.iter().map(|split| split.amount).sum::<Decimal>() == row.amount
        && !splits.is_empty()
    {
        (row.category, row.transfer, row.splits) = (None, None, splits);
    } else if !splits.is_empty() {
        findings.warn(format!(
            "Line {}: the splits do not add up to the total, so the row was kept whole.",
            row.line
        ));
    }
    row
}

fn splits(record: &Record<'_>, mark: Mark) -> Vec<Split> {
    let mut splits = Vec::<Split>::new();
    let mut has_amount = true;
    for &(code, value) in record
        .fields
        .iter()
        .filter(|(code, _)| matches!(code, 'S' | 'E' | '$'))
    {
        if code == 'S' || splits.is_empty() || code == '$' && has_amount {
            splits.push(Split::default());
            has_amount = false;
        }
        let Some(split) = splits.last_mut() else {
            continue;
        };
        match code {
            'S' => (split.category, split.transfer) = category(value),
            'E' => split.note = tidy(value),
            _ => {
                (split.amount, has_amount) = (
                    Number::parse(value).map_or(Decimal::ZERO, |n| n.value(mark)),
                    true,
                )
            }
        }
    }
    splits
}

/// `Food:Groceries/Class` is a category, and `[Savings]` is a transfer.
fn category(text: &str) -> (Option<String>, Option<Transfer>) {
    match text.strip_prefix('[').and_then(|text| text.split_once(']')) {
        Some((account, _)) => (
            None,
            Some(Transfer {
                account: filled(account),
            }),
        ),
        None => (text.split('/').next().and_then(filled), None),
    }
}
