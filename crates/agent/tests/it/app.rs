//! An agent with one user and one thread, on a real database and a scripted model.

use std::io::Write;
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use agent::model::{Choice, Provider, SecretKey, ServerSettings};
use agent::{Agent, Approval, Cursor, Decision, Event, Log, Status, Update};
use futures::TryStreamExt;
use serde_json::{Value, json};
use skills_core::{Mode, Registry, Skill};
use store::{Store, User};
use testkit::{Reply, ScriptedModel, TestDatabase, calls};

use crate::host::Notebook;

pub const KEY: &str = "sk-invented-0123456789";
/// Only a test that has failed waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);

/// What outlives a server.
#[derive(Clone)]
pub struct Setup {
    pub db: Arc<TestDatabase>,
    pub model: Arc<ScriptedModel>,
    pub settings: ServerSettings,
    pub built_in: Registry,
}

impl Setup {
    pub async fn new(model: ScriptedModel) -> Self {
        let choice = choice(Provider::Compatible, &model);
        let mut settings = ServerSettings::new(choice, SecretKey::random());
        settings.backoff = Duration::from_millis(1);
        let db = Arc::new(TestDatabase::new().await);
        Self {
            db,
            model: Arc::new(model),
            settings,
            built_in: Registry::default(),
        }
    }

    pub async fn scripted(replies: impl IntoIterator<Item = Reply>) -> Self {
        Self::new(ScriptedModel::start(replies).await).await
    }

    pub fn provider(mut self, provider: Provider) -> Self {
        self.settings.choice = choice(provider, &self.model);
        self.settings.keys.insert(provider, KEY.into());
        self
    }

    pub fn model_named(mut self, name: &str) -> Self {
        self.settings.choice.model = Some(name.into());
        self
    }

    pub fn window(mut self, tokens: usize) -> Self {
        self.settings.choice.context_tokens = Some(tokens);
        self
    }

    pub fn built_in(mut self, skills: impl IntoIterator<Item = Arc<Skill>>) -> Self {
        self.built_in = Registry::default().with(skills);
        self
    }

    pub async fn start(self) -> App {
        let mut app = self.open(String::new()).await;
        let create =
            sqlx::query("CREATE TABLE notes (title TEXT NOT NULL, version BIGINT NOT NULL)");
        create.execute(app.store.writer()).await.unwrap();
        app.new_thread().await;
        app
    }

    /// A server that shares nothing with any other but the database.
    pub async fn open(self, thread: String) -> App {
        let store = self.db.open(&[agent::MIGRATIONS]).await;
        let host = Arc::new(Notebook(store.clone()));
        let agent = Agent::new(
            store.clone(),
            host,
            self.built_in.clone(),
            self.settings.clone(),
        );
        let user = store.owner().await.unwrap();
        App {
            model: self.model.clone(),
            setup: self,
            store,
            agent,
            user,
            thread,
        }
    }
}

pub fn choice(provider: Provider, model: &ScriptedModel) -> Choice {
    Choice {
        provider,
        base_url: Some(model.root_url().into()),
        ..Choice::default()
    }
}

#[derive(Clone)]
pub struct App {
    pub setup: Setup,
    pub model: Arc<ScriptedModel>,
    pub store: Store,
    pub agent: Agent,
    pub user: User,
    pub thread: String,
}

impl App {
    pub async fn scripted(replies: impl IntoIterator<Item = Reply>) -> Self {
        Setup::scripted(replies).await.start().await
    }

    pub async fn on(provider: Provider, replies: impl IntoIterator<Item = Reply>) -> Self {
        let setup = Setup::scripted(replies).await;
        setup.provider(provider).start().await
    }

    pub async fn another_server(&self) -> Self {
        self.setup.clone().open(self.thread.clone()).await
    }

    pub async fn another_user(&self) -> Self {
        let mut other = Self {
            user: self.store.add_user("guest").await.unwrap(),
            ..self.clone()
        };
        other.new_thread().await;
        other
    }

    pub async fn new_thread(&mut self) {
        self.thread = self.agent.create_thread(self.user.id).await.unwrap();
    }

    pub async fn send(&self, text: &str) -> agent::Result<Cursor> {
        self.agent.send(&self.user, &self.thread, text.into()).await
    }

    /// Sends a message and waits for its run.
    pub async fn say(&self, text: &str) -> Status {
        self.send(text).await.unwrap();
        self.settle().await
    }

    pub async fn retry(&self) -> Status {
        self.agent.retry(&self.user, &self.thread).await.unwrap();
        self.settle().await
    }

    pub async fn stop(&self) -> Status {
        self.agent.stop(self.user.id, &self.thread).await.unwrap();
        self.settle().await
    }

    pub async fn decide(&self, card: &Approval, decision: Decision) -> Status {
        self.agent
            .decide(&self.user, &card.id, decision)
            .await
            .unwrap();
        self.settle().await
    }

    pub async fn decide_first_card(&self, decision: Decision) -> Status {
        self.decide(&self.cards().await[0], decision).await
    }

    /// Sends a message and follows its run.
    pub async fn updates_after(&self, text: &str) -> Vec<Update> {
        let start = self.send(text).await.unwrap();
        self.follow(start).await
    }

    /// Sends a message and waits for its run, which must end in an answer.
    pub async fn say_and_finish(&self, text: &str) {
        let status = self.say(text).await;
        let provider = self.setup.settings.choice.provider;
        assert_eq!(
            status,
            Status::Finished,
            "{provider:?}: {}",
            self.error().await
        );
    }

    pub async fn assert_error_says(&self, words: &str) {
        let error = self.error().await;
        assert!(error.contains(words), "{error}");
    }

    pub async fn follow(&self, cursor: Cursor) -> Vec<Update> {
        let updates = self
            .agent
            .follow(self.user.id, &self.thread, cursor)
            .try_concat();
        tokio::time::timeout(TIMEOUT, updates)
            .await
            .expect("the run ends")
            .unwrap()
    }

    /// Waits until the answer that is being written starts with `text`.
    pub async fn shown(&self, cursor: Cursor, text: &str) {
        let mut updates = Box::pin(self.agent.follow(self.user.id, &self.thread, cursor));
        let mut seen = String::new();
        while !seen.starts_with(text) {
            let next = tokio::time::timeout(TIMEOUT, updates.try_next())
                .await
                .unwrap();
            seen += &text_of(&next.unwrap().expect("the text arrives"));
        }
    }

    /// Waits for the run to end.
    pub async fn settle(&self) -> Status {
        let past_every_event = Cursor::at(i32::MAX as usize);
        self.follow(past_every_event).await;
        self.log().await.status().expect("no run is left open")
    }

    pub async fn log(&self) -> Log {
        self.agent
            .thread(self.user.id, &self.thread)
            .await
            .unwrap()
            .log
    }

    /// The text of the latest reply.
    pub async fn answer(&self) -> String {
        for event in self.log().await.events().iter().rev() {
            if let Event::Reply(reply) = &**event {
                return reply.text();
            }
        }
        String::new()
    }

    /// The latest error.
    pub async fn error(&self) -> String {
        for event in self.log().await.events().iter().rev() {
            if let Event::Error { message, .. } = &**event {
                return message.clone();
            }
        }
        String::new()
    }

    /// The result of each call in the thread, in the order of the calls.
    pub async fn results(&self) -> Vec<Value> {
        let log = self.log().await;
        let exchanges = log.exchanges(0..log.events().len());
        exchanges
            .iter()
            .map(|call| call.result.map_or(Value::Null, |result| result.output()))
            .collect()
    }

    /// The error code of each result, or `ok`, or `open` if there is none yet.
    pub async fn codes(&self) -> Vec<String> {
        let code = |result: &Value| match result["ok"].as_bool() {
            None => "open".to_owned(),
            Some(_) => result["error"].as_str().unwrap_or("ok").to_owned(),
        };
        self.results().await.iter().map(code).collect()
    }

    /// The pending cards, in the order of their summaries.
    pub async fn cards(&self) -> Vec<Approval> {
        let mut cards = self.agent.pending_approvals(self.user.id).await.unwrap();
        cards.sort_by(|a, b| a.card.summary.cmp(&b.card.summary));
        cards
    }

    pub async fn notes(&self) -> Vec<String> {
        let mut notes = self
            .column("SELECT title || ' v' || version FROM notes")
            .await;
        notes.sort();
        notes
    }

    pub async fn stored_events(&self) -> Vec<String> {
        self.column("SELECT body FROM events ORDER BY thread_id, seq")
            .await
    }

    pub async fn column(&self, query: &'static str) -> Vec<String> {
        sqlx::query_scalar(query)
            .fetch_all(self.store.reader())
            .await
            .unwrap()
    }

    pub async fn execute(&self, statement: &'static str) {
        sqlx::query(statement)
            .execute(self.store.writer())
            .await
            .unwrap();
    }

    pub async fn upload(&self, skill: Arc<Skill>) {
        self.agent.save_skill(self.user.id, skill).await.unwrap();
    }

    pub async fn delete_skill(&self, name: &str) {
        let skills = self.agent.skills();
        skills.delete(self.user.id, name).await.unwrap();
    }

    pub async fn save_file(&self, name: &str, content: &[u8]) -> String {
        let saved = self.agent.save_file(self.user.id, name, content.into());
        saved.await.unwrap()
    }

    pub async fn choose(&self, choice: Choice, key: Option<&str>) {
        let models = self.agent.models();
        models.choose(&self.user, choice, key).await.unwrap();
    }

    /// How often `text` is in the latest request.
    pub fn sent(&self, text: &str) -> usize {
        self.model.last_request().to_string().matches(text).count()
    }
}

pub fn text_of(updates: &[Update]) -> String {
    let deltas = updates.iter().filter_map(|update| match update {
        Update::Text { delta, .. } => Some(delta.as_str()),
        Update::Event { .. } => None,
    });
    deltas.collect()
}

pub fn writes(title: &str) -> Reply {
    calls("write_note", json!({ "title": title }))
}

pub fn loads(skill: &str) -> Reply {
    calls("load_skill", json!({ "name": skill }))
}

pub fn skill(name: &str, body: &str) -> Arc<Skill> {
    skill_with(name, "", body, &[])
}

pub fn skill_with(name: &str, metadata: &str, body: &str, files: &[(&str, &str)]) -> Arc<Skill> {
    let metadata = if metadata.is_empty() {
        String::new()
    } else {
        format!("metadata:\n  {metadata}\n")
    };
    let text = format!(
        "---\n\
         name: {name}\n\
         description: Use when the work is about {name}.\n\
         {metadata}---\n\
         {body}\n"
    );
    let files = files.iter().copied().chain([("SKILL.md", text.as_str())]);
    let files = files
        .map(|(path, content)| (path.to_owned(), content.into()))
        .collect();
    Arc::new(Skill::from_files(Some(name), files, Mode::Strict).unwrap())
}

pub fn skill_with_tool(name: &str, tool: &str) -> Arc<Skill> {
    let tools = format!("- name: {tool}\n  description: Counts.\n  sql: SELECT 1\n");
    skill_with(name, "", "Count things.", &[("tools.yaml", &tools)])
}

static LOGGED: Mutex<Vec<u8>> = Mutex::new(Vec::new());

struct Recorder;

impl Write for Recorder {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        LOGGED.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Everything that any crate has logged, at any level, since this was first called.
pub fn logged() -> String {
    static START: Once = Once::new();
    START.call_once(|| {
        let everything = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE);
        everything.with_ansi(false).with_writer(|| Recorder).init();
    });
    String::from_utf8_lossy(&LOGGED.lock().unwrap()).into_owned()
}
