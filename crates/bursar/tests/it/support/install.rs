//! An installation of Bursar in a temporary folder, and servers running on it.

use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};

use serde_json::Value;
use testkit::{ScriptedModel, TestDatabase};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::Client;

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

    /// Nothing from the ambient environment reaches it. `BURSAR_TEST_BINARY` names a packaged build.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let binary = std::env::var("BURSAR_TEST_BINARY");
        let mut command = Command::new(binary.as_deref().unwrap_or(env!("CARGO_BIN_EXE_bursar")));
        command
            .args(arguments)
            .current_dir(self.folder())
            .env_clear()
            .kill_on_drop(true);
        command
            .env("BURSAR_DATA_DIR", self.folder())
            .env("BURSAR_ADDR", "127.0.0.1:0");
        command
            .envs(
                self.database
                    .postgres_url()
                    .map(|url| ("DATABASE_URL", url)),
            )
            .envs(self.settings.clone());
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

    /// The rows of a query on the owner's ledger.
    pub async fn rows(&self, query: &str) -> Value {
        serde_json::from_str::<Value>(&self.run(&["sql", query, "--json"]).await).unwrap()["rows"]
            .take()
    }

    pub async fn serve(&self) -> Server {
        let log = self
            .folder()
            .join(format!("server-{}.log", store::random_id::<4>()));
        let stderr = std::fs::File::create(&log).unwrap();
        let mut process = self
            .command(&[])
            .stdout(Stdio::piped())
            .stderr(stderr)
            .spawn()
            .unwrap();
        let greeting = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next_line()
            .await
            .unwrap();
        let logged = std::fs::read_to_string(&log).unwrap();
        let link = greeting
            .unwrap_or_else(|| panic!("no server: {logged}"))
            .rsplit(' ')
            .next()
            .unwrap()
            .to_owned();
        let address = logged
            .split("listening on ")
            .nth(1)
            .unwrap()
            .split(['\n', '"'])
            .next()
            .unwrap();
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
        Client::new(
            &server.url,
            "authorization",
            &format!("Bearer {}", self.run(&["token", "--user", user]).await),
        )
    }

    /// A sign-in link for this server.
    pub async fn link(&self, server: &Server, user: &str) -> String {
        let link = self.run(&["sign-in-link", "--user", user]).await;
        format!(
            "{}/sign-in/{}",
            server.url,
            link.rsplit('/').next().unwrap()
        )
    }

    /// A client with the session of a user who has been through the first visit, choosing USD.
    pub async fn session(&self, server: &Server, user: &str) -> Client {
        let anonymous = Client::new(&server.url, "accept", "*/*");
        let first =
            anonymous.with_cookie_from(&anonymous.get(&self.link(server, user).await).await);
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
