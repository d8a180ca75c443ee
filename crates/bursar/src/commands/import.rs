//! `bursar import`.

use std::io::{BufWriter, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use importer::{
    DateOrder, MAX_BYTES, Need, OfferKind, Options, Outcome, PositiveIs, Preview, ReadError, Upload,
};
use ledger::text::{counted, tidy};
use ledger::{AccountKind, Currency, Locale, Origin};

use super::Invocation;

/// The exit status when the file cannot settle something.
const NEEDS_ANSWER: u8 = 3;
/// How many lines of each list are printed without `--json`.
const MAX_LISTED: usize = 20;

#[derive(Args)]
pub struct Import {
    /// CSV, Excel, OFX, QIF, CAMT.053 or MT940; or the ECB's exchange rates as CSV
    file: PathBuf,
    /// The account, created if new [default: recognised from the file]
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
    /// For a new account: checking, savings, card, cash or loan
    #[arg(long)]
    kind: Option<AccountKind>,
    /// The currency, where the file names none
    #[arg(long, value_name = "CODE")]
    currency: Option<Currency>,
    /// How to read a date such as 01/02/2026
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    date_order: Option<Order>,
    /// What a positive amount in the file means
    #[arg(long, value_name = "MEANING", ignore_case = true)]
    positive_is: Option<Positive>,
    /// Merge rows with those you logged, where amount, payee and date agree
    #[arg(long)]
    merge: bool,
    /// Bring back rows that you deleted after an earlier import
    #[arg(long)]
    restore_deleted: bool,
    /// Show what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    Dmy,
    Mdy,
    Ymd,
}

#[derive(Clone, Copy, ValueEnum)]
enum Positive {
    Spending,
    Income,
}

impl Import {
    pub async fn run(self, invocation: &Invocation) -> Result<ExitCode> {
        let upload = self
            .read()
            .with_context(|| format!("cannot import {}", self.file.display()))?;
        let options = Options {
            account: self.account,
            kind: self.kind,
            currency: self.currency,
            date_order: self.date_order.map(|order| match order {
                Order::Dmy => DateOrder::Dmy,
                Order::Mdy => DateOrder::Mdy,
                Order::Ymd => DateOrder::Ymd,
            }),
            positive_is: self.positive_is.map(|meaning| match meaning {
                Positive::Spending => PositiveIs::Spending,
                Positive::Income => PositiveIs::Income,
            }),
            merge: self.merge,
            restore_deleted: self.restore_deleted,
            ..Options::default()
        };
        let (ledger, user) = invocation.open().await?;
        let outcome = match self.dry_run {
            true => importer::preview(&ledger, &user, &upload, &options).await?,
            false => importer::import(&ledger, &user, &upload, &options, Origin::Cli).await?,
        };
        let lines = match &outcome {
            _ if self.json => vec![serde_json::to_string(&outcome)?],
            Outcome::Ready(preview) => in_words(preview, &Locale::new(&user.locale)),
            Outcome::Needs(question) => {
                let ways = question
                    .needs
                    .iter()
                    .map(|need| how_to_answer(*need).to_owned());
                [question.message.clone()].into_iter().chain(ways).collect()
            }
        };
        let mut out = BufWriter::new(std::io::stdout().lock());
        for line in lines {
            // The file's text must not be able to send escape codes to the terminal.
            writeln!(out, "{}", line.replace(char::is_control, " "))?;
        }
        out.flush()?;
        Ok(if matches!(outcome, Outcome::Needs(_)) {
            NEEDS_ANSWER.into()
        } else {
            ExitCode::SUCCESS
        })
    }

    fn read(&self) -> Result<Upload> {
        let file = std::fs::File::open(&self.file)?;
        let length = file.metadata()?.len();
        if length > MAX_BYTES as u64 {
            return Err(ReadError::TooLarge.into());
        }
        // A pipe has no length.
        let mut bytes = Vec::with_capacity(length as usize);
        file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(Upload::new(
            self.file.file_name().unwrap_or_default().to_string_lossy(),
            bytes,
        ))
    }
}

fn how_to_answer(need: Need) -> &'static str {
    match need {
        Need::DateOrder => {
            "Answer with --date-order dmy (day first) or --date-order mdy (month first)."
        }
        Need::Sign => "Answer with --positive-is spending or --positive-is income.",
        Need::Columns => "Choose the columns on the Import page. The choice is remembered.",
    }
}

fn in_words(preview: &Preview, locale: &Locale) -> Vec<String> {
    let report = &preview.report;
    let mut lines = vec![match report.change {
        _ if report.is_nothing_new() => format!("Nothing new in {}.", report.file_name),
        Some(_) => format!("Done: {}", preview.changes.summary),
        None => format!("Dry run, nothing was changed: {}", preview.changes.summary),
    }];
    lines.extend(
        report
            .facts(locale)
            .iter()
            .map(|(label, value)| format!("  {label:<20}{value}")),
    );
    let mut list = |title: &str, items: Vec<String>| {
        if !items.is_empty() {
            lines.extend([String::new(), format!("{title}:")]);
            lines.extend(
                items
                    .iter()
                    .take(MAX_LISTED)
                    .map(|item| format!("  {}", tidy(item))),
            );
        }
        if items.len() > MAX_LISTED {
            let more = counted(items.len() - MAX_LISTED, "more", "more");
            lines.push(format!("  and {more}; --json lists them"));
        }
    };
    list(
        "Accounts",
        report
            .accounts
            .iter()
            .map(|account| account.in_words(locale))
            .collect(),
    );
    for (title, offers) in report.offer_groups() {
        let pairs = offers.iter().map(|offer| {
            format!(
                "{} and {}",
                offer.row.in_words(locale),
                offer.other.in_words(locale)
            )
        });
        list(title, pairs.collect());
    }
    let skipped = report
        .skipped
        .iter()
        .map(|line| format!("Line {}: {}", line.line, line.reason));
    list("Left out", skipped.collect());
    list("Warnings", report.warnings.clone());

    let has_open_merge = report
        .offers
        .iter()
        .any(|o| o.kind == OfferKind::Merge && !o.taken);
    let tips = [
        (
            has_open_merge,
            "--merge joins the likely pairs with rows you logged; the Transactions page has the rest.",
        ),
        (
            report.deleted > 0,
            "--restore-deleted brings the deleted rows back.",
        ),
        (
            report.change.is_some() && !report.is_nothing_new(),
            "`bursar undo` takes this import back.",
        ),
    ];
    let tips: Vec<String> = tips
        .iter()
        .filter(|tip| tip.0)
        .map(|tip| tip.1.to_owned())
        .collect();
    lines.extend(tips.first().map(|_| String::new()));
    lines.extend(tips);
    lines
}
