//! An agent with one gated tool and no model: `cargo run -p agent --example reading_list`.
//!
//! The `offline` provider lets the host stand in for a model. For a real one, pass another
//! [`Choice`], such as `Choice { provider: Provider::Ollama, ..Choice::default() }`.

use std::sync::Arc;

use agent::model::{Choice, SecretKey, ServerSettings};
use agent::{
    Agent, ApplyError, Card, Cursor, Decision, Event, GatedTool, Host, Log, OfflineStep, Output,
    Proposal, Tool, ToolContext, ToolError, Update,
};
use futures::TryStreamExt;
use serde_json::json;
use skills_core::Registry;
use store::{Store, Tx};

struct AddBook;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Book {
    title: String,
}

impl GatedTool for AddBook {
    const NAME: &str = "add_book";
    const DESCRIPTION: &str = "Add a book to the reading list.";
    type Arguments = Book;

    async fn preview(&self, _: &ToolContext, book: Book) -> Result<Proposal, ToolError> {
        let card = Card {
            summary: format!("Add {}", book.title),
            sections: Vec::new(),
        };
        Ok(Proposal {
            card,
            payload: book.title.into_bytes(),
        })
    }

    async fn apply(
        &self,
        tx: &mut Tx,
        _: &ToolContext,
        title: Vec<u8>,
    ) -> Result<Output, ApplyError> {
        let title = String::from_utf8_lossy(&title);
        sqlx::query("INSERT INTO books VALUES ($1)")
            .bind(&*title)
            .execute(&mut **tx)
            .await?;
        Ok(Output::new(json!({ "added": title })))
    }
}

struct Librarian;

#[async_trait::async_trait]
impl Host for Librarian {
    fn prompt(&self) -> &str {
        "You keep a reading list."
    }

    fn core_tools(&self) -> Vec<Tool> {
        vec![Tool::gated(AddBook)]
    }

    async fn offline(&self, _: &ToolContext, log: &Log) -> OfflineStep {
        match log.events().last().map(Arc::as_ref) {
            Some(Event::User { text, .. }) => {
                OfflineStep::Call(vec![(AddBook::NAME, json!({ "title": text }))])
            }
            Some(Event::Result(result)) if result.ok => {
                OfflineStep::Say("It is on the list.".into())
            }
            _ => OfflineStep::Say("Nothing was added.".into()),
        }
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let store = Store::sqlite(&folder.path().join("books.db"), &[agent::MIGRATIONS]).await?;
    sqlx::query("CREATE TABLE books (title TEXT)")
        .execute(store.writer())
        .await?;
    let user = store.owner().await?;
    let models = ServerSettings::new(Choice::default(), SecretKey::random());
    let agent = Agent::new(
        store.clone(),
        Arc::new(Librarian),
        Registry::default(),
        models,
    );

    let thread = agent.create_thread(user.id).await?;
    let mut next: Option<Cursor> = Some(agent.send(&user, &thread, "Middlemarch".into()).await?);
    while let Some(cursor) = next.take() {
        for update in agent.follow(user.id, &thread, cursor).try_concat().await? {
            match update {
                Update::Text { delta, .. } => print!("{delta}"),
                Update::Event { event, .. } => {
                    if let Event::Approval { id, summary, .. } = &*event {
                        println!("Approving: {summary}");
                        next = agent
                            .decide(&user, id, Decision::Approve)
                            .await?
                            .map(|(_, at)| at);
                    }
                }
            }
        }
    }

    let books: Vec<String> = sqlx::query_scalar("SELECT title FROM books")
        .fetch_all(store.reader())
        .await?;
    println!("\nThe list: {books:?}");
    Ok(())
}
