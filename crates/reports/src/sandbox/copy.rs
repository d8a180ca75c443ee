//! The SQLite database of one sandbox: building it and patching it.

use std::collections::HashMap;

use jiff::civil::Date;
use ledger::{Account, Catalog, ChangeSet, Edit, RateTable, Row, Transaction};
use rusqlite::config::DbConfig;
use rusqlite::limits::Limit;
use rusqlite::{Connection, MAIN_DB};

use super::functions;
use super::watch::Watch;
use crate::query::MAX_VALUE_BYTES;
use crate::source::Memos;
use crate::tables::{DERIVED, query_tables, transactions};

const MAX_COLUMNS: i32 = 100;

/// The first three make totals by category or month a scan of one index. The statistics are fixed
/// so that a query has the same plan in every ledger.
const INDEXES: &str = "
    CREATE INDEX by_category ON entries (type, category, date, month, amount, amount_minor);
    CREATE INDEX by_month ON entries (type, month, amount, amount_minor, flow);
    CREATE INDEX by_category_id ON entries (category_id, type, amount_minor);
    CREATE UNIQUE INDEX category_names ON stored_categories (name);
    CREATE INDEX tags_by_id ON stored_tags (id);
    CREATE INDEX tagged ON entries (tags) WHERE length(tags) > 0;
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
        ('stored_tags', 'tags_by_id', '3000 1'),
        ('entries', 'tagged', '3000 100'),
        ('entries', 'by_date', '100000 40'),
        ('entries', 'unconverted', '100 50');
    ANALYZE sqlite_schema;";

pub(crate) struct LedgerCopy {
    pub connection: Connection,
    pub transaction_count: usize,
    /// The derived tables that are filled, and for which day.
    pub filled: HashMap<&'static str, Date>,
    pub memos: Memos,
    pub(super) watch: Watch,
    names_are_ascii: bool,
    lacks_rates: bool,
}

impl LedgerCopy {
    pub fn build(
        catalog: &Catalog,
        rates: &RateTable,
        rows: impl IntoIterator<Item = Transaction>,
    ) -> rusqlite::Result<Self> {
        let names_are_ascii = names_are_ascii(catalog);
        let watch = Watch::default();
        let connection = open_with_tables(names_are_ascii, &watch)?;

        connection.execute_batch("BEGIN")?;
        let mut writer = transactions::Writer::new(&connection, catalog, rates)?;
        let mut transaction_count = 0;
        for row in rows {
            writer.insert(&row)?;
            transaction_count += 1;
        }
        drop(writer);
        // Sorting for the indexes may use more threads; a query may not.
        connection.set_limit(Limit::SQLITE_LIMIT_WORKER_THREADS, 2)?;
        connection.execute_batch(INDEXES)?;
        connection.set_limit(Limit::SQLITE_LIMIT_WORKER_THREADS, 0)?;
        connection.execute_batch("COMMIT")?;

        // Only a ledger with a missing rate pays for the check on each amount.
        let lacks_rates = lacks_rates(&connection)?;
        transactions::TABLE.create_views(&connection, lacks_rates)?;
        restrict(&connection)?;
        Ok(Self {
            connection,
            transaction_count,
            filled: HashMap::new(),
            memos: Memos::default(),
            watch,
            names_are_ascii,
            lacks_rates,
        })
    }

    /// False if the changes alter entries whose transactions they do not list. `catalog` already
    /// includes them.
    pub fn can_follow(&self, changes: &ChangeSet, catalog: &Catalog) -> bool {
        let changes_amounts = !changes.rates.is_empty() || !changes.home_currencies.is_empty();
        let changes_names = renames(&changes.accounts, |account| &account.name)
            || renames(&changes.categories, |category| &category.name);
        let changes_collation = names_are_ascii(catalog) != self.names_are_ascii;
        let changes_members = changes.accounts.iter().any(changes_holder);
        !(changes_amounts || changes_names || changes_members || changes_collation)
    }

    pub fn follow(
        &mut self,
        changes: &ChangeSet,
        catalog: &Catalog,
        rates: &RateTable,
    ) -> rusqlite::Result<()> {
        self.filled.clear();
        let changes_accounts = !changes.accounts.is_empty() || !changes.balances.is_empty();
        let changes_schedules = !changes.recurring_items.is_empty();
        if !changes.transactions.is_empty() || changes_accounts || changes_schedules {
            self.memos = Memos::default();
        }
        self.writing(|copy| {
            copy.replace_entries(&changes.transactions, catalog, rates)?;
            let lacks_rates = lacks_rates(&copy.connection)?;
            if lacks_rates != copy.lacks_rates {
                transactions::TABLE.create_views(&copy.connection, lacks_rates)?;
                copy.lacks_rates = lacks_rates;
            }
            Ok(())
        })
    }

    /// All go before any is added, since an id may pass from one transaction to another.
    fn replace_entries(
        &mut self,
        edits: &[Edit<Transaction>],
        catalog: &Catalog,
        rates: &RateTable,
    ) -> rusqlite::Result<()> {
        for before in edits.iter().filter_map(|edit| edit.before.as_deref()) {
            transactions::delete(&self.connection, before)?;
            self.transaction_count -= 1;
        }
        let mut writer = transactions::Writer::new(&self.connection, catalog, rates)?;
        for after in ledger::afters(edits) {
            writer.insert(after)?;
            self.transaction_count += 1;
        }
        Ok(())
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
            .execute_batch("COMMIT; PRAGMA query_only = ON")?;
        outcome
    }

    pub fn bytes(&self) -> rusqlite::Result<usize> {
        let pragma = |name| {
            self.connection
                .pragma_query_value(None, name, |row| row.get::<_, u32>(0))
        };
        Ok(pragma("page_count")? as usize * pragma("page_size")? as usize)
    }
}

/// Opens a serialized copy. Only for a child process, since `heap_bytes` limits all of its SQLite.
pub(super) fn open_image(
    image: &'static [u8],
    heap_bytes: usize,
    watch: &Watch,
) -> rusqlite::Result<Connection> {
    let mut connection = open(watch)?;
    connection.deserialize_bytes(MAIN_DB, image)?;
    // Pages are then read where they lie.
    connection.pragma_update(None, "mmap_size", image.len() as i64)?;
    connection.pragma_update(None, "hard_heap_limit", heap_bytes as i64)?;
    restrict(&connection)?;
    Ok(connection)
}

fn open(watch: &Watch) -> rusqlite::Result<Connection> {
    let connection = Connection::open_in_memory()?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    functions::register(&connection, watch)?;
    Ok(connection)
}

fn open_with_tables(names_are_ascii: bool, watch: &Watch) -> rusqlite::Result<Connection> {
    let connection = open(watch)?;
    connection.execute_batch("PRAGMA temp_store = FILE; PRAGMA journal_mode = OFF")?;
    for table in query_tables() {
        table.create(&connection, names_are_ascii)?;
    }
    for derived in DERIVED {
        derived.table.create_views(&connection, true)?;
    }
    Ok(connection)
}

fn restrict(connection: &Connection) -> rusqlite::Result<()> {
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
    connection.set_limit(Limit::SQLITE_LIMIT_COLUMN, MAX_COLUMNS)?;
    connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
    // A query then writes no files, and what it sorts counts as its memory.
    connection.pragma_update(None, "temp_store", "MEMORY")?;
    connection.pragma_update(None, "query_only", true)
}

fn lacks_rates(connection: &Connection) -> rusqlite::Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM entries INDEXED BY unconverted WHERE amount IS NULL)";
    connection.query_row(sql, [], |row| row.get(0))
}

fn renames<R: Row>(edits: &[Edit<R>], name: fn(&R) -> &str) -> bool {
    edits.iter().any(|edit| {
        let before = edit.before.as_deref();
        before.is_some_and(|before| name(before) != name(edit.row()))
    })
}

/// Even a new account's holder can be the name that a cardholder's rows go by.
fn changes_holder(edit: &Edit<Account>) -> bool {
    let [before, after] =
        [&edit.before, &edit.after].map(|account| account.as_ref()?.holder.as_ref());
    before != after
}

fn names_are_ascii(catalog: &Catalog) -> bool {
    let accounts = catalog.accounts.iter().map(|account| &account.name);
    let categories = catalog.categories.iter().map(|category| &category.name);
    accounts.chain(categories).all(|name| name.is_ascii())
}
