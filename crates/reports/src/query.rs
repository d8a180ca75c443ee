//! A query with its limits, and its result.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const MAX_QUERY_TIME: Duration = Duration::from_secs(5);
/// The longest text or blob that a query may make.
pub(crate) const MAX_VALUE_BYTES: i32 = 256 << 10;
const DEFAULT_MAX_ROWS: usize = 10_000;
const DEFAULT_MAX_BYTES: usize = 32 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Query {
    pub sql: String,
    /// By name, without the colon. Lists and objects are bound as JSON text, for `json_each`.
    pub parameters: Map<String, Value>,
    pub max_rows: usize,
    /// About how large the rows may be as JSON.
    pub max_bytes: usize,
    pub max_time: Duration,
}

impl Query {
    pub fn new(sql: impl Into<String>) -> Self {
        Self {
            sql: sql.into(),
            parameters: Map::new(),
            max_rows: DEFAULT_MAX_ROWS,
            max_bytes: DEFAULT_MAX_BYTES,
            max_time: MAX_QUERY_TIME,
        }
    }

    /// Gives `:name` a value.
    pub fn bind(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.parameters.insert(name.into(), value.into());
        self
    }

    pub fn max_rows(self, max_rows: usize) -> Self {
        Self { max_rows, ..self }
    }

    pub fn max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct QueryResult {
    pub columns: Vec<String>,
    /// Whole numbers are JSON integers, whatever their SQL type.
    pub rows: Vec<Vec<Value>>,
    /// How many rows the query gave, those left out included.
    pub row_count: usize,
    pub truncated: bool,
}
