//! The names that rows have as their member.

use ledger::text::compare_folded;
use store::User;

use crate::error::Result;
use crate::reports::Reports;
use crate::source::Source;

struct Members(Vec<String>);

impl Reports {
    /// In alphabetical order, and in one spelling each.
    pub async fn row_members(&self, user: &User) -> Result<Vec<String>> {
        let snapshot = self.snapshot(user).await?;
        snapshot.run(|snapshot| snapshot.read(row_members)).await?
    }
}

pub(crate) fn row_members(source: &Source) -> rusqlite::Result<Vec<String>> {
    let members = source.memoized(|| {
        let sql = "SELECT DISTINCT member FROM entries WHERE length(member) > 0";
        let mut statement = source.connection.prepare(sql)?;
        let names = statement.query_map([], |row| row.get(0))?;
        let mut names = names.collect::<rusqlite::Result<Vec<String>>>()?;
        names.sort_by(|a, b| compare_folded(a, b));
        Ok(Members(names))
    })?;
    Ok(members.0.clone())
}
