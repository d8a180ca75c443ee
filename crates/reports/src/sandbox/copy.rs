//! The SQLite database of one sandbox: building it and patching it.

use std::collections::HashMap;

use jiff::civil::Date;
use rusqlite::config::DbConfig;
use rusqlite::limits::Limit;
use rusqlite::{Connection, Statement, params};

use super::functions;
use super::tables::{self, ENTRIES};
use crate::insights::Kept;
use ledger::{Catalog, ChangeSet, Edit, Money, RateTable, Row, Transaction, TransactionType};

/// The longest text or blob that a query may make.
pub(super) const MAX_VALUE_BYTES: i32 = 256 << 10;
const MAX_COLUMNS: i32 = 100;

/// The first three make totals by category or month a scan of one index. The statistics are fixed
/// so that a query has the same plan in every ledger.
const INDEXES: &str = "
    CREATE INDEX by_category ON entries (type, category, date, month, amount, amount_minor);
    CREATE INDEX by_month ON entries (type, month, amount, amount_minor, flow);
    CREATE INDEX by_category_id ON entries (category_id, type, amount_minor);
    CREATE UNIQUE INDEX category_names ON stored_categories (name);
    CREATE INDEX by_date ON entries (date);
    CREATE INDEX by_type_and_date ON entries (type, date);
    CREATE INDEX unconverted ON entries (original_currency) WHERE amount IS NULL;
    ANALYZE sqlite_schema;
    INSERT INTO sqlite_stat1 VALUES
        ('entries', 'by_category', '100000 100000 3000 4 4 1 1'),
        ('entries', 'by_month', '100000 100000 1000 2 2 2'),
        ('entries', 'by_category_id', '100000 3000 3000 2'),
        ('stored_categories', 'category_names', '30 1'),
        ('entries', 'by_type_and_date', '100000 100000 40'),
        ('entries', 'by_date', '100000 40'),
        ('entries', 'unconverted', '100 50');
    ANALYZE sqlite_schema;";

pub(super) struct LedgerCopy {
    pub connection: Connection,
    pub transaction_count: usize,
    /// The derived tables that are filled, and for which day.
    pub filled: HashMap<&'static str, Date>,
    pub kept: Kept,
    names_are_ascii: bool,
    has_unconverted: bool,
}

impl LedgerCopy {
    pub fn build(
        catalog: &Catalog,
        rates: &RateTable,
        transactions: impl IntoIterator<Item = Transaction>,
    ) -> rusqlite::Result<Self> {
        let connection = Connection::open_in_memory()?;
        connection.execute_batch("PRAGMA temp_store = FILE; PRAGMA journal_mode = OFF")?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
        functions::register(&connection)?;
        let names_are_ascii = names_are_ascii(catalog);
        connection.execute_batch(&tables::schema(names_are_ascii))?;
        let mut copy = Self {
            connection,
            transaction_count: 0,
            filled: HashMap::new(),
            kept: Kept::default(),
            names_are_ascii,
            has_unconverted: false,
        };
        copy.connection.execute_batch("BEGIN")?;
        let mut insert = copy.insert_statement()?;
        let mut count = 0;
        for transaction in transactions {
            insert_entries(&mut insert, catalog, rates, &transaction)?;
            count += 1;
        }
        drop(insert);
        copy.transaction_count = count;
        // Sorting for the indexes may use more threads; a query may not.
        copy.connection
            .set_limit(Limit::SQLITE_LIMIT_WORKER_THREADS, 2)?;
        copy.connection.execute_batch(INDEXES)?;
        copy.connection
            .set_limit(Limit::SQLITE_LIMIT_WORKER_THREADS, 0)?;
        copy.connection.execute_batch("COMMIT")?;
        copy.guard_unconverted()?;
        copy.connection
            .set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
        copy.connection
            .set_limit(Limit::SQLITE_LIMIT_COLUMN, MAX_COLUMNS)?;
        copy.connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        copy.connection.pragma_update(None, "query_only", true)?;
        Ok(copy)
    }

    /// `catalog` already includes `changes`. False if they call for a rebuild.
    pub fn patch(
        &mut self,
        catalog: &Catalog,
        rates: &RateTable,
        changes: &ChangeSet,
    ) -> rusqlite::Result<bool> {
        fn renames<R: Row>(edits: &[Edit<R>], name: fn(&R) -> &str) -> bool {
            edits.iter().any(|edit| {
                edit.before
                    .as_deref()
                    .is_some_and(|old| name(old) != name(edit.row()))
            })
        }
        if !changes.rates.is_empty()
            || !changes.home_currencies.is_empty()
            || renames(&changes.accounts, |account| &account.name)
            || renames(&changes.categories, |category| &category.name)
            || names_are_ascii(catalog) != self.names_are_ascii
        {
            return Ok(false);
        }
        self.filled.clear();
        if !changes.transactions.is_empty() || !changes.accounts.is_empty() {
            self.kept = Kept::default();
        }
        self.writing(|copy| {
            for before in changes
                .transactions
                .iter()
                .filter_map(|edit| edit.before.as_ref())
            {
                for id in before.parts.iter().map(|part| part.id).chain([before.id]) {
                    copy.connection
                        .execute("DELETE FROM entries WHERE id = ?", [id.0])?;
                }
                copy.transaction_count -= 1;
            }
            let afters: Vec<_> = ledger::afters(&changes.transactions).collect();
            copy.transaction_count += afters.len();
            let mut insert = copy.insert_statement()?;
            afters
                .iter()
                .try_for_each(|after| insert_entries(&mut insert, catalog, rates, after))?;
            drop(insert);
            copy.guard_unconverted()
        })?;
        Ok(true)
    }

    /// Lifts `query_only` for the length of `work`.
    pub fn writing(
        &mut self,
        work: impl FnOnce(&mut Self) -> rusqlite::Result<()>,
    ) -> rusqlite::Result<()> {
        self.connection
            .execute_batch("PRAGMA query_only = OFF; BEGIN")?;
        let outcome = work(self);
        self.connection
            .execute_batch("COMMIT; PRAGMA query_only = ON")
            .and(outcome)
    }

    pub fn bytes(&self) -> rusqlite::Result<usize> {
        let pragma = |name| {
            self.connection
                .pragma_query_value(None, name, |row| row.get::<_, u32>(0))
        };
        Ok(pragma("page_count")? as usize * pragma("page_size")? as usize)
    }

    fn insert_statement(&self) -> rusqlite::Result<Statement<'_>> {
        let places = vec!["?"; ENTRIES.stored_columns().count()].join(",");
        self.connection
            .prepare(&format!("INSERT INTO entries VALUES ({places})"))
    }

    /// Only a ledger with a missing rate pays for the check on each amount.
    fn guard_unconverted(&mut self) -> rusqlite::Result<()> {
        let any =
            "SELECT EXISTS (SELECT 1 FROM entries INDEXED BY unconverted WHERE amount IS NULL)";
        let has_unconverted = self.connection.query_row(any, [], |row| row.get(0))?;
        if has_unconverted != std::mem::replace(&mut self.has_unconverted, has_unconverted) {
            self.connection
                .execute_batch(&ENTRIES.views(has_unconverted))?;
        }
        Ok(())
    }
}

/// If so, SQLite's own collation is right for them, and faster.
fn names_are_ascii(catalog: &Catalog) -> bool {
    catalog
        .accounts
        .iter()
        .all(|account| account.name.is_ascii())
        && catalog
            .categories
            .iter()
            .all(|category| category.name.is_ascii())
}

/// One entry for the transaction, or one for each of its parts.
fn insert_entries(
    insert: &mut Statement,
    catalog: &Catalog,
    rates: &RateTable,
    row: &Transaction,
) -> rusqlite::Result<()> {
    let home = catalog.home();
    let date = row.date.to_string();
    let convert = |minor| {
        rates
            .convert(Money::new(minor, row.currency), home, row.date)
            .map(|money| money.minor)
    };
    // Converting running totals makes the parts sum to the converted whole.
    let (mut original_so_far, mut home_so_far) = (0, Some(0));
    let mut entry =
        |id: i64, flow: i64, kind: TransactionType, category_id: Option<i64>, note: &str| {
            original_so_far += flow;
            let previous = std::mem::replace(&mut home_so_far, convert(original_so_far));
            let home_flow = home_so_far
                .zip(previous)
                .map(|(now, previous)| now - previous);
            let amount = home_flow.map(|flow| flow * kind.sign());
            let major = |minor: Option<i64>| minor.map(|minor| Money::new(minor, home).to_major());
            let values = params![
                id,
                row.id.0,
                date,
                &date[..7],
                catalog.account_name(row.account_id),
                row.payee,
                if note.is_empty() { &row.note } else { note },
                catalog.category_name(category_id.map(Into::into)),
                category_id.unwrap_or(0),
                kind.as_str(),
                major(amount),
                amount,
                major(home_flow),
                Money::new(flow * kind.sign(), row.currency).to_major(),
                row.currency.code(),
                row.account_id.0,
                flow,
                row.bank_text,
                row.counterpart_id.map(|id| id.0),
                row.file_id,
            ];
            insert.execute(values).map(drop)
        };
    if row.parts.is_empty() {
        return entry(
            row.id.0,
            row.flow,
            row.kind,
            row.category_id.map(|id| id.0),
            "",
        );
    }
    row.parts.iter().try_for_each(|part| {
        entry(
            part.id.0,
            part.flow,
            part.kind,
            part.category_id.map(|id| id.0),
            &part.note,
        )
    })
}
