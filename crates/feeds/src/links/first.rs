//! A new connection's first list of accounts.

use store::User;

use crate::connection::{Connection, Linking, Provider, State};
use crate::error::{Result, retrying};
use crate::service::Feeds;
use crate::storage;

impl Feeds {
    /// What gave the `secret` works once, so it is stored before anything else can go wrong. If
    /// the listing then fails, the connection is kept, and has the failure.
    pub(crate) async fn connect(
        &self,
        user: &User,
        provider: Provider,
        secret: &str,
        state: State,
    ) -> Result<Connection> {
        let connection = self
            .add_connection(user.id, provider, secret, state)
            .await?;
        if let Err(error) = self.list_accounts(user, &connection).await {
            self.note_failure(&connection, &error).await;
        }
        self.connection(user.id, connection.id).await
    }

    async fn list_accounts(&self, user: &User, connection: &Connection) -> Result<()> {
        let nothing = self.nothing_wanted(user);
        let fetched = &self.fetch(user, connection, &nothing).await?;
        self.update_links(user, connection, fetched).await?;
        retrying(|| async move {
            let mut connection = self.reload(connection).await?;
            connection.state.messages.clone_from(&fetched.messages);
            let mut tx = self.store().begin().await?;
            storage::save(&mut tx, &mut connection).await?;
            if connection.state.linking == Linking::Automatic {
                storage::set_due(&mut tx, connection.id, self.now_ms()).await?;
            }
            Ok(tx.commit().await?)
        })
        .await
    }
}
