//! What this application gives the agent: a prompt, a skill, a tool that reads and one that writes.

use std::io;
use std::path::Path;

use agent::{
    ApplyError, Card, GatedTool, Host, Output, Proposal, ReadTool, Tool, ToolContext, ToolError,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use skills_core::{Mode, Registry};
use store::{Migration, Store, Tx, UserId};

/// Versions are counted across all crates, so ours starts well above the agent's.
pub const MIGRATIONS: &[Migration] = &[Migration::sql(
    1000,
    "CREATE TABLE books (
        user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
        title TEXT NOT NULL,
        author TEXT NOT NULL
    )",
)];

/// The model sees only each skill's name and description, until it chooses to load one.
pub fn skills() -> io::Result<Registry> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/reading_list/skills");
    let (skills, problems) = Registry::from_dir(&folder, Mode::Strict)?;
    match problems.first() {
        Some(problem) => Err(io::Error::other(problem.to_string())),
        None => Ok(skills),
    }
}

pub struct Librarian {
    pub store: Store,
}

impl Host for Librarian {
    fn prompt(&self) -> &str {
        "You keep the user's reading list."
    }

    fn core_tools(&self) -> Vec<Tool> {
        let store = self.store.clone();
        vec![Tool::read(ListBooks { store }), Tool::gated(AddBook)]
    }
}

/// A `ReadTool` changes nothing, so it runs as soon as the model calls it.
struct ListBooks {
    store: Store,
}

#[derive(Deserialize, JsonSchema)]
struct NoArguments {}

impl ReadTool for ListBooks {
    const NAME: &str = "list_books";
    const DESCRIPTION: &str = "List the titles on the reading list.";
    type Arguments = NoArguments;

    async fn run(&self, context: &ToolContext, _: NoArguments) -> Result<Output, ToolError> {
        let titles = titles(&self.store, context.user.id).await;
        let titles = titles.map_err(ToolError::internal)?;
        Ok(Output::new(json!({ "titles": titles })))
    }
}

/// A `GatedTool` has two halves. The model can only call the first, and only the user the second.
struct AddBook;

// The model is sent this struct's schema, with the doc comments of its fields.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Book {
    title: String,
    /// The full name
    author: String,
}

impl GatedTool for AddBook {
    const NAME: &str = "add_book";
    const DESCRIPTION: &str = "Add a book to the reading list.";
    type Arguments = Book;

    /// The card is for the user. The payload is stored, and comes back to `apply`.
    async fn preview(&self, _: &ToolContext, book: Book) -> Result<Proposal, ToolError> {
        Ok(Proposal {
            card: Card {
                summary: format!("Add {} by {}", book.title, book.author),
                sections: Vec::new(),
            },
            payload: serde_json::to_vec(&book).map_err(ToolError::internal)?,
        })
    }

    /// `tx` also records the approval, so the book is added once or not at all.
    async fn apply(
        &self,
        tx: &mut Tx,
        context: &ToolContext,
        payload: Vec<u8>,
    ) -> Result<Output, ApplyError> {
        let book: Book = serde_json::from_slice(&payload)
            .map_err(|error| ApplyError::Refused(ToolError::internal(error)))?;
        sqlx::query("INSERT INTO books (user_id, title, author) VALUES ($1, $2, $3)")
            .bind(context.user.id.0)
            .bind(&book.title)
            .bind(&book.author)
            .execute(&mut **tx)
            .await?;
        Ok(Output::new(json!({ "added": book.title })))
    }
}

pub async fn titles(store: &Store, user: UserId) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar("SELECT title FROM books WHERE user_id = $1 ORDER BY title")
        .bind(user.0)
        .fetch_all(store.reader())
        .await
}
