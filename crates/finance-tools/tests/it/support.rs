//! The real agent, host, skills and database, with a scripted model.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use agent::model::{Choice, Provider, SecretKey, ServerSettings};
use agent::{Agent, Approval, Called, Cursor, Decision, Log, Message, Resumed};
use finance_tools::{Finance, reports_with_questions};
use futures::TryStreamExt;
use jiff::civil::Date;
use ledger::{Ledger, Origin};
use reports::Query;
use serde_json::{Value, json};
use skills_core::{Mode, Registry};
use store::User;
use testkit::{ScriptedModel, TestDatabase};

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn strict_skills(folder: &str) -> Registry {
    let (skills, problems) = Registry::from_dir(&repository().join(folder), Mode::Strict).unwrap();
    assert_eq!(problems, []);
    skills
}

pub static BUILT_IN: LazyLock<Registry> = LazyLock::new(|| strict_skills("skills"));

pub struct App {
    pub agent: Agent,
    pub ledger: Ledger,
    pub finance: Finance,
    pub user: User,
    pub model: ScriptedModel,
    database: TestDatabase,
}

impl App {
    pub async fn new() -> Self {
        Self::open(TestDatabase::new().await, ScriptedModel::start([]).await).await
    }

    async fn open(database: TestDatabase, model: ScriptedModel) -> Self {
        let store = database.open(schema::MIGRATIONS).await;
        let ledger = Ledger::new(store.clone());
        let finance = Finance::new(reports_with_questions(ledger.clone()));
        let choice = Choice {
            provider: Provider::Compatible,
            model: Some("scripted".into()),
            base_url: Some(model.url()),
            context_tokens: Some(100_000),
        };
        let settings = ServerSettings::new(choice, SecretKey::random());
        let user = store.owner().await.unwrap();
        let agent = Agent::new(store, Arc::new(finance.clone()), BUILT_IN.clone(), settings);
        Self {
            agent,
            ledger,
            finance,
            user,
            model,
            database,
        }
    }

    pub async fn restart(self) -> Self {
        self.finance.store.close().await;
        Self::open(self.database, self.model).await
    }

    pub async fn with_sample_data() -> Self {
        let app = Self::new().await;
        let sample = app
            .ledger
            .sample_data(&app.user, app.today())
            .await
            .unwrap();
        app.ledger
            .apply(app.user.id, &sample, Origin::Cli)
            .await
            .unwrap();
        app
    }

    /// Three expenses: 12.34 at Deli, 30.21 at Market and 5.67 at Metro.
    pub async fn with_expenses() -> Self {
        let app = Self::new().await;
        app.log(json!([
            { "amount": "12.34", "type": "expense", "payee": "Deli", "category": "Dining", "date": "2026-01-05" },
            { "amount": "30.21", "type": "expense", "payee": "Market", "category": "Groceries", "date": "2026-01-20" },
            { "amount": "5.67", "type": "expense", "payee": "Metro", "category": "Transport", "date": "2026-02-03" },
        ]))
        .await;
        app
    }

    pub fn today(&self) -> Date {
        self.user.today(self.ledger.store().clock())
    }

    pub async fn log(&self, transactions: Value) {
        self.change("log_transactions", json!({ "transactions": transactions }))
            .await;
    }

    pub async fn called(&self, tool: &str, arguments: Value) -> Called {
        let arguments = arguments.as_object().unwrap().clone();
        self.agent
            .call_outside_threads(&self.user, tool, arguments)
            .await
            .unwrap()
    }

    /// The result of a call that needs no approval, or that is refused.
    pub async fn call(&self, tool: &str, arguments: Value) -> Value {
        match self.called(tool, arguments).await {
            Called::Result { output, .. } => output,
            pending => panic!("{pending:?}"),
        }
    }

    pub async fn propose(&self, tool: &str, arguments: Value) -> Approval {
        match self.called(tool, arguments).await {
            Called::Pending { approval, .. } => self.approval(&approval).await,
            result => panic!("{result:?}"),
        }
    }

    async fn approval(&self, id: &str) -> Approval {
        self.agent.approval(self.user.id, id).await.unwrap()
    }

    pub async fn approve(&self, card: &Approval) -> Approval {
        let resumed = self
            .agent
            .decide(&self.user, &card.id, Decision::Approve)
            .await
            .unwrap();
        if let Some(Resumed { thread, cursor }) = resumed {
            self.follow(&thread, cursor).await;
        }
        self.approval(&card.id).await
    }

    /// Proposes and approves.
    pub async fn change(&self, tool: &str, arguments: Value) -> Approval {
        let decided = self.approve(&self.propose(tool, arguments).await).await;
        assert_eq!(
            decided.receipt::<Value>().unwrap()["ok"],
            true,
            "{decided:?}"
        );
        decided
    }

    pub async fn pending(&self) -> Vec<Approval> {
        self.agent.pending_approvals(self.user.id).await.unwrap()
    }

    pub async fn rows(&self, sql: &str) -> Value {
        let result = self
            .finance
            .reports
            .query(&self.user, Query::new(sql))
            .await;
        json!(result.unwrap().rows)
    }

    pub async fn transaction_count(&self) -> u64 {
        let rows = self.rows("SELECT COUNT(*) FROM transactions").await;
        rows[0][0].as_u64().unwrap()
    }

    /// Returns the file's id.
    pub async fn upload(&self, name: &str, content: &[u8]) -> String {
        let saved = self.agent.save_file(self.user.id, name, content.to_vec());
        saved.await.unwrap()
    }

    pub async fn thread(&self) -> String {
        self.agent.create_thread(self.user.id).await.unwrap()
    }

    pub async fn chat(&self, thread: &str, text: &str) -> Log {
        self.chat_with_files(thread, text, Vec::new()).await
    }

    pub async fn chat_with_files(&self, thread: &str, text: &str, files: Vec<String>) -> Log {
        let message = Message {
            text: text.into(),
            files,
        };
        let cursor = self.agent.send(&self.user, thread, message).await.unwrap();
        self.follow(thread, cursor).await
    }

    /// Waits for the run to end or to pause at a card.
    pub async fn follow(&self, thread: &str, cursor: Cursor) -> Log {
        let updates = self.agent.follow(self.user.id, thread, cursor);
        updates.try_collect::<Vec<_>>().await.unwrap();
        self.log_of(thread).await
    }

    pub async fn log_of(&self, thread: &str) -> Log {
        self.agent.thread(self.user.id, thread).await.unwrap().log
    }
}

/// The fenced code blocks in one language.
pub fn code_blocks<'a>(markdown: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = markdown.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language))
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in {text}");
}

#[track_caller]
pub fn assert_refused(result: &Value, code: &str, part: &str) {
    assert_eq!(result["ok"], false, "{result}");
    assert_eq!(result["error"], code, "{result}");
    assert_has(result["message"].as_str().unwrap(), part);
}
