//! What is worked out from a ledger: budgets, recurring payments, a forecast, findings and reports.
//!
//! Pages get these from a [`Snapshot`](crate::Snapshot). The same values fill the query tables, so
//! pages and chat agree.

mod accounts;
mod balances;
mod budgets;
mod charges;
mod findings;
mod forecast;
mod history;
mod loans;
mod recurring;
mod report;
mod suggestions;
mod tally;
mod total;
mod totals;
mod unfiled;
mod worth;

pub use accounts::{AccountStanding, BalanceBreakdown, BalanceLine, NetWorth, Valued};
pub use budgets::{BudgetLine, BudgetMonth, Pace, Unbudgeted};
pub use findings::{Finding, FindingKind};
pub use forecast::{EVERYDAY_DAYS, Forecast};
pub use history::History;
pub use ledger::{Month, Period};
pub use loans::LoanPayments;
pub use recurring::{Bill, Cadence, Payment, Recurring, Series, Status};
pub use report::{CashFlow, Compared, MonthReport};
pub use suggestions::Suggestion;
pub use total::Total;
pub use unfiled::{Unfiled, UnfiledPayee};
pub use worth::{MonthWorth, WorthChange};
