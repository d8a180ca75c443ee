//! What reports and derived tables are worked out from.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::str::FromStr;
use std::sync::Arc;

use jiff::civil::Date;
use ledger::{AccountId, AccountKind, Catalog, CategoryId, Month, RateTable};
use rusqlite::types::Type;
use rusqlite::{Connection, Row};

use crate::coverage::Coverage;
use crate::questions::OpenQuestion;

/// The `category_id` of a row that has no category.
pub(crate) const NO_CATEGORY: i64 = 0;

pub(crate) struct Source<'a> {
    /// Its `entries` table is `transactions` with NULL where a rate is missing.
    pub connection: &'a Connection,
    pub memos: &'a Memos,
    pub catalog: &'a Catalog,
    pub rates: &'a RateTable,
    pub coverage: &'a Coverage,
    pub today: Date,
    /// Empty, except while their table is filled.
    pub questions: &'a [OpenQuestion],
}

/// What takes a pass over the transactions, kept until they or the accounts change. It holds one
/// value of each type.
#[derive(Default)]
pub(crate) struct Memos(RefCell<HashMap<TypeId, Memo>>);

struct Memo {
    day: Date,
    value: Arc<dyn Any + Send + Sync>,
}

impl Source<'_> {
    /// Today's value of this type, worked out only if it is not kept.
    pub fn memoized<T: Any + Send + Sync>(
        &self,
        work_out: impl FnOnce() -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Arc<T>> {
        let key = TypeId::of::<T>();
        if let Some(memo) = self.memos.0.borrow().get(&key)
            && memo.day == self.today
            && let Ok(value) = memo.value.clone().downcast()
        {
            return Ok(value);
        }
        let value = Arc::new(work_out()?);
        let memo = Memo {
            day: self.today,
            value: value.clone(),
        };
        self.memos.0.borrow_mut().insert(key, memo);
        Ok(value)
    }

    pub fn is_of_kind(&self, id: AccountId, kind: AccountKind) -> bool {
        self.catalog.account(id).is_some_and(|it| it.kind == kind)
    }

    /// Whether it is this month, with days still to come.
    pub fn is_running(&self, month: Month) -> bool {
        month == Month::of(self.today) && self.today < month.last()
    }
}

pub(crate) fn text_at<'a>(row: &'a Row, index: usize) -> rusqlite::Result<&'a str> {
    Ok(row.get_ref(index)?.as_str()?)
}

/// A text column as a date, a currency or a type.
pub(crate) fn parsed_at<T>(row: &Row, index: usize) -> rusqlite::Result<T>
where
    T: FromStr<Err: std::error::Error + Send + Sync + 'static>,
{
    text_at(row, index)?.parse().map_err(|error| {
        rusqlite::Error::FromSqlConversionFailure(index, Type::Text, Box::new(error))
    })
}

/// Minor units are stored as reals, so that dividing them in a query never truncates.
pub(crate) fn minor_at(row: &Row, index: usize) -> rusqlite::Result<i64> {
    Ok(row.get::<_, f64>(index)? as i64)
}

pub(crate) fn category_at(row: &Row, index: usize) -> rusqlite::Result<Option<CategoryId>> {
    let id = row.get(index)?;
    Ok((id != NO_CATEGORY).then_some(CategoryId(id)))
}
