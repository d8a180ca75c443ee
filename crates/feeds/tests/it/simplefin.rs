use feeds::{Linking, Provider};
use ledger::add_days;

use crate::support::{BANK, Books, assert_says, refusal};
use testkit::banks::Outage;

async fn connected(history_days: i64) -> Books {
    let books = Books::with_history(history_days).await;
    books.connect(Provider::SimpleFin).await;
    books
}

#[tokio::test]
async fn a_token_is_claimed_once_and_a_used_one_is_called_compromised() {
    let books = Books::new().await;
    let connect = async |token: &str| {
        let connecting = books
            .feeds
            .connect_simplefin(&books.user, token, Linking::ByUser);
        connecting.await
    };
    for nonsense in ["", "not a token", "aGVsbG8="] {
        assert_says(
            refusal(connect(nonsense).await),
            "not a SimpleFIN setup token",
        );
    }
    let token = books.banks.setup_token();
    let wrapped = format!(" {}\n{}\n", &token[..20], &token[20..]);
    connect(&wrapped).await.unwrap();
    assert_says(refusal(connect(&token).await), "may be compromised");
    assert_eq!(books.connection().await.state.links.len(), 1);
}

#[tokio::test]
async fn access_is_kept_when_the_first_listing_fails() {
    let books = Books::with_history(20).await;
    books.banks.world().simplefin.fails_to_list = true;
    let token = books.banks.setup_token();
    let connecting = books
        .feeds
        .connect_simplefin(&books.user, &token, Linking::Automatic);
    assert_says(connecting.await.unwrap().state.failure.unwrap(), "502");

    books.banks.world().simplefin.fails_to_list = false;
    books.sync().await;
    books.assert_equals_bank().await;
}

#[tokio::test]
async fn one_banks_trouble_is_shown_and_stops_no_other_in_either_version() {
    for speaks_version_1 in [false, true] {
        let books = Books::with_history(20).await;
        books.banks.world().simplefin.speaks_version_1 = speaks_version_1;
        books.banks.world().open("Larch", "Savings", "USD");
        books.connect(Provider::SimpleFin).await;
        books.sync().await;
        let locked_on = books.banks.days_ago(0);

        books.banks.world().account("Savings").is_locked = true;
        books.wait_hours(70 * 24);
        books.banks.book("Savings", 65, 125, "Interest");
        books.banks.book("Checking", 0, -999, "Hardware Hut");
        let synced = books.try_sync().await;
        assert_eq!((synced.error, synced.added), (None, 1));
        assert_says(books.problems().await, "Larch may need attention");
        assert_eq!(books.complete_through("Savings").await, Some(locked_on));

        books.banks.world().account("Savings").is_locked = false;
        books.sync().await;
        books.assert_equals_bank().await;
    }
}

#[tokio::test]
async fn an_incomplete_list_covers_nothing_and_is_read_again() {
    let books = connected(100).await;
    books.banks.world().account("Checking").is_incomplete = true;
    assert_eq!(books.try_sync().await.added, 17);
    assert_says(books.problems().await, "Checking: “Failed to get all");
    assert_eq!(books.complete_through("Checking").await, None);

    books.wait_hours(24);
    books.banks.world().account("Checking").is_incomplete = false;
    books.sync().await;
    books.assert_equals_bank().await;
}

#[tokio::test]
async fn a_bank_that_falls_silent_is_called_stale_and_its_days_are_read_when_it_is_back() {
    let books = connected(20).await;
    books.sync().await;
    let silent_since = books.banks.days_ago(0);
    books.banks.world().account("Checking").frozen_at = Some(books.store().clock().now());
    books.wait_hours(60 * 24);
    books.banks.book("Checking", 58, -999, "Hardware Hut");
    assert_eq!(books.try_sync().await.added, 0);
    assert_says(
        books.problems().await,
        "nothing on Checking since 2026-03-15",
    );
    assert_eq!(books.complete_through("Checking").await, Some(silent_since));

    books.banks.world().account("Checking").frozen_at = None;
    books.sync().await;
    books.assert_equals_bank().await;
}

#[tokio::test]
async fn each_refusal_says_what_to_do() {
    let books = connected(20).await;
    books.banks.world().simplefin.error = Some(("gen.api", "Slow\ndown".repeat(500)));
    let message = books.try_sync().await.messages.remove(0);
    assert!(
        message.starts_with("“Slow down") && message.len() < 400,
        "{message}"
    );

    books.banks.world().outage = Some(Outage::Status(402));
    assert_says(books.try_sync().await.error.unwrap(), "unpaid");
    books.banks.world().outage = None;
    books.banks.revoke_tokens();
    assert_says(books.try_sync().await.error.unwrap(), "new setup token");
    assert_says(books.problems().await, "new setup token");
}

#[tokio::test]
async fn a_short_history_is_all_that_counts_as_covered_and_pending_rows_are_never_asked_for() {
    let books = connected(300).await;
    books.banks.world().history_days = Some(60);
    assert_eq!(books.sync().await.added, 20);
    let covered = importer::synced_days(&books.ledger, books.user.id, "simplefin").await;
    let from = covered.unwrap()[&books.account("Checking").await].from;
    assert_eq!(from, books.banks.days_ago(60));

    let requests = books.banks.world().requests.clone();
    assert!(
        requests.len() < 8 && !requests.concat().contains("pending"),
        "{requests:?}"
    );
}

#[tokio::test]
async fn a_history_that_the_quota_cuts_short_is_finished_later() {
    let books = connected(400).await;
    for _ in 0..20 {
        books.banks.world().simplefin.fails_to_list = true;
        books.try_sync().await;
    }
    books.banks.world().simplefin.fails_to_list = false;
    books.try_sync().await;
    assert_says(books.problems().await, "could not be read yet");
    let oldest = books
        .transactions()
        .await
        .iter()
        .map(|row| row.date)
        .min()
        .unwrap();
    assert!(oldest > add_days(books.banks.days_ago(0), -140));

    books.wait_hours(24);
    books.sync().await;
    books.assert_equals_bank().await;
    assert_eq!(books.banks.world().peak_reads, 24);
}

#[tokio::test]
async fn points_are_left_out_and_a_row_that_cannot_be_held_is_reported() {
    let books = Books::with_history(20).await;
    books
        .banks
        .world()
        .open(BANK, "Miles", "https://bank.example/miles");
    books.banks.book("Checking", 1, -i64::MAX / 2, "Glitch");
    books.connect(Provider::SimpleFin).await;
    assert_eq!(books.try_sync().await.added, 7);
    assert_eq!(books.connection().await.state.left_out, ["Miles"]);
    assert_says(books.problems().await, "Left out 1 transaction of Checking");
}

#[tokio::test]
async fn a_balance_with_fractions_of_a_cent_is_rounded() {
    let books = connected(20).await;
    books.banks.world().simplefin.sends_fractions = true;
    books.sync().await;
    books.assert_equals_bank().await;
}
