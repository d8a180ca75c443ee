//! Tables: CSV, workbooks and HTML. No bank is known by name; the steps below work out any layout.
//!
//! | Step | Where |
//! |---|---|
//! | The file becomes grids of cells | `source`, `grid` |
//! | Grids are cut at their headers, and sections that share a header form a table | `sections`, `tables` |
//! | Each column is measured, and given a role | `profile`, `columns`, `layout` |
//! | Transactions are told from titles, totals and pending rows | `rows`, `titles` |
//! | The decimal mark and the order of the dates are settled | `transactions` |
//! | Each amount gets its sign, and its fee | `signs`, `fees` |
//! | Rows are grouped by account, described and checked against the balance | `accounts`, `describe`, `balance` |
//! | Rows that a line implies are added: a wallet's funding, a loan's interest | `wallet`, `loan` |
//! | Without a running balance, those in titles and footers count | `outer_balances` |
//! | A finance app's splits, transfers and starting balances are put together | `apps` |
//!
//! `read` takes a file through these steps.

mod accounts;
mod apps;
mod balance;
mod cardholder;
mod codes;
mod columns;
mod dated_balances;
mod describe;
mod fees;
mod fingerprint;
mod grid;
mod header;
mod holder;
mod layout;
mod loan;
mod merchant_codes;
mod outer_balances;
mod profile;
mod rates;
mod read;
mod rows;
mod sections;
mod signs;
pub mod source;
mod tables;
mod titles;
mod transactions;
mod wallet;

pub use grid::Record;
pub use holder::is_same_person;
pub use read::read;
