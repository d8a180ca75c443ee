//! Turns a tool's `parameters` into a JSON Schema, keeping only rules that `bind` enforces.

use serde_json::{Map, Value, json};
use strum::VariantNames;

use crate::arguments;
use crate::diagnostic::Report;
use crate::limits::MAX_NAME_CHARS;
use crate::schema::Type;
use crate::text::quoted;
use crate::yaml::Node;

/// Passed to the model as they are.
const NOTES: [&str; 3] = ["description", "title", "format"];

pub(crate) fn read(parameters: Option<&Node>, report: &mut Report) -> Value {
    if let Some(whole) = parameters.filter(|node| kind_of(node) == Some(Type::Object)) {
        let fix = "Drop `type` and `properties`, and list the parameters directly.";
        report.error(whole.line, "`parameters` is a whole schema.", fix);
        return Value::Null;
    }
    object(parameters, None, report)
}

/// A name that every provider accepts, and that SQL can bind.
pub(crate) fn is_identifier(name: &str) -> bool {
    name.len() <= MAX_NAME_CHARS
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || character == '_')
}

fn kind_of(node: &Node) -> Option<Type> {
    node.get("type")?.text()?.parse().ok()
}

/// A property is required unless it has a default, or `required_names` leaves it out.
fn object(
    properties: Option<&Node>,
    required_names: Option<&[Node]>,
    report: &mut Report,
) -> Value {
    if let Some(node) = properties.filter(|node| node.entries().is_none()) {
        let fix = "Write one on each line, such as `city: { type: string }`.";
        report.error(
            node.line,
            "The parameters are not a set of names and schemas.",
            fix,
        );
    }
    let mut schemas = Map::new();
    let mut required = Vec::new();
    for (name, node) in properties.and_then(Node::entries).unwrap_or_default() {
        if !is_identifier(name) {
            let problem = format!("{} cannot be a parameter's name.", quoted(name));
            let fix = format!(
                "Use up to {MAX_NAME_CHARS} ASCII letters, digits and `_`, starting with a letter."
            );
            report.error(node.line, problem, fix);
        }
        let is_listed = |names: &[Node]| names.iter().any(|item| item.text() == Some(name));
        if node.get("default").is_none() && required_names.is_none_or(is_listed) {
            required.push(name);
        }
        schemas.insert(name.clone(), schema(name, node, report));
    }
    json!({
        "type": "object",
        "properties": schemas,
        "required": required,
        "additionalProperties": false,
    })
}

fn schema(name: &str, node: &Node, report: &mut Report) -> Value {
    let Some(kind) = kind_of(node) else {
        report.error(
            node.get("type").unwrap_or(node).line,
            format!("{} has no known `type`.", quoted(name)),
            format!(
                "Write `{{ type: string }}`. The types are: {}.",
                Type::VARIANTS.join(", ")
            ),
        );
        return Value::Null;
    };
    let mut keys = vec!["type", "default", "enum"];
    keys.extend(NOTES);
    let mut schema = json!({ "type": kind.to_string() });
    match kind {
        Type::Array => {
            keys.push("items");
            schema["items"] = items(name, node, report);
        }
        Type::Object => {
            keys.extend(["properties", "required"]);
            if let Some(properties) = node.get("properties") {
                let required_names = node.get("required").and_then(Node::list);
                schema = object(Some(properties), required_names, report);
            }
        }
        _ => {}
    }
    for note in NOTES {
        if let Some(text) = node.get(note).and_then(Node::text) {
            schema[note] = text.trim().into();
        }
    }
    for bound in kind.bounds() {
        let key = bound.key();
        keys.push(key);
        if let Some(limit) = node.get(key) {
            schema[key] = constant(&json!({ "type": "number" }), limit, key, report);
        }
    }
    node.check_keys(&keys, report);

    if let Some(choices) = node.get("enum") {
        schema["enum"] = self::choices(&schema, choices, report);
    }
    // `default: null` makes a parameter optional, and is left out because null is not of its type.
    if let Some(default) = node.get("default").filter(|default| !default.is_null()) {
        schema["default"] = constant(&schema, default, "default", report);
    }
    schema
}

fn items(name: &str, array: &Node, report: &mut Report) -> Value {
    if let Some(items) = array.get("items") {
        return schema("items", items, report);
    }
    let problem = format!("The array {} does not say what it holds.", quoted(name));
    report.error(
        array.line,
        problem,
        "Add `items: { type: string }`, or another type.",
    );
    Value::Null
}

fn choices(schema: &Value, node: &Node, report: &mut Report) -> Value {
    let Some(choices) = node.list().filter(|choices| !choices.is_empty()) else {
        report.error(
            node.line,
            "`enum` lists no choices.",
            "Write `enum: [first, second]`.",
        );
        return Value::Null;
    };
    choices
        .iter()
        .map(|choice| constant(schema, choice, "enum", report))
        .collect()
}

/// A value written in the schema passes the same check as an argument.
fn constant(schema: &Value, node: &Node, key: &str, report: &mut Report) -> Value {
    let value = match node.text() {
        Some(text) if schema["type"] == "string" => text.into(),
        _ => node.json(),
    };
    arguments::bind(schema, &value, key).unwrap_or_else(|problem| {
        report.error(node.line, problem, "Correct the value.");
        Value::Null
    })
}
