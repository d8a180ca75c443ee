//! The values that could still trace an amount, for a quick look at each piece of evidence.

use std::ops::RangeInclusive;

use super::amount::{Amount, Precision};

/// In order, and none overlaps another.
pub(super) struct Wanted(Vec<RangeInclusive<f64>>);

impl Wanted {
    pub fn by<'a>(amounts: impl Iterator<Item = &'a Amount>, precision: Precision) -> Self {
        let mut spans: Vec<_> = amounts.flat_map(|amount| amount.spans(precision)).collect();
        spans.sort_by(|a, b| a.start().total_cmp(b.start()));
        let mut joined: Vec<RangeInclusive<f64>> = Vec::new();
        for span in spans {
            match joined.last_mut() {
                Some(last) if span.start() <= last.end() => {
                    *last = *last.start()..=last.end().max(*span.end());
                }
                _ => joined.push(span),
            }
        }
        Self(joined)
    }

    pub fn contains(&self, value: f64) -> bool {
        let index = self.0.partition_point(|span| *span.end() < value);
        self.0.get(index).is_some_and(|span| span.contains(&value))
    }
}
