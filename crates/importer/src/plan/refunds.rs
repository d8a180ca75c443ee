//! Giving money back the type and category of its purchase: new rows, and stored ones whose purchase
//! is new.

use std::collections::BTreeSet;

use ledger::{AccountKind, Rules, Source, Transaction, TransactionType, cleaned_text};

use super::rows::RowIndex;
use super::state::Plan;
use crate::days::date_of;
use crate::matching::refunds;
use crate::wording::{Wording, brand_key, payee_key};

/// How much of the payee the money back must share with a purchase.
#[derive(Clone, Copy)]
enum PayeeMatch {
    WholeName,
    /// A shop may word a refund unlike the purchase. So this is enough for a row that is on a card,
    /// or says that it is a refund.
    FirstWord,
}

pub(super) fn mark_refunds(plan: &mut Plan) {
    let rules = Rules::new(&plan.draft.catalog().rules);
    let mut explained = BTreeSet::new();
    mark_by(plan, PayeeMatch::WholeName, &rules, &mut explained);
    mark_by(plan, PayeeMatch::FirstWord, &rules, &mut explained);
}

/// `explained` holds the money back whose purchase has been found.
fn mark_by(
    plan: &mut Plan,
    payee_match: PayeeMatch,
    rules: &Rules,
    explained: &mut BTreeSet<RowIndex>,
) {
    let indexes: Vec<RowIndex> = plan.rows.indexes().collect();
    let rows = plan.rows.get_all(&indexes);
    let may_become_refund = |found: usize| {
        is_open_to_change(plan, indexes[found])
            && !explained.contains(&indexes[found])
            && payee_match.is_enough_for(rows[found], plan)
    };
    let payee_of = |found: usize| {
        let row = rows[found];
        if row.bank_text.is_empty() {
            return payee_match.key(&row.payee);
        }
        // The user may have renamed the row, so its name is worked out from the bank's text. The
        // merchant's name is too wide for a whole name: a firm also pays its drivers and sellers.
        let ruling = rules.apply(row);
        match payee_match {
            PayeeMatch::WholeName if ruling.payee.is_none() => {
                payee_match.key(&cleaned_text(&row.bank_text))
            }
            _ => payee_match.key(ruling.name()),
        }
    };
    let found = refunds::find(&rows, may_become_refund, payee_of);
    let categories: Vec<_> = found
        .iter()
        .map(|refund| rows[refund.purchase].category_ids().next())
        .collect();

    for (refund, purchase_category) in found.iter().zip(categories) {
        let money_back = indexes[refund.money_back];
        explained.insert(money_back);
        let before = plan.rows.get(money_back);
        let was_refund = before.is_refund();
        let is_newly_explained = indexes[refund.purchase].is_new() && before.category_id.is_none();
        if money_back.is_new() || is_newly_explained {
            let row = plan.rows.edit(money_back);
            row.kind = TransactionType::Expense;
            row.sources.kind = row.sources.kind.max(Source::History);
            if purchase_category.is_some() && row.sources.category <= Source::History {
                row.category_id = purchase_category;
                row.sources.category = Source::History;
            }
            plan.report.refunds += usize::from(!was_refund);
        }
    }
}

fn is_open_to_change(plan: &Plan, index: RowIndex) -> bool {
    if let RowIndex::New(index) = index {
        return !plan.rows.new[index].is_earnings;
    }
    let row = plan.rows.get(index);
    let imported_as = plan.rows.stored.imported_as.get(&row.id);
    let is_as_imported = row.kind != TransactionType::Transfer && imported_as == Some(&row.kind);
    let may_follow_new_purchase = row.date >= date_of(plan.days.first);
    let is_income_by_rule = row.kind == TransactionType::Income && row.sources.kind == Source::Rule;
    is_as_imported && !is_income_by_rule && may_follow_new_purchase
}

impl PayeeMatch {
    fn key(self, payee: &str) -> String {
        match self {
            Self::WholeName => payee_key(payee),
            Self::FirstWord => brand_key(payee),
        }
    }

    fn is_enough_for(self, row: &Transaction, plan: &Plan) -> bool {
        match self {
            Self::WholeName => true,
            Self::FirstWord => {
                let account = plan.draft.catalog().account(row.account_id);
                let is_on_card = account.is_some_and(|account| account.kind == AccountKind::Card);
                is_on_card || Wording::of_row(row).says_refund
            }
        }
    }
}
