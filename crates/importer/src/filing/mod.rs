//! Giving a new row its payee, type and category.

mod categories;
mod filer;
mod habits;
mod payees;

pub(crate) use filer::Filer;
pub(crate) use payees::complete_payee;
