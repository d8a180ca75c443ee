//! Files attached to a chat, and the tool that imports a statement.

use agent::{
    ApplyError, Attached, Card, Cell, File, GatedTool, Output, Proposal, Section, ToolContext,
    ToolError,
};
use importer::{Brief, DateOrder, Options, Outcome, PositiveIs, Preview, Report, Upload};
use ledger::text::{clip, counted, tidy};
use ledger::{Applied, Ledger, Locale};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use store::{Store, Tx, UserId};

use crate::tools::arguments::{given, parsed};
use crate::tools::change::{import_error, origin};
use crate::tools::failure::{invalid, tool_error};
use crate::tools::receipts;

const SAMPLES_FOR_MODEL: usize = 3;
const MAX_SAMPLE_CHARS: usize = 120;
/// For each of the card's lists.
const MAX_ROWS_SHOWN: usize = 25;

/// Loads an uploaded statement to preview it, which keeps it for another week.
pub async fn open_statement(store: &Store, user: UserId, id: &str) -> agent::Result<Upload> {
    let file = File::load(store, user, id).await?;
    File::mark_used(store, user, id).await?;
    Ok(Upload::new(file.name, file.content))
}

/// What the model is told about a file. It never gets more of a statement than a few rows.
pub(crate) async fn attach(
    ledger: &Ledger,
    context: &ToolContext,
    file: &File,
) -> Result<Attached, String> {
    let File { id, name, .. } = file;
    let unavailable = |cause: &dyn std::fmt::Display| {
        tracing::error!(%cause, "an attached file could not be read");
        format!("{name} could not be read just now. Nothing was sent. Try again.")
    };
    let user = &context.user;
    if file.is_document() {
        return receipts::attach(ledger, user.id, file)
            .await
            .map_err(|error| unavailable(&error));
    }
    let upload = Upload::new(name, file.content.clone());
    let about = match importer::preview(ledger, user, &upload, &Options::default()).await {
        Ok(Outcome::Ready(preview)) => for_model(&preview.report, &Locale::new(&user.locale)),
        Ok(Outcome::Needs(question)) => format!("It cannot settle this: {}", question.message),
        Err(error) if error.is_internal() => return Err(unavailable(&error)),
        Err(error) => {
            return Err(format!(
                "{name} is not a statement that can be read, an image or a PDF. {error}"
            ));
        }
    };
    let note = format!("Attached statement {name:?}, file id {id}, not imported yet. {about}");
    Ok(Attached {
        note,
        skill: Some("import-statement".into()),
    })
}

fn for_model(report: &Report, locale: &Locale) -> String {
    let facts = report
        .facts(locale)
        .into_iter()
        .map(|(label, value)| format!("{label}: {value}"));
    let mut text = facts.collect::<Vec<_>>().join("; ");
    for row in report.samples.iter().take(SAMPLES_FOR_MODEL) {
        let row = Brief {
            payee: clip(&row.payee, MAX_SAMPLE_CHARS / 2),
            ..row.clone()
        };
        text += &format!(
            "\nSample row: {:?}",
            clip(&row.in_words(locale), MAX_SAMPLE_CHARS)
        );
    }
    text
}

pub(crate) async fn attached_file(
    ledger: &Ledger,
    user: UserId,
    id: &str,
) -> Result<File, ToolError> {
    match File::load(ledger.store(), user, id).await {
        Err(agent::Error::NotFound(_)) => Err(invalid(
            "There is no such file. Ask the user to attach it again.",
        )),
        loaded => loaded.map_err(ToolError::internal),
    }
}

pub(crate) struct ImportStatement(pub Ledger);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Arguments {
    /// The attached file's id.
    file: String,
    /// Only if the user named one. Created if new.
    account: Option<String>,
    /// For a new account: checking, savings, card, cash or loan.
    kind: Option<String>,
    /// ISO code, where the file names none.
    currency: Option<String>,
    /// The user's answer: day first or month first.
    date_order: Option<Order>,
    /// The user's answer: what a positive amount means.
    positive_is: Option<Positive>,
    /// False keeps rows the user logged apart from matching bank rows.
    merge: Option<bool>,
    /// True brings back rows deleted after an earlier import.
    restore_deleted: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Order {
    Dmy,
    Mdy,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Positive {
    Spending,
    Income,
}

/// Names the previewed change. It is worked out again when approved, and must come out the same;
/// so approving one file's card leaves another's valid unless the two files bear on each other.
#[derive(Serialize, Deserialize)]
struct Payload {
    file: String,
    options: Options,
    fingerprint: String,
}

impl ImportStatement {
    async fn plan(
        &self,
        context: &ToolContext,
        file: &str,
        options: &Options,
    ) -> Result<Box<Preview>, ToolError> {
        let file = attached_file(&self.0, context.user.id, file).await?;
        let upload = Upload::new(file.name, file.content);
        match importer::preview(&self.0, &context.user, &upload, options)
            .await
            .map_err(tool_error)?
        {
            Outcome::Ready(preview) => Ok(preview),
            Outcome::Needs(question) => Err(ToolError::new("needs_answer", question.message)
                .with("needs", json!(question.needs))),
        }
    }
}

impl GatedTool for ImportStatement {
    const NAME: &str = "import_statement";
    const DESCRIPTION: &str = "Import an attached statement, once the user approves its preview.";
    type Arguments = Arguments;

    async fn preview(&self, context: &ToolContext, call: Arguments) -> Result<Proposal, ToolError> {
        let options = Options {
            account: given(call.account),
            kind: parsed(call.kind)?,
            currency: parsed(call.currency)?,
            date_order: call.date_order.map(|order| match order {
                Order::Dmy => DateOrder::Dmy,
                Order::Mdy => DateOrder::Mdy,
            }),
            positive_is: call.positive_is.map(|meaning| match meaning {
                Positive::Spending => PositiveIs::Spending,
                Positive::Income => PositiveIs::Income,
            }),
            merge: call.merge.unwrap_or(true),
            restore_deleted: call.restore_deleted.unwrap_or(false),
            ..Options::default()
        };
        let preview = self.plan(context, &call.file, &options).await?;
        if preview.changes.is_empty() {
            let message = ["Everything in this file has been imported already.".to_owned()];
            let message = [&message[..], &preview.report.warnings].concat().join(" ");
            return Err(ToolError::new("nothing_to_change", message));
        }
        let payload = Payload {
            file: call.file,
            options,
            fingerprint: preview.fingerprint(),
        };
        Ok(Proposal {
            card: card(&preview.report, &Locale::new(&context.user.locale)),
            payload: serde_json::to_vec(&payload).map_err(ToolError::internal)?,
        })
    }

    async fn apply(
        &self,
        tx: &mut Tx,
        context: &ToolContext,
        payload: Vec<u8>,
    ) -> Result<Output, ApplyError> {
        let payload: Payload = serde_json::from_slice(&payload).map_err(|_| ApplyError::Stale)?;
        let preview = self.plan(context, &payload.file, &payload.options).await;
        let preview = preview.map_err(ApplyError::Refused)?;
        if preview.changes.is_empty() || preview.fingerprint() != payload.fingerprint {
            return Err(ApplyError::Stale);
        }
        let applied = preview
            .apply_in(&self.0, tx, context.user.id, origin(context))
            .await
            .map_err(import_error)?;
        Ok(receipt(applied, &preview.report))
    }
}

pub(crate) fn receipt(applied: Applied, report: &Report) -> Output {
    Output::new(json!({
        "changeId": applied.id,
        "summary": applied.summary,
        "added": report.added,
        "duplicates": report.duplicates,
        "merged": report.merged,
        "transfersLinked": report.transfers,
        "linesLeftOut": report.skipped.len(),
        "warnings": report.warnings,
    }))
}

pub(crate) fn card(report: &Report, locale: &Locale) -> Card {
    let facts = report
        .facts(locale)
        .into_iter()
        .map(|(label, value)| format!("{label}: {value}"));
    let mut sections = vec![Section::Note(facts.collect::<Vec<_>>().join(" · "))];
    sections.extend(
        report
            .accounts
            .iter()
            .map(|account| Section::Note(account.in_words(locale))),
    );
    sections.extend(report.warnings.iter().cloned().map(Section::Note));
    let mut table = |title: &str, columns: &[&str], mut rows: Vec<Vec<Cell>>, count: usize| {
        rows.truncate(MAX_ROWS_SHOWN);
        let omitted = count - rows.len();
        if !rows.is_empty() {
            let columns = columns.iter().map(|name| (*name).to_owned()).collect();
            sections.push(Section::Table {
                title: title.into(),
                columns,
                rows,
            });
        }
        if omitted > 0 {
            sections.push(Section::Note(format!(
                "And {}.",
                counted(omitted, "more", "more")
            )));
        }
    };
    let cells = |row: &Brief, third: Cell| {
        vec![
            Cell::Date(row.date),
            row.payee.clone().into(),
            third,
            Cell::Number(locale.money(row.flow)),
        ]
    };
    let samples = report
        .samples
        .iter()
        .map(|row| cells(row, row.filed_as.clone().into()))
        .collect();
    table(
        "New rows",
        &["Date", "Payee", "Category", "Amount"],
        samples,
        report.added,
    );
    for (title, offers) in report.offer_groups() {
        let rows = offers.iter().map(|offer| {
            cells(
                &offer.row,
                Cell::Dated {
                    date: offer.other.date,
                    text: offer.other.undated(locale),
                },
            )
        });
        table(
            title,
            &["Date", "Payee", "With", "Amount"],
            rows.collect(),
            offers.len(),
        );
    }
    let skipped = report.skipped.iter().take(MAX_ROWS_SHOWN);
    let skipped = skipped
        .map(|line| {
            vec![
                Cell::Number(line.line.to_string()),
                tidy(&line.reason).into(),
            ]
        })
        .collect();
    table(
        "Lines left out",
        &["Line", "Reason"],
        skipped,
        report.skipped.len(),
    );
    Card {
        summary: report.summary(),
        sections,
    }
}
