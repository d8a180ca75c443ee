//! Goes through the tags of an OFX file, one statement at a time.

use super::aggregate::Aggregate;
use super::statement::{LAYOUT, OfxStatement};
use super::transaction::Activity;
use crate::builder::StatementBuilder;
use crate::tags::{has_tag, tags};
use crate::{Format, Options, ReadError, Statement};

pub fn is_ofx(head: &str) -> bool {
    has_tag(head, &["OFX", "OFC", "STMTTRN"])
}

pub fn read(text: &str, options: &Options) -> Result<Statement, ReadError> {
    let mut builder = StatementBuilder::new(options);
    let mut statement = OfxStatement::default();
    let mut in_transaction = false;
    // Closing tags are often missing, so a file is whole once its list of transactions has ended.
    let mut may_end_here = true;
    for tag in tags(text) {
        if is_statement(&tag.name) {
            statement.add_to(&mut builder, options)?;
            in_transaction = false;
            may_end_here = tag.closes;
            statement = OfxStatement::new(Aggregate::new(tag));
        } else if Activity::of(&tag.name).is_some() {
            in_transaction = !tag.closes;
            if in_transaction {
                builder.count_row()?;
                statement.transactions.push(Aggregate::new(tag));
            }
        } else {
            let is_balance = tag.name == "LEDGERBAL";
            if is_balance || is_transaction_list(&tag.name) {
                in_transaction = false;
                may_end_here = is_balance || tag.closes;
            }
            if tag.closes {
                continue;
            }
            match statement.transactions.last_mut() {
                Some(transaction) if in_transaction => transaction.add_field(tag),
                _ => statement.details.add_field(tag),
            }
        }
    }
    if !may_end_here {
        return Err(ReadError::cut_short());
    }
    statement.add_to(&mut builder, options)?;
    builder.finish(Format::Ofx, LAYOUT.to_owned(), None)
}

/// `OFX` itself counts, because some files list transactions outside any statement.
fn is_statement(tag: &str) -> bool {
    matches!(
        tag,
        "OFX" | "STMTRS" | "CCSTMTRS" | "INVSTMTRS" | "LOANSTMTRS"
    )
}

fn is_transaction_list(tag: &str) -> bool {
    matches!(tag, "BANKTRANLIST" | "BANKTRANLISTP" | "INVTRANLIST")
}
