//! Finding the two sides of a transfer, a few days apart.
//!
//! In one currency, they are equal and opposite, and neither reads as a purchase or as earnings.
//! Between two, both read as transfers, and no known rate speaks against them.

use std::cell::OnceCell;
use std::collections::HashSet;

use ledger::text::fold;
use ledger::{
    AccountKind, Catalog, Money, NEAR_DAYS, RateTable, Transaction, TransactionType, check_linkable,
};

use super::pairing::{self, Candidate};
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
    let finder = Finder {
        rows,
        wordings: vec![OnceCell::new(); rows.len()],
        names: Names::new(rows.len()),
        catalog,
        rates,
    };
    let mut transfers = finder.in_one_currency();
    if rows.iter().any(|row| row.currency != rows[0].currency) {
        let exchanges = finder.between_currencies(&transfers);
        transfers.extend(exchanges);
    }
    transfers
}

/// Its methods take indexes into `rows`.
struct Finder<'a> {
    rows: &'a [&'a Transaction],
    /// One for each row, found when first needed.
    wordings: Vec<OnceCell<Wording>>,
    names: Names,
    catalog: &'a Catalog,
    rates: &'a RateTable,
}

#[derive(PartialEq)]
enum RateCheck {
    Agrees,
    Disagrees,
    NoRateKnown,
}

impl Finder<'_> {
    fn in_one_currency(&self) -> Vec<Transfer> {
        let by_amount = |index: usize| -> Candidate<Money> {
            self.candidate(index, self.rows[index].money().abs())
        };
        let may_pair = |from: usize, to: usize| {
            !self.is_ordinary(from) && !self.is_ordinary(to) && self.are_linkable(from, to)
        };
        let pairs = pairing::nearest(
            self.money_out().map(by_amount),
            self.money_in().map(by_amount),
            NEAR_DAYS,
            may_pair,
        );
        let mut transfers = Vec::new();
        for pair in pairs {
            let (from, to) = (pair.left, pair.right);
            let is_likely = pair.is_only
                && (self.refer_to_each_other(from, to) || self.look_like_transfer(from, to));
            transfers.push(Transfer {
                from,
                to,
                is_likely,
            });
        }
        transfers
    }

    /// Among the rows that are not in a transfer that was `found` already.
    fn between_currencies(&self, found: &[Transfer]) -> Vec<Transfer> {
        let paired: HashSet<usize> = found.iter().flat_map(|pair| [pair.from, pair.to]).collect();
        let is_open = |index: &usize| !paired.contains(index) && self.reads_as_transfer(*index);
        let by_any_amount = |index: usize| self.candidate(index, ());
        let may_pair = |from: usize, to: usize| {
            self.rows[from].currency != self.rows[to].currency
                && self.are_linkable(from, to)
                && self.check_rate(from, to) != RateCheck::Disagrees
        };
        let pairs = pairing::nearest(
            self.money_out().filter(is_open).map(by_any_amount),
            self.money_in().filter(is_open).map(by_any_amount),
            NEAR_DAYS,
            may_pair,
        );
        let mut transfers = Vec::new();
        for pair in pairs {
            let (from, to) = (pair.left, pair.right);
            let rate_agrees = self.check_rate(from, to) == RateCheck::Agrees;
            let is_likely = pair.is_only && (rate_agrees || self.refer_to_each_other(from, to));
            transfers.push(Transfer {
                from,
                to,
                is_likely,
            });
        }
        transfers
    }

    fn money_out(&self) -> impl Iterator<Item = usize> {
        self.unexplained()
            .filter(|&index| self.rows[index].flow < 0)
    }

    fn money_in(&self) -> impl Iterator<Item = usize> {
        self.unexplained()
            .filter(|&index| self.rows[index].flow > 0)
    }

    /// The rows that no link, split or purchase accounts for yet.
    fn unexplained(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(|&index| {
            let row = self.rows[index];
            !row.is_linked() && !row.is_split() && !row.is_refund()
        })
    }

    fn candidate<K>(&self, index: usize, key: K) -> Candidate<K> {
        let day = day_of(self.rows[index].date);
        Candidate { key, day, index }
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
