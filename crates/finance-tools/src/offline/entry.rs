//! Reads "Log a $12 lunch under Dining" and "coffee 4.50" as a transaction.

use agent::OfflineStep;
use jiff::civil::Date;
use ledger::{Catalog, Currency, DEFAULT_ACCOUNT, Locale, Money};
use serde_json::json;

use super::period::{day, period};
use super::plain;
use super::words::{Cursor, as_typed, is_in, once};
use crate::figures::currencies::Currencies;

pub(super) const TOOL: &str = "log_transactions";
/// The most words in a note or a new name, and in a note that no verb introduces.
const MAX_LABEL_WORDS: usize = 6;
const MAX_BARE_NOTE_WORDS: usize = 3;

const EXPENSE: &str = "expense";
const INCOME: &str = "income";
const INCOME_WORDS: &str = "income salary paycheck paycheque wage wages bonus dividend dividends";
const PREPOSITIONS: &str = "under at from to on for in into with using as via by";
/// A note or a name with one of these in it is a request of some other kind.
const NOT_IN_LABELS: &str = "i i'm i'll me we you it that this is are was were be am do does did \
    don't didn't not no never will would should could can may if or but then and plus minus except \
    excluding without what what's how why when where who which show list find chart top total \
    average delete remove undo cancel change edit update fix set make move split transfer \
    transferred refund refunded returned owe owes owed lent borrowed withdrew withdrawal save \
    convert budget limit goal balance rate remind each every per daily weekly monthly yearly \
    tomorrow next last ago about around over above below than more less half twice times \
    two three four five six seven eight nine ten hundred thousand million k cents percent \
    spend spent spending paid yes option page number step";

#[derive(Default)]
struct Entry<'a> {
    kind: Option<&'static str>,
    amount: Option<(&'a str, Option<Currency>)>,
    note: Option<String>,
    payee: Option<String>,
    category: Option<String>,
    account: Option<&'a str>,
    date: Option<Date>,
}

struct Reader<'a> {
    words: Cursor<'a>,
    catalog: &'a Catalog,
    today: Date,
    entry: Entry<'a>,
}

pub(super) fn read(
    words: Cursor,
    catalog: &Catalog,
    locale: &Locale,
    today: Date,
) -> Option<OfflineStep> {
    let mut reader = Reader {
        words,
        catalog,
        today,
        entry: Entry::default(),
    };
    reader.read()?;
    let Entry {
        kind,
        amount,
        note,
        payee,
        category,
        account,
        date,
    } = reader.entry;
    let (digits, currency) = amount?;
    let money = match Money::parse_in(digits, currency.unwrap_or(catalog.home()), locale) {
        Ok(money) => money,
        Err(error) => {
            return Some(OfflineStep::Say(format!(
                "Nothing was logged. {}",
                plain(&error.to_string())
            )));
        }
    };
    let names_income = |label: &String| {
        label
            .rsplit(' ')
            .next()
            .is_some_and(|last| is_in(INCOME_WORDS, &last.to_lowercase()))
    };
    let is_income = note.iter().chain(&category).any(names_income);
    let category = category.or_else(|| Some(catalog.category_named(note.as_ref()?)?.name.clone()));
    let mut fields = json!({
        "amount": money.decimal(),
        "type": kind.unwrap_or(if is_income { INCOME } else { EXPENSE }),
        "currency": currency, "payee": payee, "note": note, "category": category,
        "account": account, "date": date,
    });
    fields.as_object_mut()?.retain(|_, value| !value.is_null());
    Some(OfflineStep::Call(vec![(
        TOOL,
        json!({ "transactions": [fields] }),
    )]))
}

impl<'a> Reader<'a> {
    fn read(&mut self) -> Option<()> {
        self.entry.date = day(&mut self.words, self.today);
        let is_command = self.words.take("log|add|record|track|enter");
        self.words.take("that|a|an|my");
        self.words.take("i|i've|we");
        self.words.take("just");
        self.entry.kind = self.words.choose(&[
            ("spent|paid|bought|expense|expense of", EXPENSE),
            ("earned|received|got paid|was paid|income of", INCOME),
        ]);
        let has_verb = is_command || self.entry.kind.is_some();
        while !self.words.is_empty() {
            self.part()?;
        }
        let Entry {
            amount,
            note,
            payee,
            category,
            ..
        } = &self.entry;
        let note_words = note.as_ref().map_or(0, |note| note.split(' ').count());
        let (digits, currency) = (*amount)?;
        // "Dining 2025" is more likely a question.
        let is_year =
            currency.is_none() && digits.parse().is_ok_and(|n: u16| (1990..2100).contains(&n));
        let says_what = note_words > 0 || payee.is_some() || category.is_some();
        (has_verb || (says_what && note_words <= MAX_BARE_NOTE_WORDS && !is_year)).then_some(())
    }

    fn part(&mut self) -> Option<()> {
        let (catalog, today) = (self.catalog, self.today);
        let is_income = self.entry.kind == Some(INCOME);
        let preposition = self.words.preposition(PREPOSITIONS);
        if is_in("- on for", preposition)
            && let Some(date) = day(&mut self.words, today)
        {
            return once(&mut self.entry.date, date);
        }
        if is_in("- for", preposition)
            && let Some(amount) = self.words.attempt(|w| amount(w, catalog.home()))
        {
            return once(&mut self.entry.amount, amount);
        }
        let is_name = preposition == "at" && is_capitalised(self.words);
        let is_indefinite = !is_name && self.words.take("a|an|some");
        if !is_name && (is_indefinite || self.words.take("my|the")) && preposition == "-" {
            return Some(());
        }
        if preposition == "as"
            && let Some(kind) = self.words.choose(&[(EXPENSE, EXPENSE), (INCOME, INCOME)])
        {
            return once(&mut self.entry.kind, kind);
        }
        let category = self.whole(|words| words.category(catalog));
        let account = self.whole(|words| {
            words
                .account(catalog)
                .or_else(|| words.take("cash").then_some(DEFAULT_ACCOUNT))
        });
        // "On travel" is not the Travel Card.
        let may_be_account = is_in("from with using via by into", preposition)
            || (category.is_none() && !is_indefinite && !is_in("under as at", preposition));
        if let Some((rest, name)) = account.filter(|_| may_be_account) {
            // "Add $500 to Savings" and "paid the card $300" are transfers.
            let is_clear = is_in("from on with using via by", preposition)
                || (is_in("to into in", preposition) && (is_income || self.entry.note.is_some()))
                || (is_in("- in", preposition) && name == DEFAULT_ACCOUNT);
            self.words = rest;
            return once(&mut self.entry.account, name).filter(|()| is_clear);
        }
        if let Some((rest, name)) = category.filter(|_| is_in("under as in to", preposition)) {
            self.words = rest;
            return once(&mut self.entry.category, name.to_owned());
        }
        let label = self.label(preposition == "at")?;
        match preposition {
            "-" | "on" | "for" => once(&mut self.entry.note, label),
            "under" => once(&mut self.entry.category, label),
            "at" => once(&mut self.entry.payee, label),
            "to" if self.entry.kind == Some(EXPENSE) => once(&mut self.entry.payee, label),
            "from" if is_income || self.entry.note.is_some() => once(&mut self.entry.payee, label),
            _ => None,
        }
    }

    /// A name that is not merely the start of a longer label, and the words after it.
    fn whole(
        &self,
        name: impl FnOnce(&mut Cursor<'a>) -> Option<&'a str>,
    ) -> Option<(Cursor<'a>, &'a str)> {
        let mut rest = self.words;
        let name = name(&mut rest)?;
        self.ends_label(rest).then_some((rest, name))
    }

    fn ends_label(&self, words: Cursor) -> bool {
        words.is_empty()
            || is_in(PREPOSITIONS, words.peek())
            || day(&mut { words }, self.today).is_some()
            || amount(&mut { words }, self.catalog.home()).is_some()
    }

    /// Free text up to the next part. Only a payee ("7-Eleven") may have digits in it.
    fn label(&mut self, is_payee: bool) -> Option<String> {
        let ahead = |count: usize| Cursor(&self.words.0[count..]);
        let length = (0..=self.words.0.len()).find(|&count| self.ends_label(ahead(count)))?;
        let is_plain = |at: usize| {
            let word = ahead(at).peek();
            let is_allowed = |c: char| c.is_alphabetic() || "-'&.".contains(c);
            let is_reserved = is_in(NOT_IN_LABELS, word) || Currencies::of_word(word).is_some();
            (!is_reserved || is_payee && is_capitalised(ahead(at)))
                && period(&mut ahead(at), self.today).is_none()
                && (word.chars().all(is_allowed) || is_payee && has_letters(word))
        };
        let is_label = (1..=MAX_LABEL_WORDS).contains(&length) && (0..length).all(is_plain);
        let label = as_typed(self.words.skip(length));
        (is_label && label.contains(char::is_alphabetic)).then_some(label)
    }
}

/// "Five Guys" and "Dollar Tree" are names, whatever their words mean.
fn is_capitalised(words: Cursor) -> bool {
    let mut letters = words.0.first().map_or("", |word| word.typed).chars();
    letters.next().is_some_and(char::is_uppercase) && letters.next().is_some_and(char::is_lowercase)
}

/// Not a time such as "5pm" or "12:30".
fn has_letters(word: &str) -> bool {
    word.chars().filter(|c| c.is_alphabetic()).count() > 2
}

/// The digits, and the currency if one is written.
fn amount<'a>(words: &mut Cursor<'a>, home: Currency) -> Option<(&'a str, Option<Currency>)> {
    let named = |mark: &str| Currencies::of_symbol(mark).or_else(|| Currencies::of_word(mark));
    let take_mark = |words: &mut Cursor| words.attempt(|words| named(words.skip(1).first()?.typed));
    let before = take_mark(words);
    let word = words.skip(1).first()?.typed;
    let is_digit = |c: char| c.is_ascii_digit();
    let (start, end) = (word.find(is_digit)?, word.rfind(is_digit)? + 1);
    let digits =
        Some(&word[start..end]).filter(|d| d.chars().all(|c| is_digit(c) || ".,'’".contains(c)))?;
    let mut marks = Vec::from_iter(before);
    for mark in [&word[..start], &word[end..]]
        .into_iter()
        .filter(|mark| !mark.is_empty())
    {
        marks.push(named(mark)?);
    }
    marks.extend(take_mark(words));
    match marks[..] {
        [] => Some((digits, None)),
        [.., last]
            if marks
                .iter()
                .all(|&mark| Currencies::agree(Some(mark), Some(last))) =>
        {
            let narrowest = marks.iter().min_by_key(|mark| mark.each().count())?;
            Some((digits, Some(narrowest.meant(home)?)))
        }
        _ => None,
    }
}
