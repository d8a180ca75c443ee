//! Filing the new rows.

use std::collections::{BTreeSet, HashSet};

use ledger::{Rules, Source};

use super::members::name_cardholders;
use super::state::Plan;
use crate::error::Result;
use crate::filing::{Filer, complete_payee};

pub(super) fn file_new_rows(plan: &mut Plan) -> Result<()> {
    let rows = plan
        .rows
        .new
        .iter()
        .map(|row| (&*row.transaction, &row.labels));
    let mut filer = Filer::new(&mut plan.draft, &plan.rows.stored, rows);
    for row in &mut plan.rows.new {
        let account = &plan.accounts[row.position.part];
        filer.file(&mut row.transaction, &row.labels, account)?;
        row.is_earnings = filer.is_earnings(&row.transaction, &row.labels);
        plan.report.refunds += usize::from(row.transaction.is_refund());
    }
    let cut_payees = filer.into_cut_payees();
    complete_payees(plan, &cut_payees);
    name_cardholders(plan);
    Ok(())
}

/// A pending row may post under another text, for which the user has a rule.
pub(super) fn apply_rules_to_posted(plan: &mut Plan) {
    if plan.rows.edited.is_empty() {
        return;
    }
    let rules = Rules::new(&plan.draft.catalog().rules);
    for (&index, row) in &mut plan.rows.edited {
        let before = &plan.rows.stored.rows[index];
        let has_sources = before.sources.kind != Source::Unknown;
        if has_sources && row.bank_text != before.bank_text {
            *row = rules.apply(row).applied_to(row);
        }
    }
}

/// Gives a payee that was cut short the name that another row has in full.
fn complete_payees(plan: &mut Plan, cut_payees: &HashSet<String>) {
    if cut_payees.is_empty() {
        return;
    }
    let rows = plan.rows.new_transactions().chain(&plan.rows.stored.rows);
    let spending = rows.filter(|row| row.flow < 0);
    let payees: BTreeSet<String> = spending.map(|row| row.payee.clone()).collect();
    for row in &mut plan.rows.new {
        complete_payee(&mut row.transaction.payee, cut_payees, &payees);
    }
}

/// By the type on record, a later import can tell whether the user has changed it.
pub(super) fn record_types(plan: &mut Plan) {
    for index in 0..plan.rows.new.len() {
        let row = &plan.rows.new[index];
        let kind = row.transaction.kind;
        plan.recorded_line(row.position).kind = kind;
    }
}
