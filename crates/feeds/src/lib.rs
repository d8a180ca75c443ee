//! Bank connections and exchange rates, read into statements.
