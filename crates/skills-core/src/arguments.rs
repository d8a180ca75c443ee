//! Checks a model's arguments against a tool's schema.

use serde_json::{Map, Number, Value};

use crate::schema::Type;
use crate::text::{listed, printable, quoted};

/// `value` as the type that `schema` asks for. `path` names it in an error.
pub(crate) fn bind(schema: &Value, value: &Value, path: &str) -> Result<Value, String> {
    let type_name = schema["type"].as_str().unwrap_or_default();
    let wrong_type = || {
        let given = printable(&value.to_string());
        format!("`{path}` must be of type {type_name}, not {given}.")
    };
    let kind: Type = type_name.parse().map_err(|_| wrong_type())?;
    let value = match coerce(kind, value).ok_or_else(wrong_type)? {
        Value::Array(items) => {
            let mut bound = Vec::new();
            for (index, item) in items.iter().enumerate() {
                bound.push(bind(&schema["items"], item, &format!("{path}[{index}]"))?);
            }
            Value::Array(bound)
        }
        Value::Object(given) if schema["properties"].is_object() => {
            bind_object(schema, &given, &format!("{path}."))?.into()
        }
        other => other,
    };
    check_bounds(schema, kind, &value, path)?;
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
    let mut bound = Map::new();
    for (name, property) in properties() {
        let value = match given.get(name).filter(|value| !value.is_null()) {
            Some(value) => bind(property, value, &format!("{prefix}{name}"))?,
            None if is_required(name) => return Err(format!("`{prefix}{name}` is required.")),
            None => property["default"].clone(),
        };
        bound.insert(name.clone(), value);
    }
    Ok(bound)
}

/// Small models often send a number, a boolean or a list inside a string, or a year as a number.
fn coerce(kind: Type, value: &Value) -> Option<Value> {
    match (kind, value) {
        (Type::String, Value::String(_))
        | (Type::Boolean, Value::Bool(_))
        | (Type::Array, Value::Array(_))
        | (Type::Object, Value::Object(_)) => Some(value.clone()),
        (Type::String, Value::Number(number)) => Some(number.to_string().into()),
        (Type::Integer, Value::Number(number)) => whole(number).map(Value::from),
        (Type::Number, Value::Number(number)) => {
            Some(whole(number).map_or_else(|| value.clone(), Value::from))
        }
        (Type::Boolean, Value::String(text)) => {
            text.trim().to_lowercase().parse().ok().map(Value::Bool)
        }
        (_, Value::String(text)) => {
            let inner = serde_json::from_str::<Value>(text).ok()?;
            if inner.is_string() {
                None
            } else {
                coerce(kind, &inner)
            }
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

fn check_bounds(schema: &Value, kind: Type, value: &Value, path: &str) -> Result<(), String> {
    let size = match value {
        Value::Number(number) => number.as_f64().unwrap_or_default(),
        Value::String(text) => text.chars().count() as f64,
        Value::Array(items) => items.len() as f64,
        _ => return Ok(()),
    };
    for bound in kind.bounds() {
        if let Some(limit) = schema[bound.key()].as_f64()
            && !bound.allows(size, limit)
        {
            return Err(format!("`{path}` must be {}.", bound.requirement(limit)));
        }
    }
    Ok(())
}
