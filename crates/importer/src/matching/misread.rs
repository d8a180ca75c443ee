//! Finding the rows that an earlier version read with another amount or account than this one does: a
//! loan's payments with the wrong sign, a card's foreign purchase in an account of its own, or a
//! wallet's payments in an account for each card that funded them.

use std::collections::HashSet;

use ledger::{Account, Import, ImportedLine, ImportedPart, TransactionId};

use super::duplicates::Verdict;
use super::pairing::{self, Candidate};
use crate::context::{Context, EarlierPart};
use crate::convert::ConvertedRow;
use crate::stored::Stored;

/// One part of the file that is being imported.
pub(crate) struct FilePart<'a> {
    pub record: &'a Import,
    pub account: &'a Account,
    pub number: Option<&'a str>,
    /// The file itself shows it, and with it which way the money went.
    pub is_loan: bool,
    /// The file itself shows it, and names no account.
    pub is_wallet: bool,
}

/// Gives a row that seems new the verdict `Corrects`, if an old line has its day and text.
pub(crate) fn claim(
    rows: &[ConvertedRow],
    part: &FilePart<'_>,
    context: &Context,
    stored: &Stored,
    verdicts: &mut [Verdict],
) {
    if stored.old_filings.is_empty() {
        return;
    }
    let mut taken: HashSet<TransactionId> = HashSet::new();
    let mut unmatched = Vec::new();
    for (index, verdict) in verdicts.iter().enumerate() {
        match verdict.earlier_line() {
            Some(line) => taken.extend([line.transaction_id]),
            None => unmatched.push(candidate(index, &rows[index].line)),
        }
    }
    let mut old_lines: Vec<ImportedLine> = Vec::new();
    for earlier in context.earlier_parts() {
        if !part.may_read_better(earlier, context) {
            continue;
        }
        let is_open = |line: &&ImportedLine| {
            stored.old_filings.contains_key(&line.transaction_id)
                && taken.insert(line.transaction_id)
        };
        old_lines.extend(earlier.part.lines.iter().filter(is_open));
    }

    let old = old_lines.iter().enumerate();
    let old = old.map(|(index, line)| candidate(index, line));
    let have_one_id = |row: usize, old: usize| rows[row].line.bank_id == old_lines[old].bank_id;
    for pair in pairing::nearest(unmatched, old, 0, have_one_id) {
        verdicts[pair.left] = Verdict::Corrects(old_lines[pair.right]);
    }
}

impl FilePart<'_> {
    fn may_read_better(&self, earlier: EarlierPart<'_>, context: &Context) -> bool {
        let contents = &earlier.import.contents;
        if contents.layout != self.record.contents.layout {
            return false;
        }
        if earlier.part.account_id != self.account.id {
            if self.is_wallet && self.was_split_by_source(earlier.import, context) {
                return true;
            }
            let account = context.catalog.account(earlier.part.account_id);
            let is_foreign = account.is_some_and(|it| it.currency != self.account.currency);
            let came_with_account = earlier.import.parts_in(self.account.id).next().is_some();
            let has_same_number = earlier.part.number.as_deref() == self.number;
            return is_foreign && came_with_account && has_same_number;
        }
        // With another answer from the user, it is they who read the file otherwise.
        let options = &context.options;
        let has_new_answer = (options.positive_is.is_some()
            && options.positive_is != contents.answers.positive_is)
            || (options.columns.is_some() && options.columns != contents.answers.columns);
        self.is_loan || (earlier.import.sha256 == self.record.sha256 && !has_new_answer)
    }

    /// A wallet has only one part in each currency.
    fn was_split_by_source(&self, import: &Import, context: &Context) -> bool {
        let has_currency = |part: &ImportedPart| {
            let account = context.catalog.account(part.account_id);
            account.is_some_and(|it| it.currency == self.account.currency)
        };
        let parts = &import.contents.parts;
        parts.len() > 1 && parts.iter().all(has_currency)
    }
}

fn candidate(index: usize, line: &ImportedLine) -> Candidate<u32> {
    Candidate {
        key: line.text,
        day: line.day,
        index,
    }
}
