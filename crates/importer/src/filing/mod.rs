//! Giving a new row its payee, type and category.

mod filer;
mod habits;
mod rules;

pub(crate) use filer::Filer;
pub(crate) use rules::{Rules, plain_payee};
