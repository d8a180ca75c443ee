//! One user's empty ledger, and its reports.

use jiff::civil::Date;
use ledger::{ChangeSet, Draft, Ledger, Money, NewTransaction, Origin, TransactionType};
use reports::{Error, Query, QueryError, QueryResult, Reports, Snapshot};
use serde_json::{Value, json};
use store::User;
use testkit::TestDatabase;

pub struct Books {
    pub reports: Reports,
    pub user: User,
    _database: TestDatabase,
}

impl Books {
    pub async fn new() -> Self {
        let database = TestDatabase::new().await;
        let store = database.open(&[ledger::MIGRATIONS]).await;
        Self {
            user: store.owner().await.unwrap(),
            reports: Reports::new(Ledger::new(store)),
            _database: database,
        }
    }

    pub fn ledger(&self) -> &Ledger {
        self.reports.ledger()
    }

    pub async fn apply(&self, changes: &ChangeSet) {
        let applying = self.ledger().apply(self.user.id, changes, Origin::Page);
        applying.await.unwrap();
    }

    pub async fn change<T>(&self, build: impl AsyncFnOnce(&mut Draft) -> ledger::Result<T>) -> T {
        let mut draft = self.ledger().draft(&self.user).await.unwrap();
        let built = build(&mut draft).await.unwrap();
        self.apply(&draft.finish()).await;
        built
    }

    pub async fn log(&self, new: NewTransaction) -> ledger::TransactionId {
        self.change(async |draft| draft.log(&new)).await
    }

    /// Sets the clock to that day.
    pub async fn on(&self, today: &str) -> Snapshot {
        let noon = format!("{today}T12:00Z").parse().unwrap();
        self.ledger().store().clock().set(noon);
        self.snapshot().await
    }

    pub async fn snapshot(&self) -> Snapshot {
        self.reports.snapshot(&self.user).await.unwrap()
    }

    pub async fn query(&self, query: Query) -> reports::Result<QueryResult> {
        self.reports.query(&self.user, query).await
    }

    pub async fn rows(&self, sql: &str) -> Value {
        json!(self.query(Query::new(sql)).await.unwrap().rows)
    }

    pub async fn refusal(&self, sql: &str) -> QueryError {
        match self.query(Query::new(sql)).await {
            Err(Error::Query(error)) => error,
            other => panic!("{sql} gave {other:?}"),
        }
    }
}

pub fn day(text: &str) -> Date {
    text.parse().unwrap()
}

/// `12.50`, in dollars, or `1800 JPY`.
pub fn money(text: &str) -> Money {
    let (amount, code) = text.split_once(' ').unwrap_or((text, "USD"));
    Money::parse(amount, code.parse().unwrap()).unwrap()
}

pub fn spent(amount: &str, category: &str) -> NewTransaction {
    let mut expense = NewTransaction::new(money(amount), TransactionType::Expense);
    expense.category = category.into();
    expense.date = Some(day("2026-03-10"));
    expense
}
