//! Pairs rows in passes, each for one kind of transfer.

use ledger::{Catalog, Day, NEAR_DAYS, RateTable, Transaction, TransactionType};

use super::evidence::{Evidence, RateCheck};
use crate::days::day_of;
use crate::matching::pairing::{self, Candidate, Pair};

pub(crate) struct Transfer {
    pub from: usize,
    pub to: usize,
    /// There is more evidence than the amounts, and no other pairing would give other totals.
    pub is_likely: bool,
}

pub(crate) fn find(rows: &[&Transaction], catalog: &Catalog, rates: &RateTable) -> Vec<Transfer> {
    if rows.iter().all(|row| row.account_id == rows[0].account_id) {
        return Vec::new();
    }
    let mut finder = Finder {
        rows,
        evidence: Evidence::new(rows, catalog, rates),
        found: Vec::new(),
        is_paired: vec![false; rows.len()],
    };
    // The strongest evidence goes first, so that weaker rivals cast no doubt on it.
    finder.link_wallets();
    finder.link_in_transit();
    finder.link_within_household();
    finder.link_in_one_currency();
    if rows.iter().any(|row| row.currency != rows[0].currency) {
        finder.link_conversions();
        finder.link_top_ups();
        finder.link_between_currencies();
    }
    finder.found.sort_by_key(|transfer| transfer.from);
    finder.found
}

/// Its methods take indexes into `rows`.
struct Finder<'a> {
    rows: &'a [&'a Transaction],
    evidence: Evidence<'a>,
    found: Vec<Transfer>,
    /// One for each row.
    is_paired: Vec<bool>,
}

impl Finder<'_> {
    /// A wallet's funding or cash-out, and the bank's row that names the wallet. That row may read as
    /// a purchase or a refund, but the wallet has those itself. Any pairing gives the same totals.
    fn link_wallets(&mut self) {
        let is_own_money_of_wallet = |index: usize| {
            self.rows[index].kind == TransactionType::Transfer && self.evidence.is_in_wallet(index)
        };
        if !(0..self.rows.len()).any(is_own_money_of_wallet) {
            return;
        }
        let is_bank_side_of = |bank: usize, wallet: usize| {
            is_own_money_of_wallet(wallet)
                && !self.evidence.is_in_wallet(bank)
                && self.evidence.names_wallet_of(bank, wallet)
        };
        let pairs = self.equal_amounts(
            |_| true,
            |from, to| is_bank_side_of(from, to) || is_bank_side_of(to, from),
        );
        self.keep(pairs, |_, _| true);
    }

    /// Two rows that both read as transfers, the money arriving after it left. That tells one week's
    /// transfer from the next, when each takes days.
    fn link_in_transit(&mut self) {
        let mut pairs = self.equal_amounts(
            |index| self.evidence.may_be_side(index),
            |from, to| {
                self.rows[from].date <= self.rows[to].date && self.evidence.may_pair(from, to)
            },
        );
        pairs.retain(|pair| {
            let both_say_so = self.evidence.reads_as_transfer(pair.left)
                && self.evidence.reads_as_transfer(pair.right);
            both_say_so && self.is_likely(pair)
        });
        self.keep(pairs, |_, _| true);
    }

    /// Money in from the household's own name may have been taken for a refund, so those are open too.
    fn link_within_household(&mut self) {
        let mut pairs = self.equal_amounts(
            |_| true,
            |from, to| self.evidence.name_one_household(from, to),
        );
        pairs.retain(|pair| pair.is_only);
        self.keep(pairs, |finder, pair| {
            let evidence = &finder.evidence;
            evidence.may_name_one_person(pair.left, pair.right)
                || evidence.refer_to_each_other(pair.left, pair.right)
        });
    }

    fn link_in_one_currency(&mut self) {
        let pairs = self.equal_amounts(
            |index| self.evidence.may_be_side(index),
            |from, to| self.evidence.may_pair(from, to),
        );
        self.keep(pairs, Self::is_likely);
    }

    /// The two legs of a conversion, which a file lists on one day and in the same words.
    fn link_conversions(&mut self) {
        let is_leg = |index: usize| self.rows[index].kind == TransactionType::Transfer;
        let mut pairs = self.any_amounts(0, is_leg, |from, to| {
            self.rows[from].bank_text == self.rows[to].bank_text
        });
        pairs.retain(|pair| pair.is_only && !self.rows[pair.left].bank_text.is_empty());
        self.keep(pairs, |_, _| true);
    }

    /// The bank's side of a top-up may say no more than the name of the account that it went to.
    fn link_top_ups(&mut self) {
        let is_open = |index: usize| self.evidence.may_be_side(index);
        let is_top_up = |from: usize, to: usize| self.evidence.is_top_up(from, to);
        let mut pairs = self.any_amounts(NEAR_DAYS, is_open, is_top_up);
        pairs.retain(|pair| pair.is_only);
        self.keep(pairs, |_, _| true);
    }

    fn link_between_currencies(&mut self) {
        let is_open = |index: usize| {
            self.evidence.may_be_side(index) && self.evidence.reads_as_transfer(index)
        };
        let pairs = self.any_amounts(NEAR_DAYS, is_open, |_, _| true);
        self.keep(pairs, |finder, pair| {
            let (from, to) = (pair.left, pair.right);
            let rate_agrees = finder.evidence.check_rate(from, to) == RateCheck::Agrees;
            pair.is_only && (rate_agrees || finder.evidence.refer_to_each_other(from, to))
        });
    }

    /// Pairs of equal and opposite rows that are open, and that `fit` each other.
    fn equal_amounts(
        &self,
        is_open: impl Fn(usize) -> bool,
        fit: impl Fn(usize, usize) -> bool,
    ) -> Vec<Pair> {
        let by_amount = |index: usize| self.candidate(index, self.rows[index].money().abs());
        pairing::nearest(
            self.money_out().map(by_amount),
            self.money_in().map(by_amount),
            NEAR_DAYS,
            |from, to| {
                is_open(from)
                    && is_open(to)
                    && fit(from, to)
                    && self.evidence.are_linkable(from, to)
            },
        )
    }

    /// Likewise in two currencies, where no known rate speaks against them.
    fn any_amounts(
        &self,
        max_days: Day,
        is_open: impl Fn(usize) -> bool,
        fit: impl Fn(usize, usize) -> bool,
    ) -> Vec<Pair> {
        let by_any_amount = |index: usize| self.candidate(index, ());
        pairing::nearest(
            self.money_out()
                .filter(|&index| is_open(index))
                .map(by_any_amount),
            self.money_in()
                .filter(|&index| is_open(index))
                .map(by_any_amount),
            max_days,
            |from, to| {
                self.rows[from].currency != self.rows[to].currency
                    && fit(from, to)
                    && self.evidence.are_linkable(from, to)
                    && self.evidence.check_rate(from, to) != RateCheck::Disagrees
            },
        )
    }

    fn keep(&mut self, pairs: Vec<Pair>, is_likely: impl Fn(&Self, &Pair) -> bool) {
        for pair in pairs {
            self.is_paired[pair.left] = true;
            self.is_paired[pair.right] = true;
            let sides = [pair.left, pair.right];
            let is_ruled_out = sides
                .into_iter()
                .any(|side| self.evidence.is_typed_by_user(side));
            self.found.push(Transfer {
                from: pair.left,
                to: pair.right,
                is_likely: is_likely(self, &pair) && !is_ruled_out,
            });
        }
    }

    fn money_out(&self) -> impl Iterator<Item = usize> {
        self.unpaired().filter(|&index| self.rows[index].flow < 0)
    }

    fn money_in(&self) -> impl Iterator<Item = usize> {
        self.unpaired().filter(|&index| self.rows[index].flow > 0)
    }

    fn unpaired(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(|&index| {
            let row = self.rows[index];
            !self.is_paired[index] && !row.is_linked() && !row.is_split()
        })
    }

    fn is_likely(&self, pair: &Pair) -> bool {
        pair.is_only && self.evidence.suggest_transfer(pair.left, pair.right)
    }

    fn candidate<K>(&self, index: usize, key: K) -> Candidate<K> {
        let day = day_of(self.rows[index].date);
        Candidate { key, day, index }
    }
}
