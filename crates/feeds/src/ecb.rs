//! The European Central Bank's reference rates. They are a connection with no secret and no
//! accounts, so nothing is fetched until a user turns them on.

use importer::Upload;
use ledger::{Origin, days_between};
use reqwest::Method;
use store::User;

use crate::connection::{Connection, Provider, State};
use crate::error::{Error, Result, retrying};
use crate::http::{Answer, Reach};
use crate::quota::Quota;
use crate::service::Feeds;
use crate::sync::Synced;

/// The ECB states no quota. It publishes once on each working day.
const REQUESTS_A_DAY: usize = 24;
/// Longer than the break at Easter.
const STALE_DAYS: i64 = 7;

impl Feeds {
    pub async fn turn_on_rates(&self, user: &User) -> Result<Connection> {
        let connections = self.connections(user.id).await?;
        if connections.iter().any(|it| it.provider == Provider::Ecb) {
            return Err(Error::refused("This ledger gets the ECB's rates already."));
        }
        self.check_may_connect(user.id, None).await?;
        self.add_connection(user.id, Provider::Ecb, "", State::default())
            .await
    }

    /// It reads the whole history each time. So the ECB learns nothing of the ledger, and an older
    /// statement or a new currency gets its rates at the next sync.
    pub(crate) async fn sync_rates(&self, user: &User, connection: &Connection) -> Result<Synced> {
        let quota = Quota {
            store: self.store(),
            connection,
            limit: REQUESTS_A_DAY,
        };
        quota.take("").await?;
        let url = self.endpoints.ecb.clone();
        let request = self.http.request(Reach::Private, Method::GET, url)?;
        let answer = Answer::to(request, Provider::Ecb).await?.successful()?;
        if !statements::is_ecb_rates(&answer.body) {
            return Err(answer.unreadable());
        }
        let file = Upload::new(Provider::Ecb.label(), answer.body);
        retrying(|| self.import_rates(user, connection, &file)).await
    }

    async fn import_rates(
        &self,
        user: &User,
        connection: &Connection,
        file: &Upload,
    ) -> Result<Synced> {
        let mut connection = self.reload(connection).await?;
        let mut preview = importer::preview_needed_rates(&self.ledger, user, file).await?;
        let mut synced = Synced {
            rates: preview.report.rates,
            ..Synced::of(&connection)
        };
        preview.changes.summary = synced.summary();

        let today = user.today(self.store().clock());
        let last_day = preview.report.last_date;
        let stale_since = last_day.filter(|&day| days_between(day, today) > STALE_DAYS);
        synced.messages.extend(stale_since.map(|day| {
            format!("Its latest rates are of {day}. Type newer ones in Settings > Rates.")
        }));
        connection.state.messages.clone_from(&synced.messages);

        let mut tx = self.begin_for(&connection).await?;
        if !preview.changes.is_empty() {
            let applied = preview.apply_in(&self.ledger, &mut tx, user.id, Origin::Sync);
            synced.change = Some(applied.await?.id);
        }
        self.finish_sync(tx, &mut connection, true).await?;
        Ok(synced)
    }
}
