//! Money back from a payee is a refund while it is within that payee's recent, unrefunded spending.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet, VecDeque};

use crate::pairing::NEAR_DAYS;
use crate::record::{Day, day};
use crate::wording::{Wording, payee_key};
use ledger::{Currency, Transaction, TransactionType};

pub(crate) const REFUND_DAYS: Day = 120;
/// How many of a payee's latest purchases are searched for one of the same amount.
const LOOK_AT: usize = 50;

pub(crate) struct Refund {
    pub at: usize,
    /// That of the purchase.
    pub category_id: Option<ledger::CategoryId>,
    /// The purchase's place among the rows.
    pub purchase: usize,
}

/// One payee's purchases, oldest first, each with what is left of it.
#[derive(Default)]
struct Spending {
    purchases: VecDeque<(Day, usize, i64)>,
    total: i64,
}

/// The rows for which `may_become` holds that are refunds. `payee` is the same for one payee's rows.
pub(crate) fn find(
    rows: &[&Transaction],
    may_become: impl Fn(usize) -> bool,
    payee: impl Fn(usize) -> String,
) -> Vec<Refund> {
    let key = |at: usize| (payee(at), rows[at].currency);
    // What reads as a card's bill is a refund if the card has paid a shop with "payment" in its name.
    let shop = |at: usize| (rows[at].account_id, payee_key(&rows[at].payee));
    let says_payment = |at: usize| Wording::of(&rows[at].payee).only_says_payment();
    let shops = LazyCell::new(|| {
        let purchases = (0..rows.len()).filter(|&at| rows[at].kind == TransactionType::Expense);
        purchases
            .filter(|&at| says_payment(at))
            .map(shop)
            .collect::<HashSet<_>>()
    });
    let is_candidate = |at: usize| {
        let row = rows[at];
        row.flow > 0
            && row.parts.is_empty()
            && may_become(at)
            && (row.kind == TransactionType::Income
                || (row.kind == TransactionType::Transfer
                    && row.counterpart_id.is_none()
                    && says_payment(at)
                    && shops.contains(&shop(at))))
    };
    let mut payees: HashMap<(String, Currency), Vec<usize>> = HashMap::new();
    for at in (0..rows.len()).filter(|at| is_candidate(*at)) {
        let key = key(at);
        if !key.0.is_empty() && Wording::of_row(rows[at]).may_be_refund() {
            payees.entry(key).or_default().push(at);
        }
    }
    if payees.is_empty() {
        return Vec::new();
    }
    for at in (0..rows.len()).filter(|at| rows[*at].kind == TransactionType::Expense) {
        if let Some(history) = payees.get_mut(&key(at)) {
            history.push(at);
        }
    }

    let mut refunds = Vec::new();
    for mut history in payees.into_values() {
        history.sort_by_key(|&at| (rows[at].date, rows[at].flow));
        let mut spending = Spending::default();
        for at in history {
            let (row, today) = (rows[at], day(rows[at].date));
            spending.forget_before(today - REFUND_DAYS);
            if row.flow < 0 {
                spending.purchases.push_back((today, at, -row.flow));
                spending.total -= row.flow;
            } else if row.kind == TransactionType::Expense {
                spending.take(row.flow.min(spending.total));
            } else if let Some(purchase) = spending.take(row.flow)
                && !may_be_transfer(rows[purchase], row)
            {
                let category_id = rows[purchase].category_ids().next();
                refunds.push(Refund {
                    at,
                    category_id,
                    purchase,
                });
            }
        }
    }
    refunds.sort_by_key(|refund| refund.at);
    refunds
}

/// Many banks give the user's own name as the payee on both sides of a transfer.
fn may_be_transfer(out: &Transaction, back: &Transaction) -> bool {
    out.account_id != back.account_id
        && out.flow == -back.flow
        && day(back.date) - day(out.date) <= NEAR_DAYS
        && !Wording::of_row(back).is_ordinary()
}

impl Spending {
    fn forget_before(&mut self, day: Day) {
        while let Some((.., left)) = self.purchases.pop_front_if(|purchase| purchase.0 < day) {
            self.total -= left;
        }
    }

    /// Takes `amount` from a purchase of just that much, else from the latest ones. Returns the
    /// first purchase taken from, or `None` if there is not that much.
    fn take(&mut self, mut amount: i64) -> Option<usize> {
        if amount > self.total {
            return None;
        }
        self.total -= amount;
        let mut latest = self.purchases.iter().rev().take(LOOK_AT);
        if let Some(back) = latest.position(|purchase| purchase.2 == amount) {
            return self
                .purchases
                .remove(self.purchases.len() - 1 - back)
                .map(|found| found.1);
        }
        let first = self.purchases.back()?.1;
        while let Some((.., left)) = self.purchases.pop_back_if(|purchase| purchase.2 <= amount) {
            amount -= left;
        }
        if let Some(purchase) = self.purchases.back_mut() {
            purchase.2 -= amount;
        }
        Some(first)
    }
}
