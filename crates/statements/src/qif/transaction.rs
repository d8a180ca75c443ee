//! Tells a QIF block's transactions from its other records, and makes rows of them.

use super::blocks::{Block, BlockKind};
use super::record::*;
use crate::builder::StatementBuilder;
use crate::currency::Currency;
use crate::date::{DateCell, is_date};
use crate::number::{Mark, Number, is_number};
use crate::skip_reason::SkipReason;
use crate::text::{is_one_of, non_empty, tidy};
use crate::{DateOrder, Decimal, ReadError, Row, Split, Transfer};

// Investment actions that move cash. Their amounts have no sign.
const ACTIONS_OUT: [&str; 6] = ["buy", "xout", "miscexp", "margint", "withdrwx", "cvrshrt"];
const ACTIONS_IN: [&str; 12] = [
    "cash", "sell", "xin", "div", "intinc", "miscinc", "cglong", "cgmid", "cgshort", "rtrncap",
    "contribx", "shtsell",
];

/// A transaction, before the file's decimal mark and date order are known.
pub struct QifTransaction<'a> {
    pub record: &'a QifRecord<'a>,
    pub date: DateCell<'a>,
    /// The total, or where there is none, the amounts of the splits.
    pub amounts: Vec<Number>,
    /// It is an investment action that takes cash out.
    is_negated: bool,
}

/// The block's transactions. Its other records are listed as skipped.
pub fn read_all<'a>(
    block: &'a Block<'a>,
    builder: &mut StatementBuilder<'_>,
) -> Result<Vec<QifTransaction<'a>>, ReadError> {
    let mut transactions = Vec::new();
    for record in &block.records {
        let line = record.line;
        let amounts = written_amounts(record);
        let date = written_date(record);
        // Beside a date, an unreadable amount is a fault to report and not a record to skip.
        let has_amount = if date.is_some() {
            !amounts.is_empty()
        } else {
            amounts.iter().any(|amount| is_number(amount))
        };
        if !has_amount {
            builder.skip(line, SkipReason::NoAmount);
            continue;
        }

        let action = match block.kind {
            BlockKind::Investments => record.get(ACTION),
            _ => None,
        };
        let is_negated = action.is_some_and(|action| is_one_of(action, &ACTIONS_OUT));
        let moves_cash = is_negated || action.is_none_or(|action| is_one_of(action, &ACTIONS_IN));
        if !moves_cash {
            builder.skip(line, SkipReason::MovesNoCash);
            continue;
        }

        let date = DateCell::required(line, date.unwrap_or_default(), parse_date)?;
        let amounts = amounts.iter().map(|amount| Number::required(amount, line));
        transactions.push(QifTransaction {
            record,
            date,
            amounts: amounts.collect::<Result<_, _>>()?,
            is_negated,
        });
    }
    Ok(transactions)
}

fn written_amounts<'a>(record: &QifRecord<'a>) -> Vec<&'a str> {
    let total = record
        .get_readable(TOTAL, Number::parse)
        .or_else(|| record.get(SECOND_TOTAL));
    match total {
        Some(total) => vec![total],
        None => record.all(SPLIT_AMOUNT).collect(),
    }
}

fn written_date<'a>(record: &QifRecord<'a>) -> Option<&'a str> {
    // Some banks put the date in the memo.
    let in_memo = || record.get(MEMO).filter(|memo| is_date(memo));
    record.get_readable(DATE, parse_date).or_else(in_memo)
}

impl QifTransaction<'_> {
    pub fn currency(&self) -> Option<Currency> {
        self.amounts.first()?.currency
    }

    pub fn has_dollar_sign(&self) -> bool {
        let amounts = written_amounts(self.record);
        amounts.iter().any(|amount| amount.contains('$'))
    }

    pub fn row(&self, mark: Mark, order: DateOrder, builder: &mut StatementBuilder<'_>) -> Row {
        let record = self.record;
        let total: Decimal = self.amounts.iter().map(|amount| amount.value(mark)).sum();
        let mut texts = [PAYEE, SECURITY, MEMO]
            .into_iter()
            .filter_map(|code| record.get(code));
        let filing = Filing::parse(record.get(CATEGORY).unwrap_or_default());
        let is_trade = record.get(SECURITY).is_some() && record.get(QUANTITY).is_some();
        let mut row = Row {
            line: record.line,
            date: self.date.read(order),
            amount: total.negated_if(self.is_negated),
            payee: tidy(texts.next().unwrap_or_default()),
            note: tidy(texts.next_back().unwrap_or_default()),
            category: filing.category,
            tags: filing.classes,
            transfer: filing.transfer.or_else(|| is_trade.then(Transfer::default)),
            ..Row::default()
        };
        add_splits(&mut row, splits(record, mark), builder);
        row
    }
}

fn add_splits(row: &mut Row, mut splits: Vec<Split>, builder: &mut StatementBuilder<'_>) {
    let sum: Decimal = splits.iter().map(|split| split.amount).sum();
    match splits.len() {
        0 => {}
        1 => {
            let only = splits.remove(0);
            row.category = row.category.take().or(only.category);
            row.tags.extend(only.tags);
            row.transfer = row.transfer.take().or(only.transfer);
        }
        _ if sum == row.amount => {
            row.category = None;
            // The category line of a split only repeats that of its first part.
            row.tags.retain(|tag| !splits[0].tags.contains(tag));
            row.transfer = None;
            row.splits = splits;
        }
        _ => builder.warn(format!(
            "Line {}: the splits do not add up to the total, so the row was kept whole.",
            row.line
        )),
    }
}

/// A split starts at its category, or at a second amount where it has none.
fn splits(record: &QifRecord<'_>, mark: Mark) -> Vec<Split> {
    let mut splits: Vec<Split> = Vec::new();
    let mut last_has_amount = false;
    for field in &record.fields {
        let starts_split = match field.code {
            SPLIT_CATEGORY => true,
            SPLIT_AMOUNT => splits.is_empty() || last_has_amount,
            SPLIT_MEMO => splits.is_empty(),
            _ => continue,
        };
        if starts_split {
            splits.push(Split::default());
            last_has_amount = false;
        }
        let Some(split) = splits.last_mut() else {
            continue;
        };
        match field.code {
            SPLIT_CATEGORY => {
                let filing = Filing::parse(field.value);
                split.category = filing.category;
                split.tags = filing.classes;
                split.transfer = filing.transfer;
            }
            SPLIT_AMOUNT => {
                let amount = Number::parse(field.value);
                split.amount = amount.map_or(Decimal::ZERO, |amount| amount.value(mark));
                last_has_amount = true;
            }
            _ => split.note = tidy(field.value),
        }
    }
    splits
}

/// Where a row or a split is filed.
struct Filing {
    category: Option<String>,
    transfer: Option<Transfer>,
    classes: Vec<String>,
}

impl Filing {
    /// `Food:Groceries/Class` is a category, and `[Savings]` is a transfer. Colons separate
    /// the classes, which Quicken now calls tags.
    fn parse(text: &str) -> Self {
        let classes_in = |filing: &str| {
            let classes = filing.split_once('/').map_or("", |(_, classes)| classes);
            classes.split(':').filter_map(non_empty).collect()
        };
        if let Some((account, rest)) = text.strip_prefix('[').and_then(|rest| rest.split_once(']'))
        {
            let account = non_empty(account);
            return Self {
                category: None,
                transfer: Some(Transfer { account }),
                classes: classes_in(rest),
            };
        }
        Self {
            category: text.split('/').next().and_then(non_empty),
            transfer: None,
            classes: classes_in(text),
        }
    }
}
