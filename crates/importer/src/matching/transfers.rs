//! Finding the two sides of a transfer, a few days apart.
//!
//! In one currency, they are equal and opposite, and neither reads as a purchase or as earnings.
//! Between two, both read as transfers, and no known rate speaks against them.

use std::cell::OnceCell;

use ledger::text::fold;
use ledger::{
    AccountKind, Catalog, Day, NEAR_DAYS, RateTable, Transaction, TransactionType, check_linkable,
};

use super::pairing::{self, Candidate, Pair};
use crate::days::day_of;
use crate::wording::{Names, Wording, text_of, words};

/// How far a transfer's own rate may be from a known one.
const RATE_TOLERANCE_PERCENT: i64 = 10;
/// Two accounts may have a shorter bank id in common by chance.
const SHARED_ID_CHARS: usize = 5;

pub(crate) struct Transfer {
    pub from: usize,
    pub to: usize,
    /// Neither row has another candidate, and there is more evidence than the amounts.
    pub is_likely: bool,
}

pub(crate) fn find(rows: &[&Transaction], catalog: &Catalog, rates: &RateTable) -> Vec<Transfer> {
    if rows.iter().all(|row| row.account_id == rows[0].account_id) {
        return Vec::new();
    }
    let mut finder = Finder {
        rows,
        wordings: vec![OnceCell::new(); rows.len()],
        names: Names::new(rows.len()),
        catalog,
        rates,
        found: Vec::new(),
        is_paired: vec![false; rows.len()],
    };
    // The strongest evidence goes first, so that weaker rivals cast no doubt on it.
    finder.link_wallets();
    finder.link_in_transit();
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
    /// One for each row, found when first needed.
    wordings: Vec<OnceCell<Wording>>,
    names: Names,
    catalog: &'a Catalog,
    rates: &'a RateTable,
    found: Vec<Transfer>,
    /// One for each row.
    is_paired: Vec<bool>,
}

#[derive(PartialEq)]
enum RateCheck {
    Agrees,
    Disagrees,
    NoRateKnown,
}

impl Finder<'_> {
    /// A wallet's funding or cash-out, and the bank's row that names the wallet. That row may read as
    /// a purchase or a refund, but the wallet has those itself. Any pairing gives the same totals.
    fn link_wallets(&mut self) {
        let is_own_money_of_wallet = |index: usize| {
            self.rows[index].kind == TransactionType::Transfer
                && self.account_kind(index) == Some(AccountKind::Wallet)
        };
        if !(0..self.rows.len()).any(is_own_money_of_wallet) {
            return;
        }
        let is_bank_side_of = |bank: usize, wallet: usize| {
            is_own_money_of_wallet(wallet)
                && self.account_kind(bank) != Some(AccountKind::Wallet)
                && (self.wording(bank).names_wallet || self.names_account_of(bank, wallet))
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
            |index| self.may_be_side(index),
            |from, to| self.rows[from].date <= self.rows[to].date && self.may_pair(from, to),
        );
        pairs.retain(|pair| {
            let both_say_so =
                self.reads_as_transfer(pair.left) && self.reads_as_transfer(pair.right);
            both_say_so && self.is_likely(pair)
        });
        self.keep(pairs, |_, _| true);
    }

    fn link_in_one_currency(&mut self) {
        let pairs = self.equal_amounts(
            |index| self.may_be_side(index),
            |from, to| self.may_pair(from, to),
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
        let is_open = |index: usize| {
            let row = self.rows[index];
            (row.flow < 0 || row.kind == TransactionType::Transfer) && self.may_be_side(index)
        };
        let mut pairs = self.any_amounts(NEAR_DAYS, is_open, |from, to| {
            !self.is_ordinary(from) && self.names_account_of(from, to)
        });
        pairs.retain(|pair| pair.is_only);
        self.keep(pairs, |_, _| true);
    }

    fn link_between_currencies(&mut self) {
        let is_open = |index: usize| self.may_be_side(index) && self.reads_as_transfer(index);
        let pairs = self.any_amounts(NEAR_DAYS, is_open, |_, _| true);
        self.keep(pairs, |finder, pair| {
            let (from, to) = (pair.left, pair.right);
            let rate_agrees = finder.check_rate(from, to) == RateCheck::Agrees;
            pair.is_only && (rate_agrees || finder.refer_to_each_other(from, to))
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
            |from, to| is_open(from) && is_open(to) && fit(from, to) && self.are_linkable(from, to),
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
                    && self.are_linkable(from, to)
                    && self.check_rate(from, to) != RateCheck::Disagrees
            },
        )
    }

    fn keep(&mut self, pairs: Vec<Pair>, is_likely: impl Fn(&Self, &Pair) -> bool) {
        for pair in pairs {
            self.is_paired[pair.left] = true;
            self.is_paired[pair.right] = true;
            self.found.push(Transfer {
                from: pair.left,
                to: pair.right,
                is_likely: is_likely(self, &pair),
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

    /// A refund is none, unless it is one only for being a credit on a card. Nor is a trade.
    fn may_be_side(&self, index: usize) -> bool {
        let row = self.rows[index];
        match self.account_kind(index) {
            Some(AccountKind::Investment) => !self.wording(index).stays_invested(),
            Some(AccountKind::Card) => !row.is_refund() || row.category_id.is_none(),
            _ => !row.is_refund(),
        }
    }

    fn may_pair(&self, from: usize, to: usize) -> bool {
        !self.is_ordinary(from) && !self.is_ordinary(to)
    }

    fn is_likely(&self, pair: &Pair) -> bool {
        let (from, to) = (pair.left, pair.right);
        pair.is_only && (self.refer_to_each_other(from, to) || self.look_like_transfer(from, to))
    }

    fn candidate<K>(&self, index: usize, key: K) -> Candidate<K> {
        let day = day_of(self.rows[index].date);
        Candidate { key, day, index }
    }

    /// Whether a row has the first word of the name of the other's account, as "WISE INC" of "Wise EUR".
    fn names_account_of(&self, index: usize, other: usize) -> bool {
        let name = fold(self.catalog.account_name(self.rows[other].account_id));
        let first_word = words(&name).next();
        self.names(index).any(|word| Some(word) == first_word)
    }

    fn are_linkable(&self, from: usize, to: usize) -> bool {
        check_linkable(self.rows[from], self.rows[to]).is_ok()
    }

    fn check_rate(&self, from: usize, to: usize) -> RateCheck {
        let sent = self.rows[from];
        let received = self.rows[to];
        let Some(expected) = self
            .rates
            .convert(-sent.money(), received.currency, sent.date)
        else {
            return RateCheck::NoRateKnown;
        };
        let tolerance = received.flow * RATE_TOLERANCE_PERCENT / 100;
        if expected.minor.abs_diff(received.flow) <= tolerance.unsigned_abs() {
            RateCheck::Agrees
        } else {
            RateCheck::Disagrees
        }
    }

    /// The strongest evidence: one row names the other's account, or both have one bank id.
    fn refer_to_each_other(&self, from: usize, to: usize) -> bool {
        let id = &self.rows[from].bank_id;
        let id_is_long = id.as_ref().is_some_and(|id| id.len() >= SHARED_ID_CHARS);
        let share_id = id_is_long && *id == self.rows[to].bank_id;
        let both_read_as_transfers = self.reads_as_transfer(from) && self.reads_as_transfer(to);
        (share_id && both_read_as_transfers)
            || self.mentions_account_of(from, to)
            || self.mentions_account_of(to, from)
    }

    /// By its name, or by its currency if that is another.
    fn mentions_account_of(&self, index: usize, other: usize) -> bool {
        let other = self.rows[other];
        let is_exchange = self.rows[index].currency != other.currency;
        self.mentions(index, self.catalog.account_name(other.account_id))
            || (is_exchange && self.mentions(index, other.currency.code()))
    }

    fn mentions(&self, index: usize, name: &str) -> bool {
        let row = self.rows[index];
        let text = fold(&format!("{} {}", text_of(row), row.note));
        let name = fold(name);
        let name_words: Vec<&str> = words(&name).collect();
        let is_in_text = |wanted: &&str| words(&text).any(|word| word == *wanted);
        if name_words.is_empty() || !name_words.iter().all(is_in_text) {
            return false;
        }
        // A barber on Main Street does not refer to an account called Main.
        let names_nothing_else = self.names(index).all(|word| name_words.contains(&word));
        self.reads_as_transfer(index) || names_nothing_else
    }

    /// Weaker evidence: the words or the receiving account suggest it, and nothing speaks against it.
    fn look_like_transfer(&self, from: usize, to: usize) -> bool {
        let goes_to_debt_or_savings = matches!(
            self.account_kind(to),
            Some(AccountKind::Card | AccountKind::Loan | AccountKind::Savings)
        );
        let is_suggested =
            self.reads_as_transfer(from) || self.reads_as_transfer(to) || goes_to_debt_or_savings;

        let may_be_spending = !self.reads_as_transfer(from);
        let is_card_purchase =
            may_be_spending && self.account_kind(from) == Some(AccountKind::Card);
        // A row that is filed under a category needs more than the other side's words.
        let is_filed_as_spending = may_be_spending
            && self.rows[from].category_id.is_some()
            && self.rows[to].kind != TransactionType::Transfer;

        is_suggested
            && !is_card_purchase
            && !is_filed_as_spending
            && !self.name_different_parties(from, to)
            && !self.involve_another_person(from, to)
    }

    /// Whether each row names somebody else, and nothing in their words speaks of a transfer.
    fn name_different_parties(&self, from: usize, to: usize) -> bool {
        let names_a_party = |index| {
            !self.reads_as_transfer(index)
                && !self.wording(index).names_account_kind
                && self.names(index).next().is_some()
        };
        let is_within = |a, b| {
            self.names(a)
                .all(|word| self.names(b).any(|other| word == other))
        };
        names_a_party(from) && names_a_party(to) && !is_within(from, to) && !is_within(to, from)
    }

    /// Whether money went to or came from a person whom the other row does not name.
    fn involve_another_person(&self, from: usize, to: usize) -> bool {
        let people = |index| {
            self.names(index)
                .filter(|word| !Wording::of(word).names_person_service)
        };
        let sent = self.wording(from);
        // One pays a card or a loan, but a payment that seems to reach savings went to somebody.
        let pays_somebody = sent.says_payment
            && !sent.names_account_kind
            && self.account_kind(to) == Some(AccountKind::Savings)
            && people(from).next().is_some();
        let uses_person_service =
            sent.names_person_service || self.wording(to).names_person_service;
        if !pays_somebody && !uses_person_service {
            return false;
        }
        let share_a_name = people(from)
            .filter(|word| !Wording::of(word).says_transfer)
            .any(|word| people(to).any(|other| word == other));
        !share_a_name
    }

    /// By its type or by its words.
    fn reads_as_transfer(&self, index: usize) -> bool {
        self.rows[index].kind == TransactionType::Transfer || self.wording(index).says_transfer
    }

    fn is_ordinary(&self, index: usize) -> bool {
        !self.reads_as_transfer(index) && self.wording(index).is_ordinary()
    }

    fn wording(&self, index: usize) -> Wording {
        *self.wordings[index].get_or_init(|| Wording::of_row(self.rows[index]))
    }

    /// The words of a row that may name who was paid.
    fn names(&self, index: usize) -> impl Iterator<Item = &str> {
        self.names.long_words(index, self.rows[index])
    }

    fn account_kind(&self, index: usize) -> Option<AccountKind> {
        let account = self.catalog.account(self.rows[index].account_id)?;
        Some(account.kind)
    }
}
