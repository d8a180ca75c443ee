//! Every command, and where it runs. The doc comments here are the text of `--help`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use super::invocation::Invocation;
use super::{
    backup, balance, connect, export, health, import, mcp, restore, sample_data, serve, skills,
    sql, sync, token, undo, users,
};
use crate::eval::Eval;
use crate::settings::Settings;
use crate::signals;

/// A self-hosted personal-finance agent. With no command, it serves the web app.
#[derive(Parser)]
#[command(
    name = "bursar",
    version,
    after_help = "Settings come from the environment and from .env; see docs/settings.md."
)]
pub struct Cli {
    /// Act as this user [default: owner]
    #[arg(long, global = true, value_name = "NAME")]
    user: Option<String>,
    /// Run as if started in this folder, and read its .env
    #[arg(long, global = true, value_name = "FOLDER")]
    directory: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Migrate the database and serve the web app and the API
    Serve,
    /// Print a one-time link that signs a user in
    SignInLink { name: Option<String> },
    /// Print a new API token
    Token(token::Token),
    /// Manage users
    #[command(subcommand)]
    User(users::UserCommand),
    /// Load a fictional two-year ledger, as one undoable change
    SampleData,
    /// Import a bank statement, as one undoable change
    Import(import::Import),
    /// Connect to your banks
    #[command(subcommand)]
    Connect(connect::Connect),
    /// Sync every connection now, each as one undoable change
    Sync(sync::SyncNow),
    /// Record what an account held at the end of a day
    Balance(balance::Balance),
    /// Run a read-only query on the ledger
    Sql(sql::Sql),
    /// Undo your latest change; run it again to go further back
    Undo,
    /// Write the ledger as CSV, JSON or an hledger journal
    Export(export::Export),
    /// Work with folders of skills
    #[command(subcommand)]
    Skills(skills::SkillsCommand),
    /// Write every user's data to one file
    Backup { file: PathBuf },
    /// Replace every user's data with a backup's, after saving it; `-` reads standard input
    Restore { file: PathBuf },
    /// Exit 0 if the server at BURSAR_ADDR can reach its database
    Health,
    /// Serve MCP on standard input and output
    Mcp,
    /// Run test cases against the configured model, on throwaway ledgers
    Eval(Eval),
    /// Print a completion script for a shell
    Completions { shell: Shell },
}

impl Cli {
    pub fn enter_directory(&self) -> Result<()> {
        let Some(folder) = &self.directory else {
            return Ok(());
        };
        std::env::set_current_dir(folder)
            .with_context(|| format!("cannot enter {}", folder.display()))
    }

    pub async fn run(self, settings: Settings) -> Result<ExitCode> {
        let invocation = &Invocation {
            settings,
            user_name: self.user,
        };
        let settings = &invocation.settings;
        let command = self.command.unwrap_or(Command::Serve);
        // These wind down by themselves.
        if !matches!(command, Command::Serve | Command::Eval(_)) {
            signals::clean_up_when_interrupted()?;
        }
        match command {
            Command::Serve => serve::run(settings).await?,
            Command::SignInLink { name } => users::print_sign_in_link(invocation, name).await?,
            Command::Token(command) => command.run(invocation).await?,
            Command::User(command) => command.run(invocation).await?,
            Command::SampleData => sample_data::run(invocation).await?,
            Command::Balance(command) => command.run(invocation).await?,
            Command::Sql(command) => command.run(invocation).await?,
            Command::Undo => undo::run(invocation).await?,
            Command::Export(command) => command.run(invocation).await?,
            Command::Backup { file } => backup::run(settings, &file).await?,
            Command::Restore { file } => restore::run(settings, &file).await?,
            Command::Health => health::run(settings)?,
            Command::Mcp => mcp::run(invocation).await?,
            Command::Completions { shell } => print_completions(shell),
            // These choose their own exit code.
            Command::Import(command) => return command.run(invocation).await,
            Command::Connect(command) => return command.run(invocation).await,
            Command::Sync(command) => return command.run(invocation).await,
            Command::Skills(command) => return command.run(settings),
            Command::Eval(command) => return command.run(settings).await,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn print_completions(shell: Shell) {
    clap_complete::generate(shell, &mut Cli::command(), "bursar", &mut std::io::stdout());
}
