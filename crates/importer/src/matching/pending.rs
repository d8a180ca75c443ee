//! Finding a payment that two downloads of one layout list differently: pending in the older one,
//! and posted in the newer, on another day or with another amount.
//!
//! Few files mark such rows. What gives one away is, with the surest evidence first:
//!
//! 1. The same bank id and payee, if the bank keeps its ids from one download to the next.
//! 2. The newer download covers its day, no longer lists it, and has its text and amount soon after.
//! 3. The same, with a like payee, and the amount or that and a tip.
//!
//! Either download may be imported first. The newer is the one that reaches further.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use ledger::{Day, ImportedLine, ImportedPart, NEAR_DAYS, TransactionId};

use super::duplicates::{Verdict, has_telling_id};
use super::pairing::{self, Candidate, Pair};
use super::payees::Payees;
use crate::convert::ConvertedRow;
use crate::days::DaySpan;
use crate::stored::Stored;

/// A row that is older than this at the end of its download had posted by then.
const MAX_PENDING_DAYS: Day = 7;
const MAX_TIP_PERCENT: i64 = 40;

/// Gives its verdict to each of the `rows` that is the other state of a line of `earlier`, and adds
/// that line's transaction to `claimed`.
pub(super) fn claim(
    rows: &[ConvertedRow],
    mut earlier: Vec<&ImportedPart>,
    stored: &Stored,
    payees: &Payees<'_>,
    verdicts: &mut [Verdict],
    claimed: &mut HashSet<TransactionId>,
) {
    if earlier.is_empty() {
        return;
    }
    let lines: Vec<ImportedLine> = rows.iter().map(|row| row.line).collect();
    let file = Download::new(&lines, |index| matches!(verdicts[index], Verdict::New));

    // The newest first, since it has the last word on each of its rows.
    earlier.sort_by_cached_key(|part| Reach::of(&part.lines));
    let mut in_newer_downloads = HashSet::new();
    for part in earlier.into_iter().rev() {
        let is_open = |index: usize| !claimed.contains(&part.lines[index].transaction_id);
        let download = Download::new(&part.lines, is_open);
        let shared = file.contents.intersection(&download.contents);
        let comparison = Comparison {
            first_shared_day: shared.map(|&(day, _, _)| day).min(),
            rows,
            payees,
            file: &file,
            earlier: download,
            stored,
        };
        for pair in comparison.pairs() {
            let line = part.lines[pair.right];
            let is_posted_here = comparison.versions(pair.left, pair.right).is_posted_here;
            let is_outdated = is_posted_here && in_newer_downloads.contains(&line.transaction_id);
            let is_open = matches!(verdicts[pair.left], Verdict::New);
            if is_open && !is_outdated && claimed.insert(line.transaction_id) {
                verdicts[pair.left] = if is_posted_here {
                    Verdict::Posts(line)
                } else {
                    Verdict::Repeats(line)
                };
            }
        }
        in_newer_downloads.extend(part.lines.iter().map(|line| line.transaction_id));
    }
}

/// How far a download goes. Files seldom say when they were made, so the greater is the newer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Reach {
    last_day: Day,
    rows_on_last_day: usize,
}

impl Reach {
    fn of(lines: &[ImportedLine]) -> Self {
        let last_day = DaySpan::of(lines.iter().map(|line| line.day)).last;
        Self {
            last_day,
            rows_on_last_day: lines.iter().filter(|line| line.day == last_day).count(),
        }
    }
}

struct Download<'a> {
    lines: &'a [ImportedLine],
    days: DaySpan,
    reach: Reach,
    /// The indexes of the lines that nothing has matched yet.
    open: Vec<usize>,
    /// The days and amounts of those lines.
    open_payments: HashSet<(Day, i64)>,
    /// The day, amount and text of every line.
    contents: HashSet<(Day, i64, u32)>,
    /// The index of the line with each bank id, or `None` if several have it.
    by_id: HashMap<u32, Option<usize>>,
}

impl<'a> Download<'a> {
    fn new(lines: &'a [ImportedLine], is_open: impl Fn(usize) -> bool) -> Self {
        let open: Vec<usize> = (0..lines.len()).filter(|&index| is_open(index)).collect();
        let mut by_id = HashMap::new();
        for (index, line) in lines.iter().enumerate() {
            if let Some(id) = line.bank_id {
                let entry = by_id.entry(id);
                entry.and_modify(|only| *only = None).or_insert(Some(index));
            }
        }
        let contents = lines.iter().map(|line| (line.day, line.flow, line.text));
        Self {
            lines,
            days: DaySpan::of(lines.iter().map(|line| line.day)),
            reach: Reach::of(lines),
            open_payments: open.iter().map(|&index| payment(&lines[index])).collect(),
            open,
            contents: contents.collect(),
            by_id,
        }
    }

    /// Its open lines whose day and amount `other` does not list. Those that it lists were at most
    /// reworded or renumbered.
    fn missing_from(&self, other: &Self) -> Vec<usize> {
        let is_missing =
            |&index: &usize| !other.open_payments.contains(&payment(&self.lines[index]));
        self.open.iter().copied().filter(is_missing).collect()
    }

    /// The one line that has the bank id of `line`.
    fn with_id_of(&self, line: &ImportedLine) -> Option<usize> {
        *self.by_id.get(&line.bank_id?)?
    }

    /// It may start in the middle of its first day, so that one does not count.
    fn covers_all_of(&self, day: Day) -> bool {
        self.days.first < day && day <= self.days.last
    }

    fn candidates<K>(
        &self,
        indexes: &[usize],
        key: impl Fn(&ImportedLine) -> K,
    ) -> Vec<Candidate<K>> {
        let candidate = |&index: &usize| Candidate {
            key: key(&self.lines[index]),
            day: self.lines[index].day,
            index,
        };
        indexes.iter().map(candidate).collect()
    }
}

/// The file beside one earlier download. In its pairs, the left is an index into `file` and the
/// right one into `earlier`.
struct Comparison<'a> {
    rows: &'a [ConvertedRow],
    payees: &'a Payees<'a>,
    file: &'a Download<'a>,
    earlier: Download<'a>,
    /// Of the rows that both list. With none, one may be a selection that never had the other's rows.
    first_shared_day: Option<Day>,
    stored: &'a Stored,
}

/// Two lines, taken as the two states of one payment.
struct Versions<'a> {
    pending: &'a ImportedLine,
    posted: &'a ImportedLine,
    older: &'a Download<'a>,
    newer: &'a Download<'a>,
    /// The file is the newer download.
    is_posted_here: bool,
}

/// The lines of each side that are yet to be paired.
struct Unpaired {
    lefts: Vec<usize>,
    rights: Vec<usize>,
}

impl Comparison<'_> {
    fn pairs(&self) -> Vec<Pair> {
        let mut unpaired = Unpaired {
            lefts: self.file.missing_from(&self.earlier),
            rights: self.earlier.missing_from(self.file),
        };
        let mut pairs = Vec::new();
        if self.bank_keeps_ids() {
            let by_id = |left, right| self.is_same_by_id(left, right);
            pairs.extend(self.pair(&mut unpaired, |line| line.bank_id, by_id));
        }
        let by_text = |left, right| self.may_have_moved(left, right);
        pairs.extend(self.pair(&mut unpaired, |line| (line.flow, line.text), by_text));

        let by_payee = |left, right| {
            self.may_have_moved(left, right)
                && self.versions(left, right).differ_by_a_tip_at_most()
                && self.payees_agree(left, right)
        };
        let alike = self.pair(&mut unpaired, |line| line.flow.signum(), by_payee);
        pairs.extend(alike.into_iter().filter(|pair| pair.is_only));
        pairs
    }

    fn pair<K: Hash + Eq>(
        &self,
        unpaired: &mut Unpaired,
        key: impl Fn(&ImportedLine) -> K,
        allows: impl Fn(usize, usize) -> bool,
    ) -> Vec<Pair> {
        let lefts = self.file.candidates(&unpaired.lefts, &key);
        let rights = self.earlier.candidates(&unpaired.rights, &key);
        let pairs = pairing::nearest(lefts, rights, NEAR_DAYS, allows);
        let paired_lefts: HashSet<usize> = pairs.iter().map(|pair| pair.left).collect();
        let paired_rights: HashSet<usize> = pairs.iter().map(|pair| pair.right).collect();
        unpaired.lefts.retain(|left| !paired_lefts.contains(left));
        unpaired
            .rights
            .retain(|right| !paired_rights.contains(right));
        pairs
    }

    /// Some banks number the rows of each download anew. Then an id names two different payments.
    fn bank_keeps_ids(&self) -> bool {
        self.earlier.open.iter().all(|&right| {
            let old = &self.earlier.lines[right];
            let Some(left) = self.file.with_id_of(old) else {
                return true;
            };
            let line = &self.file.lines[left];
            if payment(line) == payment(old) {
                return true;
            }
            let has_another_id_now = self.file.open_payments.contains(&payment(old));
            let is_near = (line.day - old.day).abs() <= NEAR_DAYS;
            let is_alike = line.flow == old.flow || self.payees_agree(left, right);
            !has_another_id_now && is_near && is_alike
        })
    }

    fn is_same_by_id(&self, left: usize, right: usize) -> bool {
        let line = &self.file.lines[left];
        let old = &self.earlier.lines[right];
        let id_is_unique =
            self.file.with_id_of(old).is_some() && self.earlier.with_id_of(line).is_some();
        let is_same_direction = line.flow.signum() == old.flow.signum();
        if !id_is_unique || !is_same_direction || !self.payees_agree(left, right) {
            return false;
        }
        let versions = self.versions(left, right);
        // A hold at a hotel or a pump may post with any amount.
        if versions.newer.covers_all_of(versions.pending.day) {
            return true;
        }
        let id_is_evidence =
            has_telling_id(&self.rows[left]) || versions.newer.days.contains(versions.pending.day);
        id_is_evidence && versions.differ_by_a_tip_at_most()
    }

    /// Whether the newer download would list the older one's line, had that not changed.
    fn may_have_moved(&self, left: usize, right: usize) -> bool {
        let Versions {
            pending,
            posted,
            older,
            newer,
            ..
        } = self.versions(left, right);
        let was_recent = older.days.last - pending.day <= MAX_PENDING_DAYS;
        // Without an id, a row that the user deleted must not take a new one with it.
        let old_row = self.stored.row(self.earlier.lines[right].transaction_id);
        // A download that is cut by posting date starts with stray rows, and lacks others of those days.
        let follows_shared_row = self.first_shared_day.is_some_and(|day| day < pending.day);
        was_recent
            && follows_shared_row
            && newer.covers_all_of(pending.day)
            && pending.day <= posted.day
            && old_row.is_some()
    }

    /// Of two downloads that reach equally far, the newer has the later day or the tip.
    fn versions(&self, left: usize, right: usize) -> Versions<'_> {
        let line = &self.file.lines[left];
        let old = &self.earlier.lines[right];
        let here = (self.file.reach, line.day, line.flow.abs());
        let there = (self.earlier.reach, old.day, old.flow.abs());
        if here > there {
            Versions {
                pending: old,
                posted: line,
                older: &self.earlier,
                newer: self.file,
                is_posted_here: true,
            }
        } else {
            Versions {
                pending: line,
                posted: old,
                older: self.file,
                newer: &self.earlier,
                is_posted_here: false,
            }
        }
    }

    fn payees_agree(&self, left: usize, right: usize) -> bool {
        self.payees.agree(left, &self.earlier.lines[right])
    }
}

impl Versions<'_> {
    fn differ_by_a_tip_at_most(&self) -> bool {
        let bill = -self.pending.flow;
        let tip = -self.posted.flow - bill;
        tip == 0 || (tip > 0 && tip <= bill.saturating_mul(MAX_TIP_PERCENT) / 100)
    }
}

fn payment(line: &ImportedLine) -> (Day, i64) {
    (line.day, line.flow)
}
