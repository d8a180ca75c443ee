//! Reads a message as phrases and filters in any order, and sees if they add up to a question.

use jiff::civil::Date;
use ledger::{Catalog, Period};

use super::phrases::{PHRASES, Phrase};
use super::question::{ChartType, Group, Question};
use crate::offline::language::Preposition::{self, *};
use crate::offline::language::{
    Cursor, fill_once, fill_or_agree, take_account, take_category, take_name, take_part_of_name,
    take_period, take_preposition,
};

const USUAL_RANKED: u16 = 10;
const MAX_RANKED: u16 = 50;
const PREPOSITIONS: &[Preposition] = &[On, For, In, Under, At, To, From, With, Using, During, Over];

pub struct Reader<'a> {
    pub catalog: &'a Catalog,
    pub payees: &'a [String],
    pub today: Date,
}

enum Filter<'a> {
    Period(Period),
    Category(&'a str),
    Payee(&'a str),
    Account(&'a str),
}

/// One way to read the next words, and the words after them.
struct Reading<'a, 'w> {
    filter: Filter<'a>,
    rest: Cursor<'w>,
}

impl<'a> Reader<'a> {
    /// `None` unless every word is understood.
    pub fn read(&self, mut words: Cursor) -> Option<Question> {
        let mut question = Question::default();
        let mut phrases = Vec::new();
        while !words.is_empty() {
            let mut after_phrase = words;
            let phrase = after_phrase.choose(PHRASES);
            // The longer reading wins, so "Income Tax" can be a category and "total" a payee.
            if let Some(reading) = self.longest_filter(words)
                && reading.rest.len() < after_phrase.len()
            {
                add_filter(&mut question, reading.filter)?;
                words = reading.rest;
                continue;
            }
            let phrase = phrase?;
            phrases.push(phrase);
            words = after_phrase;
            if phrase == Phrase::Top(None)
                && let Some(count) = take_ranked_count(&mut words)
            {
                fill_once(&mut question.top, count)?;
            }
        }
        add_phrases(&mut question, &phrases)?;
        choose_chart(&mut question);
        makes_sense(&question, &phrases).then_some(question)
    }

    /// A period or a name, with the preposition that says which kind of name it is.
    fn longest_filter<'w>(&self, mut words: Cursor<'w>) -> Option<Reading<'a, 'w>> {
        let preposition = take_preposition(&mut words, PREPOSITIONS);
        let may_be_period = match preposition {
            Bare | On | For | In | During | Over => true,
            // "From March" may mean since March.
            From => matches!(words.peek(), "this" | "last" | "the"),
            _ => false,
        };
        if may_be_period && let Some(period) = take_period(&mut words, self.today) {
            return Some(Reading {
                filter: Filter::Period(period),
                rest: words,
            });
        }
        // An article may belong to the name, so both are tried.
        let mut readings = self.names_at(words, preposition);
        if preposition != Bare && words.take("my|the|our") {
            readings.extend(self.names_at(words, preposition));
        }
        readings
            .into_iter()
            .min_by_key(|reading| reading.rest.len())
    }

    /// Each name that comes next and can follow this preposition, the likeliest first.
    fn names_at<'w>(&self, words: Cursor<'w>, preposition: Preposition) -> Vec<Reading<'a, 'w>> {
        let payees = || self.payees.iter().map(String::as_str);
        let accounts = self
            .catalog
            .accounts
            .iter()
            .map(|account| account.name.as_str());
        let mut readings = Vec::new();
        if matches!(preposition, Bare | On | For | In | Under | From) {
            readings.extend(reading(words, Filter::Category, |words| {
                take_category(words, self.catalog)
            }));
        }
        if matches!(preposition, On | For | In | From | With | Using) {
            readings.extend(reading(words, Filter::Account, |words| {
                take_account(words, self.catalog)
            }));
        }
        if preposition == Bare {
            readings.extend(reading(words, Filter::Account, |words| {
                take_name(words, accounts)
            }));
        }
        if matches!(preposition, Bare | On | For | At | To | From | With) {
            readings.extend(reading(words, Filter::Payee, |words| {
                take_name(words, payees())
            }));
        }
        if preposition == At {
            readings.extend(reading(words, Filter::Payee, |words| {
                take_part_of_name(words, payees())
            }));
        }
        readings
    }
}

fn reading<'a, 'w>(
    mut words: Cursor<'w>,
    as_filter: fn(&'a str) -> Filter<'a>,
    take: impl FnOnce(&mut Cursor<'w>) -> Option<&'a str>,
) -> Option<Reading<'a, 'w>> {
    let name = take(&mut words)?;
    Some(Reading {
        filter: as_filter(name),
        rest: words,
    })
}

/// In "top 2025", the number is left to be read as a year.
fn take_ranked_count(words: &mut Cursor) -> Option<u16> {
    words.attempt(|words| words.take_count().filter(|&count| count <= MAX_RANKED))
}

fn add_filter(question: &mut Question, filter: Filter) -> Option<()> {
    match filter {
        Filter::Period(period) => fill_once(&mut question.period, period),
        Filter::Category(name) => fill_once(&mut question.category, name.to_owned()),
        Filter::Payee(name) => fill_once(&mut question.payee, name.to_owned()),
        Filter::Account(name) => fill_once(&mut question.account, name.to_owned()),
    }
}

/// `None` if the phrases contradict each other.
fn add_phrases(question: &mut Question, phrases: &[Phrase]) -> Option<()> {
    let is_ranking = phrases
        .iter()
        .any(|phrase| matches!(phrase, Phrase::Top(_)));
    question.wants_chart = phrases
        .iter()
        .any(|phrase| matches!(phrase, Phrase::Chart(_)));
    let mut wants_trend = false;
    for &phrase in phrases {
        match phrase {
            Phrase::Of(kind) => fill_or_agree(&mut question.kind, kind)?,
            Phrase::Chart(Some(chart_type)) => fill_or_agree(&mut question.chart_type, chart_type)?,
            Phrase::By(Group::Time(None)) => wants_trend = true,
            Phrase::By(group) | Phrase::Top(Some(group)) => {
                fill_or_agree(&mut question.group, group)?
            }
            Phrase::Ranked(group) if is_ranking => fill_or_agree(&mut question.group, group)?,
            Phrase::Per(unit) if question.wants_chart => {
                fill_or_agree(&mut question.group, Group::Time(Some(unit)))?
            }
            Phrase::Ranked(_) | Phrase::Per(_) => return None,
            Phrase::AllTime if question.period.is_some() => return None,
            Phrase::AllTime
            | Phrase::Filler
            | Phrase::Total
            | Phrase::Chart(None)
            | Phrase::Top(None) => {}
        }
    }
    // In "monthly trend", the unit is known already.
    if wants_trend && !question.is_over_time() {
        fill_once(&mut question.group, Group::Time(None))?;
    }
    if is_ranking {
        // "My biggest expenses" asks for single transactions.
        if question.group.is_none() || question.is_over_time() {
            return None;
        }
        question.top.get_or_insert(USUAL_RANKED);
    }
    Some(())
}

/// A chart needs a grouping, and a grouping that is no ranking gets a chart.
fn choose_chart(question: &mut Question) {
    if question.wants_chart && question.group.is_none() {
        let is_trend = match question.chart_type {
            Some(ChartType::Line) => true,
            Some(ChartType::Donut) => false,
            Some(ChartType::Bar) | None => question.names_category_or_payee(),
        };
        question.group = Some(if is_trend {
            Group::Time(None)
        } else {
            Group::Category
        });
    }
    if question.group.is_some() && question.top.is_none() {
        question.wants_chart = true;
    }
}

fn makes_sense(question: &Question, phrases: &[Phrase]) -> bool {
    let chart_fits = match question.chart_type {
        Some(ChartType::Line) => question.is_over_time(),
        Some(ChartType::Donut) => !question.is_over_time(),
        Some(ChartType::Bar) | None => true,
    };
    if question.group.is_some() {
        return chart_fits;
    }
    // "My Dining total" is a question, but "How much is in Savings?" asks for a balance.
    let asks_total_of_name = question.names_category_or_payee() && phrases.contains(&Phrase::Total);
    let is_only_a_verb = phrases.len() == 1 && !question.has_filter();
    (question.kind.is_some() || asks_total_of_name) && !is_only_a_verb
}
