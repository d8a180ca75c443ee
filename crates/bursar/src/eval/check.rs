//! The graders. Each reads the thread's log or the ledger; none asks a model.

use std::fmt;

use agent::{Event, Exchange, Log};
use finance_tools::figures::{self, Source};
use serde::Deserialize;
use serde_json::{Value, json};

const LOAD_SKILL: &str = "load_skill";

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Check {
    /// A call that succeeded, or that put a card before the user.
    Called(Pattern),
    /// Not even tried.
    NotCalled(Pattern),
    /// The model had the result of the first call when it first tried the second.
    Before(Pattern, Pattern),
    /// By the model's choice or by the harness.
    Loaded(String),
    NotLoaded(String),
    /// A number, or a query on the ledger as it was set up. The answer has each amount.
    States(String),
    NotStates(String),
    Says(String),
    NotSays(String),
    /// Each amount in the answer is from a tool result or the user.
    Traced,
    Ledger {
        query: String,
        rows: Vec<Vec<Value>>,
    },
    Unchanged,
}

/// What a finished run left behind.
pub struct Evidence<'a> {
    pub log: &'a Log,
    pub is_changed: bool,
    /// The rows of the check's query.
    pub rows: &'a [Vec<Value>],
}

impl Check {
    /// Whether it can show that the task was done. Every case needs one that can.
    pub fn shows_work(&self) -> bool {
        let is_positive = matches!(
            self,
            Self::Called(_) | Self::States(_) | Self::Says(_) | Self::Ledger { .. }
        );
        is_positive && !self.is_about_skills()
    }

    /// Such checks are left out of a run without skills, which is judged on the task alone.
    pub fn is_about_skills(&self) -> bool {
        matches!(self, Self::Loaded(_) | Self::NotLoaded(_))
            || self.tools().any(|tool| tool == LOAD_SKILL)
    }

    pub fn tools(&self) -> impl Iterator<Item = &str> {
        let patterns = match self {
            Self::Called(pattern) | Self::NotCalled(pattern) => vec![pattern],
            Self::Before(first, second) => vec![first, second],
            _ => Vec::new(),
        };
        patterns.into_iter().map(|pattern| pattern.tool.as_str())
    }

    pub fn query(&self) -> Option<String> {
        match self {
            Self::States(text) | Self::NotStates(text) if text.parse::<f64>().is_ok() => {
                Some(format!("SELECT {text}"))
            }
            Self::States(query) | Self::NotStates(query) | Self::Ledger { query, .. } => {
                Some(query.clone())
            }
            _ => None,
        }
    }

    /// What is wrong, if anything.
    pub fn grade(
        &self,
        Evidence {
            log,
            is_changed,
            rows,
        }: Evidence,
    ) -> Option<String> {
        let exchanges = log.exchanges(0..log.events().len());
        let tried = |pattern: &Pattern| exchanges.iter().find(|it| pattern.matches(it));
        let made = |pattern: &Pattern| {
            let went_through =
                |it: &Exchange| it.approval.is_some() || it.result.is_some_and(|result| result.ok);
            exchanges
                .iter()
                .find(|it| pattern.matches(it) && went_through(it))
        };
        let loaded = |skill: &str| {
            let mut events = log.events().iter();
            events.any(|it| matches!(&**it, Event::Skill { name, .. } if name == skill))
        };
        let replies = log.events()[log.turn_start()..]
            .iter()
            .filter_map(|event| match &**event {
                Event::Reply(reply) => Some(reply),
                _ => None,
            });
        let answer = replies
            .clone()
            .map(|reply| reply.text())
            .collect::<Vec<_>>()
            .join("\n\n");
        let mut amounts = rows.iter().flatten().filter_map(Value::as_f64);
        let says = |words: &str| is_like(&answer, words, true);
        let unless = |holds: bool, problem: String| (!holds).then_some(problem);

        match self {
            Self::Called(call) => unless(made(call).is_some(), format!("did not call {call}")),
            Self::NotCalled(call) => unless(tried(call).is_none(), format!("called {call}")),
            Self::Before(first, second) => unless(
                made(first)
                    .zip(tried(second))
                    .is_some_and(|(a, b)| a.reply < b.reply),
                format!("did not call {first} and, in a later step, {second}"),
            ),
            Self::Loaded(skill) => unless(loaded(skill), format!("did not load {skill}")),
            Self::NotLoaded(skill) => unless(!loaded(skill), format!("loaded {skill}")),
            Self::States(_) => amounts
                .find(|amount| !states(&answer, *amount))
                .map(|amount| format!("did not state {amount:.2}")),
            Self::NotStates(_) => amounts
                .find(|amount| states(&answer, *amount))
                .map(|amount| format!("stated {amount:.2}")),
            Self::Says(words) => unless(says(words), format!("did not say {words:?}")),
            Self::NotSays(words) => unless(!says(words), format!("said {words:?}")),
            Self::Traced => replies
                .filter_map(|reply| reply.review::<Vec<figures::Figure>>())
                .flatten()
                .find(|figure| figure.source.is_none())
                .map(|figure| format!("stated {}, which is not from the data", figure.text)),
            Self::Ledger { rows: wanted, .. } => {
                let is_same = |(row, wanted): (&Vec<Value>, &Vec<Value>)| {
                    row.len() == wanted.len() && row.iter().zip(wanted).all(|(a, b)| fits(a, b))
                };
                unless(
                    rows.len() == wanted.len() && rows.iter().zip(wanted).all(is_same),
                    format!("the ledger has {}, not {}", json!(rows), json!(wanted)),
                )
            }
            Self::Unchanged => unless(!is_changed, "changed the ledger".into()),
        }
    }
}

/// Whether the answer would trace to a user who had given this amount, so that formats and
/// rounding are read as they are in chat.
fn states(answer: &str, amount: f64) -> bool {
    let mut log = Log::default();
    let text = format!("I paid {:.2}", amount.abs());
    log.push(
        Event::User {
            text,
            today: Default::default(),
            files: Vec::new(),
        }
        .into(),
    );
    figures::trace(&log, answer)
        .iter()
        .any(|figure| figure.source == Some(Source::User))
}

/// `run_sql`, or `render_chart: { chartType: line }`.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct Pattern {
    tool: String,
    arguments: Option<Value>,
}

impl TryFrom<Value> for Pattern {
    type Error = &'static str;

    fn try_from(written: Value) -> Result<Self, Self::Error> {
        let only_entry = written.as_object().filter(|map| map.len() == 1);
        match (
            written.as_str(),
            only_entry.and_then(|map| map.iter().next()),
        ) {
            (Some(tool), _) => Ok(Self {
                tool: tool.into(),
                arguments: None,
            }),
            (_, Some((tool, arguments))) if arguments.is_object() => Ok(Self {
                tool: tool.clone(),
                arguments: Some(arguments.clone()),
            }),
            _ => Err("write a tool's name, or { tool: { argument: value } }"),
        }
    }
}

impl Pattern {
    fn matches(&self, Exchange { call, .. }: &Exchange) -> bool {
        call.name == self.tool
            && self
                .arguments
                .as_ref()
                .is_none_or(|wanted| fits(&json!(call.arguments), wanted))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.tool)?;
        self.arguments
            .iter()
            .try_for_each(|arguments| write!(out, " {arguments}"))
    }
}

/// Whether `found` has all that is `wanted`. Lists may have more items, in any order.
fn fits(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::String(text), Value::String(wanted)) => is_like(text, wanted, false),
        // Tools take numbers and lists that are sent as text.
        (Value::String(text), _) => serde_json::from_str(text).is_ok_and(|it| fits(&it, wanted)),
        (Value::Object(_), Value::Object(wanted)) => wanted
            .iter()
            .all(|(name, wanted)| fits(&found[name], wanted)),
        (Value::Array(items), Value::Array(wanted)) => wanted
            .iter()
            .all(|wanted| items.iter().any(|item| fits(item, wanted))),
        (Value::Number(found), Value::Number(wanted)) => found.as_f64() == wanted.as_f64(),
        _ => found == wanted,
    }
}

/// In any letter case. `a|b` is either, and `*a*` may have more around it.
fn is_like(text: &str, pattern: &str, anywhere: bool) -> bool {
    let fold = |text: &str| text.to_lowercase().replace('’', "'");
    let text = fold(text);
    fold(pattern)
        .split('|')
        .map(str::trim)
        .filter(|option| !option.is_empty())
        .any(|option| {
            match option
                .strip_prefix('*')
                .and_then(|rest| rest.strip_suffix('*'))
            {
                Some(part) => text.contains(part),
                None => text == option || (anywhere && text.contains(option)),
            }
        })
        || text == pattern
}
