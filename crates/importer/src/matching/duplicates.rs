//! Finding the rows of a file that earlier imports already brought into the same account.
//!
//! A row is compared with the lines on record, since the user may have edited or deleted their
//! transactions. The surest evidence goes first:
//!
//! 1. The same layout, day, text and bank id.
//! 2. A row that is [pending] in one download and posted in the other. Only here may amounts differ.
//! 3. The same bank id, with the day or the payee.
//! 4. Another layout, which dates the same rows a few days earlier or later.
//! 5. The same day, with the payee or with most of the period repeated.
//! 6. On a day that a sync has covered, a synced row of that day, or a later one with the payee.
//!
//! Each earlier row is claimed once, so two equal coffees stay two. A row that still resembles an
//! unclaimed one is a doubt, for the user to settle.

mod synced;

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use ledger::{
    Account, AccountKind, Day, Import, ImportedLine, ImportedPart, NEAR_DAYS, TransactionId,
};

use super::pairing::{self, Candidate, Pair};
use super::payees::Payees;
use super::pending;
use crate::accounts::is_split_by_card;
use crate::context::{Context, EarlierPart};
use crate::convert::ConvertedRow;
use crate::days::DaySpan;
use crate::stored::Stored;

/// A bank's id shorter than this may be a mere line number.
const TELLING_ID_CHARS: usize = 8;

/// What a row of the file is, with the earlier line that makes it so.
#[derive(Clone, Copy)]
pub(crate) enum Verdict {
    New,
    Repeats(ImportedLine),
    /// The earlier line was pending, and this row has its final day and amount.
    Posts(ImportedLine),
    /// Without proof that it is the same.
    Resembles(ImportedLine),
    /// An earlier version [misread](super::misread) its amount.
    Corrects(ImportedLine),
}

impl Verdict {
    /// The line that is known to be of the same payment.
    pub fn earlier_line(self) -> Option<ImportedLine> {
        match self {
            Self::Repeats(line) | Self::Posts(line) | Self::Corrects(line) => Some(line),
            Self::New | Self::Resembles(_) => None,
        }
    }
}

/// A verdict for each of `rows`, which are one part of a file with this `layout`.
pub(crate) fn find(
    rows: &[ConvertedRow],
    account: &Account,
    layout: &str,
    context: &Context,
    stored: &Stored,
) -> Vec<Verdict> {
    let days = DaySpan::of(rows.iter().map(|row| row.line.day));
    let earlier = earlier_lines(account, layout, days, context, stored);
    if earlier.is_empty() {
        return vec![Verdict::New; rows.len()];
    }
    let mut matcher = Matcher::new(rows, days, earlier, stored);
    matcher.claim_identical();
    if let Some(synced) = context.synced.iter().find(|it| it.account.id == account.id) {
        matcher.claim_synced(synced.covered);
    } else if matcher.claimed.len() < rows.len() {
        let has_identical_rows = !matcher.claimed.is_empty();
        let downloads = earlier_downloads(account, layout, days, context, stored);
        pending::claim(
            rows,
            downloads,
            stored,
            &matcher.payees,
            &mut matcher.verdicts,
            &mut matcher.claimed,
        );
        matcher.claim_by_bank_id();
        matcher.claim_dated_differently();
        matcher.claim_same_day(has_identical_rows);
        matcher.claim_on_synced_days(&synced::covered_days(account, context));
        matcher.note_resemblances();
    }
    matcher.verdicts
}

struct EarlierLine {
    line: ImportedLine,
    /// Its file had the layout of this one, and so words and dates its rows in the same way.
    is_same_layout: bool,
    is_synced: bool,
}

/// The account's lines near the file's days. The latest come first, so a row that was deleted and
/// then brought back is known by its latest line.
fn earlier_lines(
    account: &Account,
    layout: &str,
    days: DaySpan,
    context: &Context,
    stored: &Stored,
) -> Vec<EarlierLine> {
    let near_days = days.widened(NEAR_DAYS);
    let mut seen = HashSet::new();
    let mut lines = Vec::new();
    for EarlierPart { import, part } in context.earlier_parts().rev() {
        let is_same_layout = import.contents.layout == layout;
        let was_imported_here = part.account_id == account.id
            || (is_same_layout && is_bill_split_by_card(import, account, context));
        let near = part
            .lines
            .iter()
            .filter(|line| near_days.contains(line.day));
        for &line in near.filter(|line| was_imported_here || is_in(account, line, stored)) {
            // Overlapping downloads each have the same line for a row.
            let content = (line.day, line.flow, line.text, line.bank_id, is_same_layout);
            if seen.insert((line.transaction_id, content)) {
                lines.push(EarlierLine {
                    line,
                    is_same_layout,
                    is_synced: part.is_synced(),
                });
            }
        }
    }
    lines
}

/// A bill with several cards may be on record as an account for each, though it is read as one now.
fn is_bill_split_by_card(import: &Import, account: &Account, context: &Context) -> bool {
    account.kind == AccountKind::Card && is_split_by_card(import, &context.catalog)
}

/// The account's imports of this layout that come near the file's days.
fn earlier_downloads<'a>(
    account: &Account,
    layout: &str,
    days: DaySpan,
    context: &'a Context,
    stored: &Stored,
) -> Vec<&'a ImportedPart> {
    let near_days = days.widened(NEAR_DAYS);
    let is_near_and_here = |part: &&ImportedPart| {
        let mut near = part
            .lines
            .iter()
            .filter(|line| near_days.contains(line.day))
            .peekable();
        near.peek().is_some()
            && (part.account_id == account.id || near.all(|line| is_in(account, line, stored)))
    };
    context
        .earlier_parts()
        .filter(|earlier| earlier.import.contents.layout == layout)
        .map(|earlier| earlier.part)
        .filter(is_near_and_here)
        .collect()
}

/// A row may have been moved there since its import, alone or by merging accounts.
fn is_in(account: &Account, line: &ImportedLine, stored: &Stored) -> bool {
    let row = stored.row(line.transaction_id);
    row.is_some_and(|row| row.account_id == account.id && row.currency == account.currency)
}

/// In its pairs, the left is an index into `rows` and the right one into `earlier`.
struct Matcher<'a> {
    rows: &'a [ConvertedRow],
    payees: Payees<'a>,
    /// From the first of the rows to the last.
    days: DaySpan,
    /// One for each row.
    verdicts: Vec<Verdict>,
    earlier: Vec<EarlierLine>,
    /// The earlier rows that a row of the file repeats.
    claimed: HashSet<TransactionId>,
    stored: &'a Stored,
}

impl<'a> Matcher<'a> {
    fn new(
        rows: &'a [ConvertedRow],
        days: DaySpan,
        earlier: Vec<EarlierLine>,
        stored: &'a Stored,
    ) -> Self {
        Self {
            rows,
            payees: Payees::new(rows, stored),
            days,
            verdicts: vec![Verdict::New; rows.len()],
            earlier,
            claimed: HashSet::new(),
            stored,
        }
    }

    fn claim_identical(&mut self) {
        let content = |line: &ImportedLine| (line.day, line.flow, line.text, line.bank_id);
        let same_layout = self.earlier.iter().filter(|old| old.is_same_layout);
        let mut sorted: Vec<&ImportedLine> = same_layout.map(|old| &old.line).collect();
        // Of identical lines, those whose rows still exist are claimed first.
        sorted.sort_by_cached_key(|line| (content(line), self.is_deleted(line)));

        // For the run of identical lines that starts at each index, the first that is yet untried.
        let mut untried = Vec::from_iter(0..=sorted.len());
        for (index, row) in self.rows.iter().enumerate() {
            let wanted = content(&row.line);
            let start = sorted.partition_point(|old| content(old) < wanted);
            while let Some(&old) = sorted.get(untried[start])
                && content(old) == wanted
            {
                untried[start] += 1;
                if self.claimed.insert(old.transaction_id) {
                    self.verdicts[index] = Verdict::Repeats(*old);
                    break;
                }
            }
        }
    }

    /// Banks reuse ids, so an id counts only with the amount and something more.
    fn claim_by_bank_id(&mut self) {
        let amount_and_id = |line: &ImportedLine| (line.flow, line.bank_id);
        let earlier = self.unclaimed(amount_and_id, |old| old.line.bank_id.is_some());
        if earlier.is_empty() {
            return;
        }
        let mut rows_with_id: HashMap<Option<u32>, usize> = HashMap::new();
        for row in self.rows {
            *rows_with_id.entry(row.line.bank_id).or_default() += 1;
        }
        let is_same_row = |left: usize, right: usize| {
            let row = &self.rows[left];
            let old = &self.earlier[right].line;
            let id_is_long = has_telling_id(row);
            let id_is_unique = rows_with_id[&row.line.bank_id] == 1;
            if row.line.day == old.day {
                let id_is_proof = id_is_unique && id_is_long;
                return id_is_proof || self.payees_agree(left, right);
            }
            // A short id from outside the file's days may be another file's line number.
            let id_is_evidence = id_is_unique && (id_is_long || self.days.contains(old.day));
            id_is_evidence && self.payees_agree(left, right)
        };
        let rows = self.unmatched(amount_and_id);
        self.claim(pairing::nearest(rows, earlier, NEAR_DAYS, is_same_row));
    }

    /// One format gives the day of purchase, and another the day of booking.
    fn claim_dated_differently(&mut self) {
        let rows = self.unmatched(amount);
        let earlier = self.unclaimed(amount, |old| !old.is_same_layout);
        let by_amount = pairing::nearest(rows.clone(), earlier.clone(), NEAR_DAYS, |_, _| true);
        let Some(lags) = self.usual_lags(&by_amount) else {
            return;
        };
        if !self.repeats_period(&by_amount, &earlier) {
            return;
        }
        self.claim(pairing::in_order(rows, earlier, lags));

        // Within the file's days, the rest were merely booked faster or slower than usual.
        let rows = self.unmatched(amount);
        let earlier = self.unclaimed(amount, |old| {
            !old.is_same_layout && self.days.contains(old.line.day)
        });
        let payees_agree = |left, right| self.payees_agree(left, right);
        self.claim(pairing::nearest(rows, earlier, NEAR_DAYS, payees_agree));
    }

    /// By how many days this file dates its rows later than the other did, judged by the pairs that
    /// had no rival. `None` unless more than a fifth of those lag in one direction.
    fn usual_lags(&self, pairs: &[Pair]) -> Option<RangeInclusive<Day>> {
        let lag = |pair: &Pair| self.rows[pair.left].line.day - self.earlier[pair.right].line.day;
        let mut lags: Vec<Day> = pairs.iter().filter(|pair| pair.is_only).map(lag).collect();
        let later = lags.iter().filter(|&&lag| lag > 0).count();
        let sooner = lags.iter().filter(|&&lag| lag < 0).count();
        if later.max(sooner) * 5 <= lags.len() {
            return None;
        }
        if later >= sooner {
            lags.retain(|&lag| lag >= 0);
        } else {
            lags.retain(|&lag| lag <= 0);
        }
        Some(*lags.iter().min()?..=*lags.iter().max()?)
    }

    /// The bank may have changed its wording or its ids, or the file may be in another format.
    fn claim_same_day(&mut self, has_identical_rows: bool) {
        let mut rows = self.unmatched(amount);
        let mut earlier = self.unclaimed(amount, |_| true);
        let by_amount = pairing::nearest(rows.clone(), earlier.clone(), 0, |_, _| true);
        let repeats_period = self.repeats_period(&by_amount, &earlier);

        let is_same_row = |left: usize, right: usize| {
            let line = &self.rows[left].line;
            let old = &self.earlier[right];
            if !old.is_same_layout {
                return repeats_period || self.payees_agree(left, right);
            }
            // A download may start or end in the middle of a day, and so lack a row of that day.
            let is_edge_day = line.day == self.days.first || line.day == self.days.last;
            let may_be_rest_of_day = is_edge_day && has_identical_rows;
            if repeats_period && !may_be_rest_of_day {
                return true;
            }
            let ids_tell_them_apart = line.bank_id.is_some() && old.line.bank_id.is_some();
            if ids_tell_them_apart {
                false
            } else if is_edge_day {
                line.text == old.line.text
            } else {
                self.payees_agree(left, right)
            }
        };

        let amount_and_text = |line: &ImportedLine| (line.flow, line.text);
        let mut pairs = pairing::nearest(
            self.unmatched(amount_and_text),
            self.unclaimed(amount_and_text, |_| true),
            0,
            is_same_row,
        );
        let paired_rows: HashSet<usize> = pairs.iter().map(|pair| pair.left).collect();
        let paired_earlier: HashSet<usize> = pairs.iter().map(|pair| pair.right).collect();
        rows.retain(|row| !paired_rows.contains(&row.index));
        earlier.retain(|old| !paired_earlier.contains(&old.index));
        let reworded = pairing::nearest(rows, earlier, 0, is_same_row);
        pairs.extend(reworded);
        self.claim(pairs);
    }

    fn note_resemblances(&mut self) {
        let rows = self.unmatched(amount);
        let earlier = self.unclaimed(amount, |old| !self.is_deleted(&old.line));
        let resembles = |left: usize, right: usize| {
            let old = &self.earlier[right];
            let is_same_day = self.rows[left].line.day == old.line.day;
            let may_be_worded_otherwise = is_same_day && !old.is_same_layout;
            let is_missing_from_file = self.days.contains(old.line.day);
            may_be_worded_otherwise || (is_missing_from_file && self.payees_agree(left, right))
        };
        for pair in pairing::nearest(rows, earlier, NEAR_DAYS, resembles) {
            self.verdicts[pair.left] = Verdict::Resembles(self.earlier[pair.right].line);
        }
    }

    /// Whether `pairs` account for two thirds of the `earlier` rows on the file's days, with more
    /// than one amount. Then both tell of the same payments, whatever their words.
    fn repeats_period(&self, pairs: &[Pair], earlier: &[Candidate<i64>]) -> bool {
        let expected = earlier
            .iter()
            .filter(|old| self.days.contains(old.day))
            .count();
        let paired = || pairs.iter().map(|pair| &self.earlier[pair.right].line);
        let found = paired().filter(|old| self.days.contains(old.day)).count();
        let amounts: HashSet<i64> = paired().map(amount).collect();
        let finds_two_thirds = found > 0 && found * 3 >= expected * 2;
        amounts.len() > 1 && finds_two_thirds
    }

    fn payees_agree(&self, left: usize, right: usize) -> bool {
        self.payees.agree(left, &self.earlier[right].line)
    }

    fn is_deleted(&self, line: &ImportedLine) -> bool {
        self.stored.row(line.transaction_id).is_none()
    }

    /// The rows of the file that still seem new.
    fn unmatched<K>(&self, key: impl Fn(&ImportedLine) -> K) -> Vec<Candidate<K>> {
        let mut candidates = Vec::new();
        for (index, row) in self.rows.iter().enumerate() {
            if matches!(self.verdicts[index], Verdict::New) {
                candidates.push(Candidate {
                    key: key(&row.line),
                    day: row.line.day,
                    index,
                });
            }
        }
        candidates
    }

    /// For each earlier row that is not claimed, the latest of its lines that `is_wanted`.
    fn unclaimed<K>(
        &self,
        key: impl Fn(&ImportedLine) -> K,
        is_wanted: impl Fn(&EarlierLine) -> bool,
    ) -> Vec<Candidate<K>> {
        let mut listed = HashSet::new();
        let mut candidates = Vec::new();
        for (index, old) in self.earlier.iter().enumerate() {
            let id = old.line.transaction_id;
            if is_wanted(old) && !self.claimed.contains(&id) && listed.insert(id) {
                candidates.push(Candidate {
                    key: key(&old.line),
                    day: old.line.day,
                    index,
                });
            }
        }
        candidates
    }

    fn claim(&mut self, pairs: Vec<Pair>) {
        for pair in pairs {
            let line = self.earlier[pair.right].line;
            self.claimed.insert(line.transaction_id);
            self.verdicts[pair.left] = Verdict::Repeats(line);
        }
    }
}

pub(super) fn has_telling_id(row: &ConvertedRow) -> bool {
    let id = row.transaction.bank_id.as_deref().unwrap_or_default();
    id.trim_start_matches('0').len() >= TELLING_ID_CHARS
}

fn amount(line: &ImportedLine) -> i64 {
    line.flow
}
