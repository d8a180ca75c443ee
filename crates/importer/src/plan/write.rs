//! Handing the rows and the import's record to the draft.

use std::collections::HashSet;
use std::mem::take;

use ledger::{CategoryId, Import, ImportedLine, Transaction};

use super::balances::record_balances;
use super::state::Plan;
use crate::error::Result;

/// Leaves the plan without rows.
pub(super) fn write_draft(plan: &mut Plan) -> Result<()> {
    for id in unused_new_categories(plan) {
        plan.draft.discard_category(id)?;
    }
    let stored_rows = take(&mut plan.rows.stored.rows);
    for (index, row) in take(&mut plan.rows.edited) {
        plan.draft.replace(stored_rows[index].clone(), row)?;
    }
    // There may be many of both, so the stored rows are freed before the draft grows.
    drop(stored_rows);
    for row in take(&mut plan.rows.new) {
        plan.draft.insert(*row.transaction)?;
    }
    let mut imports = plan.context.imports.iter();
    let on_record = imports.find(|earlier| is_same_import(earlier, &plan.record));
    let earlier_id = on_record.map(|earlier| earlier.id);
    if earlier_id.is_none() && !plan.record.contents.parts.is_empty() {
        plan.draft.record_import(plan.record.clone())?;
    }
    record_balances(plan, earlier_id.unwrap_or(plan.record.id))
}

/// A row that was linked, merged or left out after it was filed may leave its category unused.
fn unused_new_categories(plan: &Plan) -> Vec<CategoryId> {
    let rows = plan
        .rows
        .new_transactions()
        .chain(plan.rows.edited.values());
    let used: HashSet<CategoryId> = rows.flat_map(Transaction::category_ids).collect();
    let is_new = |id: CategoryId| plan.context.catalog.category(id).is_none();
    let categories = plan.draft.catalog().categories.iter();
    categories
        .map(|category| category.id)
        .filter(|&id| is_new(id) && !used.contains(&id))
        .collect()
}

/// The same file, read in the same way, came to the same rows.
fn is_same_import(a: &Import, b: &Import) -> bool {
    let row_of = |line: &ImportedLine| (line.transaction_id, line.flow, line.kind);
    let rows_of_a = a.lines().map(row_of);
    let rows_of_b = b.lines().map(row_of);
    a.sha256 == b.sha256 && a.contents.answers == b.contents.answers && rows_of_a.eq(rows_of_b)
}
