//! Amounts that are the sum or the difference of two traced ones in the same reply.

use super::amount::{Amount, Precision};
use super::currencies::Currencies;
use super::evidence::Evidence;
use super::figure::Source;

/// How many of the nearest traced figures may be added or subtracted, exactly and with rounding.
/// More would give nearly any number.
const EXACT_OPERANDS: usize = 12;
const ROUNDED_OPERANDS: usize = 4;

struct Operand<'a> {
    text: &'a str,
    written: f64,
    evidence: &'a Evidence,
}

/// For the amount at `index`. `found` has the evidence for each of `amounts`, which are in `text`.
pub(super) fn explain(
    index: usize,
    amounts: &[Amount],
    found: &[Option<Evidence>],
    text: &str,
) -> Option<Source> {
    let target = &amounts[index];
    let nearest_first = (1..amounts.len())
        .flat_map(|distance| [index.checked_sub(distance), Some(index + distance)])
        .flatten();
    let operands: Vec<Operand> = nearest_first
        .filter_map(|other| {
            let amount = amounts.get(other)?;
            Some(Operand {
                text: &text[amount.range.clone()],
                written: amount.value,
                evidence: found[other].as_ref()?,
            })
        })
        .take(EXACT_OPERANDS)
        .filter(|operand| Currencies::agree(target.currencies, operand.evidence.currencies))
        .collect();
    let nearest = &operands[..operands.len().min(ROUNDED_OPERANDS)];
    from_any_pair(target, &operands, Precision::ToTheCent)
        .or_else(|| from_any_pair(target, nearest, Precision::AsWritten))
}

fn from_any_pair(target: &Amount, operands: &[Operand], precision: Precision) -> Option<Source> {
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
