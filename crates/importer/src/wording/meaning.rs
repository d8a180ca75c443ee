//! What a row's words suggest about its type and category.

use std::collections::HashMap;
use std::sync::LazyLock;

use ledger::Transaction;
use ledger::text::fold;
use merchants::{Category, Merchant, Region};

use super::notes::adds_nothing;
use super::pots::{moves_to_or_from_pot, names_pot_by_currency};

/// Only the start of a long text is read.
const MAX_WORDS: usize = 40;

/// Which lists the words of a text are on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wording {
    pub says_refund: bool,
    /// Salary, interest, rewards and the like.
    pub says_earned: bool,
    /// Money was moved, though perhaps to someone else.
    pub says_transfer: bool,
    /// Money was moved between the user's own accounts.
    pub says_own_transfer: bool,
    /// Money went into or out of a pot, unless a shop has that word in its name.
    pub names_pot: bool,
    pub says_top_up: bool,
    pub says_payment: bool,
    /// A card's bill, as the account that pays it words it.
    says_card_bill: bool,
    /// A card's bill, as the card words it.
    says_card_repaid: bool,
    /// A service for paying other people, such as Zelle.
    pub names_person_service: bool,
    /// A wallet that draws on the bank, such as PayPal.
    pub names_wallet: bool,
    pub names_account_kind: bool,
    /// Taxes, or an office that collects them.
    names_tax: bool,
    /// Securities were bought or sold.
    pub says_trade: bool,
    /// A card or a cheque was used, or a bill paid.
    pub says_spent: bool,
    /// From a machine.
    pub says_cash: bool,
    /// A word such as "purchase", which says nothing of who was paid.
    is_generic: bool,
    says_salary: bool,
    says_interest: bool,
    says_fee: bool,
    /// A merchant or a trade that sells something. Only a whole row can say so.
    pub names_shop: bool,
}

impl Wording {
    pub fn of(text: &str) -> Self {
        let text = fold(text);
        Self::of_folded(&text, &Vec::from_iter(words(&text)))
    }

    fn of_folded(text: &str, words: &[&str]) -> Self {
        let mut found = Self::default();
        for (index, word) in words.iter().enumerate() {
            for phrase in LISTS.phrases_starting_with(word) {
                if words[index + 1..].starts_with(&phrase.later_words) {
                    found = found.and(phrase.meaning);
                }
            }
        }
        found.names_pot |= moves_to_or_from_pot(words);
        if text.contains(is_of_unspaced_script) {
            for (word, meaning) in &LISTS.unspaced_words {
                if text.contains(word) {
                    found = found.and(*meaning);
                }
            }
        }
        found
    }

    pub fn of_row(row: &Transaction) -> Self {
        let merchant = merchants::identify(text_of(row), Region::of_currency(row.currency.code()));
        Self::of_row_at(row, trade_of(row, &merchant))
    }

    /// For a caller that has the row's [`trade_of`] already.
    pub fn of_row_at(row: &Transaction, trade: Option<Category>) -> Self {
        let text = fold(text_of(row));
        let words: Vec<&str> = words(&text).collect();
        let mut of_text = Self::of_folded(&text, &words);
        // A pot may be named for a trade, as a "Travel Vault" is.
        let is_only_pot =
            moves_to_or_from_pot(&words) || names_pot_by_currency(&words, row.currency.code());
        of_text.names_pot |= is_only_pot;
        Self {
            names_shop: trade.is_some_and(Category::is_purchase) && !is_only_pot,
            ..of_text.and(Self::of(&row.note))
        }
    }

    /// What each word on the list with this name means.
    fn of_list(name: &str) -> Self {
        Self {
            says_refund: name == "refund",
            says_earned: matches!(name, "earned" | "salary" | "interest"),
            says_transfer: name == "transfer" || name == "own",
            says_own_transfer: name == "own",
            names_pot: name == "pot",
            says_top_up: name == "top_up",
            says_payment: name == "payment" || name == "repaid",
            says_card_bill: name == "bill",
            says_card_repaid: name == "repaid",
            names_person_service: name == "person",
            names_wallet: name == "wallet",
            names_account_kind: name == "account",
            names_tax: name == "tax",
            says_trade: name == "trade",
            says_spent: name == "spent",
            says_cash: name == "cash",
            is_generic: name == "generic",
            says_salary: name == "salary",
            says_interest: name == "interest",
            says_fee: name == "fee",
            names_shop: false,
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            says_refund: self.says_refund || other.says_refund,
            says_earned: self.says_earned || other.says_earned,
            says_transfer: self.says_transfer || other.says_transfer,
            says_own_transfer: self.says_own_transfer || other.says_own_transfer,
            names_pot: self.names_pot || other.names_pot,
            says_top_up: self.says_top_up || other.says_top_up,
            says_payment: self.says_payment || other.says_payment,
            says_card_bill: self.says_card_bill || other.says_card_bill,
            says_card_repaid: self.says_card_repaid || other.says_card_repaid,
            names_person_service: self.names_person_service || other.names_person_service,
            names_account_kind: self.names_account_kind || other.names_account_kind,
            names_wallet: self.names_wallet || other.names_wallet,
            names_tax: self.names_tax || other.names_tax,
            says_trade: self.says_trade || other.says_trade,
            says_cash: self.says_cash || other.says_cash,
            says_spent: self.says_spent || other.says_spent,
            is_generic: self.is_generic || other.is_generic,
            says_salary: self.says_salary || other.says_salary,
            says_interest: self.says_interest || other.says_interest,
            says_fee: self.says_fee || other.says_fee,
            names_shop: self.names_shop || other.names_shop,
        }
    }

    /// The starter category, given the merchant's. Money in is not filed under a shop, nor money out
    /// under salary; interest goes both ways.
    pub fn category(self, trade: Option<Category>, flow: i64) -> Option<Category> {
        if flow > 0 && self.says_salary {
            Some(Category::Salary)
        } else if flow != 0 && self.says_interest {
            Some(Category::Interest)
        } else if flow > 0 && trade == Some(Category::Taxes) {
            // A tax office pays refunds and benefits.
            Some(Category::OtherIncome)
        } else if flow >= 0 {
            trade.filter(|trade| trade.is_income())
        } else if self.says_cash && !self.says_fee && trade != Some(Category::Transport) {
            // A machine may stand in a shop. Milan's buses are called ATM too.
            Some(Category::Cash)
        } else {
            let fee = self.says_fee.then_some(Category::Fees);
            trade.filter(|trade| !trade.is_income()).or(fee)
        }
    }

    fn is_salary_or_interest(self) -> bool {
        self.says_salary || self.says_interest
    }

    fn is_salary_interest_or_fee(self) -> bool {
        self.is_salary_or_interest() || self.says_fee
    }

    /// Whether the words show what was paid for or earned.
    pub fn names_purpose(self) -> bool {
        self.names_shop || self.is_salary_interest_or_fee()
    }

    /// Whether money in is a refund by its words alone. Tax that is paid back was never spending here.
    pub fn is_plain_refund(self) -> bool {
        self.says_refund && self.may_be_refund() && !self.names_tax
    }

    /// Whether a row of an investment account moves no money to or from another account.
    pub fn stays_invested(self) -> bool {
        let says_what_for = self.says_trade || self.says_earned || self.is_salary_interest_or_fee();
        says_what_for && !self.says_transfer
    }

    /// Salary and interest never are. "Bonus" may be a shop's name, so there the word refund wins.
    pub fn may_be_refund(self) -> bool {
        if self.is_salary_or_interest() {
            return false;
        }
        let says_otherwise = self.says_earned || self.says_transfer;
        self.says_refund || !says_otherwise
    }

    /// Whether money out pays a card's bill. A shop's name is no objection: shops issue cards.
    pub fn pays_card(self) -> bool {
        self.says_card_bill && !self.is_salary_interest_or_fee()
    }

    /// Whether a row on a card is a payment received, or one that bounced.
    pub fn repays_card(self, flow: i64) -> bool {
        if self.says_earned || self.is_salary_interest_or_fee() {
            return false;
        }
        if flow <= 0 {
            let has_bounced = self.says_payment && self.says_refund;
            return has_bounced;
        }
        if self.is_ordinary() {
            // Beside a shop's name, it takes words such as "payment thank you".
            self.says_card_repaid && !self.says_refund
        } else {
            self.says_payment || self.says_transfer || self.says_card_bill
        }
    }

    /// Whether "payment" is the only sign of a card's bill, so that it may be part of a shop's name.
    pub fn only_says_payment(self) -> bool {
        let says_more = self.says_card_repaid || self.says_card_bill || self.says_transfer;
        self.says_payment && !says_more
    }

    /// Reads as a purchase, a refund or earnings, and not as money moved.
    pub fn is_ordinary(self) -> bool {
        let says_what_for = self.names_purpose() || self.says_earned || self.says_refund;
        says_what_for && !self.says_transfer
    }
}

/// Whether a folded word, such as "refund" or "purchase", is no part of a payee's name.
pub(crate) fn names_nobody(word: &str) -> bool {
    LISTS.phrases_starting_with(word).iter().any(|phrase| {
        let meaning = phrase.meaning;
        let is_filler = meaning.says_refund || meaning.says_payment || meaning.is_generic;
        phrase.later_words.is_empty() && is_filler
    })
}

/// The note only adds to what the payee says: "dinner" in a note does not outvote a shop's name.
pub(crate) fn trade_of(row: &Transaction, merchant: &Merchant) -> Option<Category> {
    // A note that repeats the bank's text would bring back words that `merchant` has ruled out.
    let note = || Some(&row.note).filter(|note| !adds_nothing(note, &row.bank_text));
    merchant.category.or_else(|| merchants::trade_in(note()?))
}

/// The bank's text, or what the user typed.
pub(crate) fn text_of(row: &Transaction) -> &str {
    if row.bank_text.is_empty() {
        &row.payee
    } else {
        &row.bank_text
    }
}

/// The runs of letters in folded text.
pub(crate) fn words(folded: &str) -> impl Iterator<Item = &str> {
    folded
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .take(MAX_WORDS)
}

static LISTS: LazyLock<Lists> = LazyLock::new(|| Lists::parse(include_str!("lists.txt")));

#[derive(Default)]
struct Lists {
    /// By their first word.
    phrases: HashMap<&'static str, Vec<Phrase>>,
    /// Words of scripts that put no space between them.
    unspaced_words: Vec<(&'static str, Wording)>,
}

struct Phrase {
    later_words: Vec<&'static str>,
    meaning: Wording,
}

impl Lists {
    fn parse(text: &'static str) -> Self {
        let mut lists = Self::default();
        for (name, phrases) in text.lines().filter_map(|line| line.split_once(": ")) {
            let meaning = Wording::of_list(name);
            for phrase in phrases.split(' ') {
                lists.add(phrase, meaning);
            }
        }
        lists
    }

    fn add(&mut self, phrase: &'static str, meaning: Wording) {
        if phrase.contains(is_of_unspaced_script) {
            self.unspaced_words.push((phrase, meaning));
            return;
        }
        let mut later_words: Vec<&str> = phrase.split('_').collect();
        let first_word = later_words.remove(0);
        self.phrases.entry(first_word).or_default().push(Phrase {
            later_words,
            meaning,
        });
    }

    fn phrases_starting_with(&self, word: &str) -> &[Phrase] {
        self.phrases.get(word).map_or(&[], Vec::as_slice)
    }
}

/// Chinese, Japanese and Korean start here.
fn is_of_unspaced_script(c: char) -> bool {
    c >= '\u{2e80}'
}
