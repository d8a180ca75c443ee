//! Enable Banking: <https://enablebanking.com/docs/api/reference/>.
//!
//! A user registers an `application` there, and then gives their `consent` at each bank. That
//! makes a `session`, which is the connection's secret.

mod api;
mod application;
mod consent;
mod fetch;
mod session;
mod wire;

pub use session::Bank;

pub(crate) use fetch::EnableBanking;
