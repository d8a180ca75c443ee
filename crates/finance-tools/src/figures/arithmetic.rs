//! Amounts that follow from the reply's other figures: totals, differences, shares and multiples.
//!
//! With enough figures, some calculation gives any number. So only the nearest are tried, and fewer
//! still for an amount that is rounded.

use super::amount::{Amount, Precision};
use super::currencies::Currencies;
use super::factors::{self, Factor};
use super::figure::Source;

const EXACT_OPERANDS: usize = 12;
const ROUNDED_OPERANDS: usize = 4;
const SCALED_OPERANDS: usize = 4;
const MAX_TERMS: usize = 60;
/// In a table with several amounts in each row, a total takes every second, third or fourth.
const MAX_STRIDE: usize = 4;

/// An amount of the reply that has a source.
#[derive(Clone)]
pub(super) struct Operand<'a> {
    pub text: &'a str,
    pub written: f64,
    /// What `written` was rounded from.
    pub exact: f64,
    pub currencies: Option<Currencies>,
    pub source: Source,
}

/// An amount that has no source yet.
pub(super) struct Target<'a> {
    /// Among the reply's amounts.
    pub index: usize,
    pub amount: &'a Amount,
    pub line: &'a str,
}

impl Target<'_> {
    /// `figures` has an entry for each amount of the reply.
    pub fn explain(&self, figures: &[Option<Operand>]) -> Option<Source> {
        let nearest = self.nearest(figures);
        if nearest.is_empty() {
            return None;
        }
        let closest = |count: usize| &nearest[..nearest.len().min(count)];
        let factors = factors::in_line(self.line);
        let at = |precision, operands| {
            self.as_any_pair(closest(operands), precision)
                .or_else(|| self.as_total(figures, precision))
                .or_else(|| self.as_scaled(closest(SCALED_OPERANDS), &factors, precision))
        };
        at(Precision::ToTheCent, EXACT_OPERANDS)
            .or_else(|| at(Precision::AsWritten, ROUNDED_OPERANDS))
    }

    fn nearest<'a>(&self, figures: &'a [Option<Operand<'a>>]) -> Vec<&'a Operand<'a>> {
        let around = (1..=MAX_TERMS).flat_map(|distance| {
            [-1, 1].map(|direction| self.at(figures, direction * distance as isize))
        });
        around.flatten().take(EXACT_OPERANDS).collect()
    }

    /// The figure this far from the target, if it is traced and in the same currency.
    fn at<'a>(&self, figures: &'a [Option<Operand<'a>>], offset: isize) -> Option<&'a Operand<'a>> {
        let operand = figures
            .get(self.index.checked_add_signed(offset)?)?
            .as_ref()?;
        Currencies::agree(self.amount.currencies, operand.currencies).then_some(operand)
    }

    /// Of the figures as written, or of the values that they were rounded from.
    fn fits(&self, precision: Precision, work_out: impl Fn(fn(&Operand) -> f64) -> f64) -> bool {
        self.amount.fits(work_out(|it| it.written), precision)
            || self.amount.fits(work_out(|it| it.exact), precision)
    }

    fn as_any_pair(&self, operands: &[&Operand], precision: Precision) -> Option<Source> {
        operands.iter().enumerate().find_map(|(index, farther)| {
            operands[..index].iter().find_map(|nearer| {
                if farther.exact > nearer.exact {
                    self.as_pair(farther, nearer, precision)
                } else {
                    self.as_pair(nearer, farther, precision)
                }
            })
        })
    }

    fn as_pair(&self, larger: &Operand, smaller: &Operand, precision: Precision) -> Option<Source> {
        let is_one_figure = larger.source == smaller.source && larger.exact == smaller.exact;
        if is_one_figure || !Currencies::agree(larger.currencies, smaller.currencies) {
            return None;
        }
        let texts = || [larger.text.to_owned(), smaller.text.to_owned()];
        if self.fits(precision, |value| value(larger) + value(smaller)) {
            Some(Source::Sum { of: texts().into() })
        } else if self.fits(precision, |value| value(larger) - value(smaller)) {
            Some(Source::Difference { of: texts() })
        } else {
            None
        }
    }

    /// Of a list or a column that ends, or starts, at the target.
    fn as_total(&self, figures: &[Option<Operand>], precision: Precision) -> Option<Source> {
        let mut steps = (1..=MAX_STRIDE as isize).flat_map(|stride| [-stride, stride]);
        steps.find_map(|step| {
            let run: Vec<&Operand> = (1..=MAX_TERMS as isize)
                .map_while(|count| self.at(figures, count * step))
                .collect();
            let fewest = match precision {
                Precision::ToTheCent => 3,
                Precision::AsWritten => run.len().max(3),
            };
            let mut lists = (fewest..=run.len()).map(|length| &run[..length]);
            let terms = lists.find(|terms| {
                self.fits(precision, |value| terms.iter().map(|it| value(it)).sum())
            })?;
            let mut of: Vec<String> = terms.iter().map(|it| it.text.to_owned()).collect();
            if step < 0 {
                of.reverse();
            }
            Some(Source::Sum { of })
        })
    }

    fn as_scaled(
        &self,
        operands: &[&Operand],
        factors: &[Factor],
        precision: Precision,
    ) -> Option<Source> {
        operands.iter().find_map(|operand| {
            let gives_target =
                |factor: &&Factor| self.fits(precision, |value| value(operand) * factor.value);
            Some(Source::Scaled {
                of: operand.text.to_owned(),
                by: factors.iter().find(gives_target)?.working.clone(),
            })
        })
    }
}
