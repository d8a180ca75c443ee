//! Giving a new row its payee, type and category.

mod categories;
mod filer;
mod habits;
mod payees;
mod rules;

pub(crate) use filer::Filer;
pub(crate) use payees::{cleaned_text, is_named_by_import, merchant_of, whole_name};
pub(crate) use rules::Rules;
