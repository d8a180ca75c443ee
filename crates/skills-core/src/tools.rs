//! The tools a skill defines in `tools.yaml`. Running them is the host's job.

use serde_json::{Map, Value};

use crate::diagnostic::Report;
use crate::files::{self, Files, TOOLS_FILE};
use crate::limits::{MAX_DESCRIPTION_CHARS, MAX_NAME_CHARS, MAX_TOOLS};
use crate::text::{self, quoted};
use crate::yaml::{self, Node, RequiredText};
use crate::{arguments, definition, manifest, parameters};

const KEYS: [&str; 5] = ["name", "description", "parameters", "sql", "script"];
const ENTRY_FIX: &str = "Start each tool with `- name: my_tool`, and indent its other keys below.";

/// A tool that a skill offers while it is active.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolDef {
    pub name: String,
    pub description: String,
    pub kind: ToolKind,
    /// Where the tool starts in `tools.yaml`, for the host's own diagnostics.
    pub line: usize,
    schema: Value,
}

/// What a tool runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ToolKind {
    /// A query with `:name` parameters.
    Sql(String),
    /// The path of a JavaScript module: a key of the skill's files.
    Script(String),
}

impl ToolDef {
    /// The JSON Schema of the arguments. A parameter is required unless it has a default.
    pub fn schema(&self) -> Value {
        self.schema.clone()
    }

    /// Checks a model's arguments and gives a value for every parameter, or says what to correct.
    pub fn bind(&self, arguments: &Value) -> Result<Map<String, Value>, String> {
        match arguments {
            Value::Null => arguments::bind_object(&self.schema, &Map::new(), ""),
            Value::Object(given) => arguments::bind_object(&self.schema, given, ""),
            _ => Err("The arguments must be a JSON object.".to_owned()),
        }
    }
}

pub(crate) fn read(files: &Files, report: &mut Report) -> Vec<ToolDef> {
    let Some((path, bytes)) =
        files::find(files, TOOLS_FILE).or_else(|| files::find(files, "tools.yml"))
    else {
        return Vec::new();
    };
    report.file.clone_from(path);
    if path != TOOLS_FILE {
        report.tolerate(
            None,
            "The usual name of this file is `tools.yaml`.",
            "Rename it.",
        );
    }
    let root = definition::read(bytes, report).and_then(|source| yaml::read(&source, report));
    let Some(root) = root.filter(|root| !root.is_null()) else {
        return Vec::new();
    };
    let Some(entries) = root.list() else {
        report.error(root.line, "The file is not a list of tools.", ENTRY_FIX);
        return Vec::new();
    };
    if let Some(extra) = entries.get(MAX_TOOLS) {
        let problem = format!("The skill has more than {MAX_TOOLS} tools.");
        report.error(extra.line, problem, "Split it into several skills.");
        return Vec::new();
    }

    let mut tools: Vec<ToolDef> = Vec::new();
    for entry in entries {
        let Some(tool) = tool(entry, files, report) else {
            continue;
        };
        if let Some(first) = tools.iter().find(|other| other.name == tool.name) {
            let problem = format!(
                "Line {} already has a tool named `{}`.",
                first.line, tool.name
            );
            report.error(tool.line, problem, "Rename one of the two.");
        }
        tools.push(tool);
    }
    tools
}

fn tool(entry: &Node, files: &Files, report: &mut Report) -> Option<ToolDef> {
    if entry.entries().is_none() {
        report.error(entry.line, "This entry is not a tool.", ENTRY_FIX);
        return None;
    }
    entry.check_keys(&KEYS, report);
    let name = name(entry, report);
    let description = manifest::description(entry, report);
    let schema = parameters::read(entry.get("parameters"), report);
    let kind = kind(entry, files, report);
    Some(ToolDef {
        name: name?,
        description: text::shorten(&description?, MAX_DESCRIPTION_CHARS),
        kind: kind?,
        line: entry.line,
        schema,
    })
}

fn name(entry: &Node, report: &mut Report) -> Option<String> {
    let RequiredText { text: name, line } = entry.required("name", "my_tool", report)?;
    if parameters::is_identifier(&name.replace('-', "_")) {
        return Some(name.to_owned());
    }
    report.error(
        line,
        format!(
            "Model providers do not all accept the tool name {}.",
            quoted(name)
        ),
        format!(
            "Use up to {MAX_NAME_CHARS} ASCII letters, digits, `_` and `-`, starting with a letter."
        ),
    );
    None
}

fn kind(entry: &Node, files: &Files, report: &mut Report) -> Option<ToolKind> {
    match (entry.get("sql"), entry.get("script")) {
        (Some(_), None) => {
            let sql = entry.required("sql", "SELECT ...", report)?;
            Some(ToolKind::Sql(sql.text.to_owned()))
        }
        (None, Some(_)) => script(entry, files, report).map(ToolKind::Script),
        _ => {
            let problem = "A tool needs either `sql` or `script`.";
            report.error(entry.line, problem, "Give it exactly one of the two.");
            None
        }
    }
}

fn script(entry: &Node, files: &Files, report: &mut Report) -> Option<String> {
    let written = entry.required("script", "scripts/my_tool.js", report)?;
    let mut refuse = |fault: &str, fix: &str| {
        let problem = format!("The script {} {fault}.", quoted(written.text));
        report.error(written.line, problem, fix);
        None
    };
    let Some((path, content)) = files::find(files, written.text) else {
        return refuse("is not in the skill", "Add the file, or correct the path.");
    };
    if !files::has_extension(path, &["js", "mjs"]) {
        refuse("is not JavaScript", "Rewrite it as a `.js` module.")
    } else if text::decode(content).is_none() {
        refuse("is not UTF-8 text", "Save it as UTF-8.")
    } else {
        Some(path.clone())
    }
}
