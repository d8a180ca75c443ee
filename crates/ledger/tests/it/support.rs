//! One user's empty ledger, and short ways to write what goes in it.

use jiff::civil::Date;
use ledger::*;
use reports::{Query, Reports};
use serde_json::{Value, json};
use store::User;
use testkit::TestDatabase;

pub const TOTAL: &str = "SELECT COUNT(*), SUM(amount) FROM transactions";

pub struct Books {
    pub database: TestDatabase,
    pub ledger: Ledger,
    pub reports: Reports,
    pub user: User,
}

impl Books {
    pub async fn new() -> Self {
        let database = TestDatabase::new().await;
        let store = database.open(&[ledger::MIGRATIONS]).await;
        let user = store.owner().await.unwrap();
        let ledger = Ledger::new(store);
        Self {
            database,
            reports: Reports::new(ledger.clone()),
            ledger,
            user,
        }
    }

    pub async fn draft(&self) -> Draft {
        self.ledger.draft(&self.user).await.unwrap()
    }

    pub async fn read(&self) -> Reader<'static> {
        self.ledger.read(self.user.id).await.unwrap()
    }

    pub async fn apply(&self, changes: &ChangeSet) -> Result<Applied> {
        self.ledger.apply(self.user.id, changes, Origin::Page).await
    }

    /// What `build` would change.
    pub async fn preview<T>(&self, build: impl AsyncFnOnce(&mut Draft) -> Result<T>) -> ChangeSet {
        let mut draft = self.draft().await;
        build(&mut draft).await.unwrap();
        draft.finish()
    }

    pub async fn change<T>(&self, build: impl AsyncFnOnce(&mut Draft) -> Result<T>) -> ChangeId {
        let changes = self.preview(build).await;
        self.apply(&changes).await.unwrap().id
    }

    pub async fn log(&self, new: NewTransaction) -> TransactionId {
        let mut draft = self.draft().await;
        let id = draft.log(&new).unwrap();
        self.apply(&draft.finish()).await.unwrap();
        id
    }

    pub async fn undo(&self, change: ChangeId) -> Result<Applied> {
        self.ledger.undo(self.user.id, change, Origin::Page).await
    }

    pub async fn undo_latest(&self) -> Result<Applied> {
        self.ledger.undo_latest(self.user.id, Origin::Cli).await
    }

    pub async fn rows(&self, sql: &str) -> Value {
        let result = self.reports.query(&self.user, Query::new(sql)).await;
        json!(result.unwrap().rows)
    }

    /// Every row of every table.
    pub async fn state(&self) -> ChangeSet {
        self.read().await.everything().await.unwrap()
    }
}

pub fn currency(code: &str) -> Currency {
    code.parse().unwrap()
}

pub fn money(amount: &str, code: &str) -> Money {
    Money::parse(amount, currency(code)).unwrap()
}

pub fn day(text: &str) -> Date {
    text.parse().unwrap()
}

pub fn spent(amount: &str, category: &str) -> NewTransaction {
    spent_in("USD", amount, category)
}

pub fn spent_in(code: &str, amount: &str, category: &str) -> NewTransaction {
    NewTransaction {
        category: category.into(),
        date: Some(day("2026-03-10")),
        ..NewTransaction::new(money(amount, code), TransactionType::Expense)
    }
}

pub fn part(amount: &str, category: &str) -> NewPart {
    NewPart {
        amount: Some(money(amount, "USD")),
        category: category.into(),
        ..NewPart::default()
    }
}

pub fn budget<'a>(category: &'a str, month: &str, amount: Money) -> BudgetEdit<'a> {
    BudgetEdit {
        category,
        month: month.parse().unwrap(),
        amount,
        rollover: Some(true),
        only_this_month: false,
    }
}

pub fn transfer(from: &str, sent: Money, to: &str, received: Money) -> NewTransfer {
    let side = |account: &str, amount| TransferSide {
        account: account.into(),
        amount: Some(amount),
    };
    NewTransfer {
        from: side(from, sent),
        to: side(to, received),
        payee: String::new(),
        note: String::new(),
        date: Some(day("2026-03-10")),
    }
}
