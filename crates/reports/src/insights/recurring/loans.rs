//! A loan's payment is one bill, though the ledger has it as a transfer and the loan's charges.

use ledger::{Account, AccountKind, Catalog, TransactionType};

use super::series::{LoanRole, Series};

pub(super) fn show_whole_payments(all: &mut [Series], catalog: &Catalog) {
    let accounts = catalog.accounts.iter();
    for loan in accounts.filter(|account| account.kind == AccountKind::Loan) {
        show_whole_payment(all, loan);
    }
}

fn show_whole_payment(all: &mut [Series], loan: &Account) {
    let (charges, payments): (Vec<usize>, Vec<usize>) = (0..all.len())
        .filter(|index| all[*index].account_id == loan.id)
        .partition(|index| all[*index].is_outgoing);
    if payments.is_empty() {
        return;
    }
    let category_id = charges.iter().find_map(|index| all[*index].category_id);
    for index in charges {
        all[index].loan_role = Some(LoanRole::Inside);
    }
    for received in payments {
        let sends_it = |other: &Series| other.is_outgoing && other.mirrors(&all[received]);
        let sent = all.iter().position(sends_it);
        all[received].loan_role = Some(LoanRole::Inside);
        // Where the paying account is not in the ledger, the loan's own row stands for the bill.
        let bill = &mut all[sent.unwrap_or(received)];
        if sent.is_none() {
            bill.payee = loan.name.clone();
        }
        bill.loan_role = Some(LoanRole::Bill(loan.id));
        bill.kind = TransactionType::Expense;
        bill.category_id = bill.category_id.or(category_id);
        for amount in [&mut bill.latest, &mut bill.previous, &mut bill.expected] {
            *amount = amount.abs();
        }
    }
}
