//! Parses YAML into nodes that know their lines.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::{NonFiniteFloatPolicy, Spanned};

use super::node::{Kind, Node};
use crate::limits::{MAX_DEFINITION_BYTES, MAX_YAML_DEPTH, MAX_YAML_NODES};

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
    let raw = serde_saphyr::from_str_with_options(source, options)?;
    Ok(locate(raw, source))
}

fn locate(raw: Spanned<Raw>, source: &str) -> Node {
    let line = (raw.referenced.line() as usize).max(1);
    let written = written_text(&raw, source);
    let kind = match raw.value {
        Raw::Scalar(value) => {
            let text = match &value {
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                other => written.map_or_else(|| other.to_string(), str::to_owned),
            };
            Kind::Scalar { value, text }
        }
        Raw::List(items) => Kind::List(items.into_iter().map(|raw| locate(raw, source)).collect()),
        Raw::Map(raw_entries) => {
            let mut entries = Vec::new();
            for (key, raw) in raw_entries {
                let mut node = locate(raw, source);
                node.line = key.referenced.line() as usize;
                entries.push((key.value, node));
            }
            Kind::Map(entries)
        }
    };
    Node { line, kind }
}

/// The part of `source` that a value was read from.
fn written_text<'a>(raw: &Spanned<Raw>, source: &'a str) -> Option<&'a str> {
    let span = raw.defined.span();
    let start = span.byte_offset()? as usize;
    let length = span.byte_len()? as usize;
    source.get(start..start + length)
}

/// A value as the parser gives it.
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

impl<'de> Visitor<'de> for RawVisitor {
    type Value = Raw;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a number, a list or a mapping")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Raw, E> {
        Ok(Raw::Scalar(value.into()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Raw, E> {
        Ok(Raw::Scalar(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Raw, E> {
        Ok(Raw::Scalar(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Raw, E> {
        Ok(Raw::Scalar(value.into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Raw, E> {
        Ok(Raw::Scalar(value.into()))
    }

    fn visit_unit<E>(self) -> Result<Raw, E> {
        Ok(Raw::Scalar(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Raw, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(Raw::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Raw, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        Ok(Raw::Map(entries))
    }
}
