//! What a message's periods and names come to: facts that a question can ask for, and the values of
//! its `{blanks}`.

use std::collections::HashMap;

use jiff::civil::Date;
use ledger::{Month, Period, days_between};

use super::reader::{Meaning, Reading, Term, suits};
use super::table::{KindOfName, PHRASES, Question};

/// A trend over at most this many days is drawn day by day.
const MAX_DAILY_DAYS: i64 = 62;

/// The latest first.
fn periods(reading: &Reading) -> Vec<Period> {
    let mut periods = Vec::new();
    for term in &reading.terms {
        if let Meaning::Period(period) = term.meaning {
            periods.push(period);
        }
    }
    periods.sort_by_key(|period| std::cmp::Reverse(period.from));
    periods
}

/// "Add 50 to my budget" gives a change, and "raise my budget to 50" the new amount.
fn gives_change_of_budget(reading: &Reading) -> bool {
    let [verb, next, ..] = &reading.terms[..] else {
        return false;
    };
    let gives_change = match verb.typed.to_lowercase().as_str() {
        "add" => suits("amount/count", next.name),
        "raise" => reading.has("amount/count") && !reading.has("to"),
        _ => false,
    };
    gives_change && reading.has("budget")
}

pub fn add_facts(reading: &mut Reading, today: Date) {
    if gives_change_of_budget(reading) {
        reading.terms[0].name = "change_by";
    }
    let this_month = Month::of(today);
    // "Am I spending more than last month?"
    if reading.has("compare/more_than") && periods(reading) == [this_month.plus(-1).days()] {
        reading.terms.push(Term {
            name: "period",
            typed: "this month".into(),
            meaning: Meaning::Period(this_month.days()),
        });
    }
    let periods = periods(reading);
    let period = periods.first().copied().unwrap_or(this_month.days());
    let month = Month::of(period.from);
    let days = days_between(period.from, period.to);
    let month_before = month.plus(-1).days();
    let opening = reading.terms.first().map(|term| term.name);
    for (fact, holds) in [
        ("month", period == month.days()),
        ("this_month", period == this_month.days()),
        ("today", period.from == today && period.to == today),
        ("until_now", period.contains(today)),
        ("still_to_come", period.to > today || period.from == today),
        ("short", !periods.is_empty() && days <= MAX_DAILY_DAYS),
        ("month_before", periods.get(1) == Some(&month_before)),
        ("opens_with_budget", opening == Some("budget")),
    ] {
        reading.facts.extend(holds.then_some(fact));
    }
}

pub struct Values(HashMap<&'static str, String>);

impl Values {
    pub fn new(question: &'static Question, reading: &Reading, today: Date) -> Self {
        let mut values = Self(HashMap::new());
        let of_terms = PHRASES.values.iter().filter(|(term, _)| reading.has(term));
        let of_terms = of_terms.flat_map(|(_, values)| values);
        for (name, value) in question.values.iter().chain(of_terms) {
            values.set(name, value);
        }
        for term in &reading.terms {
            if let Meaning::Text(text) | Meaning::Guess(text) = &term.meaning {
                values.set(term.name, text);
            }
        }
        let mut conditions = String::new();
        for KindOfName { kind, sql, .. } in &PHRASES.names {
            if let Some(name) = values.0.get(kind.as_str()) {
                conditions += &format!(" AND {}", fill(sql, |_| name.replace('\'', "''")));
            }
        }
        values.set("and_names", conditions);

        let periods = periods(reading);
        values.set_period("period", "and_dates", periods.first());
        values.set_period("other_period", "and_other_dates", periods.get(1));
        let month = Month::of(periods.first().map_or(today, |period| period.from));
        values.set("month_asked", month);
        values.set("month_name", month.name());
        if reading.has("this_month") {
            values.set("through_day", today.day());
        }
        if !periods.is_empty() {
            values.set("months_asked", month.through(Month::of(today)).count());
        }
        values
    }

    fn set_period(&mut self, words: &'static str, sql: &'static str, period: Option<&Period>) {
        let Some(Period { from, to }) = period else {
            return self.set(words, "over all time");
        };
        self.set(sql, format!(" AND date BETWEEN '{from}' AND '{to}'"));
        let [first, last] = [from, to].map(|day| day.strftime("%-d %b %Y"));
        if from == to {
            self.set(words, format!("on {first}"));
        } else {
            self.set(words, format!("from {first} to {last}"));
        }
    }

    /// Says which rows are meant, as in "Spending on Dining".
    pub fn set_kind(&mut self, is_income: bool) {
        let mut subject = String::from(if is_income { "Income" } else { "Spending" });
        let mut names = Vec::new();
        for it in &PHRASES.names {
            if let Some(name) = self.0.get(it.kind.as_str()) {
                let words = if is_income { &it.income } else { &it.spending };
                subject += &format!(" {}", fill(words, |_| name.clone()));
                names.push(name.clone());
            }
        }
        self.set("type", if is_income { "income" } else { "expense" });
        self.set("subject", subject);
        if !names.is_empty() {
            self.set("names", format!("for {}", names.join(", ")));
        }
    }

    fn set(&mut self, name: &'static str, value: impl ToString) {
        self.0.insert(name, value.to_string());
    }

    /// Empty if the message gave none.
    pub fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    pub fn fill(&self, template: &str) -> String {
        fill(template, |name| self.get(name).into())
    }
}

/// In one pass, so that braces in a user's text stay text.
pub fn fill(template: &str, value_of: impl Fn(&str) -> String) -> String {
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for (name, after) in pieces.filter_map(|piece| piece.split_once('}')) {
        let value = value_of(name);
        if value.is_empty() && filled.ends_with(' ') {
            filled.pop();
        }
        filled += &(value + after);
    }
    filled
}
