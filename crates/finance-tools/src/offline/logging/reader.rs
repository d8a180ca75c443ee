//! Reads a message as an opening verb and then parts in any order: an amount, a day, an account,
//! a category, a payee and a note.

use std::ops::Range;

use jiff::civil::Date;
use ledger::{Catalog, DEFAULT_ACCOUNT};

use crate::figures::currencies::Currencies;
use crate::offline::language::Preposition::{self, *};
use crate::offline::language::{
    Cursor, TypedAmount, as_typed, fill_once, take_account, take_amount, take_category, take_day,
    take_period, take_preposition,
};
use crate::tools::arguments::Type;

/// For a note or a new name.
const MAX_LABEL_WORDS: usize = 6;
/// For a note in a message that has no verb.
const MAX_BARE_NOTE_WORDS: usize = 3;
const LIKELY_YEARS: Range<u16> = 1990..2100;

const VERBS: [(&str, Type); 2] = [
    ("spent|paid|bought|expense|expense of", Type::Expense),
    ("earned|received|got paid|was paid|income of", Type::Income),
];
const KINDS: [(&str, Type); 2] = [("expense", Type::Expense), ("income", Type::Income)];
const PREPOSITIONS: &[Preposition] = &[
    Under, At, From, To, On, For, In, Into, With, Using, As, Via, By,
];
/// A note or a name with one of these in it is a request of some other kind.
const NOT_IN_LABELS: &str = "i im ill me we you it that this is are was were be am do does did \
    dont didnt not no never will would should could can may if or but then and plus minus except \
    excluding without what whats how why when where who which show list find chart top total \
    average delete remove undo cancel change edit update fix set make move split transfer \
    transferred refund refunded returned owe owes owed lent borrowed withdrew withdrawal save \
    convert budget limit goal balance rate remind each every per daily weekly monthly yearly \
    tomorrow next last ago about around over above below than more less half twice times \
    two three four five six seven eight nine ten hundred thousand million k cents percent \
    spend spent spending paid yes option page number step value valued worth \
    biggest largest recent latest transactions afford";

#[derive(Default)]
pub struct Entry<'a> {
    pub kind: Option<Type>,
    pub amount: Option<TypedAmount<'a>>,
    pub note: Option<String>,
    pub payee: Option<String>,
    pub category: Option<String>,
    pub account: Option<&'a str>,
    pub date: Option<Date>,
}

/// `None` unless every word is understood.
pub fn read_entry<'a>(words: Cursor<'a>, catalog: &'a Catalog, today: Date) -> Option<Entry<'a>> {
    let mut reader = Reader {
        words,
        catalog,
        today,
        entry: Entry::default(),
    };
    let has_verb = reader.read_opening();
    while !reader.words.is_empty() {
        reader.read_part()?;
    }
    let entry = reader.entry;
    (has_verb || entry.is_clear_without_verb()).then_some(entry)
}

impl Entry<'_> {
    fn is_clear_without_verb(&self) -> bool {
        let Some(amount) = self.amount else {
            return false;
        };
        // "Dining 2025" is more likely a question.
        let may_be_year = amount.currency.is_none()
            && amount
                .digits
                .parse()
                .is_ok_and(|number| LIKELY_YEARS.contains(&number));
        let says_what_for = self.note.is_some() || self.payee.is_some() || self.category.is_some();
        let note_words = self.note.as_ref().map_or(0, |note| note.split(' ').count());
        says_what_for && note_words <= MAX_BARE_NOTE_WORDS && !may_be_year
    }
}

struct Reader<'a> {
    words: Cursor<'a>,
    catalog: &'a Catalog,
    today: Date,
    entry: Entry<'a>,
}

#[derive(Clone, Copy, PartialEq)]
enum Article {
    Indefinite,
    Definite,
}

/// A name from the ledger, and the words after it.
struct KnownName<'a> {
    name: &'a str,
    rest: Cursor<'a>,
}

impl<'a> Reader<'a> {
    /// Reads "Yesterday I spent" or "Log a". Says whether there was a verb.
    fn read_opening(&mut self) -> bool {
        self.entry.date = take_day(&mut self.words, self.today);
        let is_command = self.words.take("log|add|record|track|enter");
        self.words.take("that|a|an|my");
        self.words.take("i|ive|we");
        self.words.take("just");
        self.entry.kind = self.words.choose(&VERBS);
        is_command || self.entry.kind.is_some()
    }

    /// `None` if the next words are not understood.
    fn read_part(&mut self) -> Option<()> {
        let preposition = take_preposition(&mut self.words, PREPOSITIONS);
        if matches!(preposition, Bare | On | For)
            && let Some(date) = take_day(&mut self.words, self.today)
        {
            return fill_once(&mut self.entry.date, date);
        }
        if matches!(preposition, Bare | For)
            && let Some(amount) = take_amount(&mut self.words, self.catalog.home())
        {
            return fill_once(&mut self.entry.amount, amount);
        }
        let article = self.take_article(preposition);
        // Any part may follow an article that stands alone, as in "a $12 lunch".
        if article.is_some() && preposition == Bare {
            return Some(());
        }
        if preposition == As
            && let Some(kind) = self.words.choose(&KINDS)
        {
            return fill_once(&mut self.entry.kind, kind);
        }
        self.read_name(preposition, article)
    }

    fn take_article(&mut self, preposition: Preposition) -> Option<Article> {
        // In "at The Dollar Barn" it belongs to the name.
        if preposition == At && is_capitalised(self.words) {
            return None;
        }
        self.words.choose(&[
            ("a|an|some", Article::Indefinite),
            ("my|the", Article::Definite),
        ])
    }

    /// Reads an account or a category of the ledger, or else a label.
    fn read_name(&mut self, preposition: Preposition, article: Option<Article>) -> Option<()> {
        let category = self.peek_known_name(|words| take_category(words, self.catalog));
        let account = self.peek_known_name(|words| {
            take_account(words, self.catalog)
                .or_else(|| words.take("cash").then_some(DEFAULT_ACCOUNT))
        });
        let may_be_account = match preposition {
            From | With | Using | Via | By | Into => true,
            Under | As | At => false,
            // "On travel" is not the Travel Card, and "on a card" is a purchase.
            _ => category.is_none() && article != Some(Article::Indefinite),
        };
        if may_be_account && let Some(account) = account {
            if self.may_be_transfer(preposition, account.name) {
                return None;
            }
            self.words = account.rest;
            return fill_once(&mut self.entry.account, account.name);
        }
        if matches!(preposition, Under | As | In | To)
            && let Some(category) = category
        {
            self.words = category.rest;
            return fill_once(&mut self.entry.category, category.name.to_owned());
        }

        let label = self.take_label(preposition == At)?;
        let slot = match preposition {
            Bare | On | For => &mut self.entry.note,
            Under => &mut self.entry.category,
            At => &mut self.entry.payee,
            To if self.entry.kind == Some(Type::Expense) => &mut self.entry.payee,
            From if self.is_income_or_has_note() => &mut self.entry.payee,
            _ => return None,
        };
        fill_once(slot, label)
    }

    /// "Add $500 to Savings" and "paid the card $300" are transfers, which are not logged here.
    fn may_be_transfer(&self, preposition: Preposition, account: &str) -> bool {
        match preposition {
            From | On | With | Using | Via | By => false,
            Bare | In if account == DEFAULT_ACCOUNT => false,
            To | Into | In => !self.is_income_or_has_note(),
            _ => true,
        }
    }

    /// Either shows that the money does more than move between accounts.
    fn is_income_or_has_note(&self) -> bool {
        self.entry.kind == Some(Type::Income) || self.entry.note.is_some()
    }

    /// `None` if the name is merely the start of a longer label.
    fn peek_known_name(
        &self,
        take: impl FnOnce(&mut Cursor<'a>) -> Option<&'a str>,
    ) -> Option<KnownName<'a>> {
        let mut rest = self.words;
        let name = take(&mut rest)?;
        self.ends_label(rest).then_some(KnownName { name, rest })
    }

    /// Free text up to the next part.
    fn take_label(&mut self, is_payee: bool) -> Option<String> {
        let mut length = 0;
        while !self.ends_label(self.words.after(length)) {
            if length == MAX_LABEL_WORDS || !self.suits_label(self.words.after(length), is_payee) {
                return None;
            }
            length += 1;
        }
        let label = as_typed(self.words.take_words(length));
        label.contains(char::is_alphabetic).then_some(label)
    }

    fn ends_label(&self, words: Cursor) -> bool {
        let starts_with_preposition = words
            .peek()
            .parse()
            .is_ok_and(|word| PREPOSITIONS.contains(&word));
        words.is_empty()
            || starts_with_preposition
            || words.starts_with(|words| take_day(words, self.today))
            || words.starts_with(|words| take_amount(words, self.catalog.home()))
    }

    /// Whether the next word can be part of a label.
    fn suits_label(&self, words: Cursor, is_payee: bool) -> bool {
        let word = words.peek();
        // "Five Guys" and "Dollar Tree" are names, whatever their words mean.
        let is_proper_name = is_payee && is_capitalised(words);
        if is_reserved(word) && !is_proper_name {
            return false;
        }
        if words.starts_with(|words| take_period(words, self.today)) {
            return false;
        }
        let is_plain = word
            .chars()
            .all(|c| c.is_alphabetic() || "-'&.".contains(c));
        // A payee may be "7-Eleven", but not a time such as "5pm" or "12:30".
        let letters = word.chars().filter(|c| c.is_alphabetic()).count();
        is_plain || (is_payee && letters > "pm".len())
    }
}

fn is_reserved(word: &str) -> bool {
    NOT_IN_LABELS.split(' ').any(|listed| listed == word) || Currencies::of_word(word).is_some()
}

/// Whether the next word has a capital and then a small letter.
fn is_capitalised(mut words: Cursor) -> bool {
    let mut letters = words.take_word().map_or("", |word| word.typed).chars();
    letters.next().is_some_and(char::is_uppercase) && letters.next().is_some_and(char::is_lowercase)
}
