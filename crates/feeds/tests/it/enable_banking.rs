use feeds::Provider;
use serde_json::json;
use testkit::banks::{APPLICATION_ID, Paging, application_key};

use crate::support::{BANK, Books, RETURN_URL, assert_says, refusal};

async fn connected(history_days: i64) -> Books {
    let books = Books::with_history(history_days).await;
    books.connect(Provider::EnableBanking).await;
    books
}

#[tokio::test]
async fn only_an_application_that_is_accepted_is_stored() {
    let books = Books::new().await;
    let user = books.user.id;
    let key = application_key();
    for (id, key, words) in [
        (APPLICATION_ID, "hello", "private key"),
        (APPLICATION_ID, &key[..400], "private key"),
        ("another", key.as_str(), "Check the application's ID"),
    ] {
        assert_says(
            refusal(books.feeds.add_application(user, id, key).await),
            words,
        );
    }
    assert_eq!(books.feeds.application_id(user).await.unwrap(), None);

    let on_one_line = key.replace('\n', " ");
    books
        .feeds
        .add_application(user, APPLICATION_ID, &on_one_line)
        .await
        .unwrap();
    assert_eq!(books.feeds.banks_in(user, "FI").await.unwrap(), [BANK]);
    books.feeds.remove_application(user).await.unwrap();
    assert_says(refusal(books.feeds.banks_in(user, "FI").await), "no key");
}

#[tokio::test]
async fn a_return_counts_once_and_only_for_the_user_who_left() {
    let books = Books::new().await;
    let other_url = "https://elsewhere.example/".to_owned();
    books.banks.world().enable_banking.redirect_urls = vec![other_url, RETURN_URL.to_owned()];
    let address = books.consent().await;
    assert!(address.starts_with(RETURN_URL));

    let guest = books.store().add_user("guest").await.unwrap();
    let altered = address.replace("state=", "state=0");
    for (user, address) in [(&guest, &address), (&books.user, &altered)] {
        let returned = books.feeds.return_from_bank(user, address).await;
        assert_says(refusal(returned), "not from your latest visit");
    }
    books
        .feeds
        .return_from_bank(&books.user, &address)
        .await
        .unwrap();
    let again = books.feeds.return_from_bank(&books.user, &address).await;
    assert_says(refusal(again), "used already");
    assert_eq!(books.connection().await.state.links.len(), 1);
}

#[tokio::test]
async fn saying_no_at_the_bank_connects_nothing() {
    let books = Books::new().await;
    books.banks.world().enable_banking.is_denied = true;
    let address = books.consent().await;
    let returned = books.feeds.return_from_bank(&books.user, &address).await;
    assert_says(refusal(returned), "“Cancelled by user.”");
    assert!(
        books
            .feeds
            .connections(books.user.id)
            .await
            .unwrap()
            .is_empty()
    );
}

#[tokio::test]
async fn a_consent_warns_before_it_ends_and_is_renewed() {
    let books = connected(20).await;
    books.wait_hours(75 * 24);
    books.sync().await;
    books.wait_hours(2 * 24);
    assert_eq!(books.try_sync().await.error, None);
    assert_says(books.problems().await, "The consent ends on 2026-06-13");

    books.wait_hours(14 * 24);
    books.banks.book("Checking", 0, -999, "Hardware Hut");
    assert_says(books.try_sync().await.error.unwrap(), "Reconnect");
    assert_says(books.problems().await, "The consent ended on 2026-06-13");
    books.reconnect().await;
    books.sync().await;
    books.assert_equals_bank().await;

    books.banks.revoke_consents();
    books.try_sync().await;
    assert_says(books.problems().await, "no longer accepts");
}

#[tokio::test]
async fn one_accounts_401_or_404_does_not_end_the_session() {
    for locked_is_missing in [false, true] {
        let books = Books::with_history(20).await;
        books.banks.world().open(BANK, "Savings", "USD");
        books.banks.book("Savings", 3, 125, "Interest");
        books.connect(Provider::EnableBanking).await;
        books.banks.world().enable_banking.locked_is_missing = locked_is_missing;
        books.banks.world().account("Checking").is_locked = true;
        let synced = books.try_sync().await;
        assert_eq!((synced.error, synced.added), (None, 1));
        assert_says(books.problems().await, "Checking 1001 was not read");

        books.banks.world().account("Checking").is_locked = false;
        books.sync().await;
        books.assert_equals_bank().await;
    }
}

#[tokio::test]
async fn pages_that_overlap_repeat_or_never_end_double_nothing() {
    for (paging, sends_no_references) in [
        (Paging::Overlapping, false),
        (Paging::RepeatsKey, false),
        (Paging::RepeatsKey, true),
        (Paging::Endless, false),
    ] {
        let books = connected(200).await;
        books.banks.world().enable_banking.paging = paging;
        books.banks.world().enable_banking.sends_no_references = sends_no_references;
        books.try_sync().await;
        books.assert_equals_bank().await;
        if paging != Paging::Overlapping {
            assert_says(books.problems().await, "did not come to an end");
            assert_eq!(books.complete_through("Checking").await, None);
        }
    }
}

#[tokio::test]
async fn rows_with_no_id_from_a_bank_that_ignores_filters_arrive_once() {
    let books = connected(100).await;
    books.banks.world().enable_banking.sends_no_references = true;
    books.banks.world().enable_banking.ignores_filters = true;
    for _ in 0..3 {
        books.banks.book("Checking", 0, -350, "Bean There");
        books.sync().await;
        books.assert_equals_bank().await;
    }
}

#[tokio::test]
async fn a_period_that_is_too_long_is_shortened() {
    for (days, code, rows) in [
        (90, "WRONG_TRANSACTIONS_PERIOD", 30),
        (30, "PERIOD_INVALID", 10),
    ] {
        let books = Books::with_history(200).await;
        books.banks.world().enable_banking.longest_period = Some((days, code));
        books.connect(Provider::EnableBanking).await;
        assert_eq!(books.sync().await.added, rows);
        assert!(books.banks.world().peak_reads <= 4);

        books.wait_hours(100 * 24);
        books.reconnect().await;
        books.try_sync().await;
        assert_says(books.problems().await, "Import a statement");
    }
}

#[tokio::test]
async fn an_available_balance_is_not_taken_for_a_booked_one() {
    let books = connected(20).await;
    books.banks.world().enable_banking.sends_no_booked_balance = true;
    assert_eq!(books.sync().await.added, 7);
    assert_eq!(
        books.rows("SELECT balance_known FROM accounts").await,
        json!([[0]])
    );
}

#[tokio::test]
async fn an_account_with_no_currency_has_that_of_its_balance() {
    let books = Books::with_history(20).await;
    books.banks.world().enable_banking.names_no_currency = true;
    books.connect(Provider::EnableBanking).await;
    books.sync().await;
    books.assert_equals_bank().await;
    assert_eq!(
        books.rows("SELECT currency FROM accounts").await,
        json!([["USD"]])
    );
}
