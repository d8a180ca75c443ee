//! The tags that are in use.

use ledger::Tags;
use store::User;

use crate::error::Result;
use crate::reports::Reports;
use crate::source::Source;

impl Reports {
    pub async fn tags(&self, user: &User) -> Result<Tags> {
        let snapshot = self.snapshot(user).await?;
        snapshot.run(|snapshot| snapshot.read(tags_in_use)).await?
    }
}

pub(crate) fn tags_in_use(source: &Source) -> rusqlite::Result<Tags> {
    let tags = source.memoized(|| {
        let sql = "SELECT DISTINCT tags FROM entries WHERE length(tags) > 0";
        let mut statement = source.connection.prepare(sql)?;
        let lists = statement.query_map([], |row| row.get::<_, String>(0))?;
        lists.collect::<rusqlite::Result<Tags>>()
    })?;
    Ok(Tags::clone(&tags))
}
