//! A whole application: an agent that keeps a reading list.
//!
//! ```sh
//! cargo run -p agent --example reading_list                       # a scripted model
//! cargo run -p agent --example reading_list -- --ollama qwen3:8b  # a local one
//! ```
//!
//! Asked for a book, the model loads a skill, reads the list with one tool and proposes a book with
//! another. The book is added only if you approve.
//!
//! This file is the user's side: it sends a message, prints what happens and decides the card.
//! `librarian.rs` is what the application gives the agent, and `script.rs` stands in for a model.

mod librarian;
pub mod script;

use std::error::Error;
use std::io::{BufRead, Write, stdin, stdout};
use std::path::Path;
use std::sync::Arc;

use agent::model::{Choice, Provider, SecretKey, ServerSettings};
use agent::{Agent, Cursor, Decision, Event, Update};
use futures::TryStreamExt;
use store::{Store, User};

use librarian::Librarian;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const REQUEST: &str = "Choose me a novel by George Eliot.";

#[tokio::main]
async fn main() -> Result<()> {
    let scripted = script::start().await;
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let model = match arguments.as_slice() {
        [] => script::choice(&scripted),
        [option, name] if option == "--ollama" => Choice {
            provider: Provider::Ollama,
            model: Some(name.clone()),
            ..Choice::default()
        },
        _ => return Err("usage: reading_list [--ollama MODEL]".into()),
    };
    let folder = tempfile::tempdir()?;
    let store = open_database(folder.path()).await?;
    chat(&store, model, &mut stdin().lock(), &mut stdout()).await
}

/// The agent's tables and ours share a database, so an approval and its change commit together.
pub async fn open_database(folder: &Path) -> Result<Store> {
    let migrations = [agent::MIGRATIONS, librarian::MIGRATIONS];
    Ok(Store::sqlite(&folder.join("books.db"), &migrations).await?)
}

pub async fn chat(
    store: &Store,
    model: Choice,
    keyboard: &mut impl BufRead,
    screen: &mut impl Write,
) -> Result<()> {
    let host = Arc::new(Librarian {
        store: store.clone(),
    });
    // The secret key encrypts API keys that users store. Nobody stores one here.
    let settings = ServerSettings::new(model, SecretKey::random());
    let agent = Agent::new(store.clone(), host, librarian::skills()?, settings);
    let user = store.owner().await?;
    let thread = agent.create_thread(user.id).await?;

    // `send` returns at once. The agent works in the background, and we follow from the cursor.
    let start = agent.send(&user, &thread, REQUEST.into()).await?;
    print_run(&agent, &user, &thread, start, screen).await?;

    // A run ends when it proposes a change. Deciding its last card starts the next one.
    while let Some(approval) = agent.pending_approvals(user.id).await?.first() {
        write!(screen, "{}? [y/N] ", approval.card.summary)?;
        screen.flush()?;
        let decision = read_decision(keyboard)?;
        if let Some(resumed) = agent.decide(&user, &approval.id, decision).await? {
            print_run(&agent, &user, &thread, resumed.cursor, screen).await?;
        }
    }

    let titles = librarian::titles(store, user.id).await?;
    writeln!(screen, "The list: {titles:?}")?;
    Ok(())
}

/// Prints the thread from `cursor` on, as it happens, until the run ends.
async fn print_run(
    agent: &Agent,
    user: &User,
    thread: &str,
    cursor: Cursor,
    screen: &mut impl Write,
) -> Result<()> {
    let mut batches = Box::pin(agent.follow(user.id, thread, cursor));
    while let Some(batch) = batches.try_next().await? {
        for update in batch {
            match update {
                Update::Text { delta, .. } => write!(screen, "{delta}")?,
                Update::Event { event, .. } => print_event(&event, screen)?,
            }
        }
        screen.flush()?;
    }
    Ok(())
}

fn print_event(event: &Event, screen: &mut impl Write) -> std::io::Result<()> {
    match event {
        Event::User { text, .. } => writeln!(screen, "> {text}"),
        Event::Skill { name, .. } => writeln!(screen, "  [skill: {name}]"),
        Event::Result(result) if result.ok => writeln!(screen, "  [{}: done]", result.name),
        Event::Result(result) => writeln!(screen, "  [{}: not done]", result.name),
        // Its text has been printed already, as it arrived.
        Event::Reply(reply) if !reply.text().is_empty() => writeln!(screen),
        Event::Error { message, .. } => writeln!(screen, "Error: {message}"),
        _ => Ok(()),
    }
}

fn read_decision(keyboard: &mut impl BufRead) -> Result<Decision> {
    let mut line = String::new();
    keyboard.read_line(&mut line)?;
    if line.trim().eq_ignore_ascii_case("y") {
        Ok(Decision::Approve)
    } else {
        Ok(Decision::Deny { reason: None })
    }
}
