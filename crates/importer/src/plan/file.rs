//! Filing the new rows.

use super::state::Plan;
use crate::error::Result;
use crate::filing::Filer;

pub(super) fn file_new_rows(plan: &mut Plan) -> Result<()> {
    let mut filer = Filer::new(&mut plan.draft, &plan.rows.stored);
    for row in &mut plan.rows.new {
        let account = &plan.accounts[row.position.part];
        filer.file(&mut row.transaction, &row.labels, account.kind)?;
        row.is_earnings = filer.is_earnings(&row.transaction, &row.labels);
        plan.report.refunds += usize::from(row.transaction.is_refund());
    }
    Ok(())
}

/// By the type on record, a later import can tell whether the user has changed it.
pub(super) fn record_types(plan: &mut Plan) {
    for index in 0..plan.rows.new.len() {
        let row = &plan.rows.new[index];
        let kind = row.transaction.kind;
        plan.recorded_line(row.position).kind = kind;
    }
}
