//! The `bursar` command. `commands/cli.rs` lists what it can do.

mod built_in_skills;
mod commands;
mod connections;
mod dotenv;
mod eval;
mod logging;
mod secret_key;
mod settings;
mod signals;
mod terminal;
mod wiring;

use std::io::ErrorKind;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use commands::Cli;
use settings::Settings;

/// Parsing a model's stream and moving rows are mostly allocation.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // First, since a child process must not load the settings.
    bounded::serve_if_child(finance_tools::CHILD_JOBS);

    match run() {
        Ok(exit_code) => exit_code,
        Err(error) if is_closed_pipe(&error) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("bursar: {}", explain(&error));
            ExitCode::FAILURE
        }
    }
}

#[tokio::main]
async fn run() -> Result<ExitCode> {
    // Otherwise a server that has gone quiet keeps the memory of its last import.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    let cli = Cli::parse();
    cli.enter_directory()?;
    let settings = Settings::load()?;
    logging::start(&settings)?;
    cli.run(settings).await
}

/// As in `bursar export | head`, which needs no message.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

/// The error and its causes, leaving out a cause that the message already quotes.
fn explain(error: &anyhow::Error) -> String {
    let mut message = error.to_string();
    for cause in error.chain().skip(1) {
        let cause = cause.to_string();
        if !message.contains(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    message
}
