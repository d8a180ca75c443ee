//! Format 4 stored a one-month amount as two ordinary budgets: its own, and one in the next month
//! that went back. So a single month between two equal budgets is taken for one. For budgets that
//! are only on a waiting card or in an undone change, the sign is that one change set writes both.

use std::collections::HashMap;

use jiff::ToSpan;
use jiff::civil::Date;
use sqlx::{AnyConnection, FromRow};

use super::format_4::{Budget, ChangeSet, Edit};

const LASTING: &str = "lasting";
const ONE_MONTH: &str = "one_month";
const RETURN: &str = "return";

/// The scope of each budget seen so far, by its id and its category's.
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
                if !is_return && next_goes_back && is_month_after(&next.from_month, &row.from_month)
                {
                    scopes.insert(row.key(), ONE_MONTH);
                    scopes.insert(next.key(), RETURN);
                }
                previous = Some(row);
            }
        }
        for row in &rows {
            scopes.entry(row.key()).or_insert(LASTING);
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

    /// A budget keeps the first scope that it is given. Its copies must stay equal to one another
    /// and to its stored row, or their changes could no longer be undone or approved.
    pub fn give_to(&mut self, changes: &mut ChangeSet) {
        for (budget, scope) in one_month_amounts(changes.budget_edits()) {
            self.0.entry(budget.key()).or_insert(scope);
        }
        for budget in changes.budgets_mut() {
            let scope = *self.0.entry(budget.key()).or_insert(LASTING);
            budget.scope = scope.to_owned();
        }
    }
}

/// Setting an amount for one month wrote that month's row, and then added the next month's.
fn one_month_amounts(edits: &[Edit<Budget>]) -> Vec<(&Budget, &'static str)> {
    let mut found = Vec::new();
    for of_category in edits.chunk_by(|one, next| category_of(one) == category_of(next)) {
        if let [first, second] = of_category
            && let (Some(own), Some(next)) = (first.after.as_deref(), second.after.as_deref())
            && second.before.is_none()
            && is_month_after(&next.from_month, &own.from_month)
        {
            found.push((own, ONE_MONTH));
            found.push((next, RETURN));
        }
    }
    found
}

fn category_of(edit: &Edit<Budget>) -> Option<i64> {
    let budget = edit.after.as_ref().or(edit.before.as_ref())?;
    Some(budget.category_id)
}

fn is_month_after(later: &str, earlier: &str) -> bool {
    let start = earlier.parse::<Date>();
    start.is_ok_and(|start| start.saturating_add(1.month()).to_string() == later)
}

impl Budget {
    fn key(&self) -> (i64, i64) {
        (self.id, self.category_id)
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
}
