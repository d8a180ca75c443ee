//! The little that an assistant is told about a user before each answer.

use store::UserId;

use crate::{Currency, Ledger, Result};

impl Ledger {
    /// The home currency and the remembered facts, oldest first, in one small query.
    pub async fn home_and_facts(&self, user: UserId) -> Result<(Currency, Vec<String>)> {
        let select = sqlx::query_as::<_, (i64, String)>(
            "SELECT id, currency FROM home_currencies WHERE user_id = $1 \
             UNION ALL SELECT id, fact FROM memories WHERE user_id = $1 ORDER BY id",
        );
        let mut rows = select
            .bind(user.0)
            .fetch_all(self.store.reader())
            .await?
            .into_iter()
            .peekable();
        // The home currency's id is always 0.
        let home = rows
            .next_if(|(id, _)| *id == 0)
            .map(|(_, code)| code.parse())
            .transpose()?;
        Ok((
            home.unwrap_or(Currency::USD),
            rows.map(|(_, fact)| fact).collect(),
        ))
    }
}
