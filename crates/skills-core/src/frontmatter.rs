//! Splits `SKILL.md` into YAML and body, mending the YAML that people write by hand.

use crate::diagnostic::Report;
use crate::text::quoted;
use crate::yaml::{self, Node};

const FENCE: &str = "---";

pub(crate) struct Document<'a> {
    pub frontmatter: Node,
    pub body: &'a str,
    /// The line of the closing fence.
    pub last_line: usize,
}

pub(crate) fn split<'a>(text: &'a str, report: &mut Report) -> Option<Document<'a>> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let first = lines.iter().position(|line| !line.trim().is_empty());
    let Some(open) = first.filter(|&index| lines[index].trim() == FENCE) else {
        report.error(
            1,
            "The file does not start with frontmatter.",
            "Start it with four lines: `---`, `name: my-skill`, \
             `description: What it does and when to use it`, `---`.",
        );
        return None;
    };
    if !text.starts_with(FENCE) {
        report.tolerate(
            1,
            "The frontmatter does not start the file.",
            "Remove what comes before `---`.",
        );
    }
    let Some(close) = (open + 1..lines.len()).find(|&index| lines[index].trim_end() == FENCE)
    else {
        report.error(
            open + 1,
            "The frontmatter never ends.",
            "Add a `---` line after it.",
        );
        return None;
    };

    let source = quote_prose(&lines[open + 1..close], open + 1, report);
    let mut frontmatter = yaml::read(&source, report)?;
    frontmatter.line = open + 1;
    let body_start: usize = lines[..=close].iter().map(|line| line.len()).sum();
    let body = text[body_start..].trim_start_matches('\n').trim_end();
    Some(Document {
        frontmatter,
        body,
        last_line: close + 1,
    })
}

/// Joins the lines, quoting each value that is prose to its author and syntax to YAML.
/// Blank lines stand in for the `skipped` ones, so that line numbers stay the file's.
fn quote_prose(lines: &[&str], skipped: usize, report: &mut Report) -> String {
    let mut source = "\n".repeat(skipped);
    let broken = yaml::parse(&lines.concat()).is_err();
    let mut line = skipped + 1;
    for entry_lines in lines.chunk_by(|_, next| next.starts_with(char::is_whitespace)) {
        let entry = entry_lines.concat();
        match misread_prose(&entry, broken) {
            Some((key, value)) => {
                report.tolerate(
                    line,
                    format!(
                        "The value of {} holds YAML syntax, such as `: ` or ` #`.",
                        quoted(key)
                    ),
                    "Put quotes around the whole value.",
                );
                let prose = value.trim_end();
                let ending = &value[prose.len()..];
                source += &format!("{key}: '{}'{ending}", prose.replace('\'', "''"));
            }
            None => source += &entry,
        }
        line += entry_lines.len();
    }
    source
}

fn misread_prose(entry: &str, broken: bool) -> Option<(&str, &str)> {
    let (key, value) = entry.split_once(':')?;
    let is_key = key
        .chars()
        .all(|character| character.is_alphanumeric() || "-_".contains(character));
    if !is_key || key == "metadata" || value.trim_start().starts_with(['|', '>', '#']) {
        return None;
    }
    let is_description = key.eq_ignore_ascii_case("description");
    if !broken && (!is_description || value.trim_start().starts_with('*')) {
        return None;
    }
    let misread = match yaml::parse(entry) {
        Ok(node) if is_description => {
            node.get(key).and_then(Node::text).is_none()
                || loses_hashtag(value)
                || loses_first_word(value)
        }
        Ok(_) => false,
        Err(error) => error.budget_breach().is_none(),
    };
    misread.then_some((key, value))
}

/// YAML ends `Post to #general` after `to`. A `#` with a space after it is taken for a comment.
fn loses_hashtag(value: &str) -> bool {
    let first_hash = value.split_whitespace().find(|word| word.starts_with('#'));
    !value.trim_start().starts_with(['"', '\'']) && first_hash.is_some_and(|word| word.len() > 1)
}

/// YAML drops `!important` from the start of a value, as a tag.
fn loses_first_word(value: &str) -> bool {
    value
        .trim_start()
        .strip_prefix('!')
        .is_some_and(|rest| !rest.starts_with('!'))
}
