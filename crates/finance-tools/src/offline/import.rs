//! Imports attached statements, and passes on the questions that a file cannot settle.

use agent::{Attachment, Event, Log, OfflineStep};
use ledger::Catalog;
use serde_json::{Map, Value, json};

use super::words::{Cursor, as_typed, is_in, once};
use super::{Outcome, outcomes, plain};

const TOOL: &str = "import_statement";
const MAX_ACCOUNT_WORDS: usize = 4;
const FILLER: &str = "this|these|it|them|the|my|a|file|files|statement|statements|bank|csv|\
    transactions|attached|here|here's|is|are|it's|they're|dates|date|amounts|amount|numbers";
const NOT_UNDERSTOOD: &str = "I did not understand the message with that file, so nothing was \
    imported. Say “import it” or “import it into Checking”. To ask about a file, connect a model \
    in [Settings](/settings).";

const DATE_ORDERS: [(&str, &str); 2] = [
    (
        "day first|day-first|day comes first|day is first|dmy|dd/mm|dd/mm/yyyy|day/month",
        "dmy",
    ),
    (
        "month first|month-first|month comes first|month is first|mdy|mm/dd|mm/dd/yyyy",
        "mdy",
    ),
];

struct Request {
    /// It says "import", and is not just an answer.
    is_command: bool,
    arguments: Map<String, Value>,
}

/// `None` if the message is not about importing.
pub(super) fn step(
    words: Cursor,
    has_files: bool,
    catalog: &Catalog,
    log: &Log,
    results: &[Outcome],
) -> Option<OfflineStep> {
    let request = read(words, catalog);
    if !has_files
        && request
            .as_ref()
            .is_none_or(|r| !r.is_command && r.arguments.is_empty())
    {
        return None;
    }
    let (start, files) = log
        .turns()
        .rev()
        .find_map(|place| match &*log.events()[place] {
            Event::User { files, .. } if !files.is_empty() => Some((place, files)),
            _ => None,
        })?;
    let history = outcomes(log.exchanges(start..log.events().len()));
    let latest = |file: &Attachment| history.iter().rfind(|outcome| is_import_of(outcome, file));
    let (documents, statements): (Vec<_>, Vec<_>) = files.iter().partition(|file| {
        file.media_type.starts_with("image/") || file.media_type == "application/pdf"
    });
    // One question at a time: two files may need different answers.
    let asking = statements
        .iter()
        .find_map(|file| Some((*file, latest(file).filter(|o| is_question(o))?)));

    if !statements.is_empty() && !results.iter().any(|result| result.tool() == TOOL) {
        let Some(request) = request else {
            return Some(OfflineStep::Say(NOT_UNDERSTOOD.into()));
        };
        let call = |file: &Attachment| {
            let asked = latest(file).filter(|outcome| is_question(outcome));
            let mut arguments = asked
                .map(|o| o.exchange.call.arguments.clone())
                .unwrap_or_default();
            arguments.insert("file".into(), json!(file.id));
            arguments.extend(request.arguments.clone());
            (TOOL, Value::Object(arguments))
        };
        let open = statements
            .iter()
            .filter(|file| !latest(file).is_some_and(Outcome::is_ok));
        let calls: Vec<_> = match asking {
            Some((file, _)) => vec![call(file)],
            None if has_files || request.is_command => open.map(|file| call(file)).collect(),
            None => Vec::new(),
        };
        return (!calls.is_empty()).then_some(OfflineStep::Call(calls));
    }

    let about = |file: &Attachment, text: &str| format!("“{}”: {text}", plain(&file.name));
    let mut paragraphs = Vec::new();
    for file in &statements {
        match results.iter().rfind(|result| is_import_of(result, file)) {
            Some(result) if needs(result, "columns") => {
                let way_out = "Choose its columns on the [Import](/import) page.";
                paragraphs.push(about(file, &format!("{} {way_out}", result.in_words())));
            }
            Some(result) if !is_question(result) => {
                paragraphs.push(about(file, &result.in_words()))
            }
            _ => {}
        }
    }
    let needs_model =
        "Reading an image or a PDF needs an AI model. Connect one in [Settings](/settings).";
    let unread = documents
        .iter()
        .filter(|_| has_files || statements.is_empty());
    paragraphs.extend(unread.map(|file| about(file, needs_model)));
    paragraphs.extend(asking.map(|(file, question)| {
        let replies = match needs(question, "date_order") {
            true => "“day first” or “month first”",
            false => "“positive is spending” or “positive is income”",
        };
        about(
            file,
            &format!("{}\n\nReply {replies}.", question.in_words()),
        )
    }));
    Some(OfflineStep::Say(paragraphs.join("\n\n")))
}

fn is_import_of(outcome: &Outcome, file: &Attachment) -> bool {
    outcome.tool() == TOOL
        && outcome
            .exchange
            .call
            .arguments
            .get("file")
            .is_some_and(|id| *id == file.id)
}

fn needs(outcome: &Outcome, need: &str) -> bool {
    outcome.output["needs"]
        .as_array()
        .is_some_and(|needs| needs.iter().any(|n| n == need))
}

/// One that a short reply can answer.
fn is_question(outcome: &Outcome) -> bool {
    outcome.text("error") == "needs_answer" && !needs(outcome, "columns")
}

fn read(mut words: Cursor, catalog: &Catalog) -> Option<Request> {
    let (mut is_command, mut account, mut arguments) = (false, None, Map::new());
    while !words.is_empty() {
        if let Some((name, value)) = answer(&mut words) {
            arguments
                .insert(name.into(), value.into())
                .is_none()
                .then_some(())?;
        } else if words.take("into|to") {
            words.take("my|the");
            once(&mut account, account_name(&mut words, catalog)?)?;
        } else if words.take("import|add|load|upload") {
            is_command = true;
        } else {
            (words.take(FILLER) || words.take("and")).then_some(())?;
        }
    }
    arguments.extend(account.map(|name| ("account".into(), name.into())));
    Some(Request {
        is_command,
        arguments,
    })
}

fn answer(words: &mut Cursor) -> Option<(&'static str, &'static str)> {
    let sign = |words: &mut Cursor| {
        let is_positive =
            words.choose(&[("positive|positives", true), ("negative|negatives", false)])?;
        words.take("amounts|amount|numbers|values");
        words.take("is|are|means|mean|=");
        let is_spending = words.choose(&[
            (
                "spending|spent|expense|expenses|purchases|charges|money out",
                true,
            ),
            ("income|deposits|money in", false),
        ])?;
        Some((
            "positiveIs",
            if is_positive == is_spending {
                "spending"
            } else {
                "income"
            },
        ))
    };
    words
        .choose(&DATE_ORDERS)
        .map(|order| ("dateOrder", order))
        .or_else(|| words.attempt(sign))
}

/// An account that exists, or a short name for a new one.
fn account_name(words: &mut Cursor, catalog: &Catalog) -> Option<String> {
    let length = (0..words.0.len()).find(|&at| answer(&mut Cursor(&words.0[at..])).is_some());
    let name = words.skip(length.unwrap_or(words.0.len()));
    let mut known = Cursor(name);
    if let Some(account) = known.account(catalog).filter(|_| known.is_empty()) {
        return Some(account.to_owned());
    }
    let is_name = (1..=MAX_ACCOUNT_WORDS).contains(&name.len())
        && !name
            .iter()
            .any(|word| is_in("and but except only then without from", &word.key));
    let kept = name.len() - usize::from(name.len() > 1 && name.last()?.key == "account");
    is_name.then(|| as_typed(&name[..kept]))
}
