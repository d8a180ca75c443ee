//! Which account each of a bank's goes to, also when its ids change.

use std::collections::HashMap;

use feeds::{Choice, Linking, Provider};
use ledger::{AccountKind, Currency, Money};
use serde_json::json;

use crate::support::{BANK, Books, PROVIDERS, assert_says, refusal};

const COUNTS: &str = "SELECT account, COUNT(*) FROM transactions GROUP BY 1 ORDER BY 1";

#[tokio::test]
async fn new_ids_double_nothing_however_the_bank_is_connected_again() {
    for provider in PROVIDERS {
        for way in ["reconnect", "connect beside it", "disconnect first"] {
            let books = Books::with_history(60).await;
            let id = books.connect(provider).await;
            books.sync().await;

            books.wait_hours(48);
            books.banks.book("Checking", 0, -999, "Hardware Hut");
            books.banks.world().change_ids();
            if way == "disconnect first" {
                books.feeds.disconnect(&books.user, id).await.unwrap();
            }
            if way == "reconnect" {
                books.reconnect().await;
            } else {
                books.connect(provider).await;
            }
            assert_eq!(books.sync().await.added, 1, "{provider:?}, {way}");
            books.assert_equals_bank().await;
        }
    }
}

#[tokio::test]
async fn a_replaced_card_is_known_by_its_rows_under_a_new_name_and_number() {
    let books = Books::new().await;
    books.banks.world().open(BANK, "Visa 1111", "USD");
    for days in 1..10 {
        books
            .banks
            .book("Visa 1111", days, -100 * days, "Corner Grocer");
    }
    books.connect(Provider::SimpleFin).await;
    books.sync().await;

    books.banks.world().account("Visa 1111").name = "Visa 2222".to_owned();
    books.banks.world().change_ids();
    books.banks.book("Visa 2222", 0, -999, "Hardware Hut");
    assert_eq!(books.sync().await.added, 1);
    assert_eq!(books.rows(COUNTS).await, json!([["Visa 1111", 10]]));
}

#[tokio::test]
async fn accounts_and_rows_with_the_same_ids_at_two_banks_stay_apart() {
    let books = Books::new().await;
    let today = books.banks.days_ago(0);
    books.banks.book("Checking", 0, -350, "Bean There");
    books
        .banks
        .world()
        .open("Larch", "Checking", "USD")
        .book(today, -350, "Bean There");
    let token = books.banks.setup_token();
    let connecting = books
        .feeds
        .connect_simplefin(&books.user, &token, Linking::Automatic);
    connecting.await.unwrap();
    books.sync().await;
    let expected = json!([["Checking", 1], ["Larch Checking", 1]]);
    assert_eq!(books.rows(COUNTS).await, expected);
}

#[tokio::test]
async fn an_account_that_is_opened_later_waits_for_the_user_and_then_gets_its_history() {
    let books = Books::with_history(20).await;
    let id = books.connect(Provider::SimpleFin).await;
    books.sync().await;
    books.banks.world().open(BANK, "Savings", "USD");
    books.banks.book("Savings", 80, 125, "Interest");
    assert_eq!(books.try_sync().await.added, 0);
    assert_says(books.problems().await, "Savings is not synced yet");

    let key = books.connection().await.state.links[1].identity.key.clone();
    let choices = HashMap::from([(key, Choice::New(AccountKind::Savings))]);
    books.feeds.link(&books.user, id, &choices).await.unwrap();
    books.sync().await;
    books.assert_equals_bank().await;
}

#[tokio::test]
async fn an_account_takes_one_link_and_only_in_its_currency() {
    let books = Books::with_history(20).await;
    books.banks.world().open(BANK, "Savings", "USD");
    books.banks.world().open(BANK, "Travel", "EUR");
    books.import_download("Everyday", 0).await;
    let everyday = books.ledger.catalog(books.user.id).await.unwrap().accounts[0].id;
    let connection = books.start_connecting(Provider::SimpleFin).await;
    for (links, words) in [(0..2, "Only one of"), (2..3, "same currency")] {
        let keys = connection.state.links[links]
            .iter()
            .map(|it| it.identity.key.clone());
        let choices = keys.map(|key| (key, Choice::Existing(everyday))).collect();
        let linked = books.feeds.link(&books.user, connection.id, &choices).await;
        assert_says(refusal(linked), words);
    }
}

#[tokio::test]
async fn a_link_follows_a_merge_and_says_when_its_account_is_deleted() {
    let books = Books::with_history(20).await;
    books.connect(Provider::SimpleFin).await;
    books.sync().await;
    let first = books.account("Checking").await;
    let nothing = Money::new(0, Currency::USD);
    books
        .change(async |draft| {
            let main = draft.create_account("Main", AccountKind::Checking, nothing)?;
            draft.merge_accounts(first, main).await
        })
        .await;
    books.banks.book("Checking", 0, -999, "Hardware Hut");
    books.sync().await;
    assert_eq!(books.rows(COUNTS).await, json!([["Main", 8]]));

    let main = books.account("Checking").await;
    books
        .change(async |draft| draft.delete_account(main).await)
        .await;
    assert_eq!(books.try_sync().await.added, 0);
    assert_says(books.problems().await, "is gone");
}

#[tokio::test]
async fn files_that_ended_long_ago_are_not_doubled_in_a_new_account() {
    for way in ["SimpleFIN", "Enable Banking", "the command line"] {
        let books = Books::with_history(60).await;
        books.import_download("Everyday", 0).await;
        books.wait_hours(120 * 24);
        books.banks.book("Checking", 1, -999, "Hardware Hut");
        match way {
            "SimpleFIN" => _ = books.connect(Provider::SimpleFin).await,
            "Enable Banking" => _ = books.connect(Provider::EnableBanking).await,
            _ => {
                let token = books.banks.setup_token();
                let connecting =
                    books
                        .feeds
                        .connect_simplefin(&books.user, &token, Linking::Automatic);
                connecting.await.unwrap();
            }
        }
        assert_eq!(books.sync().await.added, 1, "{way}");
        books.assert_equals_bank().await;
        let names = books.rows("SELECT name FROM accounts").await;
        assert_eq!(names, json!([["Everyday"]]));
    }
}

#[tokio::test]
async fn a_new_account_that_is_chosen_over_a_suggested_one_is_kept() {
    let books = Books::with_history(20).await;
    books.import_download("Everyday", 0).await;
    let connection = books.start_connecting(Provider::SimpleFin).await;
    let key = connection.state.links[0].identity.key.clone();
    let choices = HashMap::from([(key, Choice::New(AccountKind::Checking))]);
    let linking = books.feeds.link(&books.user, connection.id, &choices);
    linking.await.unwrap();
    books.sync().await;
    let expected = json!([["Checking", 7], ["Everyday", 7]]);
    assert_eq!(books.rows(COUNTS).await, expected);
}

#[tokio::test]
async fn an_account_is_known_by_rows_that_were_synced_one_a_day() {
    let books = Books::new().await;
    books.connect(Provider::SimpleFin).await;
    for day in 1..=6 {
        books.wait_hours(24);
        books.banks.book("Checking", 0, -100 * day, "Corner Grocer");
        books.sync().await;
    }
    let file = books.download(books.banks.days_ago(4), 0);
    assert_eq!(books.import(None, "USD", &file).await, 0);

    books.banks.world().account("Checking").name = "Everyday 2222".to_owned();
    books.banks.world().change_ids();
    books.sync().await;
    assert_eq!(books.rows(COUNTS).await, json!([["Checking", 6]]));
}

#[tokio::test]
async fn a_bank_that_is_not_synced_is_not_named_in_the_ledger() {
    let books = Books::with_history(20).await;
    books.banks.world().open("Larch", "Savings", "USD");
    let connection = books.start_connecting(Provider::SimpleFin).await;
    let keys = connection
        .state
        .links
        .iter()
        .map(|it| it.identity.key.clone());
    let choices = keys
        .zip([Choice::New(AccountKind::Checking), Choice::Skip])
        .collect();
    let linking = books.feeds.link(&books.user, connection.id, &choices);
    linking.await.unwrap();
    assert_eq!(books.sync().await.name, "SimpleFIN (Harbor Bank)");
}
