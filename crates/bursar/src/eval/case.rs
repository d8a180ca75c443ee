//! A file of cases.

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde_saphyr::{MessageFormatter, Spanned, UserMessageFormatter};

use super::check::Check;
use super::setup::Setup;

pub struct Case {
    /// With its file's or skill's name in front.
    pub name: String,
    /// The file and line, for errors.
    pub location: String,
    pub ledger: Setup,
    pub messages: Vec<String>,
    /// Sent with the first message.
    pub attachment: Option<Attachment>,
    /// The reason for denying the first card. Every other card is approved.
    pub deny: Option<String>,
    pub expect: Vec<Check>,
}

pub struct Attachment {
    pub name: String,
    pub content: Vec<u8>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseFile {
    /// For each case that has none of its own.
    #[serde(default)]
    ledger: Setup,
    cases: Vec<Spanned<WrittenCase>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenCase {
    name: String,
    ledger: Option<Setup>,
    say: String,
    attach: Option<String>,
    #[serde(default)]
    then: Vec<String>,
    deny: Option<String>,
    expect: Vec<Check>,
}

/// `group` goes in front of each case's name. `read_attachment` gives the content of a file, by
/// its path from the folder of this one.
pub fn parse(
    group: &str,
    path: &str,
    bytes: &[u8],
    read_attachment: impl Fn(&str) -> Result<Vec<u8>>,
) -> Result<Vec<Case>> {
    let file = parse_yaml(path, bytes)?;
    ensure!(!file.cases.is_empty(), "{path} has no cases");

    let mut cases = Vec::new();
    for spanned in file.cases {
        let location = format!("{path}, line {}", spanned.referenced.line());
        let written = spanned.value;
        ensure!(
            written.expect.iter().any(Check::shows_work),
            "{location}: a model that does nothing useful could pass this case. \
             Add a check of the task itself: called, states, says or ledger"
        );
        let attachment = match written.attach {
            Some(name) => {
                let content = read_attachment(&name)
                    .with_context(|| format!("{location}: cannot attach {name}"))?;
                Some(Attachment { name, content })
            }
            None => None,
        };
        let mut messages = vec![written.say];
        messages.extend(written.then);
        cases.push(Case {
            name: format!("{group}: {}", written.name),
            location,
            ledger: written.ledger.unwrap_or_else(|| file.ledger.clone()),
            messages,
            attachment,
            deny: written.deny,
            expect: written.expect,
        });
    }
    Ok(cases)
}

fn parse_yaml(path: &str, bytes: &[u8]) -> Result<CaseFile> {
    let (text, _encoding, _had_errors) = encoding_rs::UTF_8.decode(bytes);
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    serde_saphyr::from_str_with_options(&text, options).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line());
        let problem = UserMessageFormatter.format_message(&error);
        anyhow!("{path}, line {line}: {problem}")
    })
}
