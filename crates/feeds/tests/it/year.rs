//! A year of daily syncs, in which all that can go wrong does. A seed decides what the bank does,
//! and after how many steps a server is killed. `BURSAR_TEST_SEED` chooses another year.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

use fastrand::Rng;
use feeds::Provider;
use testkit::banks::{BankRow, Outage, World};

use crate::support::{BANK, Books};

const DAYS: i64 = 365;
const ACCOUNTS: [&str; 2] = ["Checking", "Credit Card"];
const SHOPS: [&str; 5] = [
    "Corner Grocer",
    "Tram Pass",
    "Book Nook",
    "Trattoria",
    "Hardware Hut",
];
/// About as many as a sync takes.
const MAX_STEPS: usize = 150;

#[tokio::test]
async fn a_year_of_simplefin_ends_equal_to_the_bank() {
    live_a_year(Provider::SimpleFin, 24).await;
}

#[tokio::test]
async fn a_year_of_enable_banking_ends_equal_to_the_bank() {
    live_a_year(Provider::EnableBanking, 4).await;
}

/// What happened, so that a year in which nothing did cannot pass.
#[derive(Debug, Default)]
struct Tally {
    posted: usize,
    outages: usize,
    kills: usize,
    reconnections: usize,
}

async fn live_a_year(provider: Provider, quota: usize) {
    let seed = std::env::var("BURSAR_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = Rng::with_seed(seed);
    let mut tally = Tally::default();
    let mut books = Books::with_history(90).await;
    {
        let mut world = books.banks.world();
        world.open(BANK, "Credit Card", "USD").flips_balance = random.bool();
        world.simplefin.sends_pending = true;
        world.enable_banking.sends_no_references = random.bool();
    }
    books.import_download("Everyday", 0).await;
    books.connect(provider).await;
    books.sync().await;

    for day in 1..=DAYS {
        change_the_weather(&mut books.banks.world(), &mut random, &mut tally);
        // The bank books rows all day, so also on a day that has been synced.
        for _ in 0..3 {
            books.wait_hours(8);
            go_shopping(&mut books.banks.world(), &mut random, &mut tally);
            if random.usize(..10) > 0 {
                books.run_jobs().await;
            } else if is_killed(random.usize(..MAX_STEPS), books.run_jobs()).await {
                tally.kills += 1;
                books.restart().await;
            }
        }
        // Later than a consent lasts.
        if day % 100 == 0 {
            books.banks.world().outage = None;
            books.banks.world().change_ids();
            books.banks.revoke_tokens();
            books.reconnect().await;
            tally.reconnections += 1;
        }
    }

    clear_up(&mut books.banks.world());
    books.wait_hours(24);
    books.run_jobs().await;
    println!(
        "seed {seed}: {tally:?}, {} rows",
        books.transactions().await.len()
    );
    books.assert_equals_bank().await;
    assert_eq!(books.problems().await, "");
    for account in ACCOUNTS {
        assert_eq!(
            books.complete_through(account).await,
            Some(books.banks.days_ago(0))
        );
    }
    assert!(books.banks.world().peak_reads <= quota);
    assert!(tally.posted > 20 && tally.outages > 5 && tally.kills > 5 && tally.reconnections > 0);
}

/// Drops `work` after so many polls, unless it is done by then.
async fn is_killed(mut steps: usize, work: impl Future<Output = ()>) -> bool {
    let mut work = pin!(work);
    poll_fn(|context| {
        if steps == 0 {
            return Poll::Ready(true);
        }
        steps -= 1;
        work.as_mut().poll(context).map(|()| false)
    })
    .await
}

fn change_the_weather(world: &mut World, random: &mut Rng, tally: &mut Tally) {
    if random.usize(..4) == 0 {
        clear_up(world);
    }
    let account = ACCOUNTS[random.usize(..ACCOUNTS.len())];
    match random.usize(..50) {
        0 => world.outage = Some(Outage::Status(503)),
        1 => world.outage = Some(Outage::Garbage),
        2 => world.account(account).is_locked = true,
        3 => world.account(account).is_incomplete = true,
        _ => return,
    }
    tally.outages += 1;
}

fn clear_up(world: &mut World) {
    world.outage = None;
    for account in &mut world.accounts {
        account.is_locked = false;
        account.is_incomplete = false;
    }
}

fn go_shopping(world: &mut World, random: &mut Rng, tally: &mut Tally) {
    let today = world.days_ago(0);
    let long_ago = world.days_ago(random.i64(1..15));
    let shop = SHOPS[random.usize(..SHOPS.len())];
    let cents = -random.i64(100..9000);
    let account = world.account(ACCOUNTS[random.usize(..ACCOUNTS.len())]);
    match random.usize(..20) {
        0..4 => _ = account.book(today, cents, shop),
        4..7 => _ = account.book(today, -350, "Bean There"),
        7..9 => account.book(today, cents, shop).is_pending = true,
        9 => _ = account.book(long_ago, cents, shop),
        10..14 => {
            // It posts under another id and with a tip, or never does.
            if let Some(index) = account.rows.iter().position(|row| row.is_pending) {
                let BankRow { cents, text, .. } = account.rows.remove(index);
                if random.usize(..5) > 0 {
                    account.book(today, cents - random.i64(0..500), &text);
                    tally.posted += 1;
                }
            }
        }
        14 if random.usize(..4) == 0 => {
            let owed = -world.account("Credit Card").balance_on(today);
            if owed > 0 {
                world.account("Checking").book(today, 2 * owed, "Payroll");
                world
                    .account("Checking")
                    .book(today, -owed, "Credit Card Payment");
                world
                    .account("Credit Card")
                    .book(today, owed, "Payment Thank You");
            }
        }
        _ => {}
    }
}
