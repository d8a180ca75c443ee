//! The `bursar` command.

mod commands;
mod eval;
mod logging;
mod settings;
mod wiring;

use std::process::ExitCode;

use clap::Parser;

use commands::Cli;
use settings::Settings;

/// Parsing a model's stream and moving rows are mostly allocation, SQLite's included.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // A skill's script runs in a child process, which must not load the settings.
    if std::env::args_os()
        .nth(1)
        .is_some_and(|first| first == finance_tools::SCRIPT_ENGINE_COMMAND)
    {
        return finance_tools::run_script_engine()
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    run()
}

#[tokio::main]
async fn run() -> ExitCode {
    // Otherwise a server that has gone quiet keeps the memory of its last import.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    let cli = Cli::parse();
    let outcome = async {
        let settings = Settings::load()?;
        logging::start(&settings)?;
        cli.run(settings).await
    };
    outcome.await.unwrap_or_else(|error| {
        let is_closed_pipe = error
            .downcast_ref::<std::io::Error>()
            .is_some_and(|io| io.kind() == std::io::ErrorKind::BrokenPipe);
        if !is_closed_pipe {
            eprintln!("bursar: {}", explain(&error));
        }
        ExitCode::FAILURE
    })
}

/// The error and its causes, leaving out a cause that the message already quotes.
fn explain(error: &anyhow::Error) -> String {
    error
        .chain()
        .skip(1)
        .map(ToString::to_string)
        .fold(error.to_string(), |text, cause| {
            if text.contains(&cause) {
                text
            } else {
                format!("{text}: {cause}")
            }
        })
}
