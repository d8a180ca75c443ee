mod fixtures;
mod fuzz;
mod payees;
mod questions;
mod rates;
mod refusals;

use std::io::{Cursor, Write};
use std::path::Path;

use statements::{AccountStatement, Options, ReadError, Statement};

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
