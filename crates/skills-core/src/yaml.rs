//! YAML as a tree that remembers its lines, read within bounds.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::{MessageFormatter, NonFiniteFloatPolicy, Spanned, UserMessageFormatter};

use crate::diagnostic::Report;
use crate::limits::{MAX_DEFINITION_BYTES, MAX_YAML_DEPTH, MAX_YAML_NODES};
use crate::text::{printable, quoted};

pub(crate) struct Node {
    /// For a mapping's value, the line of its key.
    pub line: usize,
    pub kind: Kind,
}

pub(crate) enum Kind {
    /// `text` is as written, so `1.10` keeps its zero where text is wanted.
    Scalar {
        value: Value,
        text: String,
    },
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn list(&self) -> Option<&[Node]> {
        match &self.kind {
            Kind::List(items) => Some(items),
            _ => None,
        }
    }

    /// A mapping's entries. A key with nothing after it counts as an empty mapping.
    pub fn entries(&self) -> Option<&[(String, Node)]> {
        match &self.kind {
            Kind::Map(entries) => Some(entries),
            _ => self.is_null().then_some(&[]),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(
            self.kind,
            Kind::Scalar {
                value: Value::Null,
                ..
            }
        )
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries()?
            .iter()
            .find(|(name, _)| name == key)
            .map(|(_, node)| node)
    }

    pub fn json(&self) -> Value {
        match &self.kind {
            Kind::Scalar { value, .. } => value.clone(),
            Kind::List(items) => items.iter().map(Node::json).collect(),
            Kind::Map(entries) => entries
                .iter()
                .map(|(key, node)| (key, node.json()))
                .collect(),
        }
    }

    /// The trimmed text under `key`, or an error that shows `example` as the fix.
    pub fn required(&self, key: &str, example: &str, report: &mut Report) -> Option<(&str, usize)> {
        let node = self.get(key);
        let line = node.unwrap_or(self).line;
        let fault = match node.map(|node| node.text().map(str::trim)) {
            None => "is missing",
            Some(None) => "is not text",
            Some(Some("")) => "is empty",
            Some(Some(text)) => return Some((text, line)),
        };
        report.error(
            line,
            format!("`{key}` {fault}."),
            format!("Write `{key}: {example}`."),
        );
        None
    }

    pub fn check_keys(&self, known: &[&str], report: &mut Report) {
        for (key, node) in self.entries().unwrap_or_default() {
            if !known.contains(&key.as_str()) {
                report.tolerate(
                    node.line,
                    format!("{} is not a known key, and has no effect.", quoted(key)),
                    format!("Remove it, or use one of: {}.", known.join(", ")),
                );
            }
        }
    }
}

/// Parses `source`, reporting a failure at its line.
pub(crate) fn read(source: &str, report: &mut Report) -> Option<Node> {
    let source = plain_spaces(source, report);
    let error = match parse(&source) {
        Ok(node) => return Some(node),
        Err(error) => error,
    };
    let line = error.location().map(|location| location.line() as usize);
    if error.budget_breach().is_some() {
        let problem = "The YAML is too large or too deeply nested, once its aliases are expanded.";
        report.error(line, problem, "Simplify it.");
    } else if let Some(index) = source.lines().position(|line| line.starts_with('\t')) {
        report.error(
            index + 1,
            "The line is indented with a tab.",
            "Indent YAML with spaces.",
        );
    } else {
        let cause = printable(&UserMessageFormatter.format_message(error.original_error()));
        report.error(
            line,
            format!("The YAML is not valid: {cause}."),
            "Indent with spaces, write each key once, and put quotes around a value that holds `: `.",
        );
    }
    None
}

/// Text copied from a web page has no-break spaces in its indentation and after its keys.
fn plain_spaces(source: &str, report: &mut Report) -> String {
    const NO_BREAK: char = '\u{a0}';
    let mend = |line: &str| {
        let content = line.trim_start_matches([' ', '-', NO_BREAK]);
        let indent = &line[..line.len() - content.len()];
        indent.replace(NO_BREAK, " ") + &content.replace(":\u{a0}", ": ")
    };
    if let Some(index) = source.lines().position(|line| mend(line) != line) {
        let problem = "The YAML is laid out with no-break spaces.";
        report.tolerate(index + 1, problem, "Replace them with ordinary spaces.");
    }
    source.split_inclusive('\n').map(mend).collect()
}

pub(crate) fn parse(source: &str) -> Result<Node, Box<serde_saphyr::Error>> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_nodes: MAX_YAML_NODES,
            max_depth: MAX_YAML_DEPTH,
            max_total_scalar_bytes: 2 * MAX_DEFINITION_BYTES,
        },
        strict_booleans: true,
        null_as_string: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    Ok(locate(
        serde_saphyr::from_str_with_options(source, options)?,
        source,
    ))
}

fn locate(raw: Spanned<Raw>, source: &str) -> Node {
    let kind = match raw.value {
        Raw::Scalar(value) => {
            let span = raw.defined.span();
            let written = span
                .byte_offset()
                .zip(span.byte_len())
                .and_then(|(start, length)| source.get(start as usize..(start + length) as usize));
            let text = match &value {
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                other => written.map_or_else(|| other.to_string(), str::to_owned),
            };
            Kind::Scalar { value, text }
        }
        Raw::List(items) => Kind::List(items.into_iter().map(|raw| locate(raw, source)).collect()),
        Raw::Map(entries) => {
            let entry = |(key, raw): (Spanned<String>, _)| {
                (
                    key.value,
                    Node {
                        line: key.referenced.line() as usize,
                        ..locate(raw, source)
                    },
                )
            };
            Kind::Map(entries.into_iter().map(entry).collect())
        }
    };
    Node {
        line: (raw.referenced.line() as usize).max(1),
        kind,
    }
}

enum Raw {
    Scalar(Value),
    List(Vec<Spanned<Raw>>),
    Map(Vec<(Spanned<String>, Spanned<Raw>)>),
}

impl<'de> Deserialize<'de> for Raw {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RawVisitor)
    }
}

struct RawVisitor;

macro_rules! visit_scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Raw, E> {
            Ok(Raw::Scalar(value.into()))
        }
    )*};
}

impl<'de> Visitor<'de> for RawVisitor {
    type Value = Raw;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a number, a list or a mapping")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Raw, E> {
        Ok(Raw::Scalar(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Raw, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Raw::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Raw, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Raw::Map)
    }
}
