//! Rows with a `CURRENCY` tag. By the standard their amounts are in that currency, and `CURRATE`
//! converts them. Some banks mean `ORIGCURRENCY` by it, and have converted the amounts already.

use crate::builder::{ForeignRow, StatementBuilder};
use crate::currency::Currency;
use crate::number::Number;
use crate::{AccountStatement, Decimal, Row};

const USUAL_DECIMALS: u32 = 2;

/// A row that names another currency than its statement's.
pub struct TaggedRow {
    pub row: Row,
    pub currency: Currency,
    /// The statement's currency for one unit of the row's.
    pub rate: Option<Decimal>,
}

/// Adds the rows to `account` in its currency, and returns those that have no rate to convert by.
/// `closing` is the balance after all of the statement's rows.
pub fn convert(
    tagged: Vec<TaggedRow>,
    account: &mut AccountStatement,
    closing: Option<Decimal>,
    builder: &mut StatementBuilder<'_>,
) -> Vec<ForeignRow> {
    let Some(home) = account.currency.as_deref().and_then(Currency::named) else {
        return tagged.into_iter().map(TaggedRow::kept_foreign).collect();
    };
    // With no balance to start from, the rows may be all that there is, as on a card that was paid off.
    let opening = account.opening_balance.unwrap_or_default();
    let unexplained = closing.map(|closing| closing - opening - account.net());
    let as_written: Decimal = tagged.iter().map(|tagged| tagged.row.amount).sum();
    let at_rates: Option<Decimal> = tagged.iter().map(|tagged| tagged.converted(home)).sum();
    let balance_shows_converted = unexplained == Some(as_written) && at_rates != unexplained;
    let balance_shows_foreign = unexplained.is_some() && at_rates == unexplained;
    // Some banks state a default currency for the statement, and the real one on every row.
    let is_all_foreign =
        account.rows.is_empty() && tagged.iter().all(|tagged| !tagged.has_real_rate());
    if is_all_foreign {
        return tagged.into_iter().map(TaggedRow::kept_foreign).collect();
    }

    let mut foreign = Vec::new();
    for mut tagged in tagged {
        let text_shows_converted = !balance_shows_foreign && tagged.mentions_original_amount();
        if !balance_shows_converted && !text_shows_converted {
            let Some(amount) = tagged.converted(home) else {
                foreign.push(tagged.kept_foreign());
                continue;
            };
            if !balance_shows_foreign && amount != tagged.row.amount {
                builder.warn(format!(
                    "Amounts in {} were converted at the file's rates. No balance confirms them.",
                    tagged.currency.code()
                ));
            }
            tagged.row.amount = amount;
        }
        account.rows.push(tagged.row);
    }
    account.rows.sort_by_key(|row| row.line);
    foreign
}

impl TaggedRow {
    fn converted(&self, home: Currency) -> Option<Decimal> {
        let decimals = home.decimals().map_or(USUAL_DECIMALS, u32::from);
        self.row.amount.times(self.rate?, decimals)
    }

    fn has_real_rate(&self) -> bool {
        self.rate.is_some_and(|rate| rate != Decimal::ONE)
    }

    /// Whether the row's text has another amount, which the rate turns into the row's own.
    fn mentions_original_amount(&self) -> bool {
        let size = self.row.amount.abs();
        let gives_size = |number: Number| {
            let at_rate = self
                .rate
                .and_then(|rate| number.face_value.times(rate, USUAL_DECIMALS));
            number.looks_like_money && at_rate.map(Decimal::abs) == Some(size)
        };
        let texts = [&self.row.payee, &self.row.note];
        let words = texts.into_iter().flat_map(|text| text.split(' '));
        words.filter_map(Number::parse).any(gives_size)
    }

    fn kept_foreign(self) -> ForeignRow {
        ForeignRow {
            currency: self.currency,
            row: self.row,
        }
    }
}
