//! The handle through which every user's ledger is reached.

use store::{Store, UserId};

use crate::catalog::Catalog;
use crate::error::Result;
use crate::money::Currency;
use crate::rows::{HomeCurrency, Row};
use crate::tables::{Reader, Revision, home_and_facts};

/// Each method works on the ledger of which `user` is a member. Cheap to clone.
#[derive(Clone)]
pub struct Ledger {
    store: Store,
}

/// The little that an assistant is told before each answer.
pub struct Notes {
    pub home: Currency,
    /// What the user asked it to remember, oldest first.
    pub facts: Vec<String>,
}

impl Ledger {
    pub fn new(store: Store) -> Self {
        Self { store }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The ledger at one revision. It holds a connection, so drop it soon.
    pub async fn read(&self, user: UserId) -> Result<Reader<'static>> {
        Reader::snapshot(&self.store, user).await
    }

    /// The ledger that the user had before they joined their present one, if they had used it.
    pub async fn read_set_aside(&self, user: UserId) -> Result<Option<Reader<'static>>> {
        Reader::set_aside(&self.store, user).await
    }

    pub async fn revision(&self, user: UserId) -> Result<Revision> {
        Ok(Reader::pooled(&self.store, user).await?.revision())
    }

    pub async fn catalog(&self, user: UserId) -> Result<Catalog> {
        self.read(user).await?.catalog().await
    }

    /// All rows of one kind, in id order.
    pub async fn all<R: Row>(&self, user: UserId) -> Result<Vec<R>> {
        Reader::pooled(&self.store, user).await?.all().await
    }

    /// Those of the rows that exist.
    pub async fn by_ids<R: Row>(&self, user: UserId, ids: &[R::Id]) -> Result<Vec<R>> {
        Reader::pooled(&self.store, user).await?.by_ids(ids).await
    }

    pub async fn notes(&self, user: UserId) -> Result<Notes> {
        let (home, facts) = home_and_facts(&self.store, user).await?;
        Ok(Notes {
            home: home.unwrap_or(HomeCurrency::DEFAULT),
            facts,
        })
    }
}
