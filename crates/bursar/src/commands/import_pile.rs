//! `bursar import` with several files. Each is a change of its own, and one that fails stops no other.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use importer::{Outcome, Upload};
use ledger::{Currency, Ledger, Locale};
use serde_json::json;
use store::User;

use super::import::{Import, NEEDS_ANSWER, open_upload, print};
use super::import_summary;

const DRY_RUN_NOTE: &str = "Each file was compared with the ledger as it is, not with the others.";
const UNDO_TIP: &str = "`bursar undo` takes back one file at a time, the last imported first.";

/// A file, and what has come of it so far.
struct File {
    name: String,
    /// Until it is imported, if it could be opened.
    upload: Option<Upload>,
    result: Result<Outcome, String>,
}

pub async fn run(command: &Import, ledger: &Ledger, user: &User) -> Result<ExitCode> {
    let mut password = command.password()?;
    let mut files = Vec::new();
    for path in &command.files {
        files.push(File::open(path, &mut password).await);
    }
    let mut waiting: Vec<&mut File> = files.iter_mut().collect();
    if ledger.draft(user).await?.catalog().chosen_home().is_none() {
        waiting = home_currency_first(waiting, command.currency);
    }
    // A later file may settle what an earlier one asks, so those go round again.
    loop {
        let count_before = waiting.len();
        for file in &mut waiting {
            file.import(command, ledger, user).await;
        }
        waiting.retain(|file| file.upload.is_some());
        if waiting.len() == count_before || command.dry_run {
            break;
        }
    }

    if command.json {
        print(files.iter().map(File::as_json).collect())?;
    } else {
        print(lines(&files, command, &Locale::new(&user.locale)))?;
    }
    Ok(exit_code(&files))
}

/// The first file chooses the home currency, which is then that of the files that name none. It should
/// be the `given` one, else the one that most rows name.
fn home_currency_first(files: Vec<&mut File>, given: Option<Currency>) -> Vec<&mut File> {
    let given = given.map(|currency| currency.code().to_owned());
    let mut rows_in: BTreeMap<String, usize> = BTreeMap::new();
    let mut with_currency = Vec::new();
    for file in files {
        let named = file.upload.as_ref().and_then(Upload::named_currency);
        if let Some((code, rows)) = &named {
            *rows_in.entry(code.clone()).or_default() += rows;
        }
        with_currency.push((file, named.map(|(code, _)| code).or(given.clone())));
    }
    let most_named = rows_in.into_iter().max_by_key(|&(_, rows)| rows);
    let home = given.or(most_named.map(|(code, _)| code));
    with_currency.sort_by_key(|(_, currency)| *currency != home);
    with_currency.into_iter().map(|(file, _)| file).collect()
}

impl File {
    async fn open(path: &Path, password: &mut String) -> Self {
        let opened = open_upload(path, password).await;
        let problem = opened.as_ref().err().map(ToString::to_string);
        Self {
            name: path.display().to_string(),
            upload: opened.ok(),
            result: Err(problem.unwrap_or_default()),
        }
    }

    async fn import(&mut self, command: &Import, ledger: &Ledger, user: &User) {
        let Some(upload) = &self.upload else {
            return;
        };
        let outcome = command.import(ledger, user, upload).await;
        self.result = outcome.map_err(|error| error.to_string());
        if matches!(self.result, Ok(Outcome::Ready(_))) {
            self.upload = None;
        }
    }

    fn as_json(&self) -> String {
        let mut object = match &self.result {
            Ok(outcome) => json!(outcome),
            Err(problem) => json!({ "error": problem }),
        };
        object["file"] = json!(self.name);
        object.to_string()
    }
}

fn lines(files: &[File], command: &Import, locale: &Locale) -> Vec<String> {
    let mut lines = Vec::new();
    let mut left = Vec::new();
    for file in files {
        lines.push(format!("== {}", file.name));
        match &file.result {
            Ok(outcome) => lines.extend(import_summary::lines(outcome, locale)),
            Err(problem) => lines.push(problem.clone()),
        }
        lines.push(String::new());
        if !matches!(file.result, Ok(Outcome::Ready(_))) {
            left.push(file.name.as_str());
        }
    }
    if command.dry_run {
        lines.push(DRY_RUN_NOTE.into());
    } else if files.iter().any(is_saved) {
        lines.push(UNDO_TIP.into());
    }
    if !left.is_empty() {
        lines.push(format!("Not imported: {}", left.join(", ")));
    }
    lines
}

fn is_saved(file: &File) -> bool {
    matches!(&file.result, Ok(Outcome::Ready(preview)) if preview.report.change.is_some())
}

fn exit_code(files: &[File]) -> ExitCode {
    let asks = |file: &File| matches!(file.result, Ok(Outcome::Needs(_)));
    if files.iter().any(|file| file.result.is_err()) {
        ExitCode::FAILURE
    } else if files.iter().any(asks) {
        ExitCode::from(NEEDS_ANSWER)
    } else {
        ExitCode::SUCCESS
    }
}
