//! `bursar import`.

use std::io::{BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};
use importer::{DateOrder, FeesAre, MAX_BYTES, Options, Outcome, PositiveIs, ReadError, Upload};
use ledger::{AccountKind, Currency, Ledger, Locale, Origin};
use store::User;

use super::invocation::Invocation;
use super::{import_pile, import_summary};
use crate::terminal::printable;

/// The exit status when the file cannot settle something.
pub(super) const NEEDS_ANSWER: u8 = 3;

#[derive(Args)]
pub struct Import {
    /// CSV, Excel, PDF, OFX, QIF, CAMT.053 or MT940; or the ECB's exchange rates as CSV
    #[arg(required = true, value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
    /// The account, created if new [default: recognised from the file]
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
    /// For a new account: checking, savings, card, cash, loan, wallet, investment or asset
    #[arg(long)]
    kind: Option<AccountKind>,
    /// The currency, where the file names none
    #[arg(long, value_name = "CODE")]
    pub(super) currency: Option<Currency>,
    /// How to read a date such as 01/02/2026
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    date_order: Option<DateOrderFlag>,
    /// What a positive amount in the file means
    #[arg(long, value_name = "MEANING", ignore_case = true)]
    positive_is: Option<PositiveIsFlag>,
    /// Whether the amounts have the fees that the file lists, where it cannot show that
    #[arg(long, ignore_case = true)]
    fees: Option<FeesFlag>,
    /// Merge rows with those you logged, where amount, payee and date agree
    #[arg(long)]
    merge: bool,
    /// Bring back rows and balances that you deleted after an earlier import
    #[arg(long)]
    restore_deleted: bool,
    /// Read the PDFs' password from standard input. At a terminal, it is asked for when needed
    #[arg(long)]
    password_stdin: bool,
    /// Show what would happen, and change nothing
    #[arg(long)]
    pub(super) dry_run: bool,
    /// Print the result as JSON
    #[arg(long)]
    pub(super) json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum DateOrderFlag {
    Dmy,
    Mdy,
    Ymd,
}

#[derive(Clone, Copy, ValueEnum)]
enum PositiveIsFlag {
    Spending,
    Income,
}

#[derive(Clone, Copy, ValueEnum)]
enum FeesFlag {
    Included,
    Extra,
}

impl Import {
    pub async fn run(self, invocation: &Invocation) -> Result<ExitCode> {
        let [path] = self.files.as_slice() else {
            let (ledger, user) = invocation.open().await?;
            return import_pile::run(&self, &ledger, &user).await;
        };
        let upload = open_upload(path, &mut self.password()?)
            .await
            .with_context(|| format!("cannot import {}", path.display()))?;
        let (ledger, user) = invocation.open().await?;
        let outcome = self.import(&ledger, &user, &upload).await?;

        if self.json {
            print(vec![serde_json::to_string(&outcome)?])?;
        } else {
            let locale = Locale::new(&user.locale);
            print(import_summary::lines_with_undo(&outcome, &locale))?;
        }
        match outcome {
            Outcome::Ready(_) => Ok(ExitCode::SUCCESS),
            Outcome::Needs(_) => Ok(ExitCode::from(NEEDS_ANSWER)),
        }
    }

    pub(super) async fn import(
        &self,
        ledger: &Ledger,
        user: &User,
        upload: &Upload,
    ) -> importer::Result<Outcome> {
        let options = self.options();
        if self.dry_run {
            importer::preview(ledger, user, upload, &options).await
        } else {
            importer::import(ledger, user, upload, &options, Origin::Cli).await
        }
    }

    pub(super) fn password(&self) -> Result<String> {
        let mut line = String::new();
        if self.password_stdin {
            std::io::stdin().read_line(&mut line)?;
        }
        Ok(line.trim_end_matches(['\r', '\n']).to_owned())
    }

    fn options(&self) -> Options {
        Options {
            account: self.account.clone(),
            kind: self.kind,
            currency: self.currency,
            date_order: self.date_order.map(|flag| match flag {
                DateOrderFlag::Dmy => DateOrder::Dmy,
                DateOrderFlag::Mdy => DateOrder::Mdy,
                DateOrderFlag::Ymd => DateOrder::Ymd,
            }),
            positive_is: self.positive_is.map(|flag| match flag {
                PositiveIsFlag::Spending => PositiveIs::Spending,
                PositiveIsFlag::Income => PositiveIs::Income,
            }),
            fees: self.fees.map(|flag| match flag {
                FeesFlag::Included => FeesAre::Included,
                FeesFlag::Extra => FeesAre::Extra,
            }),
            merge: self.merge,
            restore_deleted: self.restore_deleted,
            follow_other_files: self.files.len() > 1,
            ..Options::default()
        }
    }
}

pub(super) fn print(lines: Vec<String>) -> Result<()> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    for line in lines {
        writeln!(out, "{}", printable(&line))?;
    }
    Ok(out.flush()?)
}

/// A password that is typed here replaces `password`, so that it opens the next files too.
pub(super) async fn open_upload(path: &Path, password: &mut String) -> Result<Upload> {
    let mut upload = read_upload(path)?;
    upload.password.clone_from(password);
    match upload.open().await {
        Err(error) if error.wants_password() && std::io::stdin().is_terminal() => {
            let prompt = format!("Password for {}: ", printable(&upload.name));
            upload.password = rpassword::prompt_password(prompt)?;
            upload.open().await?;
            password.clone_from(&upload.password);
        }
        Err(error) if error.wants_password() => bail!("{error} Give it with --password-stdin."),
        opened => opened?,
    }
    Ok(upload)
}

fn read_upload(path: &Path) -> Result<Upload> {
    let file = std::fs::File::open(path)?;
    let length = file.metadata()?.len();
    if length > MAX_BYTES as u64 {
        return Err(ReadError::TooLarge.into());
    }
    // A pipe has no length. One byte past the limit is enough for the importer to refuse it.
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(Upload::new(name, bytes))
}
