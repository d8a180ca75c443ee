//! Matching the rows of a sync. It lists whole days, so less evidence will do than for a file: an
//! earlier row of a day that it covers is somewhere in the list, whatever its id or wording now.
//! Likewise, a later file's row of such a day is somewhere among the synced ones.

use ledger::{Account, Covers, ImportedLine, NEAR_DAYS};

use super::{EarlierLine, Matcher, Verdict, amount};
use crate::context::Context;
use crate::days::DaySpan;
use crate::matching::pairing::{self, Pair};

/// The days of each of the account's syncs.
pub(super) fn covered_days(account: &Account, context: &Context) -> Vec<DaySpan> {
    let imports = context.imports.iter();
    let parts = imports.flat_map(|import| import.parts_in(account.id));
    let spans = parts.filter_map(|part| match part.covers {
        Covers::Days { first, last } => Some(DaySpan { first, last }),
        Covers::DaysOfLines | Covers::Nothing => None,
    });
    spans.collect()
}

impl Matcher<'_> {
    /// For a file, which may give the day of purchase where the sync gave that of booking.
    pub(super) fn claim_on_synced_days(&mut self, covered: &[DaySpan]) {
        if covered.is_empty() {
            return;
        }
        let mut rows = self.unmatched(amount);
        rows.retain(|row| covered.iter().any(|days| days.contains(row.day)));
        let earlier = self.unclaimed(amount, |old| old.is_synced);
        let is_same_row = |left: usize, right: usize| {
            let booked = self.earlier[right].line.day;
            let day = self.rows[left].line.day;
            booked == day || (booked > day && self.payees_agree(left, right))
        };
        self.claim(pairing::nearest(rows, earlier, NEAR_DAYS, is_same_row));
    }

    /// For the rows that are not identical to an earlier line.
    pub(super) fn claim_synced(&mut self, covered: Option<DaySpan>) {
        let was_synced = |old: &EarlierLine| old.is_same_layout;
        self.claim_on_same_day(was_synced);
        self.claim_corrected_by_id();
        self.claim_by_bank_id();
        self.claim_dated_differently();
        self.claim_on_same_day(|_| true);
        if let Some(covered) = covered {
            // The bank's history may start later than it was asked to.
            self.claim_no_longer_listed(DaySpan {
                first: self.days.first.max(covered.first),
                last: covered.last,
            });
        }
        self.note_resemblances_to_files();
    }

    fn claim_on_same_day(&mut self, is_wanted: impl Fn(&EarlierLine) -> bool) {
        let amount_and_text = |line: &ImportedLine| (line.flow, line.text);
        let rows = self.unmatched(amount_and_text);
        let earlier = self.unclaimed(amount_and_text, &is_wanted);
        self.claim(pairing::nearest(rows, earlier, 0, |_, _| true));

        let rows = self.unmatched(amount);
        let earlier = self.unclaimed(amount, &is_wanted);
        self.claim(pairing::nearest(rows, earlier, 0, |_, _| true));
    }

    /// The bank has given a booked row another day or amount.
    fn claim_corrected_by_id(&mut self) {
        let id_and_sign = |line: &ImportedLine| (line.bank_id, line.flow.signum());
        let rows = self.unmatched(id_and_sign);
        let earlier = self.unclaimed(id_and_sign, |old| {
            old.is_same_layout && old.line.bank_id.is_some()
        });
        let payees_agree = |left, right| self.payees_agree(left, right);
        self.claim_as_corrected(pairing::nearest(rows, earlier, NEAR_DAYS, payees_agree));
    }

    /// An earlier row of these `days` is gone from its own day, and a new one is like it.
    fn claim_no_longer_listed(&mut self, days: DaySpan) {
        let rows = self.unmatched(amount);
        let earlier = self.unclaimed(amount, |old| days.contains(old.line.day));
        let payees_agree = |left, right| self.payees_agree(left, right);
        self.claim_as_corrected(pairing::nearest(rows, earlier, NEAR_DAYS, payees_agree));

        // It was listed as booked while it was pending. A deleted row must not take a new one along.
        let sign = |line: &ImportedLine| line.flow.signum();
        let rows = self.unmatched(sign);
        let earlier = self.unclaimed(sign, |old| {
            old.is_same_layout && days.contains(old.line.day) && !self.is_deleted(&old.line)
        });
        let payees_agree = |left, right| self.payees_agree(left, right);
        let mut pairs = pairing::nearest(rows, earlier, NEAR_DAYS, payees_agree);
        pairs.retain(|pair| pair.is_only);
        self.claim_as_corrected(pairs);
    }

    fn note_resemblances_to_files(&mut self) {
        let rows = self.unmatched(amount);
        let earlier = self.unclaimed(amount, |old| {
            !old.is_same_layout && !self.is_deleted(&old.line)
        });
        let resembles = |left: usize, right: usize| {
            self.days.contains(self.earlier[right].line.day) || self.payees_agree(left, right)
        };
        for pair in pairing::nearest(rows, earlier, NEAR_DAYS, resembles) {
            self.verdicts[pair.left] = Verdict::Resembles(self.earlier[pair.right].line);
        }
    }

    /// A row that came from a file keeps that file's day.
    fn claim_as_corrected(&mut self, pairs: Vec<Pair>) {
        for pair in pairs {
            let old = &self.earlier[pair.right];
            self.claimed.insert(old.line.transaction_id);
            self.verdicts[pair.left] = if old.is_same_layout {
                Verdict::Posts(old.line)
            } else {
                Verdict::Repeats(old.line)
            };
        }
    }
}
