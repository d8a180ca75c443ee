//! Tickets for two, of which a friend has paid back some of her share.

use jiff::civil::Date;

use super::prices::price;
use crate::calendar::add_days;
use crate::draft::{Draft, NewPart, NewTransaction};
use crate::error::Result;
use crate::rows::{Tags, TransactionType};

pub(super) async fn add(draft: &mut Draft, account: &str, today: Date) -> Result<()> {
    let home = draft.catalog().home();
    let row = |days_ago: i64, payee: &str, cents, kind| NewTransaction {
        account: account.into(),
        payee: payee.into(),
        date: Some(add_days(today, -days_ago)),
        ..NewTransaction::new(price(cents, home), kind)
    };
    let tickets = draft.log(&row(
        26,
        "Bandshell Box Office",
        12_000,
        TransactionType::Expense,
    ))?;
    let payment = draft.log(&row(21, "Robin", 3500, TransactionType::Income))?;

    let own_share = NewPart {
        category: "Entertainment".into(),
        ..NewPart::default()
    };
    let friends_share = NewPart {
        amount: Some(price(6000, home)),
        tags: Some(Tags::parse("owed by Robin")),
        ..own_share.clone()
    };
    draft.split(tickets, &[friends_share, own_share]).await?;
    let owed = draft.transaction(tickets).await?.parts[0].id;
    draft.pay_back(payment, owed).await
}
