//! The ledger that a case starts with. Its dates count back from today, so cases do not age.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::ToSpan;
use ledger::{BudgetEdit, Currency, Ledger, Money, Month, NewTransaction, Origin, TransactionType};
use serde::Deserialize;
use store::User;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    /// Starts from what `bursar sample-data` loads.
    sample: bool,
    transactions: Vec<Entry>,
    /// US dollars for one of each currency.
    rates: BTreeMap<String, String>,
    /// For each category, from this month on.
    budgets: BTreeMap<String, String>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    amount: String,
    #[serde(rename = "type")]
    kind: Option<TransactionType>,
    payee: Option<String>,
    note: Option<String>,
    category: Option<String>,
    account: Option<String>,
    currency: Option<Currency>,
    /// The first day of that month, instead of today.
    months_ago: Option<u8>,
    #[serde(default)]
    days_ago: u16,
}

impl Setup {
    pub async fn load(&self, ledger: &Ledger, user: &User) -> Result<()> {
        let today = user.today(ledger.store().clock());
        if self.sample {
            ledger
                .apply(
                    user.id,
                    &ledger.sample_data(user, today).await?,
                    Origin::Cli,
                )
                .await?;
        }
        let mut draft = ledger.draft(user).await?;
        let home = draft.catalog().home();
        draft.default_home(home)?;
        for entry in self.transactions.iter().cloned() {
            let month = |ago| today.first_of_month() - i32::from(ago).months();
            let date = entry.months_ago.map_or(today, month) - i32::from(entry.days_ago).days();
            let account = entry.account.unwrap_or_default();
            let currency = entry
                .currency
                .unwrap_or(draft.catalog().currency_for(&account));
            draft.log(&NewTransaction {
                amount: Money::parse(&entry.amount, currency)?,
                kind: entry.kind.unwrap_or(TransactionType::Expense),
                payee: entry.payee.unwrap_or_default(),
                note: entry.note.unwrap_or_default(),
                category: entry.category.unwrap_or_default(),
                account,
                date: Some(date),
                file_id: None,
            })?;
        }
        for (currency, rate) in &self.rates {
            draft
                .set_rate(today, currency.parse()?, home, rate.parse()?)
                .await?;
        }
        for (category, amount) in &self.budgets {
            draft.edit_budget(&BudgetEdit {
                category,
                month: Month::of(today),
                amount: Money::parse(amount, home)?,
                rollover: Some(false),
                only_this_month: false,
            })?;
        }
        let changes = draft.finish();
        if !changes.is_empty() {
            ledger.apply(user.id, &changes, Origin::Cli).await?;
        }
        Ok(())
    }
}
