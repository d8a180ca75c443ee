//! The ledger that a case starts with. Its dates count back from today, so cases do not age.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::ToSpan;
use jiff::civil::Date;
use ledger::{
    BudgetEdit, Catalog, Currency, Ledger, Money, Month, NewTransaction, Origin, TransactionType,
};
use serde::Deserialize;
use store::User;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    /// Starts from what `bursar sample-data` loads.
    sample: bool,
    transactions: Vec<WrittenTransaction>,
    /// US dollars for one of each currency.
    rates: BTreeMap<String, String>,
    /// For each category, from this month on.
    budgets: BTreeMap<String, String>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenTransaction {
    amount: String,
    #[serde(rename = "type")]
    kind: Option<TransactionType>,
    payee: Option<String>,
    note: Option<String>,
    category: Option<String>,
    account: Option<String>,
    currency: Option<Currency>,
    #[serde(default)]
    tags: Vec<String>,
    /// The first day of that month, instead of today.
    months_ago: Option<u8>,
    #[serde(default)]
    days_ago: u16,
}

impl Setup {
    pub async fn load(&self, ledger: &Ledger, user: &User) -> Result<()> {
        let today = user.today(ledger.store().clock());
        if self.sample {
            let changes = ledger.sample_data(user, today).await?;
            ledger.apply(user.id, &changes, Origin::Cli).await?;
        }

        let mut draft = ledger.draft(user).await?;
        let home = draft.catalog().home();
        draft.default_home(home)?;
        for written in &self.transactions {
            let transaction = written.resolve(draft.catalog(), today)?;
            draft.log(&transaction)?;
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

impl WrittenTransaction {
    fn resolve(&self, catalog: &Catalog, today: Date) -> Result<NewTransaction> {
        let account = self.account.clone().unwrap_or_default();
        let currency = self.currency.unwrap_or(catalog.currency_for(&account));
        Ok(NewTransaction {
            amount: Money::parse(&self.amount, currency)?,
            kind: self.kind.unwrap_or(TransactionType::Expense),
            payee: self.payee.clone().unwrap_or_default(),
            note: self.note.clone().unwrap_or_default(),
            category: self.category.clone().unwrap_or_default(),
            account,
            date: Some(self.date(today)),
            file_id: None,
            member: String::new(),
            tags: self.tags.iter().collect(),
        })
    }

    fn date(&self, today: Date) -> Date {
        let start = match self.months_ago {
            Some(months) => today.first_of_month() - i32::from(months).months(),
            None => today,
        };
        start - i32::from(self.days_ago).days()
    }
}
