//! Money back from a payee is a refund while it is within that payee's recent, unrefunded spending.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet, VecDeque};

use ledger::{AccountId, Currency, Day, NEAR_DAYS, Transaction, TransactionType};

use crate::days::day_of;
use crate::stored::REFUND_DAYS;
use crate::wording::{Wording, payee_key};

/// How many of a payee's latest purchases are searched for one of the same amount.
const PURCHASES_TO_SEARCH: usize = 50;

pub(crate) struct Refund {
    pub money_back: usize,
    pub purchase: usize,
}

/// The refunds among the rows that `may_become` one or are one already, in their order. `payee_of` gives the same text
/// for all the rows of one payee.
pub(crate) fn find(
    rows: &[&Transaction],
    may_become: impl Fn(usize) -> bool,
    payee_of: impl Fn(usize) -> String,
) -> Vec<Refund> {
    let payment_shops = LazyCell::new(|| shops_with_payment_in_name(rows));
    let is_shop_taken_for_card_bill = |row: &Transaction| {
        row.kind == TransactionType::Transfer
            && !row.is_linked()
            && has_payment_in_name(row)
            && payment_shops.contains(&shop_of(row))
    };

    // For each payee that has sent money back: those rows, then its purchases and earlier refunds.
    let mut histories: HashMap<(String, Currency), Vec<usize>> = HashMap::new();
    for (index, row) in rows.iter().enumerate() {
        let is_open_money_in = row.flow > 0 && !row.is_split() && may_become(index);
        if !is_open_money_in {
            continue;
        }
        if row.is_refund() {
            // It joins its payee's history below, with the other spending.
            histories
                .entry((payee_of(index), row.currency))
                .or_default();
        } else if row.kind == TransactionType::Income || is_shop_taken_for_card_bill(row) {
            let payee = payee_of(index);
            if !payee.is_empty() && Wording::of_row(row).may_be_refund() {
                let history = histories.entry((payee, row.currency)).or_default();
                history.push(index);
            }
        }
    }
    histories.retain(|(payee, _), _| !payee.is_empty());
    if histories.is_empty() {
        return Vec::new();
    }
    for (index, row) in rows.iter().enumerate() {
        if row.kind == TransactionType::Expense
            && let Some(history) = histories.get_mut(&(payee_of(index), row.currency))
        {
            history.push(index);
        }
    }

    let mut refunds: Vec<Refund> = histories
        .into_values()
        .flat_map(|history| refunds_in(history, rows))
        .filter(|refund| may_become(refund.money_back))
        .collect();
    refunds.sort_by_key(|refund| refund.money_back);
    refunds
}

/// Goes through one payee's rows by date, with a day's purchases before its money back.
fn refunds_in(mut history: Vec<usize>, rows: &[&Transaction]) -> Vec<Refund> {
    history.sort_by_key(|&index| (rows[index].date, rows[index].flow));
    let mut spending = Spending::default();
    let mut refunds = Vec::new();
    for index in history {
        let row = rows[index];
        let day = day_of(row.date);
        spending.forget_before(day - REFUND_DAYS);
        if row.flow < 0 {
            spending.add(Purchase {
                index,
                day,
                unrefunded: -row.flow,
            });
            continue;
        }
        let is_refund_already = row.kind == TransactionType::Expense;
        let purchase = if is_refund_already {
            spending.refund(row.flow.min(spending.total))
        } else {
            let purchase = spending.refund(row.flow);
            purchase.filter(|&purchase| !may_be_transfer(rows[purchase], row))
        };
        if let Some(purchase) = purchase {
            refunds.push(Refund {
                money_back: index,
                purchase,
            });
        }
    }
    refunds
}

/// Money back from such a shop reads like the payment of a card's bill.
fn shops_with_payment_in_name(rows: &[&Transaction]) -> HashSet<(AccountId, String)> {
    rows.iter()
        .filter(|row| row.kind == TransactionType::Expense && has_payment_in_name(row))
        .map(|row| shop_of(row))
        .collect()
}

fn has_payment_in_name(row: &Transaction) -> bool {
    Wording::of(&row.payee).only_says_payment()
}

fn shop_of(row: &Transaction) -> (AccountId, String) {
    (row.account_id, payee_key(&row.payee))
}

/// Many banks give the user's own name as the payee on both sides of a transfer.
fn may_be_transfer(out: &Transaction, back: &Transaction) -> bool {
    out.account_id != back.account_id
        && out.flow == -back.flow
        && day_of(back.date) - day_of(out.date) <= NEAR_DAYS
        && !Wording::of_row(back).is_ordinary()
}

/// What one payee could still refund.
#[derive(Default)]
struct Spending {
    /// Oldest first.
    purchases: VecDeque<Purchase>,
    total: i64,
}

struct Purchase {
    index: usize,
    day: Day,
    unrefunded: i64,
}

impl Spending {
    fn add(&mut self, purchase: Purchase) {
        self.total += purchase.unrefunded;
        self.purchases.push_back(purchase);
    }

    fn forget_before(&mut self, day: Day) {
        while let Some(old) = self.purchases.pop_front_if(|purchase| purchase.day < day) {
            self.total -= old.unrefunded;
        }
    }

    /// Takes `amount` from a purchase of just that much, else from the latest ones. Returns the
    /// index of the first purchase taken from, or `None` if there is not that much.
    fn refund(&mut self, amount: i64) -> Option<usize> {
        if amount > self.total {
            return None;
        }
        self.total -= amount;
        let mut latest_positions = (0..self.purchases.len()).rev().take(PURCHASES_TO_SEARCH);
        let exact =
            latest_positions.find(|&position| self.purchases[position].unrefunded == amount);
        if let Some(position) = exact {
            return Some(self.purchases.remove(position)?.index);
        }

        let latest = self.purchases.back()?.index;
        let mut remaining = amount;
        while let Some(used_up) = self
            .purchases
            .pop_back_if(|purchase| purchase.unrefunded <= remaining)
        {
            remaining -= used_up.unrefunded;
        }
        if let Some(purchase) = self.purchases.back_mut() {
            purchase.unrefunded -= remaining;
        }
        Some(latest)
    }
}
