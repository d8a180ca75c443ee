//! The command line. Results go to standard output; progress and logs to standard error.

mod backup;
mod export;
mod health;
mod import;
mod serve;
mod skills;
mod sql;
mod users;

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};
use ledger::{Ledger, Origin};
use reports::Reports;
use store::{OWNER, User};
use web_ui::McpServer;

use crate::Settings;
use crate::wiring::{build_agent, open_store};

/// A self-hosted personal-finance agent. With no command, it serves the web app.
#[derive(Parser)]
#[command(
    name = "bursar",
    version,
    after_help = "Settings come from the environment and from .env; see docs/settings.md."
)]
pub struct Cli {
    /// Act as this user
    #[arg(long, global = true, value_name = "NAME", default_value = OWNER)]
    user: String,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Migrate the database and serve the web app and the API
    Serve,
    /// Print a one-time sign-in link
    SignInLink,
    /// Print a new API token
    Token(users::Token),
    /// Manage users
    #[command(subcommand)]
    User(users::UserCommand),
    /// Load a fictional two-year ledger, as one undoable change
    SampleData,
    /// Import a bank statement, as one undoable change
    Import(import::Import),
    /// Run a read-only query on the ledger
    Sql(sql::Sql),
    /// Undo the latest change; run it again to go further back
    Undo,
    /// Write the ledger as CSV, JSON or an hledger journal
    Export(export::Export),
    /// Work with folders of skills
    #[command(subcommand)]
    Skills(skills::SkillsCommand),
    /// Write every user's data to one file
    Backup { file: std::path::PathBuf },
    /// Replace every user's data with a backup's, after saving it; `-` reads standard input
    Restore { file: std::path::PathBuf },
    /// Exit 0 if the server at BURSAR_ADDR can reach its database
    Health,
    /// Serve MCP on standard input and output
    Mcp,
    /// Run test cases against the configured model, on throwaway ledgers
    Eval(crate::eval::Eval),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// What every command is given.
pub struct Invocation {
    pub settings: Settings,
    user: String,
}

impl Invocation {
    /// The ledger, and the user that the command acts as.
    pub async fn open(&self) -> Result<(Ledger, User)> {
        let store = open_store(&self.settings).await?;
        let user = match self.user.eq_ignore_ascii_case(OWNER) {
            true => store.owner().await?,
            false => store.user_named(&self.user).await?.with_context(|| {
                format!(
                    "there is no user called {0}; add one with `bursar user add {0}`",
                    self.user
                )
            })?,
        };
        Ok((Ledger::new(store), user))
    }
}

impl Cli {
    pub async fn run(self, settings: Settings) -> Result<ExitCode> {
        let invocation = Invocation {
            settings,
            user: self.user,
        };
        match self.command.unwrap_or(Command::Serve) {
            Command::Serve => serve::run(&invocation.settings).await?,
            Command::SignInLink => users::print_sign_in_link(&invocation).await?,
            Command::Token(token) => token.run(&invocation).await?,
            Command::User(command) => command.run(invocation).await?,
            Command::SampleData => {
                let (ledger, user) = invocation.open().await?;
                let changes = ledger
                    .sample_data(&user, user.today(ledger.store().clock()))
                    .await?;
                println!(
                    "{}",
                    ledger.apply(user.id, &changes, Origin::Cli).await?.summary
                );
            }
            Command::Import(import) => return import.run(&invocation).await,
            Command::Sql(sql) => sql.run(&invocation).await?,
            Command::Undo => {
                let (ledger, user) = invocation.open().await?;
                let home = ledger.catalog(user.id).await?.home();
                println!(
                    "{}",
                    ledger.undo_latest(user.id, Origin::Cli).await?.summary
                );
                let now = ledger.catalog(user.id).await?.home();
                if now != home {
                    println!(
                        "Totals are now in {now}, not {home}. Settings > Profile changes that."
                    );
                }
            }
            Command::Export(export) => export.run(&invocation).await?,
            Command::Skills(command) => return command.run(&invocation.settings),
            Command::Backup { file } => backup::back_up(&invocation.settings, &file).await?,
            Command::Restore { file } => backup::restore(&invocation.settings, &file).await?,
            Command::Health => health::run(&invocation.settings)?,
            Command::Mcp => {
                let (ledger, user) = invocation.open().await?;
                let settings = &invocation.settings;
                let public_url = settings.public_url(settings.address()?)?;
                McpServer::new(
                    build_agent(settings, &Reports::new(ledger))?,
                    user,
                    public_url,
                )
                .await
                .over_stdio()
                .await?;
            }
            Command::Eval(eval) => return eval.run(&invocation.settings).await,
            Command::Completions { shell } => clap_complete::generate(
                shell,
                &mut Self::command(),
                "bursar",
                &mut std::io::stdout(),
            ),
        }
        Ok(ExitCode::SUCCESS)
    }
}
