//! Format 4 stored a one-month amount as two ordinary budgets: its own, and one in the next month
//! that went back. So a single month between two equal budgets is taken for one.

use std::collections::HashMap;

use jiff::ToSpan;
use jiff::civil::Date;
use sqlx::{AnyConnection, FromRow};

use super::format_4::Budget;

const LASTING: &str = "lasting";
const ONE_MONTH: &str = "one_month";
const RETURN: &str = "return";

/// The scope of each stored budget that is not lasting, by its id and its category's.
pub struct BudgetScopes(HashMap<(i64, i64), &'static str>);

#[derive(FromRow)]
struct BudgetRow {
    id: i64,
    category_id: i64,
    from_month: String,
    amount: i64,
    currency: String,
    rollover: i64,
}

impl BudgetScopes {
    pub async fn guess(connection: &mut AnyConnection) -> sqlx::Result<Self> {
        let rows: Vec<BudgetRow> = sqlx::query_as(
            "SELECT id, category_id, from_month, amount, currency, rollover FROM budgets \
             ORDER BY ledger_id, category_id, from_month",
        )
        .fetch_all(connection)
        .await?;
        let mut scopes = HashMap::new();
        for of_category in rows.chunk_by(|one, next| one.category_id == next.category_id) {
            let mut previous = None;
            for (row, next) in of_category.iter().zip(&of_category[1..]) {
                let is_return = scopes.contains_key(&row.key());
                let next_goes_back = previous.and_then(BudgetRow::terms) == next.terms();
                if !is_return && next_goes_back && next.starts_a_month_after(row) {
                    scopes.insert(row.key(), ONE_MONTH);
                    scopes.insert(next.key(), RETURN);
                }
                previous = Some(row);
            }
        }
        Ok(Self(scopes))
    }

    pub async fn store(&self, connection: &mut AnyConnection) -> sqlx::Result<()> {
        for (&(id, category_id), scope) in &self.0 {
            sqlx::query("UPDATE budgets SET scope = $1 WHERE id = $2 AND category_id = $3")
                .bind(*scope)
                .bind(id)
                .bind(category_id)
                .execute(&mut *connection)
                .await?;
        }
        Ok(())
    }

    /// For a budget in a change set. Its copy of a stored row must stay equal to that row, or the
    /// change could no longer be undone or approved.
    pub fn of(&self, budget: &Budget) -> &'static str {
        let key = (budget.id, budget.category_id);
        self.0.get(&key).copied().unwrap_or(LASTING)
    }
}

impl BudgetRow {
    fn key(&self) -> (i64, i64) {
        (self.id, self.category_id)
    }

    /// `None` if it ends the budget.
    fn terms(&self) -> Option<(i64, &str, i64)> {
        (self.amount > 0).then_some((self.amount, &self.currency, self.rollover))
    }

    fn starts_a_month_after(&self, other: &Self) -> bool {
        let start = other.from_month.parse::<Date>();
        start.is_ok_and(|start| start.saturating_add(1.month()).to_string() == self.from_month)
    }
}
