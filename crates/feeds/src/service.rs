//! The handle through which connections are made, found and ended.

use std::sync::Arc;

use ledger::{Ledger, LedgerId};
use store::{SecretKey, Store, Tx, User, UserId};
use url::Url;

use crate::connection::{Connection, Provider, State};
use crate::error::{Error, Result, retrying};
use crate::http::Http;
use crate::schedule::{DAY_MS, SOON_MS};
use crate::storage;

const MAX_CONNECTIONS: usize = 30;

/// Where the providers with one address are. SimpleFIN's comes with each token.
#[derive(Clone)]
pub struct Endpoints {
    pub enable_banking: Url,
    /// The file of all the ECB's rates.
    pub ecb: Url,
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Feeds {
    pub(crate) ledger: Ledger,
    pub(crate) http: Arc<Http>,
    pub(crate) endpoints: Endpoints,
    secret_key: SecretKey,
}

impl Feeds {
    pub fn new(ledger: Ledger, secret_key: SecretKey, endpoints: Endpoints) -> Self {
        Self {
            ledger,
            http: Arc::default(),
            endpoints,
            secret_key,
        }
    }

    /// Those that feed the user's ledger, whichever member made them.
    pub async fn connections(&self, user: UserId) -> Result<Vec<Connection>> {
        storage::of_ledger(self.store(), self.ledger_of(user).await?).await
    }

    /// The user's own that feed a ledger which they have set aside.
    pub async fn paused_connections(&self, user: UserId) -> Result<Vec<Connection>> {
        let ledger = self.ledger_of(user).await?;
        let mut connections = storage::of_user(self.store(), user).await?;
        connections.retain(|connection| connection.ledger != ledger);
        Ok(connections)
    }

    /// One of the user's own that is not paused.
    pub async fn connection(&self, user: UserId, id: i64) -> Result<Connection> {
        let connection = storage::find(self.store(), user, id).await?;
        self.check_not_paused(&connection).await?;
        Ok(connection)
    }

    /// Deletes its secret. The rows that it brought stay.
    pub async fn disconnect(&self, user: &User, id: i64) -> Result<Connection> {
        let connection = storage::find(self.store(), user.id, id).await?;
        let mut tx = self.store().begin().await?;
        storage::delete(&mut tx, id).await?;
        tx.commit().await?;
        if connection.provider == Provider::EnableBanking {
            self.end_session(&connection).await;
        }
        Ok(connection)
    }

    pub(crate) fn store(&self) -> &Store {
        self.ledger.store()
    }

    /// Call it before using up a token that works only once.
    pub(crate) async fn check_may_connect(
        &self,
        user: UserId,
        replaced: Option<i64>,
    ) -> Result<()> {
        if let Some(id) = replaced {
            self.connection(user, id).await?;
        } else if storage::of_user(self.store(), user).await?.len() >= MAX_CONNECTIONS {
            return Err(Error::Refused(format!(
                "You can have {MAX_CONNECTIONS} connections. Disconnect one first."
            )));
        }
        Ok(())
    }

    pub(crate) async fn add_connection(
        &self,
        user: UserId,
        provider: Provider,
        secret: &str,
        state: State,
    ) -> Result<Connection> {
        // Locking a ledger creates it, and a new user has none yet.
        let mut tx = self.store().begin().await?;
        self.ledger.lock_in(&mut tx, user).await?;
        tx.commit().await?;

        let id = store::ordered_id();
        let connection = Connection {
            id,
            user,
            ledger: self.ledger_of(user).await?,
            provider,
            state,
            sealed: self.seal(secret, &purpose(user, id)),
            version: 0,
        };
        let mut tx = self.begin_for(&connection).await?;
        storage::insert(&mut tx, &connection, self.now_ms() + DAY_MS).await?;
        tx.commit().await?;
        Ok(connection)
    }

    /// It keeps its links, and is due soon.
    pub(crate) async fn replace_secret(
        &self,
        user: UserId,
        id: i64,
        secret: &str,
        expires_at: Option<jiff::Timestamp>,
    ) -> Result<Connection> {
        retrying(|| async move {
            let mut connection = self.connection(user, id).await?;
            connection.sealed = self.seal(secret, &purpose(user, id));
            connection.state.expires_at = expires_at;
            connection.state.failure = None;
            connection.state.messages.clear();
            let mut tx = self.begin_for(&connection).await?;
            storage::save(&mut tx, &mut connection).await?;
            storage::set_due(&mut tx, id, self.now_ms() + SOON_MS).await?;
            tx.commit().await?;
            Ok(connection)
        })
        .await
    }

    pub(crate) fn secret_of(&self, connection: &Connection) -> Result<String> {
        let purpose = purpose(connection.user, connection.id);
        self.open(&connection.sealed, &purpose).ok_or_else(|| {
            Error::refused(
                "It was stored under another secret key, so it cannot be used. Reconnect, or give \
                 the server its earlier BURSAR_SECRET_KEY or secret.key.",
            )
        })
    }

    pub(crate) fn seal(&self, secret: &str, purpose: &str) -> Vec<u8> {
        self.secret_key.seal(secret, purpose)
    }

    pub(crate) fn open(&self, sealed: &[u8], purpose: &str) -> Option<String> {
        self.secret_key.open(sealed, purpose)
    }

    /// As it is now. What was fetched with a secret that has been replaced no longer counts.
    pub(crate) async fn reload(&self, connection: &Connection) -> Result<Connection> {
        let now = self.connection(connection.user, connection.id).await?;
        if now.sealed == connection.sealed {
            Ok(now)
        } else {
            Err(Error::Changed)
        }
    }

    /// A transaction during which the connection's user stays a member of its ledger.
    pub(crate) async fn begin_for(&self, connection: &Connection) -> Result<Tx> {
        let mut tx = self.store().begin().await?;
        self.ledger.lock_in(&mut tx, connection.user).await?;
        self.check_not_paused(connection).await?;
        Ok(tx)
    }

    pub(crate) fn now_ms(&self) -> i64 {
        self.store().clock().now_ms()
    }

    pub(crate) async fn ledger_of(&self, user: UserId) -> Result<LedgerId> {
        Ok(self.ledger.revision(user).await?.ledger)
    }

    async fn check_not_paused(&self, connection: &Connection) -> Result<()> {
        if self.ledger_of(connection.user).await? == connection.ledger {
            Ok(())
        } else {
            Err(Error::NotFound)
        }
    }
}

/// Ties a sealed secret to its user and connection.
fn purpose(user: UserId, id: i64) -> String {
    format!("connection {} {id}", user.0)
}
