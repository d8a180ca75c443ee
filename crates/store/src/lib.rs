//! The database pool, migrations and transactions.
