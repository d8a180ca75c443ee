//! Small schemas for the model, and forgiving reading of what it sends back.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Number, Value, json};

/// Not every provider accepts these, and each byte is sent with each request.
const DROPPED_KEYWORDS: [&str; 6] = [
    "$schema",
    "title",
    "format",
    "minimum",
    "default",
    "additionalProperties",
];

pub fn schema<Arguments: JsonSchema>() -> Value {
    let mut schema = SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true)
        .with_transform(RecursiveTransform(simplify))
        .into_generator()
        .into_root_schema_for::<Arguments>();
    // The tool has a description of its own.
    schema.remove("description");
    schema
        .ensure_object()
        .entry("properties")
        .or_insert(json!({}));
    schema.to_value()
}

fn simplify(schema: &mut Schema) {
    for keyword in DROPPED_KEYWORDS {
        schema.remove(keyword);
    }
    // An optional argument is left out of `required`; it need not also be nullable.
    if let Some(Value::Array(types)) = schema.get("type") {
        let not_null = types.iter().find(|name| *name != "null").cloned();
        schema.insert("type".into(), not_null.unwrap_or_default());
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
}

/// Mends small models' habits. What cannot be mended stays as it is, for the error to name.
pub fn tidy(value: Value, schema: &Value) -> Value {
    let wanted = schema["type"].as_str().unwrap_or_default();
    match (value, wanted) {
        (Value::String(text), "string") => match_choice(text, schema),
        (Value::String(text), "number" | "integer" | "boolean" | "array" | "object") => {
            unquote(text, schema)
        }
        (Value::Number(number), "string") => Value::String(number.to_string()),
        (Value::Number(number), "integer") => drop_zero_fraction(number),
        (Value::Array(items), "array") => items
            .into_iter()
            .map(|item| tidy(item, &schema["items"]))
            .collect(),
        (lone_item, "array") => Value::Array(vec![tidy(lone_item, &schema["items"])]),
        (Value::Object(fields), "object") => tidy_fields(fields, &schema["properties"]),
        (other, _) => other,
    }
}

/// A choice that was sent in another case.
fn match_choice(text: String, schema: &Value) -> Value {
    let choices = schema["enum"].as_array().into_iter().flatten();
    let meant = choices
        .filter_map(Value::as_str)
        .find(|choice| choice.eq_ignore_ascii_case(text.trim()));
    Value::String(meant.map_or(text, str::to_owned))
}

/// A number, list or object that was sent as a string.
fn unquote(text: String, schema: &Value) -> Value {
    match serde_json::from_str::<Value>(&text) {
        Ok(parsed) if !parsed.is_string() => tidy(parsed, schema),
        _ if schema["type"] == "array" => Value::Array(vec![Value::String(text)]),
        _ => Value::String(text),
    }
}

/// 3.0 for 3.
fn drop_zero_fraction(number: Number) -> Value {
    if number.is_f64()
        && let Some(float) = number.as_f64()
    {
        let whole = float as i64;
        if whole as f64 == float {
            return whole.into();
        }
    }
    Value::Number(number)
}

fn tidy_fields(fields: Map<String, Value>, schemas: &Value) -> Value {
    let mut tidied = Map::new();
    for (name, value) in fields {
        let schema = &schemas[&name];
        if !means_left_out(&value, schema) {
            tidied.insert(name, tidy(value, schema));
        }
    }
    Value::Object(tidied)
}

fn means_left_out(value: &Value, schema: &Value) -> bool {
    // Where free text is wanted, a blank or "None" may be meant as written.
    let takes_text = matches!(schema["type"].as_str(), None | Some("string"));
    match value {
        Value::Null => true,
        Value::String(text) if !takes_text => ["", "null", "None"].contains(&text.trim()),
        _ => false,
    }
}
