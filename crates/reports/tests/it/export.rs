use ledger::{NewTransaction, TransactionType};
use reports::export::Format;

use crate::support::{Books, day, money};

#[tokio::test]
async fn the_journal_keeps_the_words_of_both_sides_of_a_transfer() {
    let books = Books::new().await;
    let side = |date, account: &str, amount, payee: &str, note: &str| NewTransaction {
        date: Some(day(date)),
        account: account.into(),
        payee: payee.into(),
        note: note.into(),
        ..NewTransaction::new(money(amount), TransactionType::Transfer)
    };
    let out = books
        .log(side("2026-03-10", "Main", "-50", "To savings", ""))
        .await;
    let into = books
        .log(side(
            "2026-03-12",
            "Savings",
            "50",
            "From main",
            "date: [1/2]",
        ))
        .await;
    books
        .change(async |draft| draft.link(out, into).await)
        .await;

    let journal = books.reports.export(&books.user, Format::Journal).await;
    let journal = String::from_utf8(journal.unwrap()).unwrap();
    let entry = format!(
        "2026-03-10 * ({out}) To savings\n    \
         assets:Main  -50.00 USD\n    \
         assets:Savings  50.00 USD  ; From main | date, (1/2), date:2026-03-12\n"
    );
    assert!(journal.ends_with(&entry), "{journal}");
}
