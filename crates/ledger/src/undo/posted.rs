//! Downloads may give one row different days or amounts, as when it was pending in one. When an import
//! is undone, such a row follows the imports that stand.

use std::collections::{HashMap, HashSet};

use crate::change::Edit;
use crate::error::Result;
use crate::ids::{AccountId, TransactionId};
use crate::rows::{Import, ImportedLine, Source, Transaction};
use crate::tables::Reader;

/// What the standing imports say of the rows of the undone one. The oldest import's line is first.
pub(super) struct StandingLines<'a> {
    undone: &'a Import,
    by_row: HashMap<TransactionId, Vec<StandingLine>>,
}

struct StandingLine {
    line: ImportedLine,
    account_id: AccountId,
    /// Another layout may date the same payment otherwise, with nothing pending.
    is_same_layout: bool,
}

impl<'a> StandingLines<'a> {
    pub fn new(undone: &'a Import, others: &[Import]) -> Self {
        let ids: HashSet<TransactionId> = undone.lines().map(|line| line.transaction_id).collect();
        let mut by_row: HashMap<TransactionId, Vec<StandingLine>> = HashMap::new();
        for import in others {
            for part in &import.contents.parts {
                let lines = part.lines.iter();
                for &line in lines.filter(|line| ids.contains(&line.transaction_id)) {
                    let standing = StandingLine {
                        line,
                        account_id: part.account_id,
                        is_same_layout: import.contents.layout == undone.contents.layout,
                    };
                    by_row
                        .entry(line.transaction_id)
                        .or_default()
                        .push(standing);
                }
            }
        }
        Self { undone, by_row }
    }

    /// Fits the undo's edits of transactions.
    pub async fn fit(
        &self,
        ledger: &mut Reader<'_>,
        edits: &mut Vec<Edit<Transaction>>,
    ) -> Result<()> {
        self.keep_what_another_import_posts(ledger, edits).await?;
        self.fall_back_to_standing_lines(ledger, edits).await
    }

    /// Leaves out the edits that would make a row pending again, though a standing import has it as
    /// it is now. The links that its posting broke stay broken.
    async fn keep_what_another_import_posts(
        &self,
        ledger: &mut Reader<'_>,
        edits: &mut Vec<Edit<Transaction>>,
    ) -> Result<()> {
        let mut pending = HashMap::new();
        for edit in edits.iter() {
            if let (Some(posted), Some(was)) = (&edit.before, &edit.after)
                && was.is_imported()
                && (was.date, was.flow) != (posted.date, posted.flow)
            {
                pending.insert(was.id, (was.date, was.flow));
            }
        }
        let ids = Vec::from_iter(pending.keys().copied());
        let mut kept = HashSet::new();
        for row in ledger.by_ids::<Transaction>(&ids).await? {
            if pending[&row.id] != (row.date, row.flow) && self.backs(&row) {
                kept.insert(row.id);
            }
        }
        edits.retain(|edit| {
            let Some(after) = &edit.after else {
                return true;
            };
            let link_before = edit.before.as_ref().and_then(|row| row.counterpart_id);
            let new_link = after.counterpart_id.filter(|_| link_before.is_none());
            !kept.contains(&after.id) && !new_link.is_some_and(|other| kept.contains(&other))
        });
        Ok(())
    }

    /// A row that has the undone import's day and amount, and would be left with ones that no import
    /// gives, takes those of its latest standing line.
    async fn fall_back_to_standing_lines(
        &self,
        ledger: &mut Reader<'_>,
        edits: &mut Vec<Edit<Transaction>>,
    ) -> Result<()> {
        let is_own_word = |own: &&ImportedLine| {
            let standing = self.by_row.get(&own.transaction_id);
            standing.is_some_and(|lines| {
                let mut days_and_flows = lines.iter().map(|it| (it.line.day, it.line.flow));
                days_and_flows.all(|other| other != (own.day, own.flow))
            })
        };
        let own_lines = self.undone.lines().filter(is_own_word);
        let own_lines: HashMap<_, _> = own_lines.map(|line| (line.transaction_id, line)).collect();
        let ids = Vec::from_iter(own_lines.keys().copied());
        let edit_indexes: HashMap<TransactionId, usize> =
            edits.iter().map(Edit::id).zip(0..).collect();

        for now in ledger.by_ids::<Transaction>(&ids).await? {
            if !gives(own_lines[&now.id], &now) {
                continue;
            }
            if let Some(&index) = edit_indexes.get(&now.id) {
                if let Some(after) = &mut edits[index].after {
                    self.fall_back(after);
                }
            } else {
                let mut after = now.clone();
                self.fall_back(&mut after);
                if after != now {
                    edits.push(Edit::update(now, after));
                }
            }
        }
        Ok(())
    }

    /// A linked row stays, since it must still fit its other side.
    fn fall_back(&self, row: &mut Transaction) {
        if self.backs(row) || row.is_linked() || !row.is_imported() {
            return;
        }
        let is_comparable = |it: &&StandingLine| {
            it.is_same_layout
                && it.account_id == row.account_id
                && it.line.flow.signum() == row.flow.signum()
        };
        let lines = self.lines_of(row).iter().filter(is_comparable);
        if let Some(latest) = lines.map(|it| it.line).max_by_key(|line| line.day) {
            row.date = ImportedLine::date_of(latest.day);
            row.set_flow(latest.flow);
        }
    }

    fn backs(&self, row: &Transaction) -> bool {
        self.lines_of(row).iter().any(|it| gives(&it.line, row))
    }

    fn lines_of(&self, row: &Transaction) -> &[StandingLine] {
        self.by_row.get(&row.id).map_or(&[], Vec::as_slice)
    }
}

fn gives(line: &ImportedLine, row: &Transaction) -> bool {
    (line.day, line.flow) == (ImportedLine::day_of(row.date), row.flow)
}

/// Whether a row is as it was, but for the words of a download that has been undone. No user can
/// change the bank's text, so that is no conflict.
pub(super) fn is_only_reworded(now: &Transaction, then: &Transaction) -> bool {
    let mut worded_as_then = Transaction {
        bank_text: then.bank_text.clone(),
        bank_id: then.bank_id.clone(),
        ..now.clone()
    };
    if now.payee_source() == Source::File {
        worded_as_then.payee.clone_from(&then.payee);
        worded_as_then.sources.payee = then.sources.payee;
    }
    let has_other_words = (&now.bank_text, &now.bank_id) != (&then.bank_text, &then.bank_id);
    has_other_words && then.is_imported() && worded_as_then == *then
}
