//! The specification's rules for the fields of `SKILL.md`.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use crate::definition;
use crate::diagnostic::Report;
use crate::frontmatter::{self, Document};
use crate::limits::{MAX_COMPATIBILITY_CHARS, MAX_DESCRIPTION_CHARS, MAX_NAME_CHARS};
use crate::text::quoted;
use crate::yaml::{Node, RequiredText};

const KEYS: [&str; 6] = [
    "name",
    "description",
    "license",
    "compatibility",
    "metadata",
    "allowed-tools",
];

pub(crate) struct Manifest {
    pub name: String,
    pub description: String,
    pub body: String,
    pub license: Option<String>,
    pub compatibility: Option<String>,
    pub allowed_tools: Option<String>,
    pub metadata: BTreeMap<String, String>,
}

pub(crate) fn read(bytes: &[u8], folder: Option<&str>, report: &mut Report) -> Option<Manifest> {
    let text = definition::read(bytes, report)?;
    let Document {
        frontmatter: fields,
        body,
        last_line,
    } = frontmatter::split(&text, report)?;
    if fields.entries().is_none() {
        let problem = "The frontmatter is not a set of keys and values.";
        report.error(fields.line, problem, "Write one `key: value` on each line.");
        return None;
    }
    fields.check_keys(&KEYS, report);

    let name = name(&fields, folder, report);
    let description = description(&fields, report);
    let license = fields
        .get("license")
        .map(|node| flatten("license", node, report));
    let compatibility = fields
        .get("compatibility")
        .map(|node| compatibility(node, report));
    let allowed_tools = fields
        .get("allowed-tools")
        .map(|node| flatten("allowed-tools", node, report));
    let metadata = fields
        .get("metadata")
        .map(|node| metadata(node, report))
        .unwrap_or_default();
    if body.is_empty() {
        let fix = "Write what the agent should do below the frontmatter.";
        report.error(last_line, "The skill has no instructions.", fix);
    }

    let filled = |value: Option<String>| value.filter(|text| !text.is_empty());
    Some(Manifest {
        name: name?,
        description: description?,
        body: body.to_owned(),
        license: filled(license),
        compatibility: filled(compatibility),
        allowed_tools: filled(allowed_tools),
        metadata,
    })
}

fn name(fields: &Node, folder: Option<&str>, report: &mut Report) -> Option<String> {
    let RequiredText { text, line } = fields.required("name", "my-skill", report)?;
    let name: String = text.nfkc().collect();
    let nearest = nearest_name(&name);
    if name.chars().count() > MAX_NAME_CHARS {
        let problem = format!("The name is longer than {MAX_NAME_CHARS} characters.");
        report.error(line, problem, "Shorten it.");
    } else if name != nearest {
        let problem = format!(
            "The name {} may hold only lowercase letters, digits and single hyphens between them.",
            quoted(&name)
        );
        let suggestion = if nearest.is_empty() {
            "my-skill"
        } else {
            &nearest
        };
        report.error(line, problem, format!("Write `name: {suggestion}`."));
    } else if let Some(folder) = folder.filter(|folder| !folder.nfkc().eq(name.chars())) {
        report.tolerate(
            line,
            format!(
                "The skill is named `{name}`, but its folder is {}.",
                quoted(folder)
            ),
            format!("Rename the folder to `{name}`."),
        );
    }
    Some(name)
}

/// A valid name is its own nearest name.
fn nearest_name(name: &str) -> String {
    let lowercase = name.to_lowercase();
    let words = lowercase.split(|character: char| !character.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}

/// The description of a skill or a tool.
pub(crate) fn description(fields: &Node, report: &mut Report) -> Option<String> {
    let example = "What it does and when to use it";
    let RequiredText { text, line } = fields.required("description", example, report)?;
    let length = text.chars().count();
    if length > MAX_DESCRIPTION_CHARS {
        report.tolerate(
            line,
            format!(
                "The description has {length} characters, and the model is shown only {MAX_DESCRIPTION_CHARS}."
            ),
            "Shorten it, and move the detail into the instructions.",
        );
    }
    Some(text.to_owned())
}

fn compatibility(node: &Node, report: &mut Report) -> String {
    let text = flatten("compatibility", node, report);
    let length = text.chars().count();
    if !(1..=MAX_COMPATIBILITY_CHARS).contains(&length) {
        report.tolerate(
            node.line,
            format!("`compatibility` has {length} characters."),
            format!("Give it 1 to {MAX_COMPATIBILITY_CHARS}, or remove it."),
        );
    }
    text
}

fn metadata(node: &Node, report: &mut Report) -> BTreeMap<String, String> {
    let Some(entries) = node.entries() else {
        let problem = "`metadata` is not a set of keys and values, and has no effect.";
        report.tolerate(
            node.line,
            problem,
            "Put indented `key: value` lines below it.",
        );
        return BTreeMap::new();
    };
    entries
        .iter()
        .map(|(key, value)| (key.clone(), flatten(key, value, report)))
        .collect()
}

/// Text where the specification wants text: a list of words is joined, and anything else is JSON.
fn flatten(key: &str, node: &Node, report: &mut Report) -> String {
    if let Some(text) = node.text() {
        return text.trim().to_owned();
    }
    let problem = format!("{} is not text.", quoted(key));
    report.tolerate(
        node.line,
        problem,
        "Write it on one line, with spaces between the items.",
    );
    if let Some(items) = node.list()
        && let Some(words) = items.iter().map(Node::text).collect::<Option<Vec<_>>>()
    {
        return words.join(" ");
    }
    node.json().to_string()
}
