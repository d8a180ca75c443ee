//! `bursar balance`.

use anyhow::Result;
use clap::Args;
use jiff::civil::Date;
use ledger::{AccountKind, Currency, Money, Month, Origin};
use reports::Reports;

use super::invocation::Invocation;
use crate::terminal::printable;

#[derive(Args)]
pub struct Balance {
    /// The account, created if new
    account: String,
    /// What it held; money owed is negative
    #[arg(allow_negative_numbers = true)]
    amount: String,
    /// The day at whose end it held that, such as 2026-03-31 [default: today]
    #[arg(long, value_name = "DAY")]
    date: Option<Date>,
    /// checking, savings, card, cash, loan, wallet, investment or asset
    #[arg(long)]
    kind: Option<AccountKind>,
    /// For a new account [default: the home currency]
    #[arg(long, value_name = "CODE")]
    currency: Option<Currency>,
}

impl Balance {
    pub async fn run(self, invocation: &Invocation) -> Result<()> {
        let (ledger, user) = invocation.open().await?;
        let mut draft = ledger.draft(&user).await?;
        let locale = draft.locale().clone();
        let today = draft.today();
        let date = self.date.unwrap_or(today);
        let usual_currency = draft.catalog().currency_for(&self.account);
        let amount = Money::parse(&self.amount, self.currency.unwrap_or(usual_currency))?;
        let id = draft
            .record_balance_by_name(&self.account, self.kind, date, amount)
            .await?;
        let summary = draft.balance_summary(id, date, amount);
        let changes = draft.finish_as(summary);
        if changes.is_empty() {
            println!("That balance is already on record.");
        } else {
            let applied = ledger.apply(user.id, &changes, Origin::Cli).await?;
            println!("{}", printable(&applied.summary));
        }

        let snapshot = Reports::new(ledger).snapshot(&user).await?;
        let worth = snapshot
            .run(move |snapshot| snapshot.accounts(Month::of(today)))
            .await??;
        let standing = worth.accounts.iter().find(|it| it.account.id == id);
        for gap in standing.iter().flat_map(|it| &it.gaps) {
            println!(
                "No transaction explains {} from {} to {}.",
                locale.money(gap.amount),
                gap.days.from,
                gap.days.to
            );
        }
        Ok(())
    }
}
