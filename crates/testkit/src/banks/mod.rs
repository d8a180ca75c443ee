//! Stand-ins for the bank feeds, on loopback. They are written from the specifications, and
//! misbehave on request as real ones are reported to.

mod account;
mod ecb;
mod enable_banking;
mod server;
mod simplefin;

pub use account::{BankAccount, BankRow};
pub use enable_banking::{APPLICATION_ID, EnableBankingQuirks, Paging, application_key};
pub use server::{Banks, Outage, World};
pub use simplefin::SimpleFinQuirks;
