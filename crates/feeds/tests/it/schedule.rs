//! The daily sync and the quotas, across restarts and servers.

use std::time::Duration;

use feeds::{Linking, Provider};
use testkit::banks::{Banks, Outage};

use crate::support::{Books, PROVIDERS, assert_says};

fn reads(books: &Books) -> usize {
    let requests = std::mem::take(&mut books.banks.world().requests);
    let is_read = |request: &&String| request.contains("date") && !request.contains("continuation");
    requests.iter().filter(is_read).count()
}

#[tokio::test]
async fn two_servers_sync_once_a_day_between_them_and_once_after_downtime() {
    for provider in PROVIDERS {
        let books = Books::with_history(20).await;
        books.connect(provider).await;
        // The page is syncing it now.
        reads(&books);
        books.run_jobs().await;
        assert_eq!(reads(&books), 0);

        books.wait_hours(1);
        books.run_jobs().await;
        books.assert_equals_bank().await;
        reads(&books);

        for (hours, expected) in [(23, 0), (1, 1), (1, 0), (5 * 24, 1), (1, 0)] {
            books.wait_hours(hours);
            let (ledger, feeds) = books.another_server().await;
            let jobs = feeds.jobs();
            let ((), other) = tokio::join!(books.run_jobs(), ledger.store().run_due_jobs(&jobs));
            other.unwrap();
            assert_eq!(reads(&books), expected, "{provider:?} after {hours} hours");
        }
    }
}

#[tokio::test]
async fn syncs_at_the_same_moment_double_nothing() {
    for provider in PROVIDERS {
        let books = Books::with_history(60).await;
        let id = books.connect(provider).await;
        let (_, other) = books.another_server().await;
        let (here, there) = tokio::join!(books.sync(), other.sync(&books.user, id));
        let there = there.unwrap();
        assert_eq!((here.added + there.added, there.error), (20, None));
        books.assert_equals_bank().await;
    }
}

#[tokio::test]
async fn the_quota_holds_across_restarts_and_is_no_fault_of_the_connection() {
    for (provider, limit) in [(Provider::SimpleFin, 24), (Provider::EnableBanking, 4)] {
        let mut books = Books::with_history(20).await;
        books.connect(provider).await;
        for _ in 0..limit {
            books.try_sync().await;
        }
        books.restart().await;
        assert_says(
            books.try_sync().await.error.unwrap(),
            "Try again in 24 hours",
        );
        assert_eq!(books.banks.world().peak_reads, limit);
        assert_eq!(books.problems().await, "");

        books.wait_hours(24);
        books.sync().await;
    }
}

#[tokio::test]
async fn a_failing_connection_stops_no_other_and_is_tried_again_the_same_day() {
    let books = Books::with_history(20).await;
    books.connect(Provider::SimpleFin).await;
    books.feeds.turn_on_rates(&books.user).await.unwrap();
    books.banks.world().simplefin.fails_to_list = true;
    let all = books.feeds.sync_all(&books.user).await.unwrap();
    let failed: Vec<bool> = all.iter().map(|synced| synced.error.is_some()).collect();
    assert_eq!(failed, [true, false]);

    books.banks.world().simplefin.fails_to_list = false;
    books.wait_hours(8);
    books.run_jobs().await;
    books.assert_equals_bank().await;
}

#[tokio::test]
async fn a_provider_that_hangs_holds_up_no_change_to_the_ledger() {
    let books = Books::with_history(20).await;
    books.connect(Provider::SimpleFin).await;
    reads(&books);
    books.banks.world().outage = Some(Outage::Hang);
    let meanwhile = async {
        while reads(&books) == 0 {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        books.import_download("Everyday", 0).await
    };
    tokio::select! {
        synced = books.try_sync() => panic!("{synced:?}"),
        added = meanwhile => assert_eq!(added, 7),
    }
}

#[tokio::test]
async fn a_provider_that_hangs_holds_up_no_other() {
    let books = Books::with_history(20).await;
    let slow = Banks::start(books.store().clock().clone()).await;
    let token = slow.setup_token();
    let connecting = books
        .feeds
        .connect_simplefin(&books.user, &token, Linking::Automatic);
    connecting.await.unwrap();
    slow.world().outage = Some(Outage::Hang);
    books.connect(Provider::EnableBanking).await;

    books.wait_hours(1);
    let arrival = async {
        while books.transactions().await.is_empty() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::select! {
        () = books.run_jobs() => panic!("it did not hang"),
        arrived = tokio::time::timeout(Duration::from_secs(60), arrival) => arrived.unwrap(),
    }
    books.assert_equals_bank().await;
}

#[tokio::test]
async fn two_servers_share_one_quota() {
    let books = Books::with_history(20).await;
    let id = books.connect(Provider::EnableBanking).await;
    let (_, other) = books.another_server().await;
    let servers = [&books.feeds, &other].into_iter().cycle().take(8);
    futures::future::join_all(servers.map(|feeds| feeds.sync(&books.user, id))).await;
    assert_eq!(books.banks.world().peak_reads, 4);
    books.assert_equals_bank().await;
}
