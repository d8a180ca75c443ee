//! Makes accounts of the blocks of a QIF file.

use super::blocks::{Block, BlockKind};
use super::record::{ACCOUNT_NAME, DATE, parse_date};
use super::transaction::QifTransaction;
use super::{blocks, transaction};
use crate::builder::StatementBuilder;
use crate::date::require_order;
use crate::decimal_mark::MarkEvidence;
use crate::number::Mark;
use crate::skip_reason::SkipReason;
use crate::text::{is_blank, lines, non_empty};
use crate::words::Summary;
use crate::{AccountKind, AccountStatement, DateOrder, Format, Options, ReadError, Statement};

const LAYOUT: &str = "qif";

/// One block of transactions, and the account that they belong to.
struct QifAccount<'a> {
    name: Option<String>,
    kind: Option<AccountKind>,
    transactions: Vec<QifTransaction<'a>>,
}

pub fn is_qif(head: &str) -> bool {
    let has_header = lines(head).any(|line| {
        let line = line.text.trim_matches(is_blank).to_ascii_lowercase();
        line.starts_with("!type:") || line == "!account"
    });
    let ends_a_record = lines(head).any(|line| line.text.trim() == "^");
    let has_date = lines(head)
        .filter_map(|line| line.text.trim().strip_prefix(DATE))
        .any(|value| parse_date(value).is_some());
    has_header || (ends_a_record && has_date)
}

pub fn read(text: &str, options: &Options) -> Result<Statement, ReadError> {
    let mut builder = StatementBuilder::new(options);
    let blocks = blocks::read(text, &mut builder)?;
    let accounts = accounts(&blocks, &mut builder)?;

    let transactions = accounts.iter().flat_map(|account| &account.transactions);
    let mark = decimal_mark(transactions.clone(), options)?;
    let dates = transactions.map(|transaction| transaction.date);
    let order = require_order(dates, stated_order(text).or(options.date_order), LAYOUT)?;

    for account in accounts {
        account.add_to(&mut builder, options, mark, order);
    }
    builder.finish(Format::Qif, LAYOUT.to_owned(), None)
}

fn accounts<'a>(
    blocks: &'a [Block<'a>],
    builder: &mut StatementBuilder<'_>,
) -> Result<Vec<QifAccount<'a>>, ReadError> {
    let mut accounts = Vec::new();
    let mut name = None;
    for block in blocks {
        match block.kind {
            // The last account named is the one whose transactions follow.
            BlockKind::Accounts => {
                let last = block.records.last();
                name = last.and_then(|record| non_empty(record.get(ACCOUNT_NAME)?));
            }
            BlockKind::List => {
                for record in &block.records {
                    builder.skip(record.line, SkipReason::ListEntry);
                }
            }
            BlockKind::Transactions(_) | BlockKind::Investments => accounts.push(QifAccount {
                name: name.clone(),
                kind: block.kind.account_kind(),
                transactions: transaction::read_all(block, builder)?,
            }),
        }
    }
    Ok(accounts)
}

fn decimal_mark<'a>(
    transactions: impl Iterator<Item = &'a QifTransaction<'a>>,
    options: &Options,
) -> Result<Mark, ReadError> {
    let mut evidence = MarkEvidence::default();
    let mut named_currency = None;
    for transaction in transactions {
        for amount in &transaction.amounts {
            evidence.add(amount, transaction.record.line);
            named_currency = named_currency.or(amount.currency);
        }
    }
    evidence.decimal_mark(named_currency, options.chosen_currency())
}

/// The order that an `!Option` line at the top of the file states.
fn stated_order(text: &str) -> Option<DateOrder> {
    lines(text)
        .map(|line| line.text.trim())
        .take_while(|line| line.starts_with('!'))
        .find_map(|line| match line.to_ascii_lowercase().as_str() {
            "!option:mdy" => Some(DateOrder::Mdy),
            "!option:dmy" => Some(DateOrder::Dmy),
            _ => None,
        })
}

impl QifAccount<'_> {
    fn add_to(
        self,
        builder: &mut StatementBuilder<'_>,
        options: &Options,
        mark: Mark,
        order: DateOrder,
    ) {
        let dollar_signs = self
            .transactions
            .iter()
            .map(QifTransaction::has_dollar_sign);
        let named = self.transactions.iter().find_map(QifTransaction::currency);
        let currency = named.or_else(|| options.foreign_dollar(dollar_signs));
        let mut account = AccountStatement {
            name: self.name,
            kind: self.kind,
            currency: currency.map(String::from),
            ..AccountStatement::default()
        };
        for transaction in self.transactions {
            let mut row = transaction.row(mark, order, builder);
            // Quicken names the account in its opening balance, as a transfer to itself.
            if account.name.is_none() && Summary::of(&row.payee) == Some(Summary::Opening) {
                account.name = row.transfer.take().and_then(|transfer| transfer.account);
            }
            builder.push_unless_balance(&mut account, row);
        }
        builder.add(account);
    }
}
