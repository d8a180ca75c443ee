//! One installation of Bursar, with an empty database.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use agent::Agent;
use agent::model::{Choice, Provider, SecretKey, ServerSettings};
use axum::Router;
use feeds::{Endpoints, Feeds};
use finance_tools::{Finance, reports_with_questions};
use ledger::{Draft, Ledger, Origin};
use skills_core::{Mode, Registry};
use sqlx::AssertSqlSafe;
use store::credentials::{self, Kind};
use store::{Backup, Store};
use testkit::banks::Banks;
use testkit::{ScriptedModel, TestDatabase};
use web_ui::Services;

use super::client::{Client, HOST};
use super::member::Member;

/// When every test starts, unless it sets the clock.
const START: &str = "2026-03-15T12:00:00Z";

pub struct Site {
    pub store: Store,
    /// It has no replies until a test adds some with `then`.
    pub model: ScriptedModel,
    /// Every bank feed that the site calls.
    pub banks: Banks,
    router: Router,
    database: TestDatabase,
}

impl Site {
    /// Chats are answered by [`Self::model`].
    pub async fn new() -> Self {
        let model = ScriptedModel::start([]).await;
        let choice = Choice {
            provider: Provider::Compatible,
            model: Some("scripted".into()),
            base_url: Some(model.url()),
            context_tokens: None,
        };
        Self::start(model, choice, &[]).await
    }

    /// With no model connected, as Bursar is when it is first installed.
    pub async fn offline() -> Self {
        Self::looking_for_models_at(&[]).await
    }

    /// With no model connected. The addresses must be those of the test's own stand-ins.
    pub async fn looking_for_models_at(addresses: &[String]) -> Self {
        Self::start(ScriptedModel::start([]).await, Choice::default(), addresses).await
    }

    async fn start(model: ScriptedModel, choice: Choice, local_addresses: &[String]) -> Self {
        let database = TestDatabase::new().await;
        let store = database.open(schema::MIGRATIONS).await;
        store.clock().set(START.parse().unwrap());
        let ledger = Ledger::new(store.clone());
        let reports = reports_with_questions(ledger.clone());
        let host = Arc::new(Finance::new(reports.clone()));
        let mut models = ServerSettings::new(choice, SecretKey::random());
        models.local_addresses = local_addresses.to_vec();
        let banks = Banks::start(store.clock().clone()).await;
        let endpoints = Endpoints {
            enable_banking: banks.enable_banking_url().parse().unwrap(),
            ecb: banks.ecb_url().parse().unwrap(),
        };
        let router = web_ui::router(Services {
            store: store.clone(),
            agent: Agent::new(store.clone(), host, built_in_skills(), models),
            feeds: Feeds::new(ledger.clone(), SecretKey::random(), endpoints),
            ledger,
            reports,
            public_url: format!("http://{HOST}").parse().unwrap(),
            local_command: None,
        });
        Self {
            store,
            model,
            banks,
            router,
            database,
        }
    }

    /// Takes a time such as `2026-04-01T09:00:00Z`. Sessions expire by this clock too.
    pub fn set_clock(&self, now: &str) {
        self.store.clock().set(now.parse().unwrap());
    }

    /// Someone with no credentials.
    pub fn stranger(&self) -> Client {
        Client::new(self.router.clone())
    }

    /// A new user who has opened their sign-in link, and is yet to choose a password.
    pub async fn newcomer(&self, name: &str) -> Client {
        let user = self.store.add_user(name).await.unwrap();
        let link = credentials::issue(&self.store, user.id, Kind::SignInLink, "");
        let path = format!("/sign-in/{}", link.await.unwrap());
        let signed_in = self.stranger().get(&path).await;
        self.stranger().with_cookie_from(&signed_in)
    }

    /// A new user, signed in, with an empty ledger in US dollars. The owner is called `owner`.
    pub async fn member(&self, name: &str) -> Member {
        let newcomer = self.newcomer(name).await;
        let user = self.store.user_named(name).await.unwrap().unwrap();
        Member::welcome(user, newcomer).await
    }

    /// Sets up a user's ledger without going through a page.
    pub async fn change(
        &self,
        member: &Member,
        build: impl AsyncFnOnce(&mut Draft) -> ledger::Result<()>,
    ) {
        let ledger = Ledger::new(self.store.clone());
        let mut draft = ledger.draft(&member.user).await.unwrap();
        build(&mut draft).await.unwrap();
        ledger
            .apply(member.user.id, &draft.finish(), Origin::Page)
            .await
            .unwrap();
    }

    /// Every row of every table. It reads a backup, which is SQLite whatever the database is.
    pub async fn dump(&self) -> BTreeMap<String, Vec<String>> {
        let path = self.database.folder().join(store::random_id::<8>());
        self.store.back_up(&path).await.unwrap();
        let file = File::open(&path).unwrap();
        let backup = Backup::read(file, &path, schema::MIGRATIONS).await.unwrap();
        let copy = backup.store();
        let mut dump = BTreeMap::new();
        for table in texts(copy, "SELECT name FROM sqlite_master WHERE type = 'table'").await {
            let cells =
                format!("SELECT 'quote([' || name || '])' FROM pragma_table_info('{table}')");
            let row = texts(copy, &cells).await.join(" || ' | ' || ");
            let rows = texts(copy, &format!("SELECT {row} FROM {table} ORDER BY 1")).await;
            dump.insert(table, rows);
        }
        copy.close().await;
        dump
    }
}

fn built_in_skills() -> Registry {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../skills");
    let (skills, _problems) = Registry::from_dir(&folder, Mode::Lenient).unwrap();
    skills
}

async fn texts(store: &Store, query: &str) -> Vec<String> {
    let select = sqlx::query_scalar(AssertSqlSafe(query));
    select.fetch_all(store.reader()).await.unwrap()
}
