//! What a row's words suggest. The lists are in `wording.txt`.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use ledger::Transaction;
use ledger::text::fold;

/// Only the start of a long text is read.
const MAX_WORDS: usize = 40;
/// The starter categories of money that is earned, which lead the list.
const EARNED_CATEGORIES: usize = 2;
/// Those and fees: what a bank itself pays or charges.
const BANK_CATEGORIES: usize = 3;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wording {
    pub refund: bool,
    /// Salary, interest, rewards and the like: no transfer.
    pub earned: bool,
    /// Money was moved, though perhaps to someone else.
    pub transfer: bool,
    /// Money was moved between the user's own accounts.
    pub own: bool,
    pub payment: bool,
    /// Names a service for paying other people.
    pub person: bool,
    /// A card's bill, as the account that pays it words it.
    bill: bool,
    /// A card's bill, as the card words it.
    repaid: bool,
    /// Names a kind of account.
    pub account: bool,
    /// Says nothing of who was paid.
    generic: bool,
    /// A place in [`Lists::categories`]. The earliest wins.
    starter: Option<u8>,
}

#[derive(Default)]
struct Lists {
    /// By first word: the words that must follow, and what they mean.
    phrases: HashMap<&'static str, Vec<(Vec<&'static str>, Wording)>>,
    /// Words of scripts that put no space between them.
    unspaced: Vec<(&'static str, Wording)>,
    categories: Vec<Vec<&'static str>>,
}

static LISTS: LazyLock<Lists> = LazyLock::new(|| {
    let mut lists = Lists::default();
    for (name, phrases) in include_str!("wording.txt")
        .lines()
        .filter_map(|l| l.split_once(": "))
    {
        let starter = name.strip_prefix('@').map(|names| {
            lists.categories.push(names.split('|').collect());
            lists.categories.len() - 1
        });
        let meaning = Wording {
            refund: name == "refund",
            earned: name == "earned" || starter.is_some_and(|at| at < EARNED_CATEGORIES),
            transfer: name == "transfer" || name == "own",
            own: name == "own",
            payment: name == "payment" || name == "repaid",
            person: name == "person",
            bill: name == "bill",
            repaid: name == "repaid",
            account: name == "account",
            generic: name == "generic",
            starter: starter.map(|at| at as u8),
        };
        for phrase in phrases.split(' ') {
            let mut words: Vec<_> = phrase.split('_').collect();
            match phrase.contains(is_unspaced) {
                true => lists.unspaced.push((phrase, meaning)),
                false => lists
                    .phrases
                    .entry(words.remove(0))
                    .or_default()
                    .push((words, meaning)),
            }
        }
    }
    lists
});

fn is_unspaced(c: char) -> bool {
    c >= '\u{2e80}'
}

/// The runs of letters in folded text.
pub(crate) fn words(folded: &str) -> impl Iterator<Item = &str> {
    folded
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .take(MAX_WORDS)
}

impl Wording {
    pub fn of(text: &str) -> Self {
        let text = fold(text);
        let words: Vec<&str> = words(&text).collect();
        let mut found = Self::default();
        for (at, word) in words.iter().enumerate() {
            let phrases = LISTS.phrases.get(word).into_iter().flatten();
            for (_, meaning) in phrases.filter(|(rest, _)| words[at + 1..].starts_with(rest)) {
                found = found.and(*meaning);
            }
        }
        if text.contains(is_unspaced) {
            let contained = LISTS
                .unspaced
                .iter()
                .filter(|(word, _)| text.contains(word));
            found = contained.fold(found, |found, (_, meaning)| found.and(*meaning));
        }
        found
    }

    /// The note only adds to what the payee says: "dinner" in a note does not outvote a shop's name.
    pub fn of_row(row: &Transaction) -> Self {
        let payee = Self::of(text_of(row));
        let both = payee.and(Self::of(&row.note));
        Self {
            starter: payee.starter.or(both.starter),
            ..both
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            refund: self.refund | other.refund,
            earned: self.earned | other.earned,
            transfer: self.transfer | other.transfer,
            own: self.own | other.own,
            payment: self.payment | other.payment,
            person: self.person | other.person,
            bill: self.bill | other.bill,
            repaid: self.repaid | other.repaid,
            account: self.account | other.account,
            generic: self.generic | other.generic,
            starter: self.starter.into_iter().chain(other.starter).min(),
        }
    }

    /// The names of the starter category, the usual one first. Earnings are not filed under a
    /// shop, nor a payment under salary; interest goes both ways.
    pub fn starter_names(self, flow: i64) -> &'static [&'static str] {
        match self.starter.map(usize::from) {
            Some(at) if (flow > 0 && at < EARNED_CATEGORIES) || (flow < 0 && at > 0) => {
                &LISTS.categories[at]
            }
            _ => &[],
        }
    }

    fn is_among(self, categories: usize) -> bool {
        self.starter.is_some_and(|at| usize::from(at) < categories)
    }

    /// Salary and interest never are. "Bonus" may be a shop's name, so there the word refund wins.
    pub fn may_be_refund(self) -> bool {
        !self.is_among(EARNED_CATEGORIES) && (self.refund || !(self.earned || self.transfer))
    }

    /// Whether money out pays a card's bill. A shop's name is no objection: shops issue cards.
    pub fn pays_card(self) -> bool {
        self.bill && !self.is_among(BANK_CATEGORIES)
    }

    /// Whether a row on a card is a payment received, or one that bounced.
    pub fn repays_card(self, flow: i64) -> bool {
        if self.earned || self.is_among(BANK_CATEGORIES) {
            return false;
        }
        match flow > 0 {
            true if self.is_ordinary() => self.repaid && !self.refund,
            true => self.payment || self.transfer || self.bill,
            false => self.payment && self.refund,
        }
    }

    /// Whether "payment" is the only sign of a card's bill, so that it may be part of a shop's name.
    pub fn only_says_payment(self) -> bool {
        self.payment && !(self.repaid || self.bill || self.transfer)
    }

    /// Reads as a purchase or as earnings, and not as money moved.
    pub fn is_ordinary(self) -> bool {
        !self.transfer && (self.starter.is_some() || self.earned || self.refund)
    }
}

/// The bank's text, or what the user typed.
pub(crate) fn text_of(row: &Transaction) -> &str {
    if row.bank_text.is_empty() {
        &row.payee
    } else {
        &row.bank_text
    }
}

/// The words of folded text that may name a payee.
fn naming_words(folded: &str) -> impl Iterator<Item = &str> {
    words(folded).filter(|word| {
        let mut meanings = LISTS.phrases.get(word).into_iter().flatten();
        !meanings.any(|(rest, is)| rest.is_empty() && (is.refund || is.generic || is.payment))
    })
}

/// The same for "Amazon.com" and "AMAZON REFUND".
pub(crate) fn payee_key(payee: &str) -> String {
    naming_words(&fold(payee)).collect()
}

/// The same for "AMZN Mktp US" and "Amazon Digital Refund".
pub(crate) fn brand_key(payee: &str) -> String {
    match naming_words(&fold(payee))
        .find(|word| word.len() > 2)
        .unwrap_or_default()
    {
        "amzn" => "amazon".into(),
        word => word.into(),
    }
}

/// The words that may name the payee of each of some rows, found when first needed.
pub(crate) struct Names(Vec<OnceCell<String>>);

impl Names {
    pub fn new(rows: usize) -> Self {
        Self(vec![OnceCell::new(); rows])
    }

    pub fn of(&self, at: usize, row: &Transaction) -> &str {
        self.0[at].get_or_init(|| {
            let text = fold(&format!("{} {} {}", row.payee, row.bank_text, row.note));
            let words: BTreeSet<&str> = naming_words(&text).filter(|word| word.len() > 1).collect();
            Vec::from_iter(words).join(" ")
        })
    }
}

/// Whether two [`Names`] share a word, perhaps cut short or run together with the next.
pub(crate) fn are_alike(a: &str, b: &str) -> bool {
    let begins = |long: &str, short: &str| short.len() >= 4 && long.starts_with(short);
    let mut words = a.split(' ').filter(|word| word.len() >= 3);
    (a == b && !a.is_empty())
        || words.any(|word| {
            b.split(' ')
                .any(|other| word == other || begins(word, other) || begins(other, word))
        })
}
