//! The numbers that the model wrote in a call. One that comes back is no evidence.

use serde_json::Value;

use crate::figures::amount::HALF_CENT;
use crate::figures::amounts;
use crate::figures::bare::Bare;

#[derive(Default)]
pub(super) struct Typed(Vec<f64>);

impl Typed {
    pub fn add_argument(&mut self, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.add_argument(item)),
            Value::Object(fields) => fields.values().for_each(|field| self.add_argument(field)),
            Value::String(text) => self.add_text(text),
            other => self.0.extend(other.as_f64().map(f64::abs)),
        }
    }

    /// A number or a text in a query.
    pub fn add_literal(&mut self, literal: &str) {
        match literal.parse::<f64>() {
            Ok(number) => self.0.push(number.abs()),
            Err(_) => self.add_text(literal),
        }
    }

    /// Zero is exempt, for `COALESCE(SUM(amount), 0)`.
    pub fn contains(&self, value: f64) -> bool {
        value != 0.0 && self.0.iter().any(|typed| (typed - value).abs() < HALF_CENT)
    }

    fn add_text(&mut self, text: &str) {
        let amounts = amounts::find(text, |_| Bare::Possible);
        self.0.extend(amounts.iter().map(|amount| amount.value));
        let could_be_date = text.strip_prefix('-').unwrap_or(text).contains('-');
        if !could_be_date {
            let runs = text.split(|c: char| !c.is_ascii_digit() && c != '.');
            self.0
                .extend(runs.filter_map(|digits| digits.parse::<f64>().ok()));
        }
    }
}
