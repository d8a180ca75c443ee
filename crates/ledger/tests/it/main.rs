mod changes;
mod drafts;
mod money;
mod properties;
mod sample;

use ledger::*;
use serde_json::{Value, json};
use store::User;
use testkit::TestDatabase;

struct Books {
    database: TestDatabase,
    ledger: Ledger,
    user: User,
}

impl Books {
    async fn new() -> Self {
        let database = TestDatabase::new().await;
        let store = database.open(&[ledger::MIGRATIONS]).await;
        let user = store.owner().await.unwrap();
        Self {
            database,
            ledger: Ledger::new(store),
            user,
        }
    }

    async fn draft(&self) -> Draft {
        self.ledger.draft(&self.user).await.unwrap()
    }

    async fn apply(&self, changes: &ChangeSet) -> Result<Applied> {
        self.ledger.apply(self.user.id, changes, Origin::Page).await
    }

    /// Returns the change's id.
    async fn change(&self, build: impl AsyncFnOnce(&mut Draft) -> Result<()>) -> i64 {
        let mut draft = self.draft().await;
        build(&mut draft).await.unwrap();
        self.apply(&draft.finish()).await.unwrap().id
    }

    /// Returns the transaction's id.
    async fn log(&self, new: NewTransaction) -> i64 {
        let mut draft = self.draft().await;
        let id = draft.log(&new).unwrap();
        self.apply(&draft.finish()).await.unwrap();
        id
    }

    async fn undo(&self, change: i64) -> Result<Applied> {
        self.ledger.undo(self.user.id, change, Origin::Page).await
    }

    async fn undo_latest(&self) -> Result<Applied> {
        self.ledger.undo_latest(self.user.id, Origin::Cli).await
    }

    async fn rows(&self, sql: &str) -> Value {
        json!(
            self.ledger
                .query(&self.user, Query::new(sql))
                .await
                .unwrap()
                .rows
        )
    }

    async fn refusal(&self, sql: &str) -> QueryError {
        match self.ledger.query(&self.user, Query::new(sql)).await {
            Err(Error::Query(error)) => error,
            other => panic!("{sql} gave {other:?}"),
        }
    }

    async fn state(&self) -> (Catalog, Vec<Transaction>, Vec<Rate>, Vec<Import>) {
        let (ledger, user) = (&self.ledger, self.user.id);
        let catalog = ledger.catalog(user).await.unwrap();
        (
            catalog,
            ledger.all(user).await.unwrap(),
            ledger.all(user).await.unwrap(),
            ledger.all(user).await.unwrap(),
        )
    }
}

fn currency(code: &str) -> Currency {
    code.parse().unwrap()
}

fn day(text: &str) -> jiff::civil::Date {
    text.parse().unwrap()
}

fn spent(amount: &str, category: &str) -> NewTransaction {
    let date = Some(day("2026-03-10"));
    NewTransaction {
        amount: amount.into(),
        category: Some(category.into()),
        date,
        ..Default::default()
    }
}

fn spent_in(code: &str, amount: &str, category: &str) -> NewTransaction {
    NewTransaction {
        currency: Some(currency(code)),
        ..spent(amount, category)
    }
}

fn part(amount: &str, category: &str) -> NewPart {
    NewPart {
        amount: amount.into(),
        category: Some(category.into()),
        note: None,
    }
}
