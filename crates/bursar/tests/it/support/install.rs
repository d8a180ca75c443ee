//! An installation of Bursar in a temporary folder, and servers running on it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};

use serde_json::Value;
use store::Store;
use testkit::{ScriptedModel, TestDatabase};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::client::Client;
use super::text::{after_last, between, up_to};

pub const PASSWORD: &str = "correct horse battery";

pub struct Install {
    pub database: TestDatabase,
    settings: Vec<(String, String)>,
}

impl Install {
    pub async fn new() -> Self {
        Self::on(TestDatabase::new().await)
    }

    pub fn on(database: TestDatabase) -> Self {
        Self {
            database,
            settings: Vec::new(),
        }
    }

    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.settings.push((name.into(), value.into()));
        self
    }

    pub fn with_model(self, model: &ScriptedModel) -> Self {
        self.with("BURSAR_PROVIDER", "compatible")
            .with("BURSAR_BASE_URL", &model.url())
            .with("BURSAR_MODEL", "scripted")
    }

    /// The data folder, and the working folder of every command.
    pub fn folder(&self) -> &Path {
        self.database.folder()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub async fn open_store(&self) -> Store {
        self.database.open(schema::MIGRATIONS).await
    }

    /// The names of the files in the data folder.
    pub fn file_names(&self) -> Vec<String> {
        let files = self.folder().read_dir().unwrap();
        files
            .map(|file| file.unwrap().file_name().into_string().unwrap())
            .collect()
    }

    /// `BURSAR_TEST_BINARY` names a packaged build.
    pub fn binary() -> String {
        std::env::var("BURSAR_TEST_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_bursar").into())
    }

    /// Any program, with this installation's settings and nothing from the ambient environment.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.folder())
            .kill_on_drop(true)
            .stdin(std::process::Stdio::null())
            .env_clear()
            .env("BURSAR_DATA_DIR", self.folder())
            .env("BURSAR_LOCAL_MODEL_URLS", "none")
            .env("BURSAR_ADDR", "127.0.0.1:0");
        if let Some(url) = self.database.postgres_url() {
            command.env("DATABASE_URL", url);
        }
        command.envs(self.settings.clone());
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(Self::binary());
        command.args(arguments);
        command
    }

    pub async fn try_run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().await.unwrap()
    }

    /// The standard output of a command that must succeed.
    pub async fn run(&self, arguments: &[&str]) -> String {
        let output = self.try_run(arguments).await;
        assert!(
            output.status.success(),
            "bursar {arguments:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout)
            .unwrap()
            .trim_end()
            .to_owned()
    }

    /// The standard error of a command that must fail.
    pub async fn refusal(&self, arguments: &[&str]) -> String {
        let output = self.try_run(arguments).await;
        assert_eq!(output.status.code(), Some(1), "{arguments:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// The rows of a query on the owner's ledger.
    pub async fn rows(&self, query: &str) -> Value {
        let printed = self.run(&["sql", query, "--json"]).await;
        let mut result: Value = printed.parse().unwrap();
        result["rows"].take()
    }

    pub async fn serve(&self) -> Server {
        self.serve_with(self.command(&[])).await
    }

    /// `command` starts a server.
    pub async fn serve_with(&self, mut command: Command) -> Server {
        let log_name = format!("server-{}.log", store::random_id::<4>());
        let log = self.folder().join(log_name);
        let stderr = std::fs::File::create(&log).unwrap();
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(stderr)
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let greeting = lines.next_line().await.unwrap();
        let logged = std::fs::read_to_string(&log).unwrap();
        let greeting = greeting.unwrap_or_else(|| panic!("no server: {logged}"));
        let link = after_last(&greeting, ' ').to_owned();
        // In a JSON log, the message ends with a quote.
        let address = up_to(between(&logged, "listening on ", "\n"), "\"");
        Server {
            url: format!("http://{address}"),
            link,
            process,
            log,
        }
    }

    /// An API client with a new token. A user other than the owner is added if need be.
    pub async fn client(&self, server: &Server, user: &str) -> Client {
        if user != store::OWNER {
            self.try_run(&["user", "add", user]).await;
        }
        let token = self.run(&["token", "--user", user]).await;
        Client::with_token(&server.url, &token)
    }

    /// A sign-in link for this server.
    pub async fn link(&self, server: &Server, user: &str) -> String {
        let link = self.run(&["sign-in-link", "--user", user]).await;
        format!("{}/sign-in/{}", server.url, after_last(&link, '/'))
    }

    /// A client with the session of a user who has been through the first visit, choosing USD.
    pub async fn session(&self, server: &Server, user: &str) -> Client {
        let anonymous = Client::anonymous(&server.url);
        let link = self.link(server, user).await;
        let first = anonymous.with_cookie_from(&anonymous.get(&link).await);
        let welcomed = first
            .form("/welcome", &[("password", PASSWORD), ("currency", "USD")])
            .await;
        if welcomed.status().is_success() {
            first.with_cookie_from(&welcomed)
        } else {
            first
        }
    }
}

/// Killed when dropped.
pub struct Server {
    pub url: String,
    /// The address that it printed.
    pub link: String,
    pub process: Child,
    log: PathBuf,
}

impl Server {
    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    /// As `kill -9` does.
    pub async fn kill(mut self) {
        self.process.kill().await.unwrap();
    }
}
