//! Reading what a format needs, and writing it off the async threads.

use ledger::Reader;
use store::{Store, User};
use tokio::task::spawn_blocking;

use super::books::Books;
use super::format::Format;
use super::{journal, json, table};
use crate::error::Result;
use crate::reports::Reports;

impl Reports {
    /// The ledger at one revision.
    pub async fn export(&self, user: &User, format: Format) -> Result<Vec<u8>> {
        let reader = self.ledger().read(user.id).await?;
        self.export_from(reader, user, format).await
    }

    /// The ledger that the user set aside when they joined another. `None` if there is none.
    pub async fn export_set_aside(&self, user: &User, format: Format) -> Result<Option<Vec<u8>>> {
        match self.ledger().read_set_aside(user.id).await? {
            Some(reader) => Ok(Some(self.export_from(reader, user, format).await?)),
            None => Ok(None),
        }
    }

    async fn export_from(
        &self,
        reader: Reader<'static>,
        user: &User,
        format: Format,
    ) -> Result<Vec<u8>> {
        match format {
            Format::Json => write_everything(reader, self.ledger().store()).await,
            Format::Csv => write_books(reader, table::write).await,
            Format::Journal => {
                let today = user.today(self.ledger().store().clock());
                write_books(reader, move |books| {
                    journal::write(books, today).into_bytes()
                })
                .await
            }
        }
    }
}

async fn write_everything(mut reader: Reader<'static>, store: &Store) -> Result<Vec<u8>> {
    let everything = reader.everything().await?;
    let activity = reader.activity(None, usize::MAX).await?;
    drop(reader);
    let names = store.user_names().await.map_err(ledger::Error::from)?;
    Ok(spawn_blocking(move || json::write(everything, activity, &names)).await?)
}

async fn write_books(
    mut reader: Reader<'static>,
    write: impl FnOnce(&Books) -> Vec<u8> + Send + 'static,
) -> Result<Vec<u8>> {
    let catalog = reader.catalog().await?;
    let rates = reader.all().await?;
    let transactions = reader.all().await?;
    drop(reader);
    Ok(spawn_blocking(move || write(&Books::new(catalog, rates, transactions))).await?)
}
