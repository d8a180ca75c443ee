//! What a row's words suggest, and whom they name. The word lists are in `lists.txt`.

mod meaning;
mod names;
mod notes;
mod pots;

pub(crate) use meaning::{Wording, names_nobody, text_of, trade_of, words};
pub(crate) use names::{Names, are_alike, brand_key, payee_key};
pub(crate) use notes::adds_nothing;
