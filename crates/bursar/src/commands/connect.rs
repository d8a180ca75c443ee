//! `bursar connect`.

use std::io::{BufRead, IsTerminal, Read};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Subcommand;
use feeds::Linking;

use super::invocation::Invocation;
use crate::terminal::printable;
use crate::wiring::build_feeds;

const MAX_TOKEN_BYTES: u64 = 16 << 10;

#[derive(Subcommand)]
pub enum Connect {
    /// Read a SimpleFIN setup token from standard input, and link each of its accounts
    Simplefin,
}

impl Connect {
    pub async fn run(self, invocation: &Invocation) -> Result<ExitCode> {
        let (ledger, user) = invocation.open().await?;
        let feeds = build_feeds(&invocation.settings, &ledger)?;
        let token = read_token().context("cannot read a token from standard input")?;
        let before = ledger.catalog(user.id).await?;
        let connection = feeds
            .connect_simplefin(&user, &token, Linking::Automatic)
            .await?;

        let catalog = ledger.catalog(user.id).await?;
        println!("Connected {}.", printable(&connection.name()));
        for link in &connection.state.links {
            if let Some(account) = link.account_in(&catalog) {
                let which = before.account(account.id).map_or("a new", |_| "your");
                let line = format!(
                    "{} goes to {}, {which} {} account.",
                    link.identity.name, account.name, account.kind
                );
                println!("  {}", printable(&line));
            }
        }
        for name in &connection.state.left_out {
            println!("  {} is left out, since it is not money.", printable(name));
        }
        for problem in connection.problems(&user, &catalog, ledger.store().clock()) {
            println!("  {}", printable(&problem));
        }
        if connection.state.failure.is_some() {
            eprintln!(
                "bursar: the token is stored, but its accounts are not listed yet; run `bursar sync`"
            );
            return Ok(ExitCode::FAILURE);
        }
        println!(
            "Run `bursar sync` to fetch the transactions. Settings > Connections changes the links."
        );
        Ok(ExitCode::SUCCESS)
    }
}

/// One line from a terminal. From a pipe it may be broken over several.
fn read_token() -> std::io::Result<String> {
    let stdin = std::io::stdin();
    let mut input = stdin.lock().take(MAX_TOKEN_BYTES);
    let mut token = String::new();
    if stdin.is_terminal() {
        eprint!("Paste the setup token: ");
        input.read_line(&mut token)?;
    } else {
        input.read_to_string(&mut token)?;
    }
    Ok(token)
}
