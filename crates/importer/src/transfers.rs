//! Finding the two sides of a transfer.

use std::cell::OnceCell;
use std::collections::HashSet;

use crate::pairing::{self, NEAR_DAYS};
use crate::record::day;
use crate::wording::{Names, Wording, text_of, words};
use ledger::text::fold;
use ledger::{AccountKind, Catalog, RateTable, Transaction, TransactionType};

/// How far, in percent, a transfer's own rate may be from a known one.
const RATE_TOLERANCE: i64 = 10;

pub(crate) struct Match {
    pub from: usize,
    pub to: usize,
    /// The only candidates, and the wording or the kind of account agrees.
    pub is_strong: bool,
}

struct Finder<'a> {
    rows: &'a [&'a Transaction],
    wordings: Vec<OnceCell<Wording>>,
    names: Names,
    catalog: &'a Catalog,
    rates: &'a RateTable,
}

/// Pairs among `rows`, by their places in it.
pub(crate) fn find(rows: &[&Transaction], catalog: &Catalog, rates: &RateTable) -> Vec<Match> {
    if rows.iter().all(|row| row.account_id == rows[0].account_id) {
        return Vec::new();
    }
    let (wordings, names) = (vec![OnceCell::new(); rows.len()], Names::new(rows.len()));
    let finder = Finder {
        rows,
        wordings,
        names,
        catalog,
        rates,
    };
    let is_free = |row: &Transaction| {
        let is_refund = row.kind == TransactionType::Expense && row.flow > 0;
        row.counterpart_id.is_none() && row.parts.is_empty() && !is_refund
    };
    let side = |sign: i64| {
        let rows = rows.iter().enumerate();
        rows.filter(move |(_, row)| row.flow.signum() == sign && is_free(row))
    };
    let by_amount =
        |sign| side(sign).map(|(at, row)| ((row.currency, row.flow.abs()), day(row.date), at));
    let pairs = pairing::nearest(by_amount(-1), by_amount(1), NEAR_DAYS, |from, to| {
        rows[from].account_id != rows[to].account_id
            && !finder.is_ordinary(from)
            && !finder.is_ordinary(to)
    });
    let as_match = |pair: &pairing::Pair, agrees: bool| Match {
        from: pair.left,
        to: pair.right,
        is_strong: pair.is_only && agrees,
    };
    let mut matches: Vec<Match> = pairs
        .iter()
        .map(|pair| as_match(pair, finder.agrees(pair.left, pair.right)))
        .collect();

    if rows.iter().any(|row| row.currency != rows[0].currency) {
        let used: HashSet<usize> = pairs
            .iter()
            .flat_map(|pair| [pair.left, pair.right])
            .collect();
        let moved = |sign| {
            let moved = side(sign).filter(|(at, _)| !used.contains(at) && finder.is_moved(*at));
            moved.map(|(at, row)| ((), day(row.date), at))
        };
        let pairs = pairing::nearest(moved(-1), moved(1), NEAR_DAYS, |from, to| {
            rows[from].account_id != rows[to].account_id
                && rows[from].currency != rows[to].currency
                && finder.fits_rate(from, to) != Some(false)
        });
        matches.extend(pairs.iter().map(|pair| {
            let (from, to) = (pair.left, pair.right);
            as_match(
                pair,
                finder.fits_rate(from, to).is_some() || finder.are_tied(from, to),
            )
        }));
    }
    matches
}

impl Finder<'_> {
    fn wording(&self, at: usize) -> Wording {
        *self.wordings[at].get_or_init(|| Wording::of_row(self.rows[at]))
    }

    fn is_moved(&self, at: usize) -> bool {
        self.rows[at].kind == TransactionType::Transfer || self.wording(at).transfer
    }

    fn is_ordinary(&self, at: usize) -> bool {
        !self.is_moved(at) && self.wording(at).is_ordinary()
    }

    /// The words of a row that may name who was paid.
    fn names(&self, at: usize) -> impl Iterator<Item = &str> {
        self.names
            .of(at, self.rows[at])
            .split(' ')
            .filter(|word| word.len() > 2)
    }

    /// Whether each row names somebody else, and nothing in their words speaks of a transfer.
    fn are_strangers(&self, from: usize, to: usize) -> bool {
        let is_party =
            |at| !self.is_moved(at) && !self.wording(at).account && self.names(at).next().is_some();
        let is_within = |a, b| {
            self.names(a)
                .all(|word| self.names(b).any(|other| word == other))
        };
        is_party(from) && is_party(to) && !is_within(from, to) && !is_within(to, from)
    }

    /// Whether one row's text holds the name of the other's account, or its currency. A barber
    /// on Main Street does not refer to an account called Main.
    fn mentions(&self, at: usize, other: usize) -> bool {
        let (row, other) = (self.rows[at], self.rows[other]);
        let is_about = |name: &str| {
            self.is_moved(at)
                || self
                    .names(at)
                    .all(|own| words(name).any(|word| word == own))
        };
        let text = fold(&format!("{} {}", text_of(row), row.note));
        let has = |name: &str| {
            let name = fold(name);
            words(&name).next().is_some()
                && is_about(&name)
                && words(&name).all(|w| words(&text).any(|word| word == w))
        };
        has(self.catalog.account_name(other.account_id))
            || (row.currency != other.currency && has(other.currency.code()))
    }

    /// Whether money went to or came from a person whom the other row does not name.
    fn is_with_person(&self, from: usize, to: usize, into: Option<AccountKind>) -> bool {
        let people = |at| self.names(at).filter(|&word| !Wording::of(word).person);
        let paid = self.wording(from);
        let pays_someone = paid.payment
            && !paid.account
            && into == Some(AccountKind::Savings)
            && people(from).next().is_some();
        let share_name = || {
            people(from)
                .any(|word| !Wording::of(word).transfer && people(to).any(|other| word == other))
        };
        (pays_someone || paid.person || self.wording(to).person) && !share_name()
    }

    fn agrees(&self, from: usize, to: usize) -> bool {
        let kind = |at: usize| {
            self.catalog
                .account(self.rows[at].account_id)
                .map(|a| a.kind)
        };
        let is_paid_into = matches!(
            kind(to),
            Some(AccountKind::Card | AccountKind::Loan | AccountKind::Savings)
        );
        let is_purchase = kind(from) == Some(AccountKind::Card) && !self.is_moved(from);
        // A row that is filed under a category needs more than the other side's word.
        let is_filed = |at: usize| self.rows[at].category_id.is_some() && !self.is_moved(at);
        self.are_tied(from, to)
            || ((self.is_moved(from) || self.is_moved(to) || is_paid_into)
                && !is_purchase
                && !self.are_strangers(from, to)
                && !self.is_with_person(from, to, kind(to))
                && !(is_filed(from) && self.rows[to].kind != TransactionType::Transfer))
    }

    /// Whether the rows refer to each other.
    fn are_tied(&self, from: usize, to: usize) -> bool {
        let (a, b) = (self.rows[from], self.rows[to]);
        let are_moved = self.is_moved(from) && self.is_moved(to);
        self.mentions(from, to)
            || self.mentions(to, from)
            || (are_moved
                && a.bank_id.as_ref().is_some_and(|id| id.len() > 4)
                && a.bank_id == b.bank_id)
    }

    /// `None` when no rate is known.
    fn fits_rate(&self, from: usize, to: usize) -> Option<bool> {
        let (from, to) = (self.rows[from], self.rows[to]);
        let expected = self.rates.convert(-from.money(), to.currency, from.date)?;
        Some(expected.minor.abs_diff(to.flow) <= (to.flow * RATE_TOLERANCE / 100).unsigned_abs())
    }
}
