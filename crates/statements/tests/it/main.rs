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
    std::fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/fixtures")
            .join(name),
    )
    .unwrap()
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

fn summary(statement: &Statement) -> String {
    let account = |account: &AccountStatement| {
        let days = || account.rows.iter().map(|row| row.date);
        let (first, last) = (days().min().unwrap(), days().max().unwrap());
        let mut text = format!(
            "{} rows, {first} to {last}, {}",
            account.rows.len(),
            account.net()
        );
        text.extend(account.currency.iter().map(|code| format!(" {code}")));
        let balances = account.opening_balance.zip(account.closing_balance);
        text.extend(balances.map(|(opening, closing)| format!(" from {opening} to {closing}")));
        text
    };
    statement
        .accounts
        .iter()
        .map(account)
        .collect::<Vec<_>>()
        .join("; ")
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
