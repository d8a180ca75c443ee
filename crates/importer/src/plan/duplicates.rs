//! Taking in a statement's rows, less those that were imported before.

use std::collections::HashSet;

use ledger::{Account, ImportedPart};
use statements::AccountStatement;

use super::rows::{LinePosition, NewRow, Resemblance, RowIndex};
use super::state::Plan;
use super::{old_rows, pending};
use crate::convert::{convert_rows, number_of};
use crate::digest::ImportKeys;
use crate::error::{Error, Result};
use crate::matching::duplicates::{self, Verdict};
use crate::matching::misread::{self, FilePart};
use crate::offer::OfferKind;

/// Records every row of the part, and adds those that are no duplicates to the new rows.
pub(super) fn add_unless_repeated(
    plan: &mut Plan,
    part_index: usize,
    part: AccountStatement,
) -> Result<()> {
    let account = &plan.accounts[part_index];
    let stored = &plan.rows.stored;
    let number = number_of(&part);
    let is_loan = part.kind == Some(statements::AccountKind::Loan);
    let is_wallet = part.kind == Some(statements::AccountKind::Wallet) && part.name.is_none();
    let rows = convert_rows(part.rows, account, &plan.context.locale)?;
    let layout = &plan.record.contents.layout;
    let mut verdicts = duplicates::find(&rows, account, layout, &plan.context, stored);
    let file_part = FilePart {
        record: &plan.record,
        account,
        number: number.as_deref(),
        is_loan,
        is_wallet,
    };
    misread::claim(&rows, &file_part, &plan.context, stored, &mut verdicts);
    let is_repeat = |verdict: &&Verdict| verdict.earlier_line().is_some();
    let repeat_count = verdicts.iter().filter(is_repeat).count();
    check_not_read_differently(plan, account, rows.len(), repeat_count)?;

    let mut keys = ImportKeys::new(account.id, &stored.rows);
    let mut lines = Vec::with_capacity(rows.len());
    plan.rows.new.reserve(rows.len() - repeat_count);
    for (mut row, verdict) in rows.into_iter().zip(verdicts) {
        if let Verdict::Posts(earlier) = verdict {
            pending::post(&mut plan.rows, &earlier, &row.transaction);
        }
        if let Verdict::Corrects(earlier) = verdict {
            old_rows::correct_amount(&mut plan.rows, &earlier, &row.transaction);
        }
        let position = LinePosition {
            part: part_index,
            line: lines.len(),
        };
        if let Some(earlier) = verdict.earlier_line() {
            let is_deleted = plan.rows.stored.row(earlier.transaction_id).is_none();
            let is_brought_back = is_deleted && plan.context.options.restore_deleted;
            if !is_brought_back {
                plan.report.duplicates += 1;
                plan.report.deleted += usize::from(is_deleted);
                row.line.transaction_id = earlier.transaction_id;
                row.line.kind = earlier.kind;
                lines.push(row.line);
                old_rows::note_repeated(&mut plan.rows, position, row);
                continue;
            }
        }
        let resembles = match verdict {
            Verdict::Resembles(earlier) => Some(Resemblance {
                id: earlier.transaction_id,
                imported_as: earlier.kind,
            }),
            Verdict::New | Verdict::Repeats(_) | Verdict::Posts(_) | Verdict::Corrects(_) => None,
        };
        row.transaction.import_key = Some(keys.take(&row.line));
        row.transaction.file_id = plan.file_id.clone();
        plan.rows.new.push(NewRow {
            transaction: row.transaction,
            position,
            labels: row.labels,
            resembles,
            is_earnings: false,
        });
        lines.push(row.line);
    }
    plan.record.contents.parts.push(ImportedPart {
        account_id: account.id,
        number,
        opening: None,
        lines,
        doubts: Vec::new(),
        overlap: Vec::new(),
        covers: ledger::Covers::DaysOfLines,
    });
    Ok(())
}

/// The same file with another sign or date order would add each of its rows a second time.
fn check_not_read_differently(
    plan: &Plan,
    account: &Account,
    row_count: usize,
    repeat_count: usize,
) -> Result<()> {
    for earlier in plan.context.earlier_parts() {
        let is_same_file = earlier.import.sha256 == plan.record.sha256;
        let is_same_account = earlier.part.account_id == account.id;
        let expected_repeats = earlier.part.lines.len().min(row_count);
        if is_same_file && is_same_account && repeat_count < expected_repeats {
            let account = account.name.clone();
            return Err(Error::ImportedDifferently { account });
        }
    }
    Ok(())
}

/// A row that only resembles an earlier one is added, unless the user says that it is the same. The
/// doubt stays on record, for the Review page.
pub(super) fn offer_doubts(plan: &mut Plan) {
    let mut left_out = HashSet::new();
    for index in 0..plan.rows.new.len() {
        let row = &plan.rows.new[index];
        let id = row.transaction.id;
        let position = row.position;
        let Some(earlier) = row.resembles else {
            continue;
        };
        let Some(other) = plan.rows.stored.index_of(earlier.id).map(RowIndex::Stored) else {
            continue;
        };
        if plan.offer(OfferKind::Duplicate, RowIndex::New(index), other, false) {
            let line = plan.recorded_line(position);
            line.transaction_id = earlier.id;
            line.kind = earlier.imported_as;
            left_out.insert(id);
        } else {
            let part = &mut plan.record.contents.parts[position.part];
            part.doubts.push((earlier.id, id));
        }
    }
    plan.report.duplicates += left_out.len();
    plan.rows.remove_new(&left_out);
}
