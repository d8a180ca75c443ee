//! The two tables, and how well a question in them fits a message. They explain their own fields.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::reader::{Reading, Term, suits};

pub static PHRASES: LazyLock<Phrases> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("phrases.yaml")).expect("phrases.yaml is valid")
});
pub static QUESTIONS: LazyLock<Vec<Question>> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("questions.yaml")).expect("questions.yaml is valid")
});

type Texts = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Phrases {
    pub terms: Texts,
    pub optional: Vec<String>,
    pub values: BTreeMap<String, Texts>,
    pub names: Vec<KindOfName>,
    pub categories: Texts,
    pub periods: Texts,
}

#[derive(Deserialize)]
pub struct KindOfName {
    pub kind: String,
    pub after: String,
    pub sql: String,
    pub spending: String,
    pub income: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Question {
    pub example: Option<String>,
    when: Vec<String>,
    also: Vec<String>,
    pub command: Option<String>,
    pub page: Option<String>,
    pub needs_no_data: bool,
    pub values: Texts,
    pub advice: Option<String>,
    pub reply: Vec<Section>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Section {
    pub given: Vec<String>,
    pub unless: String,
    pub skill: Option<String>,
    pub tool: Option<String>,
    pub with: Map<String, Value>,
    pub sql: Option<String>,
    pub only: Map<String, Value>,
    pub say: Vec<String>,
    pub columns: Vec<String>,
    pub rows: Option<usize>,
    pub none: Option<String>,
}

pub struct Fit<'r> {
    /// How many of the terms that the question needs are not in the message.
    pub missing: usize,
    /// The message's terms that the question has no place for.
    pub left_over: Vec<&'r Term>,
}

impl Fit<'_> {
    /// The less, the better.
    pub fn distance(&self) -> (usize, usize) {
        (self.missing, self.left_over.len())
    }
}

impl Question {
    /// The first that needs nothing more than the message has, and leaves nothing out.
    pub fn asked_by(reading: &Reading) -> Option<&'static Self> {
        let is_exact = |it: &&Self| it.fit(reading).distance() == (0, 0);
        QUESTIONS.iter().find(is_exact)
    }

    /// By the best of its patterns.
    pub fn fit<'r>(&self, reading: &'r Reading) -> Fit<'r> {
        let fits = self.when.iter().map(|it| self.fit_pattern(it, reading));
        fits.min_by_key(Fit::distance).expect("it has a pattern")
    }

    fn fit_pattern<'r>(&self, pattern: &str, reading: &'r Reading) -> Fit<'r> {
        let mut left_over: Vec<&Term> = reading.terms.iter().collect();
        let mut fill = |place: &str| {
            let index = left_over.iter().position(|term| suits(place, term.name));
            let term = index.map(|index| left_over.remove(index));
            term.is_some() || reading.facts.iter().any(|fact| suits(place, fact))
        };
        let missing = pattern.split_whitespace().filter(|it| !fill(it)).count();
        for place in self.also.iter().flat_map(|it| it.split_whitespace()) {
            // A reply honours one category, say, even where the pattern has taken another.
            let suited = reading.terms.iter().filter(|term| suits(place, term.name));
            if suited.count() == 1 {
                fill(place);
            }
        }
        Fit { missing, left_over }
    }
}
