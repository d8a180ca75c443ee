//! A YAML value, and the checks that skills and tools make of their keys.

use serde_json::Value;

use crate::diagnostic::Report;
use crate::text::quoted;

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

/// The trimmed text of a key that must have some.
pub(crate) struct RequiredText<'a> {
    pub text: &'a str,
    pub line: usize,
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
            _ if self.is_null() => Some(&[]),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(&self.kind, Kind::Scalar { value, .. } if value.is_null())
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
    pub fn required(
        &self,
        key: &str,
        example: &str,
        report: &mut Report,
    ) -> Option<RequiredText<'_>> {
        let mut refuse = |line: usize, fault: &str| {
            let fix = format!("Write `{key}: {example}`.");
            report.error(line, format!("`{key}` {fault}."), fix);
            None
        };
        let Some(node) = self.get(key) else {
            return refuse(self.line, "is missing");
        };
        let line = node.line;
        match node.text().map(str::trim) {
            None => refuse(line, "is not text"),
            Some("") => refuse(line, "is empty"),
            Some(text) => Some(RequiredText { text, line }),
        }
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
