//! Every rule for changing a ledger. A page, a tool or a command parses its input, calls one of
//! these methods on a [`Draft`], and draws the result.

mod accounts;
mod balances;
mod budgets;
mod categories;
mod closing;
mod editing;
mod groups;
mod logging;
mod lookup;
mod memories;
mod merging;
mod past_rows;
mod paybacks;
mod payees;
mod rates;
mod recurring;
mod rivals;
mod rules;
mod same_payment;
mod splits;
mod state;
mod summary;
mod transfers;
mod twins;

pub(crate) use accounts::SAMPLE_WALLET;
pub use accounts::{AccountEdit, Balance, DEFAULT_ACCOUNT};
pub use budgets::BudgetEdit;
pub use editing::TransactionEdit;
pub use logging::{NewTransaction, NewTransfer, TransferSide};
pub use merging::merged_row;
pub use past_rows::RuleMatch;
pub use payees::{PayeeEdit, PayeeOutcome};
pub use recurring::{Correction, NewRecurring};
pub use rules::NewRule;
pub use same_payment::may_be_paid_from;
pub use splits::NewPart;
pub use state::Draft;
