//! The unit of a product. All its factors are judged together, because `amount * 100` is minor
//! units while `amount * 100 / 500` is a percentage.

use ledger::Currency;

use super::value::Value;
use crate::unit::{Denomination, Unit};

const HUNDRED: f64 = 100.0;
/// They turn one period into another, as in `12 * balance / yearly_spending`.
const CALENDAR_NUMBERS: [f64; 10] = [3.0, 4.0, 7.0, 12.0, 26.0, 30.0, 31.0, 52.0, 365.0, 365.25];

#[derive(Default)]
pub(super) struct Product {
    multipliers: Vec<Value>,
    divisors: Vec<Value>,
}

impl Product {
    pub fn multiply(&mut self, factor: Value) {
        match factor {
            // It only avoids integer division.
            Value::Constant(1.0) => {}
            // Taken apart again, to be judged with the other factors.
            Value::Quotient {
                denomination,
                is_times_hundred,
            } => {
                self.multipliers.push(Value::Of(Unit::Money(denomination)));
                self.multipliers
                    .extend(is_times_hundred.then_some(Value::Constant(HUNDRED)));
                self.divisors.push(Value::Typed);
            }
            _ => self.multipliers.push(factor),
        }
    }

    pub fn divide(&mut self, divisor: Value) {
        self.divisors.push(divisor);
    }

    pub fn value(&self, home: Currency) -> Value {
        let factors = self.multipliers.iter().chain(&self.divisors);
        let strongest = factors.map(|factor| factor.unit()).max();
        let Some(strongest) = strongest.filter(|unit| *unit != Unit::Typed) else {
            return Value::Calculated;
        };
        let scale = home.scale() as f64;
        let money_cancels = count_money(&self.multipliers) <= count_money(&self.divisors);
        match strongest {
            _ if money_cancels => Value::Of(self.without_money(strongest)),
            Unit::Money(denomination) => self.of_money(denomination, scale),
            Unit::MinorUnits(denomination) => Value::Of(self.of_minor_units(denomination, scale)),
            _ => Value::Of(strongest),
        }
    }

    fn without_money(&self, strongest: Unit) -> Unit {
        let is_a_share = self
            .divisors
            .iter()
            .any(|divisor| divisor.unit() >= Unit::Count);
        let is_share_of_money = count_money(&self.multipliers) > 0;
        let is_over_hundred = self.is_scaled_down_by(HUNDRED);
        if self.is_times(HUNDRED) && !is_over_hundred {
            // 100 * spent / total
            Unit::Percentage
        } else if is_share_of_money && self.is_times_typed_amount() {
            // 2000 * spent / total
            Unit::Money(Denomination::Home)
        } else if is_a_share || (strongest == Unit::Percentage && is_over_hundred) {
            // spent / total
            Unit::Ratio
        } else {
            strongest
        }
    }

    fn of_money(&self, denomination: Denomination, scale: f64) -> Value {
        let is_only_divided = self.multipliers.len() == 1;
        let is_over_typed_number = self
            .divisors
            .iter()
            .any(|divisor| !divisor.is_from_ledger());
        let mut factors = self.multipliers.iter().chain(&self.divisors);
        let is_converted = factors.any(|factor| factor.unit() == Unit::ExchangeRate);
        if is_converted {
            // amount * rate
            Value::Of(Unit::Money(Denomination::Row))
        } else if self.is_over(HUNDRED) && is_only_divided {
            // amount / 100, as if it were cents
            Value::Of(Unit::Misscaled)
        } else if self.is_over(HUNDRED) {
            // amount * 5 / 100
            Value::Of(Unit::Money(denomination))
        } else if is_over_typed_number {
            // amount / 12, or 100 * amount / 500
            Value::Quotient {
                denomination,
                is_times_hundred: self.is_times(HUNDRED),
            }
        } else if self.is_times(scale) && scale > 1.0 {
            // amount * 100
            Value::Of(Unit::MinorUnits(denomination))
        } else {
            Value::Of(Unit::Money(denomination))
        }
    }

    fn of_minor_units(&self, denomination: Denomination, scale: f64) -> Unit {
        // Rows in different currencies have no one scale to divide by.
        if self.is_scaled_down_by(scale) && denomination != Denomination::Row {
            Unit::Money(denomination)
        } else if self.is_scaled_down_by(HUNDRED) {
            Unit::Misscaled
        } else {
            Unit::MinorUnits(denomination)
        }
    }

    fn is_times_typed_amount(&self) -> bool {
        self.multipliers.iter().any(|factor| match *factor {
            Value::Constant(number) => {
                number > 1.0 && number != HUNDRED && !CALENDAR_NUMBERS.contains(&number)
            }
            _ => false,
        })
    }

    fn is_scaled_down_by(&self, number: f64) -> bool {
        self.is_over(number) || self.is_times(1.0 / number)
    }

    fn is_times(&self, number: f64) -> bool {
        self.multipliers.contains(&Value::Constant(number))
    }

    fn is_over(&self, number: f64) -> bool {
        self.divisors.contains(&Value::Constant(number))
    }
}

fn count_money(factors: &[Value]) -> usize {
    let is_money = |factor: &&Value| {
        matches!(
            factor.unit(),
            Unit::Money(_) | Unit::MinorUnits(_) | Unit::Misscaled
        )
    };
    factors.iter().filter(is_money).count()
}
