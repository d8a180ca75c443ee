//! The unit of a product. All its factors are judged together, because `amount * 100` is minor
//! units while `amount * 100 / 500` is a percentage.

use ledger::Currency;

use super::value::Value;
use crate::unit::{Denomination, Unit};

const HUNDRED: f64 = 100.0;

#[derive(Default)]
pub(super) struct Product {
    multipliers: Vec<Value>,
    divisors: Vec<Value>,
}

impl Product {
    pub fn multiply(&mut self, factor: Value) {
        match factor {
            Value::Constant(1.0) => {}
            Value::Constant(0.01) => self.divisors.push(Value::Constant(100.0)),
            Value::Constant(0.001) => self.divisors.push(Value::Constant(1000.0)),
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
        Value::Of(match strongest {
            _ if money_cancels => self.without_money(strongest),
            Unit::Money(denomination) => self.of_money(denomination, scale),
            Unit::MinorUnits(denomination) => self.of_minor_units(denomination, scale),
            _ => strongest,
        })
    }

    fn without_money(&self, strongest: Unit) -> Unit {
        let is_a_share = self
            .divisors
            .iter()
            .any(|divisor| divisor.unit() >= Unit::Count);
        if self.is_times(HUNDRED) && !self.is_over(HUNDRED) {
            Unit::Percentage
        } else if is_a_share || (strongest == Unit::Percentage && self.is_over(HUNDRED)) {
            Unit::Ratio
        } else {
            strongest
        }
    }

    fn of_money(&self, denomination: Denomination, scale: f64) -> Unit {
        let is_only_divided = self.multipliers.len() == 1;
        let is_over_typed_number = self.divisors.iter().any(|it| !it.is_from_ledger());
        let is_converted = self
            .multipliers
            .iter()
            .chain(&self.divisors)
            .any(|factor| factor.unit() == Unit::ExchangeRate);
        if is_converted {
            Unit::Money(Denomination::Row)
        } else if self.is_over(HUNDRED) && is_only_divided {
            Unit::Misscaled
        } else if self.is_over(HUNDRED) {
            // So many percent of an amount.
            Unit::Money(denomination)
        } else if self.is_times(HUNDRED) && is_over_typed_number {
            Unit::Percentage
        } else if self.is_times(scale) {
            Unit::MinorUnits(denomination)
        } else {
            Unit::Money(denomination)
        }
    }

    fn of_minor_units(&self, denomination: Denomination, scale: f64) -> Unit {
        // Rows in different currencies have no one scale to divide by.
        if self.is_over(scale) && denomination != Denomination::Row {
            Unit::Money(denomination)
        } else if self.is_over(HUNDRED) {
            Unit::Misscaled
        } else {
            Unit::MinorUnits(denomination)
        }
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
