//! Linked transfers, and the rates that they imply.

use ledger::*;
use serde_json::json;

use crate::support::*;

const RATES: &str = "SELECT base, quote, rate FROM rates";

fn moved(account: &str, code: &str, amount: &str) -> NewTransaction {
    NewTransaction {
        account: account.into(),
        ..spent_in(code, amount, "")
    }
}

/// Dollars for yen. Returns the change, and the side that the dollars left.
async fn exchange(books: &Books, dollars: &str, yen: &str) -> (ChangeId, TransactionId) {
    let exchange = transfer("Checking", money(dollars, "USD"), "Yen", money(yen, "JPY"));
    let mut draft = books.draft().await;
    let [sent, _] = draft.log_transfer(&exchange).await.unwrap();
    (books.apply(&draft.finish()).await.unwrap().id, sent.id)
}

#[tokio::test]
async fn a_link_across_currencies_implies_a_rate_that_follows_the_link() {
    let books = Books::new().await;
    let out = books.log(moved("Checking", "USD", "100")).await;
    let into = books.log(moved("Yen", "JPY", "-15000")).await;
    books.change(async |d| d.link(out, into).await).await;
    let flows = books
        .rows("SELECT type, flow FROM transactions ORDER BY id")
        .await;
    assert_eq!(flows, json!([["transfer", -100], ["transfer", 100]]));

    let edit = TransactionEdit {
        amount: Some(money("16000", "JPY")),
        ..Default::default()
    };
    books.change(async |d| d.edit(&[into], &edit).await).await;
    assert_eq!(books.rows(RATES).await, json!([["USD", "JPY", 160]]));

    books.change(async |d| d.delete(&[into]).await).await;
    let links = books
        .rows("SELECT type, counterpart_id FROM transactions")
        .await;
    assert_eq!(links, json!([["transfer", null]]));
    assert_eq!(books.rows(RATES).await, json!([]));
}

#[tokio::test]
async fn of_two_exchanges_on_one_day_the_one_that_remains_gives_the_rate() {
    for (removed, rate) in [(0, 160), (1, 150)] {
        for how in ["delete", "unlink", "undo"] {
            let books = Books::new().await;
            let exchanges = [
                exchange(&books, "100", "15000").await,
                exchange(&books, "50", "8000").await,
            ];
            let (change, row) = exchanges[removed];
            match how {
                "delete" => books.change(async |d| d.delete(&[row]).await).await,
                "unlink" => books.change(async |d| d.unlink(row).await).await,
                _ => books.undo(change).await.unwrap().id,
            };
            assert_eq!(
                books.rows(RATES).await,
                json!([["USD", "JPY", rate]]),
                "{how} {removed}"
            );
        }
    }
}

#[tokio::test]
async fn a_typed_rate_outlives_the_exchange_of_its_day() {
    let books = Books::new().await;
    let (_, row) = exchange(&books, "100", "15000").await;
    books
        .change(async |d| {
            d.set_rate(
                day("2026-03-10"),
                Currency::USD,
                Currency::JPY,
                "149".parse()?,
            )
            .await
        })
        .await;
    books.change(async |d| d.delete(&[row]).await).await;
    assert_eq!(books.rows(RATES).await, json!([["USD", "JPY", 149]]));
}

#[tokio::test]
async fn a_broken_link_is_not_stored_however_it_was_made() {
    let books = Books::new().await;
    let ten = money("10", "USD");
    let whole = books
        .preview(async |d| {
            d.log_transfer(&transfer("Checking", ten, "Savings", ten))
                .await
        })
        .await;
    let first_account = whole.transactions[0].row().account_id;
    let faults: [&dyn Fn(&mut Transaction); 5] = [
        &|side| side.counterpart_id = None,
        &|side| side.account_id = first_account,
        &|side| side.flow += 1,
        &|side| side.flow = -side.flow,
        &|side| side.kind = TransactionType::Income,
    ];
    for (number, fault) in faults.iter().enumerate() {
        let mut changes = whole.clone();
        fault(changes.transactions[1].after.as_mut().unwrap());
        assert!(books.apply(&changes).await.is_err(), "fault {number}");
    }
    assert_eq!(books.rows(TOTAL).await, json!([[0, null]]));
    books.apply(&whole).await.unwrap();
}

#[tokio::test]
async fn undo_gets_past_a_deleted_rate_that_its_link_has_brought_back() {
    let books = Books::new().await;
    let empty = books.state().await;
    let (_, row) = exchange(&books, "100", "15000").await;
    let rate = Rate::id_for(day("2026-03-10"), Currency::USD, Currency::JPY);
    books.change(async |d| d.delete_rate(rate).await).await;
    books.change(async |d| d.delete(&[row]).await).await;

    for _ in 0..3 {
        books.undo_latest().await.unwrap();
    }
    assert_eq!(books.state().await, empty);
}

#[tokio::test]
async fn published_rates_can_be_undone_after_exchanges_have_replaced_one() {
    let books = Books::new().await;
    let value = "149".parse().unwrap();
    let rate = Rate::new(
        day("2026-03-10"),
        Currency::USD,
        Currency::JPY,
        value,
        RateSource::Ecb,
    );
    let published = books.change(async |d| d.set_rates(vec![rate]).await).await;
    let (first, _) = exchange(&books, "100", "15000").await;
    let (second, _) = exchange(&books, "50", "8000").await;

    for change in [first, second, published] {
        books.undo(change).await.unwrap();
    }
    assert_eq!(books.rows(RATES).await, json!([]));
}

#[tokio::test]
async fn a_link_that_format_4_left_within_one_account_does_not_refuse_a_banks_date() {
    let books = Books::new().await;
    let ten = money("10", "USD");
    books
        .change(async |d| d.log_transfer(&transfer("Checking", ten, "Old", ten)).await)
        .await;
    let merge = "UPDATE transactions SET account_id = (SELECT MIN(id) FROM accounts)";
    sqlx::query(merge)
        .execute(books.ledger.store().writer())
        .await
        .unwrap();

    let side = books.state().await.transactions[0].row().clone();
    let redated = Transaction {
        date: day("2026-03-12"),
        ..side.clone()
    };
    books
        .change(async |d| d.replace(side, redated.clone()))
        .await;
    assert_eq!(books.state().await.transactions[0].row(), &redated);
}
