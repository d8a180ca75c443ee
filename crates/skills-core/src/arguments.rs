//! Checks a model's arguments against a tool's schema.

use serde_json::{Map, Number, Value};

use crate::text::{listed, printable, quoted};

/// A schema keyword that limits a number, or the length of a string or an array.
pub(crate) struct Bound {
    pub key: &'static str,
    pub types: &'static [&'static str],
    holds: fn(&f64, &f64) -> bool,
    wording: &'static str,
}

const NUMBERS: &[&str] = &["number", "integer"];

pub(crate) const BOUNDS: [Bound; 8] = [
    Bound {
        key: "minimum",
        types: NUMBERS,
        holds: f64::ge,
        wording: "at least",
    },
    Bound {
        key: "maximum",
        types: NUMBERS,
        holds: f64::le,
        wording: "at most",
    },
    Bound {
        key: "exclusiveMinimum",
        types: NUMBERS,
        holds: f64::gt,
        wording: "more than",
    },
    Bound {
        key: "exclusiveMaximum",
        types: NUMBERS,
        holds: f64::lt,
        wording: "less than",
    },
    Bound {
        key: "minLength",
        types: &["string"],
        holds: f64::ge,
        wording: "at least",
    },
    Bound {
        key: "maxLength",
        types: &["string"],
        holds: f64::le,
        wording: "at most",
    },
    Bound {
        key: "minItems",
        types: &["array"],
        holds: f64::ge,
        wording: "at least",
    },
    Bound {
        key: "maxItems",
        types: &["array"],
        holds: f64::le,
        wording: "at most",
    },
];

/// `value` as the type that `schema` asks for. `path` names it in an error.
pub(crate) fn bind(schema: &Value, value: &Value, path: &str) -> Result<Value, String> {
    let kind = schema["type"].as_str().unwrap_or_default();
    let Some(value) = coerce(kind, value) else {
        let given = printable(&value.to_string());
        return Err(format!("`{path}` must be of type {kind}, not {given}."));
    };
    let value = match value {
        Value::Array(items) => {
            let item = |(index, item)| bind(&schema["items"], item, &format!("{path}[{index}]"));
            items
                .iter()
                .enumerate()
                .map(item)
                .collect::<Result<_, _>>()?
        }
        Value::Object(given) if schema["properties"].is_object() => {
            bind_object(schema, &given, &format!("{path}."))?.into()
        }
        other => other,
    };
    check_bounds(schema, &value, path)?;
    match schema["enum"].as_array() {
        Some(choices) if !choices.contains(&value) => {
            Err(format!("`{path}` must be one of {}.", schema["enum"]))
        }
        _ => Ok(value),
    }
}

/// Gives every property a value: the one given, its default, or null if it is optional.
pub(crate) fn bind_object(
    schema: &Value,
    given: &Map<String, Value>,
    prefix: &str,
) -> Result<Map<String, Value>, String> {
    let properties = || schema["properties"].as_object().into_iter().flatten();
    if let Some(unknown) = given
        .keys()
        .find(|name| schema["properties"].get(name).is_none())
    {
        let known = listed(properties().map(|(name, _)| name.as_str()));
        let unknown = quoted(&format!("{prefix}{unknown}"));
        return Err(format!(
            "{unknown} is not a parameter. The parameters are: {known}."
        ));
    }
    let is_required = |name: &str| {
        schema["required"]
            .as_array()
            .is_some_and(|names| names.iter().any(|other| other == name))
    };
    let bind_property = |(name, property): (&String, &Value)| {
        let value = match given.get(name).filter(|value| !value.is_null()) {
            Some(value) => bind(property, value, &format!("{prefix}{name}"))?,
            None if is_required(name) => return Err(format!("`{prefix}{name}` is required.")),
            None => property["default"].clone(),
        };
        Ok((name.clone(), value))
    };
    properties().map(bind_property).collect()
}

/// Small models often send a number, a boolean or a list inside a string, or a year as a number.
fn coerce(kind: &str, value: &Value) -> Option<Value> {
    match (kind, value) {
        ("string", Value::String(_))
        | ("boolean", Value::Bool(_))
        | ("array", Value::Array(_))
        | ("object", Value::Object(_)) => Some(value.clone()),
        ("string", Value::Number(number)) => Some(number.to_string().into()),
        ("integer", Value::Number(number)) => whole(number).map(Value::from),
        ("number", Value::Number(number)) => {
            Some(whole(number).map_or_else(|| value.clone(), Value::from))
        }
        ("boolean", Value::String(text)) => {
            text.trim().to_lowercase().parse().ok().map(Value::Bool)
        }
        (_, Value::String(text)) => {
            let inner = serde_json::from_str::<Value>(text).ok()?;
            coerce(kind, Some(&inner).filter(|inner| !inner.is_string())?)
        }
        _ => None,
    }
}

/// JSON Schema counts `3.0` and `3` as one number.
fn whole(number: &Number) -> Option<i64> {
    const LARGEST_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let is_whole = |float: &f64| float.fract() == 0.0 && float.abs() <= LARGEST_EXACT;
    number
        .as_i64()
        .or_else(|| number.as_f64().filter(is_whole).map(|float| float as i64))
}

fn check_bounds(schema: &Value, value: &Value, path: &str) -> Result<(), String> {
    let (size, unit) = match value {
        Value::Number(number) => (number.as_f64().unwrap_or_default(), ""),
        Value::String(text) => (text.chars().count() as f64, " characters long"),
        Value::Array(items) => (items.len() as f64, " items long"),
        _ => return Ok(()),
    };
    for Bound {
        key,
        holds,
        wording,
        ..
    } in BOUNDS
    {
        if let Some(limit) = schema[key].as_f64().filter(|limit| !holds(&size, limit)) {
            return Err(format!("`{path}` must be {wording} {limit}{unit}."));
        }
    }
    Ok(())
}
