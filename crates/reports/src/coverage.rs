//! Which days each account's statements cover, and where one seems to be missing.
//!
//! A file does not say which days it was made for, so it covers those from its first row to its
//! last. A sync does say. A silence outside them all is a gap if it is long for that account, or if
//! the balance changed during it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use jiff::civil::Date;
use ledger::text::counted;
use ledger::{
    Account, AccountId, AccountKind, Catalog, Covers, Day, Edit, Import, ImportId, ImportedLine,
    ImportedPart, Period,
};

/// A silence this short is never a gap: people do not download a statement every day.
const GRACE_DAYS: Day = 7;
/// Assumed between the rows of an account that has had them on one day only.
const MONTH_DAYS: Day = 31;
/// An account that is silent for longer than it was ever covered is out of use, within these bounds.
const OUT_OF_USE_DAYS: RangeInclusive<Day> = 45..=180;
const MAX_GAPS_NAMED: usize = 3;

/// The days of every import's rows. It follows changes, so the records are read only once.
#[derive(Default)]
pub struct Coverage {
    by_import: HashMap<ImportId, Vec<Statement>>,
}

/// One file's rows in one account.
struct Statement {
    account: AccountId,
    /// Those that have a row, in order.
    days: Vec<Day>,
    covers: Covers,
    gives_balance: bool,
}

/// Days for which an account has no statement, though it would usually have rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    pub account: String,
    /// The last day that is covered before it.
    pub after: Date,
    /// The first day of the next statement, if there is one.
    pub before: Option<Date>,
    /// Without the days at its edges, on which no row was due.
    missed: Period,
}

impl Gap {
    /// One sentence for an answer or the model. None if there are no gaps.
    pub fn warning(gaps: &[Self]) -> Option<String> {
        Self::warning_with(gaps, &spelled_out)
    }

    /// The same, with each date as it is `written`.
    pub fn warning_with(gaps: &[Self], written: &dyn Fn(Date) -> String) -> Option<String> {
        let named = gaps.iter().take(MAX_GAPS_NAMED);
        let mut clauses: Vec<String> = named.map(|gap| gap.clause(written)).collect();
        if gaps.len() > MAX_GAPS_NAMED {
            let others = counted(gaps.len() - MAX_GAPS_NAMED, "more gap", "more gaps");
            clauses.push(format!("and {others}"));
        }
        (!gaps.is_empty()).then(|| format!("Totals may be incomplete: {}.", clauses.join("; ")))
    }

    /// Such as `Amex has nothing after 28 November 2026`.
    pub fn in_words(&self) -> String {
        self.clause(&spelled_out)
    }

    fn clause(&self, written: &dyn Fn(Date) -> String) -> String {
        let account = &self.account;
        let after = written(self.after);
        match self.before.map(written) {
            Some(before) => format!("{account} has nothing between {after} and {before}"),
            None => format!("{account} has nothing after {after}"),
        }
    }

    fn touches(&self, period: Period) -> bool {
        self.missed.from <= period.to && period.from <= self.missed.to
    }
}

fn spelled_out(date: Date) -> String {
    date.strftime("%-d %B %Y").to_string()
}

impl Coverage {
    pub(crate) fn add(&mut self, import: &Import) {
        let statements = import.contents.parts.iter().map(Statement::new);
        self.by_import.insert(import.id, statements.collect());
    }

    pub(crate) fn follow(&mut self, edits: &[Edit<Import>]) {
        for before in edits.iter().filter_map(|edit| edit.before.as_deref()) {
            self.by_import.remove(&before.id);
        }
        for after in ledger::afters(edits) {
            self.add(after);
        }
    }

    /// The last day that its statements cover. None if it has had none.
    pub fn complete_through(&self, account: AccountId) -> Option<Date> {
        let last_days = self.statements_of(account).filter_map(Statement::last);
        last_days.max().map(ImportedLine::date_of)
    }

    /// Whether any of its statements gave a balance.
    pub(crate) fn gives_balance(&self, account: AccountId) -> bool {
        self.statements_of(account).any(|it| it.gives_balance)
    }

    /// The days that its statements cover, in order. Only a gap or a time out of use parts them.
    pub fn periods(&self, account: AccountId, catalog: &Catalog) -> Vec<Period> {
        let stretches = self.record_of(account, catalog).map(|it| it.stretches);
        let stretches = stretches.unwrap_or_default().into_iter();
        stretches.map(|it| period(it.first, it.last)).collect()
    }

    /// Those that may leave the totals of `within` short, the latest first.
    pub(crate) fn gaps(&self, catalog: &Catalog, within: Period, today: Date) -> Vec<Gap> {
        let today = ImportedLine::day_of(today);
        let last_days = self.statements().filter_map(Statement::last);
        let latest = last_days.max().unwrap_or(today).min(today);
        let mut gaps = Vec::new();
        for account in catalog.accounts.iter().filter(|it| needs_statements(it)) {
            if let Some(record) = self.record_of(account.id, catalog) {
                gaps.extend(record.holes(account));
                if account.is_open() {
                    gaps.extend(record.late_statement(account, latest, today));
                }
            }
        }
        gaps.retain(|gap| gap.touches(within));
        gaps.sort_by_key(|gap| Reverse(gap.after));
        gaps
    }

    fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.by_import.values().flatten()
    }

    fn statements_of(&self, account: AccountId) -> impl Iterator<Item = &Statement> {
        self.statements().filter(move |it| it.account == account)
    }

    fn record_of(&self, account: AccountId, catalog: &Catalog) -> Option<Record> {
        let statements: Vec<&Statement> = self.statements_of(account).collect();
        let rhythm = Rhythm::of(&statements);
        let balances = StatedBalances::of(account, catalog);
        let stretches = stretches(&statements, &rhythm, &balances);
        (!stretches.is_empty()).then_some(Record {
            rhythm,
            balances,
            stretches,
        })
    }
}

/// Cash is logged by hand, and nothing in an investment or an asset is spending or income.
fn needs_statements(account: &Account) -> bool {
    !matches!(
        account.kind,
        AccountKind::Cash | AccountKind::Investment | AccountKind::Asset
    )
}

impl Statement {
    fn new(part: &ImportedPart) -> Self {
        Self {
            account: part.account_id,
            days: distinct(part.lines.iter().map(|line| line.day)),
            covers: part.covers,
            gives_balance: part.opening.is_some(),
        }
    }

    fn last(&self) -> Option<Day> {
        Some(self.stretch()?.last)
    }

    fn stretch(&self) -> Option<Stretch> {
        match self.covers {
            Covers::DaysOfLines => Some(Stretch {
                first: *self.days.first()?,
                last: *self.days.last()?,
            }),
            Covers::Days { first, last } => Some(Stretch { first, last }),
            Covers::Nothing => None,
        }
    }
}

/// How many days pass from one of an account's rows to the next.
struct Rhythm {
    /// The median.
    typical: Day,
    /// A longer silence is a sign that rows are missing.
    tolerated: Day,
    /// The longest inside one statement, where nothing can be missing.
    longest_proven: Day,
}

impl Rhythm {
    fn of(statements: &[&Statement]) -> Self {
        let days = distinct(statements.iter().flat_map(|it| it.days.iter().copied()));
        let mut all: Vec<Day> = silences(&days).collect();
        all.sort_unstable();
        let percentile = |percent: usize| {
            let index = all.len().saturating_sub(1) * percent / 100;
            all.get(index).copied().unwrap_or(MONTH_DAYS)
        };
        let proven = statements.iter().flat_map(|it| silences(&it.days));
        Self {
            typical: percentile(50),
            tolerated: GRACE_DAYS.max(2 * percentile(90)),
            longest_proven: proven.max().unwrap_or(0),
        }
    }
}

/// Those that an account's statements give, by day.
struct StatedBalances(HashMap<Day, i64>);

impl StatedBalances {
    fn of(account: AccountId, catalog: &Catalog) -> Self {
        let stated = catalog.balances_of(account).filter(|it| !it.is_typed());
        let by_day = stated.map(|it| (ImportedLine::day_of(it.date), it.amount));
        Self(by_day.collect())
    }

    /// Whether `later` starts from another balance than `earlier` ends on, with days between them.
    fn differ_between(&self, earlier: &Stretch, later: &Stretch) -> bool {
        let eve = later.first - 1;
        let both = self.0.get(&earlier.last).zip(self.0.get(&eve));
        eve > earlier.last && both.is_some_and(|(closing, opening)| closing != opening)
    }
}

/// Covered days, with both ends included.
struct Stretch {
    first: Day,
    last: Day,
}

/// Joins statements that overlap, or that have only an ordinary silence between them.
fn stretches(
    statements: &[&Statement],
    rhythm: &Rhythm,
    balances: &StatedBalances,
) -> Vec<Stretch> {
    let mut apart: Vec<Stretch> = statements.iter().filter_map(|it| it.stretch()).collect();
    apart.sort_by_key(|stretch| stretch.first);
    let ordinary = rhythm.tolerated.max(rhythm.longest_proven);
    let mut joined: Vec<Stretch> = Vec::new();
    for next in apart {
        match joined.last_mut() {
            Some(open)
                if next.first - open.last <= ordinary && !balances.differ_between(open, &next) =>
            {
                open.last = open.last.max(next.last);
            }
            _ => joined.push(next),
        }
    }
    joined
}

/// All of one account's statements together.
struct Record {
    rhythm: Rhythm,
    balances: StatedBalances,
    /// In order.
    stretches: Vec<Stretch>,
}

impl Record {
    fn holes(&self, account: &Account) -> Vec<Gap> {
        let mut holes = Vec::new();
        for (earlier, later) in self.stretches.iter().zip(&self.stretches[1..]) {
            let is_proven = self.balances.differ_between(earlier, later);
            if is_proven || !self.is_out_of_use(later.first - earlier.last) {
                // However short the silence, its middle is missed.
                let half = (later.first - earlier.last) / 2;
                let edge = self.rhythm.typical.min(half);
                holes.push(Gap {
                    account: account.name.clone(),
                    after: ImportedLine::date_of(earlier.last),
                    before: Some(ImportedLine::date_of(later.first)),
                    missed: period(earlier.last + edge, later.first - edge),
                });
            }
        }
        holes
    }

    /// `latest` is the last day of any account's statements. Only imports that go on without this
    /// account show that it is out of use; time alone does not.
    fn late_statement(&self, account: &Account, latest: Day, today: Day) -> Option<Gap> {
        let last = self.stretches.last()?.last;
        let is_late = today - last > self.rhythm.tolerated;
        (is_late && !self.is_out_of_use(latest - last)).then(|| Gap {
            account: account.name.clone(),
            after: ImportedLine::date_of(last),
            before: None,
            missed: period(last + self.rhythm.typical, today),
        })
    }

    /// As a wallet is after a trip, or a card that is no longer used.
    fn is_out_of_use(&self, silence: Day) -> bool {
        let covered: Day = self.stretches.iter().map(|it| it.last - it.first + 1).sum();
        silence > covered.clamp(*OUT_OF_USE_DAYS.start(), *OUT_OF_USE_DAYS.end())
    }
}

fn distinct(days: impl Iterator<Item = Day>) -> Vec<Day> {
    let mut days: Vec<Day> = days.collect();
    days.sort_unstable();
    days.dedup();
    days.shrink_to_fit();
    days
}

fn silences(days: &[Day]) -> impl Iterator<Item = Day> {
    days.windows(2).map(|pair| pair[1] - pair[0])
}

fn period(first: Day, last: Day) -> Period {
    Period {
        from: ImportedLine::date_of(first),
        to: ImportedLine::date_of(last),
    }
}
