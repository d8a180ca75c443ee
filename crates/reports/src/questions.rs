//! The rows of the `questions` table. The importer finds them, and this crate knows nothing of it,
//! so they are [handed in](crate::Reports::with_questions).

use std::error::Error;
use std::pin::Pin;

use ledger::{Currency, Ledger, Money};
use store::User;

/// Its amounts are in the home currency.
pub struct OpenQuestion {
    pub id: String,
    pub kind: &'static str,
    pub subject: String,
    pub rows: usize,
    pub amount: Money,
    pub spending_change: Money,
    pub income_change: Money,
    /// Empty if there is none.
    pub warning: String,
    pub missing_rate: Option<Currency>,
}

pub type FoundQuestions = Result<Vec<OpenQuestion>, Box<dyn Error + Send + Sync>>;

/// Called only when a query reads the table.
pub type FindQuestions = fn(Ledger, User) -> Pin<Box<dyn Future<Output = FoundQuestions> + Send>>;

/// Finds one user's questions, from a thread that may block.
pub(crate) type WaitForQuestions = dyn Fn() -> FoundQuestions + Send + Sync;
