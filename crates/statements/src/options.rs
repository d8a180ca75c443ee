//! What the user has told us about a file.

use serde::{Deserialize, Serialize};

use crate::currency::Currency;
use crate::{AccountKind, Columns, DateOrder, FeesAre, PositiveIs};

/// Answers to earlier questions, and what the user knows of the account.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Used when the file's dates can be read in this order.
    pub date_order: Option<DateOrder>,
    /// Applies to a table with one amount column and nothing that marks each row as in or out.
    pub positive_is: Option<PositiveIs>,
    /// Applies to a table that cannot show it.
    pub fees: Option<FeesAre>,
    /// Replaces the detected role of every column.
    pub columns: Option<Columns>,
    /// The ISO 4217 code to use where the file names none.
    pub currency: Option<String>,
    /// `currency` is only the usual one, so it gives way to US dollars if the amounts have a `$` and it has none.
    pub is_currency_guessed: bool,
    /// The kind of account, where the file names none.
    pub account_kind: Option<AccountKind>,
}

impl Options {
    pub(crate) fn chosen_currency(&self) -> Option<Currency> {
        self.currency.as_deref().and_then(Currency::named)
    }

    /// US dollars, if the chosen currency cannot be meant and most amounts have a `$`. `has_sign` tells
    /// that of each.
    pub(crate) fn foreign_dollar(&self, has_sign: impl Iterator<Item = bool>) -> Option<Currency> {
        let is_ruled_out = self.is_currency_guessed && !self.chosen_currency()?.has_dollar_sign();
        let votes = has_sign.map(|has_sign| if has_sign { 1 } else { -1 });
        (is_ruled_out && votes.sum::<i64>() > 0).then_some(Currency::USD)
    }
}
