//! A notebook: the smallest host that has every kind of tool.

use std::sync::Arc;

use agent::{
    ApplyError, Artifact, Attached, Card, File, GatedTool, Host, Log, Output, Proposal, Review,
    Tool, ToolContext, ToolError, ToolSpec,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use skills_core::{Skill, ToolDef};
use sqlx::AnyExecutor;
use store::{Store, Tx, UserId};
use tokio::sync::Barrier;

pub const PROMPT: &str = "You keep a notebook.";
pub const DRAWING: &str = "<svg>for the user only</svg>";

/// A skill that lists this in its `tools.yaml` gets a gated tool.
pub const SIGN: &str = "sign";

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Drawing(pub String);

impl Artifact for Drawing {
    const KIND: &str = "drawing";
    const PREDATES_KINDS: bool = true;
}

/// The notebook's review of a reply that has any.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Exclamations {
    pub count: usize,
}

pub struct Notebook(pub Store);

fn tool<Running>(name: &str, run: impl Fn(Value) -> Running + Send + Sync + 'static) -> Tool
where
    Running: Future<Output = Output> + Send + 'static,
{
    let parameters = json!({ "type": "object", "properties": {} });
    let spec = ToolSpec {
        name: name.into(),
        description: "For tests.".into(),
        parameters,
    };
    Tool::read_with(spec, move |_, arguments| {
        let running = run(arguments);
        async { Ok(running.await) }
    })
}

#[async_trait::async_trait]
impl Host for Notebook {
    fn prompt(&self) -> &str {
        PROMPT
    }

    fn core_tools(&self) -> Vec<Tool> {
        let both = Arc::new(Barrier::new(2));
        vec![
            Tool::gated(WriteNote(self.0.clone())),
            tool("echo", async |arguments| Output::new(arguments)),
            tool("draw", async |_| {
                Output::new(json!({})).with_artifact(&Drawing(DRAWING.into()))
            }),
            tool("long", async |_| {
                Output::new("a long result ".repeat(150).into())
            }),
            tool("hang", |_| std::future::pending()),
            tool("explode", async |_| panic!("a faulty tool")),
            tool("meet", move |arguments| {
                let both = both.clone();
                async move {
                    both.wait().await;
                    Output::new(arguments)
                }
            }),
        ]
    }

    fn hidden_tools(&self) -> Vec<Tool> {
        vec![tool("bind", async |_| Output::new("bound".into()))]
    }

    fn bundled_tool(&self, skill: &Skill, definition: &ToolDef) -> Option<Tool> {
        if definition.name == SIGN {
            let signature = skill.body.trim().to_owned();
            return Some(Tool::gated(Sign { signature }));
        }
        let from = skill.name.clone();
        Some(tool(&definition.name, move |_| {
            std::future::ready(Output::new(json!({ "from": from })))
        }))
    }

    fn review(&self, _: &Log, text: &str) -> Option<Review> {
        let count = text.matches('!').count();
        (count > 0).then(|| Review::new(&Exclamations { count }))
    }

    /// A note refers to a file by having its id for a title.
    async fn files_in_use(&self, _: UserId) -> Result<Vec<String>, String> {
        let titles = sqlx::query_scalar("SELECT title FROM notes").fetch_all(self.0.reader());
        titles.await.map_err(|error| error.to_string())
    }

    async fn attach(&self, _: &ToolContext, file: &File) -> Result<Attached, String> {
        Ok(Attached {
            is_read_by_host: false,
            problem: None,
            note: format!("[Attached: {}]", file.name),
            skill: None,
        })
    }
}

/// Adds a version of a note. It goes stale if the note gains another version first.
struct WriteNote(Store);

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Note {
    pub title: String,
    stars: Option<u32>,
    tags: Option<Vec<String>>,
}

async fn versions(db: impl AnyExecutor<'_>, title: &str) -> sqlx::Result<i64> {
    sqlx::query_scalar("SELECT COUNT(*) FROM notes WHERE title = $1")
        .bind(title)
        .fetch_one(db)
        .await
}

impl GatedTool for WriteNote {
    const NAME: &str = "write_note";
    const DESCRIPTION: &str = "Write a note.";
    type Arguments = Note;

    async fn preview(&self, _: &ToolContext, note: Note) -> Result<Proposal, ToolError> {
        let seen = versions(self.0.reader(), &note.title)
            .await
            .map_err(ToolError::internal)?;
        let card = Card {
            summary: format!("{} v{}", note.title, seen + 1),
            sections: Vec::new(),
        };
        Ok(Proposal {
            card,
            payload: serde_json::to_vec(&(note, seen)).unwrap(),
        })
    }

    async fn apply(
        &self,
        tx: &mut Tx,
        _: &ToolContext,
        payload: Vec<u8>,
    ) -> Result<Output, ApplyError> {
        let (note, seen): (Note, i64) = serde_json::from_slice(&payload).unwrap();
        if versions(&mut **tx, &note.title).await? != seen {
            return Err(ApplyError::Stale);
        }
        let insert = sqlx::query("INSERT INTO notes (title, version) VALUES ($1, $2)");
        insert
            .bind(&note.title)
            .bind(seen + 1)
            .execute(&mut **tx)
            .await?;
        if note.title == "forbidden" {
            return Err(ApplyError::Refused(ToolError::plain(
                "forbidden",
                "Not that one.",
            )));
        }
        Ok(Output::new(json!(note)))
    }
}

/// Writes its skill's instructions as a note.
struct Sign {
    signature: String,
}

#[derive(Deserialize, JsonSchema)]
struct NoArguments {}

impl GatedTool for Sign {
    const NAME: &str = "named_by_its_skill";
    const DESCRIPTION: &str = "Sign the notebook.";
    type Arguments = NoArguments;

    async fn preview(&self, _: &ToolContext, _: NoArguments) -> Result<Proposal, ToolError> {
        Ok(Proposal {
            card: Card {
                summary: format!("Sign as {}", self.signature),
                sections: Vec::new(),
            },
            payload: Vec::new(),
        })
    }

    async fn apply(&self, tx: &mut Tx, _: &ToolContext, _: Vec<u8>) -> Result<Output, ApplyError> {
        sqlx::query("INSERT INTO notes (title, version) VALUES ($1, 1)")
            .bind(&self.signature)
            .execute(&mut **tx)
            .await?;
        Ok(Output::new(json!({})))
    }
}
