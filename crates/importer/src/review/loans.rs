//! A payment to a loan is partly interest, which is spending. If the loan's own rows do not show
//! that interest, making the payment a transfer takes all of it out of spending.

use std::collections::HashSet;

use ledger::text::fold;
use ledger::{
    AccountId, AccountKind, Catalog, Reader, Source, Transaction, TransactionFilter,
    TransactionType,
};

use crate::error::Result;
use crate::stored::Stored;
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

/// Parts the links by which an earlier version's import hid a loan's interest, and makes the payments
/// spending again. The rows must have their sources filled in.
pub(super) fn unlink_where_interest_is_hidden(stored: &mut Stored, catalog: &Catalog) {
    for from in 0..stored.rows.len() {
        let sent = &stored.rows[from];
        let Some(to) = sent.counterpart_id.and_then(|id| stored.index_of(id)) else {
            continue;
        };
        let received = &stored.rows[to];
        let is_as_imported = |row: &Transaction| {
            stored.old_filings.contains_key(&row.id) && row.sources.kind == Source::File
        };
        let was_spending = stored.imported_as.get(&sent.id) == Some(&TransactionType::Expense);
        let hides_interest = is_loan(received.account_id, catalog)
            && received.flow > 0
            && !stored.loans.with_interest.contains(&received.account_id);
        if hides_interest && was_spending && is_as_imported(sent) && is_as_imported(received) {
            stored.rows[from].kind = TransactionType::Expense;
            stored.rows[from].counterpart_id = None;
            stored.rows[to].counterpart_id = None;
        }
    }
}

/// Whether money out has a loan in its words or its category.
pub(super) fn reads_as_payment(row: &Transaction, catalog: &Catalog) -> bool {
    let is_filed_as_loan = catalog.names_of_category(row.category_id).any(names_loan);
    let is_borrowed = is_loan(row.account_id, catalog);
    row.flow < 0 && !is_borrowed && (names_loan(text_of(row)) || is_filed_as_loan)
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
