//! Finding the lines of a file that earlier imports already brought into the same account.
//!
//! Each earlier row is claimed once, so two equal coffees stay two. The surest signs go first.

use std::collections::{HashMap, HashSet};

use crate::pairing::{self, Entry, NEAR_DAYS, Pair};
use crate::record::{self, Day, Line};
use crate::stored::Stored;
use crate::wording::{Names, are_alike};
use ledger::text::fold_char;
use ledger::{Import, Transaction};

/// A bank's id shorter than this may be a mere line number.
const TELLING_ID_CHARS: usize = 8;

/// Ignores letter case and spacing, which differ when a file is saved again.
pub(crate) fn text_digest(row: &statements::Row) -> u32 {
    let text = if row.payee.is_empty() {
        &row.note
    } else {
        &row.payee
    };
    let letters: String = text
        .chars()
        .filter(|c| c.is_alphanumeric())
        .map(fold_char)
        .collect();
    record::digest(&letters) as u32
}

#[derive(Clone, Copy)]
struct Earlier {
    line: Line,
    is_same_layout: bool,
}

pub(crate) struct Found {
    /// For each line of the file, the earlier line that it repeats.
    pub repeats: Vec<Option<Line>>,
    /// Lines that resemble an earlier one, without proof.
    pub doubts: Vec<(usize, Line)>,
}

struct Matcher<'a> {
    lines: &'a [Line],
    rows: &'a [Transaction],
    stored: &'a Stored,
    earlier: Vec<Earlier>,
    names: Names,
    earlier_names: Names,
    period: (Day, Day),
    claimed: HashSet<ledger::TransactionId>,
    repeats: Vec<Option<Line>>,
}

/// `lines` and `rows` are the same part of the file. `is_ours` tells whether a line imported into
/// some account now counts as this account's.
pub(crate) fn find(
    lines: &[Line],
    rows: &[Transaction],
    layout: &str,
    imports: &[Import],
    stored: &Stored,
    is_ours: impl Fn(ledger::AccountId, &Line) -> bool,
) -> Found {
    let period = record::span(lines.iter().map(|line| line.day)).unwrap_or_default();
    let near = period.0 - NEAR_DAYS..=period.1 + NEAR_DAYS;
    let mut seen = HashSet::new();
    let mut earlier = Vec::new();
    // Newest first: a row that was deleted and then brought back is known by its latest line.
    for (import, source) in record::sources(imports).rev() {
        let is_same_layout = import.contents.layout == layout;
        let ours = source.lines.iter().filter(|line| {
            near.contains(&line.day)
                && is_ours(source.account_id, line)
                && seen.insert((
                    line.transaction_id,
                    line.day,
                    line.text,
                    line.bank_id,
                    is_same_layout,
                ))
        });
        earlier.extend(ours.map(|&line| Earlier {
            line,
            is_same_layout,
        }));
    }
    let (claimed, repeats) = (HashSet::new(), vec![None; lines.len()]);
    let (names, earlier_names) = (Names::new(rows.len()), Names::new(earlier.len()));
    let mut matcher = Matcher {
        lines,
        rows,
        stored,
        earlier,
        names,
        earlier_names,
        period,
        claimed,
        repeats,
    };

    matcher.claim_identical();
    if matcher.earlier.is_empty() || matcher.claimed.len() == lines.len() {
        return Found {
            repeats: matcher.repeats,
            doubts: Vec::new(),
        };
    }
    let has_identical = !matcher.claimed.is_empty();
    matcher.claim_by_bank_id();
    matcher.claim_dated_differently();
    matcher.claim_same_day(has_identical);
    let doubts = matcher.doubts();
    Found {
        repeats: matcher.repeats,
        doubts,
    }
}

impl Matcher<'_> {
    fn open<K>(&self, key: impl Fn(&Line) -> K) -> Vec<Entry<K>> {
        let open = self
            .lines
            .iter()
            .enumerate()
            .filter(|(at, _)| self.repeats[*at].is_none());
        open.map(|(at, line)| (key(line), line.day, at)).collect()
    }

    /// One line for each earlier row that is still unclaimed.
    fn unclaimed<K>(
        &self,
        keep: impl Fn(&Earlier) -> bool,
        key: impl Fn(&Line) -> K,
    ) -> Vec<Entry<K>> {
        let mut listed = HashSet::new();
        let earlier = self.earlier.iter().enumerate().filter(|(_, earlier)| {
            let id = earlier.line.transaction_id;
            keep(earlier) && !self.claimed.contains(&id) && listed.insert(id)
        });
        earlier
            .map(|(at, Earlier { line, .. })| (key(line), line.day, at))
            .collect()
    }

    fn claim(&mut self, pairs: impl IntoIterator<Item = Pair>) {
        for pair in pairs {
            let line = self.earlier[pair.right].line;
            self.claimed.insert(line.transaction_id);
            self.repeats[pair.left] = Some(line);
        }
    }

    fn are_alike(&self, at: usize, earlier: usize) -> bool {
        let line = &self.earlier[earlier].line;
        self.lines[at].text == line.text
            || self.stored.row(line.transaction_id).is_some_and(|row| {
                are_alike(
                    self.names.of(at, &self.rows[at]),
                    self.earlier_names.of(earlier, row),
                )
            })
    }

    fn is_in_period(&self, day: Day) -> bool {
        (self.period.0..=self.period.1).contains(&day)
    }

    fn claim_identical(&mut self) {
        let key = |line: &Line| (line.day, line.flow, line.text, line.bank_id);
        let mut alike: Vec<&Line> = self
            .earlier
            .iter()
            .filter(|old| old.is_same_layout)
            .map(|old| &old.line)
            .collect();
        // Rows that still exist are claimed before deleted ones.
        alike
            .sort_by_cached_key(|line| (key(line), self.stored.row(line.transaction_id).is_none()));
        let mut used: HashMap<usize, usize> = HashMap::new();
        for (at, line) in self.lines.iter().enumerate() {
            let start = alike.partition_point(|old| key(old) < key(line));
            if alike.get(start).is_none_or(|old| key(old) != key(line)) {
                continue;
            }
            let next = used.entry(start).or_insert(start);
            while let Some(old) = alike.get(*next).filter(|old| key(old) == key(line)) {
                *next += 1;
                if self.claimed.insert(old.transaction_id) {
                    self.repeats[at] = Some(**old);
                    break;
                }
            }
        }
    }

    /// Banks reuse ids, so an id counts only with the amount and something more.
    fn claim_by_bank_id(&mut self) {
        let key = |line: &Line| (line.flow, line.bank_id);
        let earlier = self.unclaimed(|old| old.line.bank_id.is_some(), key);
        if earlier.is_empty() {
            return;
        }
        let mut uses: HashMap<Option<u32>, usize> = HashMap::new();
        self.lines
            .iter()
            .for_each(|line| *uses.entry(line.bank_id).or_default() += 1);
        let pairs = pairing::nearest(self.open(key), earlier, NEAR_DAYS, |at, earlier| {
            let (line, old) = (&self.lines[at], &self.earlier[earlier].line);
            let id = self.rows[at].bank_id.as_deref().unwrap_or_default();
            let is_telling = id.trim_start_matches('0').len() >= TELLING_ID_CHARS;
            match (line.day == old.day, uses[&line.bank_id] == 1) {
                (true, is_unique) => (is_unique && is_telling) || self.are_alike(at, earlier),
                (false, true) => {
                    (is_telling || self.is_in_period(old.day)) && self.are_alike(at, earlier)
                }
                (false, false) => false,
            }
        });
        self.claim(pairs);
    }

    /// Whether `pairs` account for most of the earlier rows in the file's period, with more than
    /// one amount. Then both tell of the same days, whatever their words.
    fn retells(&self, pairs: &[Pair], earlier: &[Entry<i64>]) -> bool {
        let expected = earlier
            .iter()
            .filter(|(_, day, _)| self.is_in_period(*day))
            .count();
        let paired = pairs.iter().map(|pair| &self.earlier[pair.right].line);
        let amounts: HashSet<i64> = paired.clone().map(|line| line.flow).collect();
        let found = paired.filter(|line| self.is_in_period(line.day)).count();
        amounts.len() > 1 && found > 0 && found * 3 >= expected * 2
    }

    /// One format gives the day of purchase, and another the day of booking.
    fn claim_dated_differently(&mut self) {
        let earlier = self.unclaimed(|old| !old.is_same_layout, |line| line.flow);
        let open = self.open(|line| line.flow);
        let pairs = pairing::nearest(open.clone(), earlier.clone(), NEAR_DAYS, |_, _| true);
        let lag = |pair: &Pair| self.lines[pair.left].day - self.earlier[pair.right].line.day;
        let lags: Vec<Day> = pairs.iter().filter(|pair| pair.is_only).map(lag).collect();
        let count = |sign: Day| lags.iter().filter(|lag| lag.signum() == sign).count();
        let sign = if count(1) >= count(-1) { 1 } else { -1 };
        if count(sign) * 5 > lags.len()
            && self.retells(&pairs, &earlier)
            && let Some(lags) = record::span(lags.iter().copied().filter(|lag| lag * sign >= 0))
        {
            self.claim(pairing::in_order(open, earlier.clone(), lags));
            // Within the period, the rest were merely booked faster or slower than usual.
            let inside = |old: &Earlier| !old.is_same_layout && self.is_in_period(old.line.day);
            let rest = self.unclaimed(inside, |line| line.flow);
            let allows = |at, earlier| self.are_alike(at, earlier);
            self.claim(pairing::nearest(
                self.open(|line| line.flow),
                rest,
                NEAR_DAYS,
                allows,
            ));
        }
    }

    fn claim_same_day(&mut self, has_identical: bool) {
        let earlier = self.unclaimed(|_| true, |line| line.flow);
        let pairs = pairing::nearest(self.open(|line| line.flow), earlier.clone(), 0, |_, _| true);
        let retells = self.retells(&pairs, &earlier);
        let allows = |at: usize, earlier: usize, is_alike: bool| {
            let (line, old) = (&self.lines[at], &self.earlier[earlier]);
            if !old.is_same_layout {
                return is_alike || retells;
            }
            // A download may start or end in the middle of a day, and so lack a row of that day.
            let is_edge = line.day == self.period.0 || line.day == self.period.1;
            let have_ids = line.bank_id.is_some() && old.line.bank_id.is_some();
            (retells && !(is_edge && has_identical))
                || (is_alike && !have_ids && (!is_edge || line.text == old.line.text))
        };
        let key = |line: &Line| (line.flow, line.text);
        let same_text =
            pairing::nearest(self.open(key), self.unclaimed(|_| true, key), 0, |a, b| {
                allows(a, b, true)
            });
        let taken: HashSet<usize> = same_text.iter().map(|pair| pair.left).collect();
        let used: HashSet<usize> = same_text.iter().map(|pair| pair.right).collect();
        let open = self
            .open(|line| line.flow)
            .into_iter()
            .filter(|row| !taken.contains(&row.2));
        let earlier = earlier.into_iter().filter(|old| !used.contains(&old.2));
        let reworded = pairing::nearest(open, earlier, 0, |a, b| {
            allows(a, b, false) || (allows(a, b, true) && self.are_alike(a, b))
        });
        self.claim(same_text.into_iter().chain(reworded));
    }

    fn doubts(&self) -> Vec<(usize, Line)> {
        let exists = |old: &Earlier| self.stored.row(old.line.transaction_id).is_some();
        let earlier = self.unclaimed(exists, |line| line.flow);
        let pairs = pairing::nearest(
            self.open(|line| line.flow),
            earlier,
            NEAR_DAYS,
            |at, earlier| {
                let old = &self.earlier[earlier];
                let is_same_day = self.lines[at].day == old.line.day;
                (is_same_day && !old.is_same_layout)
                    || (self.is_in_period(old.line.day) && self.are_alike(at, earlier))
            },
        );
        pairs
            .iter()
            .map(|pair| (pair.left, self.earlier[pair.right].line))
            .collect()
    }
}
