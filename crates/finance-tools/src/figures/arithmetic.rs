//! Amounts that are the sum or the difference of two traced ones in the same reply.

use super::amount::{Amount, Precision};
use super::currencies::Currencies;
use super::evidence::Evidence;
use super::figure::Source;

/// How many of the nearest traced figures may be added or subtracted, exactly and with rounding.
/// More would give nearly any number.
const EXACT_OPERANDS: usize = 12;
const ROUNDED_OPERANDS: usize = 4;

/// A traced amount.
pub(super) struct Operand<'a> {
    /// Among the reply's amounts.
    pub index: usize,
    pub text: &'a str,
    pub written: f64,
    pub evidence: &'a Evidence,
}

/// For `target`, the reply's amount at `index`. `traced` is in order.
pub(super) fn explain(index: usize, target: &Amount, traced: &[Operand]) -> Option<Source> {
    let (before, after) = traced.split_at(traced.partition_point(|it| it.index < index));
    let before = before.iter().rev().take(EXACT_OPERANDS);
    let mut operands: Vec<&Operand> = before.chain(after.iter().take(EXACT_OPERANDS)).collect();
    operands.sort_by_key(|operand| operand.index.abs_diff(index));
    operands.truncate(EXACT_OPERANDS);
    operands.retain(|operand| Currencies::agree(target.currencies, operand.evidence.currencies));
    let nearest = &operands[..operands.len().min(ROUNDED_OPERANDS)];
    from_any_pair(target, &operands, Precision::ToTheCent)
        .or_else(|| from_any_pair(target, nearest, Precision::AsWritten))
}

fn from_any_pair(target: &Amount, operands: &[&Operand], precision: Precision) -> Option<Source> {
    operands.iter().enumerate().find_map(|(index, farther)| {
        operands[..index].iter().find_map(|nearer| {
            if farther.evidence.value > nearer.evidence.value {
                from_pair(target, farther, nearer, precision)
            } else {
                from_pair(target, nearer, farther, precision)
            }
        })
    })
}

fn from_pair(
    target: &Amount,
    larger: &Operand,
    smaller: &Operand,
    precision: Precision,
) -> Option<Source> {
    let is_one_figure = larger.evidence.source == smaller.evidence.source
        && larger.evidence.value == smaller.evidence.value;
    if is_one_figure || !Currencies::agree(larger.evidence.currencies, smaller.evidence.currencies)
    {
        return None;
    }
    // Of the figures as written, or of the values that they were rounded from.
    let gives_target = |operation: fn(f64, f64) -> f64| {
        target.fits(operation(larger.written, smaller.written), precision)
            || target.fits(
                operation(larger.evidence.value, smaller.evidence.value),
                precision,
            )
    };
    let texts = || [larger.text.to_owned(), smaller.text.to_owned()];
    if gives_target(|a, b| a + b) {
        Some(Source::Sum { of: texts() })
    } else if gives_target(|a, b| a - b) {
        Some(Source::Difference { of: texts() })
    } else {
        None
    }
}
