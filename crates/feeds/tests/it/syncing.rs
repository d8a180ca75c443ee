//! What holds for every provider.

use feeds::Provider;
use ledger::Origin;
use serde_json::json;
use store::SecretKey;
use testkit::banks::Outage;

use crate::support::{BANK, Books, PROVIDERS, assert_says};

#[tokio::test]
async fn a_first_sync_brings_the_history_and_the_balance_and_a_second_changes_nothing() {
    for provider in PROVIDERS {
        let books = Books::with_history(200).await;
        books.connect(provider).await;
        assert_eq!(books.transactions().await, []);

        assert_eq!(books.sync().await.added, 67);
        books.assert_equals_bank().await;
        assert_eq!(
            books.complete_through("Checking").await,
            Some(books.banks.days_ago(0))
        );
        assert_eq!(books.sync().await.change, None);
    }
}

#[tokio::test]
async fn files_and_syncs_double_nothing_in_either_order_though_their_dates_differ() {
    for provider in PROVIDERS {
        for days_sooner in [0, 2] {
            let books = Books::with_history(60).await;
            books.import_download("Everyday", days_sooner).await;
            books.banks.book("Checking", 0, -999, "Hardware Hut");
            books.connect(provider).await;
            assert_eq!(books.sync().await.added, 1, "{provider:?}, {days_sooner}");
            assert_eq!(books.import_download("Everyday", days_sooner).await, 0);
            assert_eq!(books.transactions().await.len(), 21);
            let unexplained = "SELECT name, unexplained <> 0 FROM accounts";
            assert_eq!(books.rows(unexplained).await, json!([["Everyday", 0]]));
        }
    }
}

#[tokio::test]
async fn late_rows_and_equal_rows_each_arrive_once() {
    for provider in PROVIDERS {
        let books = Books::with_history(60).await;
        books.banks.book("Checking", 0, -350, "Bean There");
        books.connect(provider).await;
        books.sync().await;

        books.banks.book("Checking", 0, -350, "Bean There");
        books.wait_hours(24);
        books.banks.book("Checking", 20, -4200, "Slow Hotel");
        books.banks.book("Checking", 0, -350, "Bean There");
        assert_eq!(books.sync().await.added, 3);
        books.assert_equals_bank().await;
    }
}

#[tokio::test]
async fn a_pending_row_arrives_only_when_it_posts_even_from_a_bank_that_lists_it_unasked() {
    for provider in PROVIDERS {
        let books = Books::with_history(20).await;
        let today = books.banks.days_ago(0);
        {
            let mut world = books.banks.world();
            world.simplefin.sends_pending = true;
            world.enable_banking.ignores_filters = true;
            world
                .account("Checking")
                .book(today, -4000, "Trattoria")
                .is_pending = true;
        }
        books.connect(provider).await;
        books.sync().await;
        books.assert_equals_bank().await;

        books.wait_hours(48);
        books.banks.world().account("Checking").rows.pop();
        books.banks.book("Checking", 0, -4800, "Trattoria");
        assert_eq!(books.sync().await.added, 1);
        books.assert_equals_bank().await;
    }
}

#[tokio::test]
async fn a_row_that_the_bank_corrects_keeps_the_users_category_and_a_deleted_one_stays_deleted() {
    for provider in PROVIDERS {
        let books = Books::with_history(20).await;
        books.banks.book("Checking", 1, -700, "Mistake");
        books.banks.book("Checking", 1, -4000, "Trattoria");
        books.connect(provider).await;
        books.sync().await;
        let rows = books.transactions().await;
        let id_of = |text| rows.iter().find(|row| row.bank_text == text).unwrap().id;
        books
            .change(async |draft| {
                draft.recategorize(&[id_of("Trattoria")], "Dates").await?;
                draft.delete(&[id_of("Mistake")]).await
            })
            .await;

        books
            .banks
            .world()
            .account("Checking")
            .rows
            .last_mut()
            .unwrap()
            .cents = -4800;
        let synced = books.sync().await;
        assert_eq!((synced.added, synced.updated), (0, 1));
        let both = "SELECT amount_minor, category FROM transactions \
                    WHERE bank_text IN ('Trattoria', 'Mistake')";
        assert_eq!(books.rows(both).await, json!([[4800, "Dates"]]));
    }
}

#[tokio::test]
async fn undoing_a_sync_takes_out_only_what_it_brought() {
    for provider in PROVIDERS {
        let books = Books::with_history(20).await;
        books.connect(provider).await;
        books.sync().await;
        let before = books.transactions().await;
        books.wait_hours(24);
        books.banks.book("Checking", 0, -999, "Hardware Hut");
        let change = books.sync().await.change.unwrap();

        let undo = async |change| books.ledger.undo(books.user.id, change, Origin::Page).await;
        let undone = undo(change).await.unwrap();
        assert_eq!(books.transactions().await, before);
        books.sync().await;
        assert!(
            undo(undone.id).await.is_err(),
            "a redo would double its row"
        );
        books.assert_equals_bank().await;
    }
}

#[tokio::test]
async fn a_debt_is_owed_in_either_sign_and_a_merchant_code_files_its_row() {
    for provider in PROVIDERS {
        for flips_balance in [false, true] {
            let books = Books::new().await;
            let today = books.banks.days_ago(0);
            {
                let mut world = books.banks.world();
                let card = world.open(BANK, "Credit Card", "USD");
                card.flips_balance = flips_balance;
                card.book(today, -2500, "Zyx 41").merchant_code = Some("5411");
            }
            books.connect(provider).await;
            books.sync().await;
            books.assert_equals_bank().await;
            let filed = "SELECT category, filed_by FROM transactions";
            assert_eq!(books.rows(filed).await, json!([["Groceries", "merchant"]]));
        }
    }
}

#[tokio::test]
async fn a_row_that_the_bank_leaves_out_shows_as_unexplained() {
    for provider in PROVIDERS {
        let books = Books::with_history(20).await;
        books.connect(provider).await;
        books.sync().await;
        books.wait_hours(60 * 24);
        books.banks.world().account("Checking").opening_cents -= 1234;
        books.sync().await;
        let unexplained = "SELECT CAST(ROUND(unexplained * 100) AS INTEGER) FROM accounts";
        assert_eq!(books.rows(unexplained).await, json!([[-1234]]));
    }
}

#[tokio::test]
async fn an_outage_is_shown_and_changes_nothing_and_the_next_sync_catches_up() {
    for provider in PROVIDERS {
        let books = Books::with_history(20).await;
        books.connect(provider).await;
        books.sync().await;
        for (outage, words) in [
            (Outage::Status(500), "status 500"),
            (Outage::Status(429), "status 429"),
            (Outage::Garbage, "cannot read"),
            (Outage::Oversized, "too large"),
        ] {
            books.wait_hours(20 * 24);
            books.banks.book("Checking", 10, -1500, "Hardware Hut");
            books.banks.world().outage = Some(outage);
            assert_says(books.try_sync().await.error.unwrap(), words);
            assert_says(books.problems().await, words);
        }
        assert_says(books.problems().await, "last synced on 2026-03-15");
        assert_eq!(books.transactions().await.len(), 7);

        books.banks.world().outage = None;
        books.reconnect().await;
        assert_eq!(books.sync().await.added, 4);
        books.assert_equals_bank().await;
    }
}

#[tokio::test]
async fn a_secret_from_under_another_key_asks_for_a_reconnection() {
    for provider in PROVIDERS {
        let mut books = Books::with_history(20).await;
        books.connect(provider).await;
        books.key = SecretKey::random();
        books.restart().await;
        assert_says(books.try_sync().await.error.unwrap(), "another secret key");
    }
}

#[tokio::test]
async fn disconnecting_keeps_the_rows_and_calls_nothing_more() {
    for provider in PROVIDERS {
        let books = Books::with_history(20).await;
        let id = books.connect(provider).await;
        books.sync().await;
        books.feeds.disconnect(&books.user, id).await.unwrap();
        assert_eq!(books.banks.open_sessions(), 0);

        books.banks.world().requests.clear();
        books.wait_hours(48);
        books.run_jobs().await;
        assert!(books.banks.world().requests.is_empty());
        assert_eq!(books.transactions().await.len(), 7);
    }
}

#[tokio::test]
async fn a_files_row_that_is_not_booked_yet_is_added_and_the_sync_then_finds_it() {
    let books = Books::with_history(20).await;
    books.banks.book("Checking", 2, -350, "Bean There");
    books.connect(Provider::SimpleFin).await;
    books.sync().await;
    let file = "Date,Description,Amount\n2026-03-15,Bean There,-3.50\n";
    assert_eq!(books.import(Some("Checking"), "USD", file).await, 1);

    books.wait_hours(48);
    books.banks.book("Checking", 0, -350, "Bean There");
    books.sync().await;
    assert_eq!(books.transactions().await.len(), 9);
}
