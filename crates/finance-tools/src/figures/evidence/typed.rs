//! The numbers that the model wrote in a call. One that comes back is no evidence.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::figures::amount::HALF_CENT;
use crate::figures::amounts;
use crate::figures::bare::Bare;

/// Each without its sign, as its bits, which sort as the numbers do.
#[derive(Default)]
pub(super) struct Typed(BTreeSet<u64>);

impl Typed {
    pub fn add_argument(&mut self, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.add_argument(item)),
            Value::Object(fields) => fields.values().for_each(|field| self.add_argument(field)),
            Value::String(text) => self.add_text(text),
            other => self.add(other.as_f64()),
        }
    }

    /// A number or a text in a query.
    pub fn add_literal(&mut self, literal: &str) {
        match literal.parse::<f64>() {
            Ok(number) => self.add([number]),
            Err(_) => self.add_text(literal),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Zero is exempt, for `COALESCE(SUM(amount), 0)`.
    pub fn contains(&self, value: f64) -> bool {
        let lowest = (value - HALF_CENT).max(0.0);
        let from_lowest = self.0.range(lowest.to_bits()..);
        let mut near = from_lowest
            .map(|&bits| f64::from_bits(bits))
            .take_while(|&typed| typed <= value + HALF_CENT);
        value != 0.0 && near.any(|typed| (typed - value).abs() < HALF_CENT)
    }

    fn add(&mut self, numbers: impl IntoIterator<Item = f64>) {
        self.0
            .extend(numbers.into_iter().map(|it| it.abs().to_bits()));
    }

    fn add_text(&mut self, text: &str) {
        let amounts = amounts::find(text, |_| Bare::Possible);
        self.add(amounts.iter().map(|amount| amount.value));
        let could_be_date = text.strip_prefix('-').unwrap_or(text).contains('-');
        if !could_be_date {
            let runs = text.split(|c: char| !c.is_ascii_digit() && c != '.');
            self.add(runs.filter_map(|digits| digits.parse::<f64>().ok()));
        }
    }
}
