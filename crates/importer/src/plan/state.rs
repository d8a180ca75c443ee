//! An import while it is worked out.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use ledger::{
    Account, AccountId, Draft, Import, ImportContents, ImportedLine, KnownBalance, NEAR_DAYS, Rate,
    Source, Transaction, TransactionType,
};

use super::rows::{LinePosition, RowIndex, Rows};
use crate::context::Context;
use crate::days::DaySpan;
use crate::input::ReadStatement;
use crate::offer::{Brief, Offer, OfferKind};
use crate::report::Report;
use crate::review::{Answer, Pattern};
use crate::stored::Stored;

/// How many offers of one kind a report lists. Likely ones past it are still taken.
const MAX_OFFERS_LISTED: usize = 200;

pub(super) struct Plan {
    pub context: Arc<Context>,
    /// Has the new accounts and categories. It gets the rows in the last step.
    pub draft: Draft,
    /// One for each part of the statement.
    pub accounts: Vec<Account>,
    /// From the statement's first row to its last.
    pub days: DaySpan,
    /// The document to attach to the new rows.
    pub file_id: Option<String>,
    pub rows: Rows,
    /// What the ledger keeps of this import: a line for each row of the file, new or not.
    pub record: Import,
    /// By the transfers that this import links.
    pub implied_rates: Vec<Rate>,
    /// Those that the statement gives. They are written with its record.
    pub balances: Vec<KnownBalance>,
    /// Those that corrected rows have been moved out of.
    pub accounts_left: BTreeSet<AccountId>,
    pub report: Report,
    offers_made: HashMap<OfferKind, usize>,
}

impl Plan {
    /// With none of the statement's rows yet.
    pub fn new(
        context: Arc<Context>,
        draft: Draft,
        statement: ReadStatement,
        accounts: Vec<Account>,
        days: DaySpan,
        stored: Stored,
    ) -> Self {
        let report = Report {
            file_name: statement.file.name.clone(),
            skipped: statement.skipped,
            warnings: statement.warnings,
            proof: statement.proof,
            table: statement.table,
            ..Report::default()
        };
        let record = Import {
            id: ledger::new_id(),
            file_name: statement.file.name,
            sha256: statement.file.sha256,
            contents: ImportContents {
                layout: statement.layout,
                answers: statement.answers,
                parts: Vec::new(),
            },
            inherited: Vec::new(),
        };
        Self {
            context,
            draft,
            accounts,
            days,
            file_id: statement.file.file_id,
            rows: Rows::new(stored),
            record,
            implied_rates: Vec::new(),
            balances: Vec::new(),
            accounts_left: BTreeSet::new(),
            report,
            offers_made: HashMap::new(),
        }
    }

    pub fn recorded_line(&mut self, position: LinePosition) -> &mut ImportedLine {
        &mut self.record.contents.parts[position.part].lines[position.line]
    }

    /// The rows that could pair with one of the statement's, and their rivals.
    pub fn nearby_rows(&self) -> Vec<RowIndex> {
        let period = self.days.widened(2 * NEAR_DAYS).period();
        let is_near = |&index: &RowIndex| period.contains(self.rows.get(index).date);
        self.rows.indexes().filter(is_near).collect()
    }

    /// Lists a pair in the report, and says whether it is taken: as the user chose for this file,
    /// else as they answered in Review, else by default. One that they said no to is not listed.
    pub fn offer(
        &mut self,
        kind: OfferKind,
        row: RowIndex,
        other: RowIndex,
        is_taken_by_default: bool,
    ) -> bool {
        let key = format!("{}-{}-{}", kind as u8, self.key_of(row), self.key_of(other));
        let choice = self.context.options.choices.get(&key).copied();
        let answer = self.standing_answer(kind, row, other);
        if choice.is_none() && answer == Some(Answer::No) {
            return false;
        }
        let taken = choice.unwrap_or(is_taken_by_default || answer == Some(Answer::Yes));
        let count = self.offers_made.entry(kind).or_default();
        *count += 1;
        if *count <= MAX_OFFERS_LISTED {
            let catalog = self.draft.catalog();
            self.report.offers.push(Offer {
                key,
                kind,
                taken,
                row: Brief::new(self.rows.get(row), catalog),
                other: Brief::new(self.rows.get(other), catalog),
            });
        }
        taken
    }

    /// A yes does not reach a row that the user has made spending or income.
    fn standing_answer(&self, kind: OfferKind, row: RowIndex, other: RowIndex) -> Option<Answer> {
        let answers = &self.context.answers;
        if answers.is_empty() {
            return None;
        }
        let row = self.rows.get(row);
        let other = self.rows.get(other);
        if kind != OfferKind::Transfer {
            return answers.to(&Pattern::of_duplicate(other, row));
        }
        let is_ruled_out = |side: &Transaction| {
            side.sources.kind >= Source::Rule && side.kind != TransactionType::Transfer
        };
        let may_link = !is_ruled_out(row) && !is_ruled_out(other);
        let answer = answers.to(&Pattern::of_transfer(row, other));
        answer.filter(|answer| *answer == Answer::No || may_link)
    }

    /// Names a row alike in every preview of this file, which a new row's id would not.
    fn key_of(&self, row: RowIndex) -> String {
        match row {
            RowIndex::Stored(index) => self.rows.stored.rows[index].id.to_string(),
            RowIndex::New(index) => {
                let LinePosition { part, line } = self.rows.new[index].position;
                format!("{part}.{line}")
            }
        }
    }
}
