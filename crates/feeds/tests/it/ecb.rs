use serde_json::json;
use testkit::banks::Outage;

use crate::support::{Books, assert_says, refusal};

const RATES: &str = "SELECT quote, MIN(date), MAX(date) FROM rates GROUP BY 1 ORDER BY 1";

async fn with_dollars_and_pounds() -> Books {
    let books = Books::new().await;
    let file = "Date,Description,Amount\n2026-03-09,Tram Pass,-8.00\n";
    books.import(Some("Home"), "USD", file).await;
    books.import(Some("Abroad"), "GBP", file).await;
    books
}

#[tokio::test]
async fn nothing_is_fetched_until_it_is_turned_on_and_then_only_what_is_needed_is_kept() {
    let books = with_dollars_and_pounds().await;
    books.run_jobs().await;
    assert!(books.feeds.sync_all(&books.user).await.unwrap().is_empty());
    assert!(books.banks.world().requests.is_empty());

    books.feeds.turn_on_rates(&books.user).await.unwrap();
    assert_says(
        refusal(books.feeds.turn_on_rates(&books.user).await),
        "already",
    );
    assert_eq!(books.sync().await.rates, 20);
    let days = |code| json!([code, "2026-03-02", "2026-03-13"]);
    assert_eq!(books.rows(RATES).await, json!([days("GBP"), days("USD")]));
    let converted = "SELECT amount_minor FROM transactions WHERE account = 'Abroad'";
    assert_eq!(books.rows(converted).await, json!([[1250]]));
    assert_eq!(books.sync().await.change, None);
}

#[tokio::test]
async fn each_day_brings_its_rates_and_those_of_older_rows_and_keeps_a_typed_one() {
    let books = with_dollars_and_pounds().await;
    let day = "2026-03-09".parse().unwrap();
    let [euro, pound] = ["EUR", "GBP"].map(|code| code.parse().unwrap());
    books
        .change(async |draft| draft.set_rate(day, euro, pound, "0.9".parse()?).await)
        .await;
    books.feeds.turn_on_rates(&books.user).await.unwrap();
    books.sync().await;

    let older = "Date,Description,Amount\n2026-02-09,Noodles,-900\n";
    books.import(Some("Tokyo"), "JPY", older).await;
    books.wait_hours(24);
    books.run_jobs().await;
    let days = |code| json!([code, "2026-02-02", "2026-03-16"]);
    assert_eq!(
        books.rows(RATES).await,
        json!([days("GBP"), days("JPY"), days("USD")])
    );
    let typed = "SELECT COUNT(*) FROM rates WHERE source = 'typed'";
    assert_eq!(books.rows(typed).await, json!([[1]]));
}

#[tokio::test]
async fn a_ledger_in_one_currency_keeps_none_and_a_bad_or_old_file_is_reported() {
    let books = Books::new().await;
    books.feeds.turn_on_rates(&books.user).await.unwrap();
    assert_eq!(books.sync().await.change, None);

    books.banks.world().rates_lag_days = 10;
    books.try_sync().await;
    assert_says(books.problems().await, "latest rates are of 2026-03-05");
    books.banks.world().outage = Some(Outage::Garbage);
    assert_says(books.try_sync().await.error.unwrap(), "cannot read");
}
