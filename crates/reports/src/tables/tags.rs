//! The `tags` table: one row for each tag of each row of `transactions`.

use ledger::Tags;

use super::cells::text;
use super::column::Column;
use super::table::{DerivedTable, QueryTable, Rows};
use crate::source::{Source, text_at};

pub(super) const TAGS: DerivedTable = DerivedTable {
    table: QueryTable {
        name: "tags",
        singular: "tag",
        stored: "stored_tags",
        columns: &[
            Column::integer("id").means("of a row in transactions, which may have several tags"),
            Column::label("tag"),
        ],
    },
    rows: tags,
};

fn tags(source: &Source) -> Rows {
    let sql = "SELECT id, tags FROM entries WHERE length(tags) > 0";
    let mut statement = source.connection.prepare(sql)?;
    let mut tagged = statement.query([])?;
    let mut rows = Vec::new();
    while let Some(entry) = tagged.next()? {
        let id: i64 = entry.get(0)?;
        for tag in Tags::parse(text_at(entry, 1)?).iter() {
            rows.push(vec![id.into(), text(tag)]);
        }
    }
    Ok(rows)
}
