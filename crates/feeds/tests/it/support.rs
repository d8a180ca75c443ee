//! A ledger, and the banks that feed it.

use std::collections::HashMap;

use feeds::{Bank, Choice, Connection, Endpoints, Feeds, Linking, Provider, Synced, Target};
use importer::{Options, Outcome, PositiveIs, Upload};
use jiff::SignedDuration;
use jiff::civil::Date;
use ledger::{AccountId, Draft, Ledger, Money, Origin, Transaction};
use reports::{Query, Reports};
use serde_json::{Value, json};
use store::{Clock, SecretKey, Store, User};
use testkit::TestDatabase;
use testkit::banks::{APPLICATION_ID, BankAccount, Banks, application_key};

pub const BANK: &str = "Harbor Bank";
pub const PROVIDERS: [Provider; 2] = [Provider::SimpleFin, Provider::EnableBanking];
pub const RETURN_URL: &str = "https://bursar.example/return";
const START: &str = "2026-03-15T13:00:00Z";

pub struct Books {
    pub banks: Banks,
    pub feeds: Feeds,
    pub ledger: Ledger,
    pub user: User,
    pub key: SecretKey,
    /// The banks'. Each server has its own.
    clock: Clock,
    database: TestDatabase,
}

impl Books {
    /// The bank has an account called Checking, with $1,000 and no rows.
    pub async fn new() -> Self {
        let clock = Clock::default();
        clock.set(START.parse().unwrap());
        let banks = Banks::start(clock.clone()).await;
        banks.world().open(BANK, "Checking", "USD").opening_cents = 100_000;
        let database = TestDatabase::new().await;
        let key = SecretKey::random();
        let (ledger, feeds) = start_server(&database, &banks, &clock, &key).await;
        Self {
            user: ledger.store().owner().await.unwrap(),
            banks,
            feeds,
            ledger,
            key,
            clock,
            database,
        }
    }

    /// With a row for every third of the last `days`.
    pub async fn with_history(days: i64) -> Self {
        let books = Self::new().await;
        for ago in (1..=days).rev().step_by(3) {
            let shop = ["Corner Grocer", "Tram Pass", "Book Nook"][ago as usize / 3 % 3];
            books.banks.book("Checking", ago, -(500 + ago), shop);
        }
        books
    }

    pub fn store(&self) -> &Store {
        self.ledger.store()
    }

    /// On the same database.
    pub async fn another_server(&self) -> (Ledger, Feeds) {
        start_server(&self.database, &self.banks, &self.clock, &self.key).await
    }

    pub async fn restart(&mut self) {
        self.store().close().await;
        (self.ledger, self.feeds) = self.another_server().await;
    }

    /// And a second, so that what is due after just so long is due.
    pub fn wait_hours(&self, hours: i64) {
        let now = self.clock.now() + SignedDuration::from_secs(hours * 3600 + 1);
        self.clock.set(now);
        self.store().clock().set(now);
    }

    pub async fn run_jobs(&self) {
        self.store().run_due_jobs(&self.feeds.jobs()).await.unwrap();
    }

    /// Gets as far as the choice of accounts.
    pub async fn start_connecting(&self, provider: Provider) -> Connection {
        let connected = if provider == Provider::SimpleFin {
            let token = self.banks.setup_token();
            let connecting = self
                .feeds
                .connect_simplefin(&self.user, &token, Linking::ByUser);
            connecting.await
        } else {
            let address = self.consent().await;
            self.feeds.return_from_bank(&self.user, &address).await
        };
        connected.unwrap()
    }

    /// Returns the address that the bank sends the user back to.
    pub async fn consent(&self) -> String {
        let key = application_key();
        let adding = self
            .feeds
            .add_application(self.user.id, APPLICATION_ID, &key);
        adding.await.unwrap();
        let bank = Bank {
            name: BANK.to_owned(),
            country: "FI".to_owned(),
        };
        let visit = self.feeds.visit_bank(self.user.id, bank, RETURN_URL).await;
        self.banks.consent_at(visit.unwrap().as_str())
    }

    /// Takes what is suggested for each account, and syncs nothing yet.
    pub async fn connect(&self, provider: Provider) -> i64 {
        let connection = self.start_connecting(provider).await;
        let mut choices = HashMap::new();
        for link in &connection.state.links {
            if let Target::Undecided { suggested } = link.target {
                let choice = suggested.map_or(Choice::New(link.identity.kind), Choice::Existing);
                choices.insert(link.identity.key.clone(), choice);
            }
        }
        let linking = self.feeds.link(&self.user, connection.id, &choices);
        linking.await.unwrap();
        connection.id
    }

    pub async fn reconnect(&self) {
        let Connection { id, provider, .. } = self.connection().await;
        if provider == Provider::SimpleFin {
            let token = self.banks.setup_token();
            let reconnecting = self.feeds.reconnect_simplefin(&self.user, id, &token);
            reconnecting.await.unwrap();
        } else {
            let visit = self.feeds.revisit_bank(self.user.id, id, RETURN_URL).await;
            let address = self.banks.consent_at(visit.unwrap().as_str());
            let returning = self.feeds.return_from_bank(&self.user, &address);
            returning.await.unwrap();
        }
    }

    /// The only one.
    pub async fn connection(&self) -> Connection {
        let mut all = self.feeds.connections(self.user.id).await.unwrap();
        assert_eq!(all.len(), 1);
        all.remove(0)
    }

    pub async fn try_sync(&self) -> Synced {
        let id = self.connection().await.id;
        self.feeds.sync(&self.user, id).await.unwrap()
    }

    /// One that must go without trouble.
    pub async fn sync(&self) -> Synced {
        let synced = self.try_sync().await;
        assert!(
            synced.error.is_none() && synced.messages.is_empty(),
            "{synced:?}"
        );
        synced
    }

    /// One to a line.
    pub async fn problems(&self) -> String {
        let problems = self.feeds.problems(&self.user).await.unwrap();
        let texts: Vec<String> = problems.into_iter().map(|it| it.text).collect();
        texts.join("\n")
    }

    pub async fn change(&self, build: impl AsyncFnOnce(&mut Draft) -> ledger::Result<()>) {
        let mut draft = self.ledger.draft(&self.user).await.unwrap();
        build(&mut draft).await.unwrap();
        let changes = draft.finish();
        let applying = self.ledger.apply(self.user.id, &changes, Origin::Page);
        applying.await.unwrap();
    }

    /// Imports Checking's booked rows as a download would give them. Returns how many were new.
    pub async fn import_download(&self, account: &str, days_sooner: i64) -> usize {
        let file = self.download(Date::MIN, days_sooner);
        self.import(Some(account), "USD", &file).await
    }

    /// Checking's booked rows from a day on, each dated so much sooner.
    pub fn download(&self, since: Date, days_sooner: i64) -> String {
        let mut file = "Date,Description,Amount\n".to_owned();
        let mut world = self.banks.world();
        for row in world
            .account("Checking")
            .booked()
            .filter(|row| row.date >= since)
        {
            let date = ledger::add_days(row.date, -days_sooner);
            let amount = Money::new(row.cents, ledger::Currency::USD).decimal();
            file += &format!("{date},{},{amount}\n", row.text);
        }
        file
    }

    pub async fn import(&self, account: Option<&str>, currency: &str, file: &str) -> usize {
        let upload = Upload::new("download.csv", file.into());
        let options = Options {
            account: account.map(str::to_owned),
            currency: Some(currency.parse().unwrap()),
            positive_is: Some(PositiveIs::Income),
            ..Options::default()
        };
        let outcome = importer::import(&self.ledger, &self.user, &upload, &options, Origin::Cli);
        match outcome.await.unwrap() {
            Outcome::Ready(preview) => preview.report.added,
            Outcome::Needs(question) => panic!("{question:?}"),
        }
    }

    pub async fn transactions(&self) -> Vec<Transaction> {
        self.ledger.all(self.user.id).await.unwrap()
    }

    pub async fn rows(&self, sql: &str) -> Value {
        let reports = Reports::new(self.ledger.clone());
        json!(
            reports
                .query(&self.user, Query::new(sql))
                .await
                .unwrap()
                .rows
        )
    }

    /// The one that the bank's account of this name goes to.
    pub async fn account(&self, name: &str) -> AccountId {
        let connections = self.feeds.connections(self.user.id).await.unwrap();
        let links = connections.iter().flat_map(|it| &it.state.links);
        let mut named = links.filter(|link| link.identity.name.starts_with(name));
        named.find_map(|link| link.account()).unwrap()
    }

    pub async fn complete_through(&self, name: &str) -> Option<Date> {
        let id = self.account(name).await;
        let rows = self
            .rows(&format!(
                "SELECT complete_through FROM accounts WHERE id = {id}"
            ))
            .await;
        rows[0][0].as_str().map(|day| day.parse().unwrap())
    }

    /// Every account has the bank's booked rows and its balance, with nothing unexplained.
    pub async fn assert_equals_bank(&self) {
        let accounts = self.banks.world().accounts.clone();
        let stored = self.transactions().await;
        let expected: usize = accounts.iter().map(|it| it.booked().count()).sum();
        for account in &accounts {
            self.assert_equals(account, &stored).await;
        }
        assert_eq!(stored.len(), expected);
    }

    async fn assert_equals(&self, account: &BankAccount, stored: &[Transaction]) {
        let id = self.account(&account.name).await;
        let mut surplus = HashMap::<_, i32>::new();
        for row in stored.iter().filter(|row| row.account_id == id) {
            *surplus
                .entry((row.date, row.flow, &row.bank_text))
                .or_default() += 1;
        }
        for row in account.booked() {
            *surplus.entry((row.date, row.cents, &row.text)).or_default() -= 1;
        }
        surplus.retain(|_, count| *count != 0);
        assert!(
            surplus.is_empty(),
            "{} differs by {surplus:?}",
            account.name
        );

        let balance = format!(
            "SELECT CAST(ROUND(balance * 100) AS INTEGER), CAST(ROUND(unexplained * 100) AS INTEGER), \
             balance_known FROM accounts WHERE id = {id}"
        );
        let expected = json!([[account.balance_on(Date::MAX), 0, 1]]);
        assert_eq!(self.rows(&balance).await, expected, "{}", account.name);
    }
}

async fn start_server(
    database: &TestDatabase,
    banks: &Banks,
    clock: &Clock,
    key: &SecretKey,
) -> (Ledger, Feeds) {
    let store = database
        .open(&[ledger::MIGRATIONS, feeds::MIGRATIONS])
        .await;
    store.clock().set(clock.now());
    let endpoints = Endpoints {
        enable_banking: banks.enable_banking_url().parse().unwrap(),
        ecb: banks.ecb_url().parse().unwrap(),
    };
    let ledger = Ledger::new(store);
    (ledger.clone(), Feeds::new(ledger, key.clone(), endpoints))
}

#[track_caller]
pub fn assert_says(text: impl ToString, words: &str) {
    let text = text.to_string();
    assert!(text.contains(words), "no {words:?} in {text:?}");
}

/// The message of what must fail.
#[track_caller]
pub fn refusal<T>(result: feeds::Result<T>) -> String {
    result.err().expect("it is refused").to_string()
}
