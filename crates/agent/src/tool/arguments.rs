//! Small schemas for the model, and forgiving reading of what it sends back.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::ToolError;

/// Only the keywords that every provider accepts, since each byte is sent with each request.
pub(super) fn schema<Arguments: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let generator = settings
        .with_transform(RecursiveTransform(simplify))
        .into_generator();
    let mut schema = generator.into_root_schema_for::<Arguments>();
    schema.remove("description");
    schema
        .ensure_object()
        .entry("properties")
        .or_insert_with(|| serde_json::json!({}));
    schema.to_value()
}

fn simplify(schema: &mut Schema) {
    for keyword in [
        "$schema",
        "title",
        "format",
        "minimum",
        "default",
        "additionalProperties",
    ] {
        schema.remove(keyword);
    }
    // An optional argument is left out of `required`; it need not also be nullable.
    if let Some(Value::Array(types)) = schema.get("type") {
        let first = types
            .iter()
            .find(|name| *name != "null")
            .cloned()
            .unwrap_or_default();
        schema.insert("type".into(), first);
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
}

/// Mends small models' habits: a number or a list sent as a string, one item for a list,
/// a number for a string, 3.0 for 3, a blank for nothing, and a choice in another case.
pub(super) fn tidy(value: Value, schema: &Value) -> Value {
    let wanted = schema["type"].as_str().unwrap_or_default();
    match (value, wanted) {
        (Value::String(text), "string") => {
            let mut choices = schema["enum"].as_array().into_iter().flatten();
            let same = |choice: &&Value| {
                choice
                    .as_str()
                    .is_some_and(|choice| choice.eq_ignore_ascii_case(text.trim()))
            };
            choices.find(same).cloned().unwrap_or(Value::String(text))
        }
        (Value::String(text), "number" | "integer" | "boolean" | "array" | "object") => {
            match serde_json::from_str(&text) {
                Ok(Value::String(_)) | Err(_) if wanted == "array" => vec![text].into(),
                Ok(Value::String(_)) | Err(_) => Value::String(text),
                Ok(parsed) => tidy(parsed, schema),
            }
        }
        (Value::Number(number), "string") => Value::String(number.to_string()),
        (Value::Number(number), "integer") => match number.as_f64() {
            Some(float) if number.is_f64() && float == float as i64 as f64 => (float as i64).into(),
            _ => Value::Number(number),
        },
        (Value::Array(items), "array") => items
            .into_iter()
            .map(|item| tidy(item, &schema["items"]))
            .collect(),
        (item, "array") => vec![tidy(item, &schema["items"])].into(),
        (Value::Object(fields), "object") => {
            let given = fields
                .into_iter()
                .filter(|(name, value)| !is_nothing(value, &schema["properties"][name]));
            given
                .map(|(name, value)| (name.clone(), tidy(value, &schema["properties"][name])))
                .collect()
        }
        (other, _) => other,
    }
}

/// Where free text is wanted, a blank or "None" may be meant as written.
fn is_nothing(value: &Value, schema: &Value) -> bool {
    let is_blank = |text: &str| ["", "null", "None"].contains(&text.trim());
    let takes_text = schema["type"]
        .as_str()
        .is_none_or(|wanted| wanted == "string");
    value.is_null() || (!takes_text && value.as_str().is_some_and(is_blank))
}

pub(crate) fn parse<Arguments: DeserializeOwned>(arguments: Value) -> Result<Arguments, ToolError> {
    serde_path_to_error::deserialize(arguments).map_err(|error| {
        ToolError::new(
            "invalid_arguments",
            format!("{error}. Fix the arguments and call again."),
        )
    })
}
