//! Rows that an earlier version imported, when their file comes again. It has what was never stored:
//! the true amount, and the columns that show a row's type.

use std::collections::{BTreeSet, HashSet};
use std::mem::take;

use ledger::text::counted;
use ledger::{
    Account, AccountId, AccountKind, Draft, Import, ImportedLine, Source, Transaction,
    TransactionFilter, TransactionType,
};
use statements::AccountStatement;

use super::pending::free_amount;
use super::rows::{LinePosition, OldRow, RowIndex, Rows};
use super::state::Plan;
use crate::accounts::stated_kind;
use crate::convert::{ConvertedRow, kind_by_sign};
use crate::days::day_of;
use crate::error::{Error, Result};
use crate::filing::Filer;
use crate::review::{Answer, Pattern};

/// The earlier version made a checking account of a wallet's, a loan's or a broker's file. Once this
/// version has added to the account, a kind that differs from the file's is the user's choice.
pub(super) fn correct_kind(
    plan: &mut Plan,
    part_index: usize,
    part: &AccountStatement,
) -> Result<()> {
    let account = &plan.accounts[part_index];
    let stored = &plan.rows.stored;
    let rows = stored.rows.iter();
    let mut imported = rows.filter(|row| row.account_id == account.id && row.is_imported());
    let is_old = |row: &Transaction| stored.old_filings.contains_key(&row.id);
    // An old row that was logged before it was imported has no filing, and no sources either.
    let is_recent = |row: &Transaction| !is_old(row) && row.sources.kind != Source::Unknown;
    if let Some(kind @ (AccountKind::Wallet | AccountKind::Loan | AccountKind::Investment)) =
        stated_kind(part)
        && account.kind == AccountKind::Checking
        && !has_declined(plan)
        && imported.clone().any(is_old)
        && !imported.any(is_recent)
    {
        set_kind(plan, part_index, kind)?;
    }
    Ok(())
}

/// For a card's file. The earlier version had that kind, so only signs that it read the wrong way
/// round show that "checking" is its mistake and not the user's choice.
pub(super) fn correct_kind_of_card(plan: &mut Plan, part_index: usize) -> Result<()> {
    let account = &plan.accounts[part_index];
    let rows = &plan.rows;
    let is_turned_round = |&index: &usize| {
        let row = rows.get(RowIndex::Stored(index));
        row.account_id == account.id && row.flow == -rows.stored.rows[index].flow
    };
    if account.kind == AccountKind::Checking && rows.corrected.iter().any(is_turned_round) {
        set_kind(plan, part_index, AccountKind::Card)?;
    }
    Ok(())
}

fn set_kind(plan: &mut Plan, part_index: usize, kind: AccountKind) -> Result<()> {
    let account = &mut plan.accounts[part_index];
    account.kind = kind;
    let name = &account.name;
    let warning = format!("The file shows that the kind of {name} is {kind}.");
    plan.report.warnings.push(warning);
    plan.draft.put_account(account.clone())?;
    Ok(())
}

/// The earlier version may have put all of a file's accounts into one. Those rows would now be added
/// a second time, each to its own account.
pub(super) fn check_not_in_other_accounts(plan: &Plan) -> Result<()> {
    if plan.accounts.len() == 1 {
        return Ok(());
    }
    let stored = &plan.rows.stored;
    let repeated: HashSet<_> = plan.record.lines().map(|it| it.transaction_id).collect();
    let stated = plan.rows.new.iter().filter(|row| !row.labels.is_implied);
    let added: HashSet<_> = stated
        .map(|row| (day_of(row.transaction.date), row.transaction.flow.abs()))
        .collect();
    let imports = plan.context.imports.iter();
    let of_this_file = imports.filter(|import| import.sha256 == plan.record.sha256);
    for line in of_this_file.flat_map(Import::lines) {
        if let Some(row) = stored.row(line.transaction_id)
            && stored.old_filings.contains_key(&row.id)
            && !repeated.contains(&row.id)
            && added.contains(&(line.day, line.flow.abs()))
        {
            let account = plan.context.catalog.account_name(row.account_id).to_owned();
            return Err(Error::ImportedDifferently { account });
        }
    }
    Ok(())
}

/// Gives the row of the line `misread` the amount and account of `read`, unless the user has changed
/// the amount.
pub(super) fn correct_amount(rows: &mut Rows, misread: &ImportedLine, read: &Transaction) {
    let Some(index) = rows.stored.index_of(misread.transaction_id) else {
        return;
    };
    let stored = &rows.stored.rows[index];
    let sources = rows.stored.sources_of_old(stored);
    let is_typed_by_user = sources.is_none_or(|sources| sources.kind >= Source::Rule);
    if stored.flow != misread.flow || !free_amount(rows, RowIndex::Stored(index)) {
        return;
    }
    let row = rows.edit(RowIndex::Stored(index));
    if row.flow.signum() != read.flow.signum() && !is_typed_by_user {
        row.kind = kind_by_sign(read.flow);
        row.sources.kind = Source::File;
    }
    row.set_flow(read.flow);
    row.currency = read.currency;
    row.account_id = read.account_id;
    rows.corrected.insert(index);
}

pub(super) fn note_repeated(rows: &mut Rows, position: LinePosition, read: ConvertedRow) {
    let id = read.line.transaction_id;
    if rows.stored.old_filings.contains_key(&id)
        && let Some(index) = rows.stored.index_of(id)
    {
        rows.old.push(OldRow {
            index,
            position,
            read,
        });
    }
}

/// Takes the types that the file's own columns give, and the categories that it shows to be the user's.
/// What a row's words alone suggest is left to Review.
pub(super) fn file_again(plan: &mut Plan) -> Result<()> {
    let mut old = take(&mut plan.rows.old);
    if has_declined(plan) {
        old.retain(|row| plan.rows.corrected.contains(&row.index));
    }
    if old.is_empty() {
        return Ok(());
    }
    let rows = old
        .iter()
        .map(|row| (&*row.read.transaction, &row.read.labels));
    let mut filer = Filer::new(&mut plan.draft, &plan.rows.stored, rows);
    for row in &mut old {
        let account = &plan.accounts[row.position.part];
        filer.file(&mut row.read.transaction, &row.read.labels, account)?;
    }
    drop(filer);

    let dismissed = plan.context.answers.rows_that_are_no_transfer();
    for row in old {
        if !dismissed.contains(&row.read.line.transaction_id) && take_filing(plan, &row) {
            plan.rows.corrected.insert(row.index);
            plan.recorded_line(row.position).kind = row.read.transaction.kind;
        }
    }
    Ok(())
}

/// Says whether it took anything.
fn take_filing(plan: &mut Plan, old: &OldRow) -> bool {
    let index = RowIndex::Stored(old.index);
    let stored = &plan.rows.stored;
    let row = plan.rows.get(index);
    let is_open = stored
        .sources_of_old(&stored.rows[old.index])
        .is_some_and(|sources| sources.kind < Source::Rule && sources.category != Source::User);
    if !is_open || row.is_linked() || row.is_split() || old.read.transaction.is_split() {
        return false;
    }
    let filed = &old.read.transaction;
    let labels = &old.read.labels;
    let shows_type = labels.is_transfer
        || labels.names_holder
        || labels.is_income.is_some()
        || plan.accounts[old.position.part].kind == AccountKind::Investment;
    let has_better_type = if row.kind == TransactionType::Transfer {
        // The earlier version also took a payment's method for its type.
        let is_as_imported = stored.imported_as.get(&row.id) == Some(&row.kind);
        let shows_purpose = labels.is_income.is_some() || filed.category_id.is_some();
        is_as_imported && shows_purpose && filed.kind != row.kind
    } else {
        shows_type && filed.kind != row.kind
    };
    let has_users_category = filed.sources.category == Source::User
        && row.kind == filed.kind
        && row.category_id != filed.category_id;
    let has_new_sign = row.flow.signum() != stored.rows[old.index].flow.signum();
    if !has_better_type && !has_users_category && !has_new_sign {
        return false;
    }
    let row = plan.rows.edit(index);
    row.kind = filed.kind;
    row.category_id = filed.category_id;
    row.sources.kind = filed.sources.kind;
    row.sources.category = filed.sources.category.max(Source::File);
    true
}

/// A corrected row is news, so the report counts it as merged and not as a duplicate.
pub(super) fn report_corrected(plan: &mut Plan) {
    let count = plan.rows.corrected.len();
    if count == 0 {
        return;
    }
    plan.report.duplicates -= count;
    plan.report.merged += count;
    let rows = counted(count, "row", "rows");
    plan.report.warnings.push(format!(
        "This import corrects {rows} that an earlier version of Bursar read or typed otherwise."
    ));
}

/// The accounts that corrected rows have been moved out of.
pub(super) fn accounts_left(rows: &Rows) -> BTreeSet<AccountId> {
    let left = rows.corrected.iter().filter_map(|&index| {
        let was_in = rows.stored.rows[index].account_id;
        (rows.get(RowIndex::Stored(index)).account_id != was_in).then_some(was_in)
    });
    left.collect()
}

/// Deletes those of the accounts that hold nothing any more.
pub(super) async fn delete_emptied(draft: &mut Draft, ids: BTreeSet<AccountId>) -> Result<()> {
    for id in ids {
        let filter = TransactionFilter {
            account: Some(id),
            ..TransactionFilter::default()
        };
        let catalog = draft.catalog();
        let has_opening = |account: &Account| account.opening_balance != 0;
        let has_balance = catalog.has_balances(id) || catalog.account(id).is_some_and(has_opening);
        if !has_balance && draft.find(&filter).await?.is_empty() {
            draft.delete_empty_account(id).await?;
        }
    }
    Ok(())
}

/// The user has told Review to leave what the earlier version imported.
fn has_declined(plan: &Plan) -> bool {
    plan.context.answers.to(&Pattern::of_corrections()) == Some(Answer::No)
}
