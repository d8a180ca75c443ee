//! Linking new rows with the other sides of their transfers.

use std::collections::{BTreeMap, HashSet};

use ledger::{AccountId, AccountKind, implied_rate};

use super::rows::RowIndex;
use super::state::Plan;
use crate::matching::transfers;
use crate::offer::OfferKind;

pub(super) fn link_transfers(plan: &mut Plan) {
    learn_loans(plan);
    let nearby = plan.nearby_rows();
    let rows = plan.rows.get_all(&nearby);
    let mut found = transfers::find(&rows, plan.draft.catalog(), &plan.rows.stored.rates);
    // The list of offers is bounded, so those that need a decision go first.
    found.sort_by_key(|transfer| transfer.is_likely);

    // An old loan's payments were left unlinked for want of the interest that this file implies.
    let implied = plan.rows.new.iter().filter(|row| row.labels.is_implied);
    let completed: HashSet<AccountId> = implied.map(|row| row.transaction.account_id).collect();
    let is_news = |plan: &Plan, index| {
        let row = plan.rows.get(index);
        let is_old = plan.rows.stored.old_filings.contains_key(&row.id);
        plan.rows.is_news(index) || (is_old && completed.contains(&row.account_id))
    };

    // Two currencies have one rate a day, and the last link gives it.
    let mut rates = BTreeMap::new();
    for transfer in found {
        let from = nearby[transfer.from];
        let to = nearby[transfer.to];
        // Two stored rows are left to the Review page.
        if !is_news(plan, from) && !is_news(plan, to) {
            continue;
        }
        // New rows sort after stored ones, and in the order of the file.
        let row_of_file = from.max(to);
        let other = from.min(to);
        let caution = loan_without_interest(plan, from, to);
        let is_likely = transfer.is_likely && caution.is_none();
        if !plan.offer(OfferKind::Transfer, row_of_file, other, is_likely) {
            let warnings = &mut plan.report.warnings;
            warnings.extend(caution.filter(|caution| !warnings.contains(caution)));
            continue;
        }
        if let Some(rate) = implied_rate(plan.rows.get(from), plan.rows.get(to)) {
            rates.insert(rate.id, rate);
        }
        for (side, other_side) in [(from, to), (to, from)] {
            let other_id = plan.rows.get(other_side).id;
            plan.rows.edit(side).link_to(other_id);
        }
        plan.report.transfers += 1;
    }
    plan.implied_rates = rates.into_values().collect();
}

fn learn_loans(plan: &mut Plan) {
    let rows = &mut plan.rows;
    let loans = plan.accounts.iter();
    for loan in loans.filter(|account| account.kind == AccountKind::Loan) {
        let new = rows.new.iter().map(|row| &*row.transaction);
        let of_loan = new.filter(|row| row.account_id == loan.id);
        rows.stored.loans.learn(loan.id, of_loan);
    }
}

/// A warning, if the pair is a payment to a loan whose rows leave out its interest.
fn loan_without_interest(plan: &Plan, from: RowIndex, to: RowIndex) -> Option<String> {
    let catalog = plan.draft.catalog();
    let sent = plan.rows.get(from);
    let received = plan.rows.get(to);
    let account = catalog.account(received.account_id)?;
    let loans = &plan.rows.stored.loans;
    let hides_interest =
        account.kind == AccountKind::Loan && loans.would_hide_interest(sent, received, catalog);
    hides_interest.then(|| {
        format!(
            "{} shows no interest, so payments to it count as spending unless you link them.",
            account.name
        )
    })
}
