//! Reads a message as terms: phrases, periods, names and numbers. The longest reading of the next
//! words wins, so "Income Tax" can be a category. No word is dropped unless it is listed as filler.

use ledger::{Catalog, Money, Period};

use super::table::{KindOfName, PHRASES};
use crate::offline::language::{
    Cursor, Sentence, as_typed, take_account, take_amount, take_category, take_name,
    take_part_of_name, take_period,
};
use crate::offline::turn::Turn;

pub const UNKNOWN: &str = "unknown";
const FILLER: &str = "filler";
const MAX_COUNT: u16 = 50;

pub struct Term {
    pub name: &'static str,
    pub typed: String,
    pub meaning: Meaning,
}

pub enum Meaning {
    Phrase,
    Period(Period),
    /// A name as the ledger has it, or a number.
    Text(String),
    /// A name that was typed in part, or in other words. The answer says so.
    Guess(String),
}

#[derive(Default)]
pub struct Reading {
    /// A question must account for each of these.
    pub terms: Vec<Term>,
    /// A question may ask for these, or ignore them.
    pub facts: Vec<&'static str>,
}

impl Reading {
    pub fn has(&self, choices: &str) -> bool {
        let mut names = self.terms.iter().map(|term| &term.name).chain(&self.facts);
        names.any(|name| suits(choices, name))
    }

    fn add(&mut self, term: Term) {
        let is_phrase = matches!(term.meaning, Meaning::Phrase) && term.name != UNKNOWN;
        if term.name == FILLER || (is_phrase && self.has(term.name)) {
            return;
        }
        if PHRASES.optional.iter().any(|name| name == term.name) {
            self.facts.push(term.name);
        } else {
            self.terms.push(term);
        }
    }
}

/// Whether the name is one of these, as in `spend/income`.
pub fn suits(choices: &str, name: &str) -> bool {
    choices.split('/').any(|choice| choice == name)
}

pub struct Reader<'a> {
    pub turn: &'a Turn<'a>,
    pub catalog: &'a Catalog,
    pub payees: &'a [&'a str],
    /// The terms that win a tie with a phrase or a period.
    pub preferred: &'a str,
}

/// One way to read the next words: a term's name, its meaning, and the words after it.
type Candidate<'w> = (&'static str, Meaning, Cursor<'w>);

impl Reader<'_> {
    pub fn read(&self) -> Reading {
        let mut reading = Reading::default();
        let mut words = self.turn.words;
        while !words.is_empty() {
            let mut rest = words;
            let (name, meaning, after) = self.longest(words).unwrap_or_else(|| {
                // "Blue Bottle" is one thing that is not known.
                while !rest.is_empty() && self.longest(rest).is_none() {
                    rest.take_word();
                }
                (UNKNOWN, Meaning::Phrase, rest)
            });
            let typed = as_typed(words.take_words(words.len() - after.len()));
            // "What did I spend on?"
            let is_open_ended = words.is_empty() && typed.eq_ignore_ascii_case("on");
            let name = if is_open_ended { "on_what" } else { name };
            reading.add(Term {
                name,
                typed,
                meaning,
            });
        }
        reading
    }

    fn longest<'w>(&self, words: Cursor<'w>) -> Option<Candidate<'w>> {
        let mut candidates = Vec::from_iter(phrase(words));
        candidates.extend(self.period(words));
        let is_subject = matches!(self.word_before(words), "" | "my" | "from");
        for KindOfName { kind, after, .. } in &PHRASES.names {
            let mut rest = words;
            let is_introduced = rest.take(after);
            // An article may belong to the name, so both are tried.
            candidates.extend(self.name(kind, rest, is_introduced || is_subject));
            if is_introduced && rest.take("my|the|our") {
                candidates.extend(self.name(kind, rest, true));
            }
        }
        candidates.extend(self.number(words));
        let rank = |(name, _, rest): &Candidate| (rest.len(), !suits(self.preferred, name));
        candidates.into_iter().min_by_key(rank)
    }

    /// Empty at the start.
    fn word_before(&self, words: Cursor) -> &str {
        let index = (self.turn.words.len() - words.len()).checked_sub(1);
        index.map_or("", |index| self.turn.words.after(index).peek())
    }

    fn period<'w>(&self, mut words: Cursor<'w>) -> Option<Candidate<'w>> {
        // "From March" may mean since March.
        let is_closed = matches!(words.after(1).peek(), "this" | "last" | "the" | "yesterday");
        // "Over 2000" is an amount.
        let is_bound = words.peek() == "over" && words.after(1).peek().parse::<u16>().is_ok();
        if (words.peek() != "from" || is_closed) && !is_bound {
            words.take("from|on|for|in|during|over");
        }
        let today = self.turn.today;
        let period = take_period(&mut words, today).or_else(|| {
            let (usual, _) = PHRASES.periods.iter().find(|(_, it)| words.take(it))?;
            take_period(&mut Sentence::new(usual).words(), today)
        })?;
        Some(("period", Meaning::Period(period), words))
    }

    /// Part of a payee's name counts only where a name is expected.
    fn name<'w>(
        &self,
        kind: &'static str,
        start: Cursor<'w>,
        is_expected: bool,
    ) -> Option<Candidate<'w>> {
        let mut words = start;
        let payees = || self.payees.iter().copied();
        let name = match kind {
            "category" => self.take_category_or_synonym(&mut words)?,
            "group" => take_name(&mut words, self.catalog.groups().into_iter())?,
            "account" => take_account(&mut words, self.catalog)?,
            _ if is_expected => take_name(&mut words, payees())
                .or_else(|| take_part_of_name(&mut words, payees()))?,
            _ => take_name(&mut words, payees())?,
        };
        // "The" is part of many names.
        if matches!(phrase(start), Some((FILLER, _, rest)) if rest.len() <= words.len()) {
            return None;
        }
        let meaning = if start.starts_with(|words| take_name(words, [name].into_iter())) {
            Meaning::Text(name.into())
        } else {
            Meaning::Guess(name.into())
        };
        Some((kind, meaning, words))
    }

    /// The longer of the two: "dining out" is more than Dining.
    fn take_category_or_synonym(&self, words: &mut Cursor) -> Option<&str> {
        let mut after_synonym = *words;
        let synonym = self.take_synonym(&mut after_synonym);
        let category = take_category(words, self.catalog);
        if after_synonym.len() < words.len() {
            *words = after_synonym;
            return synonym;
        }
        category
    }

    /// A budget can be set for a usual category before the ledger has it.
    fn take_synonym(&self, words: &mut Cursor) -> Option<&str> {
        let is_about_budget = self.turn.words.rest().iter().any(|it| it.key == "budget");
        PHRASES.categories.iter().find_map(|(usual, synonyms)| {
            let mut names = synonyms.split('|').map(str::trim);
            let own = names.find_map(|name| self.catalog.category_named(name));
            let own = own.map(|category| category.name.as_str());
            let name = own.or(is_about_budget.then_some(usual.as_str()))?;
            words.take(synonyms).then_some(name)
        })
    }

    fn number<'w>(&self, words: Cursor<'w>) -> Option<Candidate<'w>> {
        let home = self.catalog.home();
        let mut after_amount = words;
        let amount = take_amount(&mut after_amount, home);
        let is_price = amount.is_some_and(|it| it.currency.is_some())
            || matches!(self.word_before(words), "of" | "for" | "to");
        let mut rest = words;
        if let Some(count) = rest.take_count().filter(|&it| it <= MAX_COUNT && !is_price) {
            return Some(("count", Meaning::Text(count.to_string()), rest));
        }
        let amount = amount.filter(|it| it.currency.is_none_or(|currency| currency == home))?;
        let money = Money::parse_in(amount.digits, home, &self.turn.locale).ok()?;
        Some(("amount", Meaning::Text(money.decimal()), after_amount))
    }
}

fn phrase(words: Cursor) -> Option<Candidate> {
    let candidates = PHRASES.terms.iter().filter_map(|(name, phrases)| {
        let mut rest = words;
        rest.take(phrases)
            .then_some((name.as_str(), Meaning::Phrase, rest))
    });
    candidates.min_by_key(|(_, _, rest)| rest.len())
}
