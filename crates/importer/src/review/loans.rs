//! A payment to a loan is partly interest, which is spending. If the loan's own rows do not show
//! that interest, making the payment a transfer takes all of it out of spending.

use std::collections::HashSet;

use ledger::text::fold;
use ledger::{
    AccountId, AccountKind, Catalog, Reader, Transaction, TransactionFilter, TransactionType,
};

use crate::error::Result;
use crate::wording::{Wording, text_of, words};

/// An account's kind may be a wrong guess, so names count too.
const LOAN_WORDS: [&str; 8] = [
    "mortgage",
    "mtg",
    "loan",
    "loans",
    "hypothek",
    "hypotheek",
    "hipoteca",
    "darlehen",
];

/// The loans whose own rows include their interest.
pub(crate) struct Loans {
    with_interest: HashSet<AccountId>,
}

impl Loans {
    pub async fn load(ledger: &mut Reader<'_>, catalog: &Catalog) -> Result<Self> {
        let mut loans = Self {
            with_interest: HashSet::new(),
        };
        for account in &catalog.accounts {
            if !is_loan(account.id, catalog) {
                continue;
            }
            let filter = TransactionFilter {
                account: Some(account.id),
                ..TransactionFilter::default()
            };
            let rows = ledger.transactions(&filter).await?;
            loans.learn(account.id, rows.iter());
        }
        Ok(loans)
    }

    /// Takes in more `rows` of one account.
    pub fn learn<'a>(
        &mut self,
        account: AccountId,
        mut rows: impl Iterator<Item = &'a Transaction> + Clone,
    ) {
        let largest_payment = rows.clone().map(|row| row.flow).max().unwrap_or(0);
        if rows.any(|row| shows_interest(row, largest_payment)) {
            self.with_interest.insert(account);
        }
    }

    /// Whether linking the two would leave nothing of a loan's payment in spending.
    pub fn would_hide_interest(
        &self,
        sent: &Transaction,
        received: &Transaction,
        catalog: &Catalog,
    ) -> bool {
        let pays_loan = is_loan(received.account_id, catalog) || reads_as_payment(sent, catalog);
        sent.kind == TransactionType::Expense
            && pays_loan
            && !self.with_interest.contains(&received.account_id)
    }
}

/// Whether money out has a loan in its words or its category.
pub(super) fn reads_as_payment(row: &Transaction, catalog: &Catalog) -> bool {
    let category = catalog.category_name(row.category_id);
    row.flow < 0 && (names_loan(text_of(row)) || names_loan(category))
}

fn is_loan(id: AccountId, catalog: &Catalog) -> bool {
    let account = catalog.account(id);
    account.is_some_and(|account| account.kind == AccountKind::Loan || names_loan(&account.name))
}

fn names_loan(text: &str) -> bool {
    words(&fold(text)).any(|word| LOAN_WORDS.contains(&word))
}

/// Money out that was borrowed, or a one-off fee, is no sign that the file lists interest. In
/// words that we do not know, interest shows by being less than a payment.
fn shows_interest(row: &Transaction, largest_payment: i64) -> bool {
    let is_charge = |kind, flow: i64| kind == TransactionType::Expense && flow < 0;
    let has_charged_part = row.parts.iter().any(|part| is_charge(part.kind, part.flow));
    // Of the words for earnings, only "interest" is found on money out of a loan.
    let wording = Wording::of_row(row);
    let may_be_interest = !wording.names_purpose() && -row.flow < largest_payment;
    has_charged_part || (is_charge(row.kind, row.flow) && (wording.says_earned || may_be_interest))
}
