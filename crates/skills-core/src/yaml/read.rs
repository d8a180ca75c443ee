//! Reads an author's YAML, and says in plain words what is wrong with it.

use serde_saphyr::{MessageFormatter, UserMessageFormatter};

use super::node::Node;
use super::parse::parse;
use crate::diagnostic::Report;
use crate::text::printable;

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
