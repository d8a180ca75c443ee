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
    pub place: String,
    pub ledger: Setup,
    pub messages: Vec<String>,
    /// A file's name and content, sent with the first message.
    pub attachment: Option<(String, Vec<u8>)>,
    /// The reason for denying the first card. Every other card is approved.
    pub deny: Option<String>,
    pub expect: Vec<Check>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    ledger: Setup,
    cases: Vec<Spanned<Written>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: String,
    ledger: Option<Setup>,
    say: String,
    attach: Option<String>,
    #[serde(default)]
    then: Vec<String>,
    deny: Option<String>,
    expect: Vec<Check>,
}

/// `read` gives the content of an attachment, by its path from the file's folder.
pub fn parse(
    group: &str,
    path: &str,
    bytes: &[u8],
    read: impl Fn(&str) -> Result<Vec<u8>>,
) -> Result<Vec<Case>> {
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let file: File = serde_saphyr::from_str_with_options(&text, options).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line());
        anyhow!(
            "{path}, line {line}: {}",
            UserMessageFormatter.format_message(&error)
        )
    })?;
    ensure!(!file.cases.is_empty(), "{path} has no cases");
    let case = |Spanned {
                    value: case,
                    referenced,
                    ..
                }: Spanned<Written>| {
        let place = format!("{path}, line {}", referenced.line());
        ensure!(
            case.expect.iter().any(Check::shows_work),
            "{place}: a model that does nothing useful could pass this case. \
             Add a check of the task itself: called, states, says or ledger"
        );
        let attachment = case.attach.map(|name| {
            let content = read(&name).with_context(|| format!("{place}: cannot attach {name}"));
            content.map(|content| (name, content))
        });
        Ok(Case {
            name: format!("{group}: {}", case.name),
            ledger: case.ledger.unwrap_or_else(|| file.ledger.clone()),
            messages: [case.say].into_iter().chain(case.then).collect(),
            attachment: attachment.transpose()?,
            deny: case.deny,
            expect: case.expect,
            place,
        })
    };
    file.cases.into_iter().map(case).collect()
}
