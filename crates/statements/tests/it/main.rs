mod apps;
mod balances;
mod fixtures;
mod fuzz;
mod misleading_files;
mod payees;
mod pdf;
mod pdf_layouts;
mod questions;
mod rates;
mod refusals;

use std::io::{Cursor, Write};
use std::path::Path;

use statements::{AccountStatement, Options, ReadError, Statement, Transfer};

fn fixture(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    std::fs::read(folder.join(name)).unwrap()
}

/// Each fixture's name, and the summary of what it holds.
fn expectations() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("../fixtures/expected.txt")
        .lines()
        .map(|line| line.split_once(": ").unwrap())
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Statement, ReadError> {
    statements::read(bytes.as_ref(), &Options::default())
}

/// What a statement holds, in the form of `expected.txt`.
fn summary(statement: &Statement) -> String {
    let accounts: Vec<String> = statement.accounts.iter().map(account_summary).collect();
    accounts.join("; ")
}

fn account_summary(account: &AccountStatement) -> String {
    let days = account.rows.iter().map(|row| row.date);
    let first = days.clone().min().unwrap();
    let last = days.max().unwrap();
    let count = account.rows.len();
    let mut text = format!("{count} rows, {first} to {last}, {}", account.net());
    if let Some(code) = &account.currency {
        text += &format!(" {code}");
    }
    if let (Some(opening), Some(closing)) = (account.opening_balance, account.closing_balance) {
        text += &format!(" from {opening} to {closing}");
    }
    text
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each account with its opening balance, and under it each row with how it is filed.
fn listing(text: &str) -> Vec<String> {
    let filing = |category: &Option<String>, transfer: &Option<Transfer>| match transfer {
        Some(transfer) => format!("<{}>", transfer.account.as_deref().unwrap_or_default()),
        None => category.clone().unwrap_or_default(),
    };
    let mut lines = Vec::new();
    for account in read(text).unwrap().accounts {
        let opening = account.opening_balance.map(|amount| amount.to_string());
        let labels = [account.name, account.currency, opening];
        let labels: Vec<String> = labels.into_iter().flatten().collect();
        lines.push(format!("[{}]", labels.join(" ")));
        for row in account.rows {
            let parts: Vec<String> = row
                .splits
                .iter()
                .map(|part| format!("{} {}", part.amount, filing(&part.category, &part.transfer)))
                .collect();
            let filed = if parts.is_empty() {
                filing(&row.category, &row.transfer)
            } else {
                format!("= {}", parts.join(", "))
            };
            lines.push(format!("{} {filed}", row.amount).trim_end().to_owned());
        }
    }
    lines
}
