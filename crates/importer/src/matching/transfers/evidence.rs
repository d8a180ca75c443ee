//! What speaks for and against two rows being the sides of one transfer.

use std::cell::OnceCell;
use std::collections::HashSet;

use ledger::text::fold;
use ledger::{
    Account, AccountId, AccountKind, Catalog, RateTable, Source, Transaction, TransactionType,
    check_linkable,
};

use crate::wording::{Names, Wording, names_nobody, text_of, words};

/// How far a transfer's own rate may be from a known one.
const RATE_TOLERANCE_PERCENT: i64 = 10;
/// Two accounts may have a shorter bank id in common by chance.
const SHARED_ID_CHARS: usize = 5;
/// These end the names of many firms that have nothing to do with each other.
const FIRM_ENDINGS: [&str; 16] = [
    "associates",
    "bank",
    "gbr",
    "company",
    "corp",
    "corporation",
    "council",
    "group",
    "holdings",
    "limited",
    "llp",
    "partners",
    "plc",
    "pty",
    "services",
    "solutions",
];
/// These may stand before a surname, and are no given names.
const TITLES_AND_JOINERS: [&str; 14] = [
    "mr", "mrs", "ms", "miss", "dr", "herr", "frau", "mme", "family", "familie", "to", "an", "von",
    "und",
];

/// Its methods take indexes into `rows`.
pub(super) struct Evidence<'a> {
    rows: &'a [&'a Transaction],
    /// One for each row, found when first needed.
    wordings: Vec<OnceCell<Wording>>,
    names: Names,
    wallets: HashSet<AccountId>,
    catalog: &'a Catalog,
    rates: &'a RateTable,
}

#[derive(PartialEq)]
pub(super) enum RateCheck {
    Agrees,
    Disagrees,
    NoRateKnown,
}

impl<'a> Evidence<'a> {
    pub fn new(rows: &'a [&'a Transaction], catalog: &'a Catalog, rates: &'a RateTable) -> Self {
        let wallets = catalog.accounts.iter().filter(|it| is_wallet(it));
        Self {
            rows,
            wordings: vec![OnceCell::new(); rows.len()],
            names: Names::new(rows.len()),
            wallets: wallets.map(|account| account.id).collect(),
            catalog,
            rates,
        }
    }

    /// A refund is none, unless it is one only for being a credit on a card. Nor is a trade.
    pub fn may_be_side(&self, index: usize) -> bool {
        let row = self.rows[index];
        match self.account_kind(index) {
            _ if row.pays_back.is_some() => false,
            Some(AccountKind::Investment) => !self.wording(index).stays_invested(),
            Some(AccountKind::Card) => {
                let names_no_purchase =
                    row.category_id.is_none() && row.sources.kind == Source::File;
                !row.is_refund() || names_no_purchase
            }
            _ => !row.is_refund(),
        }
    }

    pub fn may_pair(&self, from: usize, to: usize) -> bool {
        // The bank may word a loan's payment as interest, escrow or insurance.
        let repays_loan = self.account_kind(to) == Some(AccountKind::Loan)
            && self.rows[to].kind == TransactionType::Transfer;
        repays_loan || (!self.is_ordinary(from) && !self.is_ordinary(to))
    }

    /// Whether two bank accounts both name the same person or family, as in "A & B Quill" and "B QUILL".
    pub fn name_one_household(&self, from: usize, to: usize) -> bool {
        let surname = |index: usize| {
            let is_at_bank = matches!(
                self.account_kind(index),
                Some(AccountKind::Checking | AccountKind::Savings)
            );
            if !is_at_bank || self.is_ordinary(index) || self.wording(index).says_spent {
                return None;
            }
            let payee = fold(&self.rows[index].payee);
            let last_word = words(&payee).last()?;
            let is_name =
                !Wording::of(last_word).says_transfer && !FIRM_ENDINGS.contains(&last_word);
            self.names(index).find(|&word| word == last_word && is_name)
        };
        surname(from).is_some_and(|name| surname(to) == Some(name))
            && !self.only_end_in_one_phrase(from, to)
    }

    /// Of two rows with one surname, whether their given names leave room for one person. "Ada Quill" and
    /// "Bo Quill" may be a couple or strangers, and nothing in a statement tells which.
    pub fn may_name_one_person(&self, from: usize, to: usize) -> bool {
        let [sent, received] = [from, to].map(|index| given_names(&self.rows[index].payee));
        // Earlier words may be the bank's, so one of the two must be next to the surname.
        let last_is_among = |names: &[String], others: &[String]| {
            let Some(last) = names.last() else {
                return true;
            };
            others.iter().any(|other| are_one_given_name(last, other))
        };
        last_is_among(&sent, &received) || last_is_among(&received, &sent)
    }

    /// As do "J Patel Standing Order" and "S Okafor Standing Order", where the last word is no surname.
    fn only_end_in_one_phrase(&self, from: usize, to: usize) -> bool {
        let [sent, received] = [from, to].map(|index| fold(&self.rows[index].payee));
        let sent: Vec<&str> = words(&sent).collect();
        let received: Vec<&str> = words(&received).collect();
        let from_end = sent.iter().rev().zip(received.iter().rev());
        let shared = from_end.take_while(|(a, b)| a == b).count();
        let starts_with_name = |words: &[&str]| {
            words[..words.len() - shared]
                .iter()
                .any(|word| word.len() > 2)
        };
        shared > 1 && starts_with_name(&sent) && starts_with_name(&received)
    }

    /// Whether one row says that it is a top-up, and the other names the account that got it.
    pub fn is_top_up(&self, from: usize, to: usize) -> bool {
        // A bank's own name is on many of its rows.
        let is_at_same_bank = self.names_account_of(from, from);
        self.wording(to).says_top_up
            && !self.is_ordinary(from)
            && self.names_account_of(from, to)
            && !is_at_same_bank
    }

    /// Whether a bank's row names the wallet that the other row is in, or some wallet and no other.
    pub fn names_wallet_of(&self, bank: usize, wallet: usize) -> bool {
        let is_brand = |word: &&str| Wording::of(word).names_wallet;
        let name = fold(self.catalog.account_name(self.rows[wallet].account_id));
        match (words(&name).find(is_brand), self.names(bank).find(is_brand)) {
            (Some(of_wallet), Some(in_row)) => of_wallet == in_row,
            _ => self.wording(bank).names_wallet || self.names_account_of(bank, wallet),
        }
    }

    pub fn suggest_transfer(&self, from: usize, to: usize) -> bool {
        self.refer_to_each_other(from, to)
            || self.is_top_up(from, to)
            || self.look_like_transfer(from, to)
    }

    /// The user or their rule has said that it is spending or income, so no import links it unasked.
    pub fn is_typed_by_user(&self, index: usize) -> bool {
        let row = self.rows[index];
        row.sources.kind >= Source::Rule && row.kind != TransactionType::Transfer
    }

    /// Whether a row has the first word of the name of the other's account, as "WISE INC" of "Wise EUR".
    fn names_account_of(&self, index: usize, other: usize) -> bool {
        let name = fold(self.catalog.account_name(self.rows[other].account_id));
        let first_word = words(&name).next();
        self.names(index).any(|word| Some(word) == first_word)
    }

    pub fn are_linkable(&self, from: usize, to: usize) -> bool {
        check_linkable(self.rows[from], self.rows[to]).is_ok()
    }

    pub fn check_rate(&self, from: usize, to: usize) -> RateCheck {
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
    pub fn refer_to_each_other(&self, from: usize, to: usize) -> bool {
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
    pub fn reads_as_transfer(&self, index: usize) -> bool {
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

    pub fn is_in_wallet(&self, index: usize) -> bool {
        self.wallets.contains(&self.rows[index].account_id)
    }

    fn account_kind(&self, index: usize) -> Option<AccountKind> {
        let account = self.catalog.account(self.rows[index].account_id)?;
        Some(account.kind)
    }
}

/// The words before the last that may be given names or initials.
fn given_names(payee: &str) -> Vec<String> {
    let payee = fold(payee);
    let mut names: Vec<&str> = words(&payee).collect();
    names.pop();
    names.retain(|word| {
        !TITLES_AND_JOINERS.contains(word)
            && !names_nobody(word)
            && !Wording::of(word).says_transfer
    });
    names.into_iter().map(str::to_owned).collect()
}

fn are_one_given_name(a: &str, b: &str) -> bool {
    let is_initial_of =
        |short: &str, name: &str| short.chars().count() == 1 && name.starts_with(short);
    a == b || is_initial_of(a, b) || is_initial_of(b, a)
}

/// An account that was made before wallets had a kind is known by its name.
fn is_wallet(account: &Account) -> bool {
    match account.kind {
        AccountKind::Wallet => true,
        AccountKind::Checking | AccountKind::Cash => {
            AccountKind::guess(&account.name) == AccountKind::Wallet
        }
        _ => false,
    }
}
