//! Giving a new row its payee, type and category.

mod categories;
mod filer;
mod habits;
mod payees;

pub(crate) use filer::Filer;
pub(crate) use payees::is_named_by_import;
