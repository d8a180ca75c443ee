//! Interleaves messages, decisions, stops, provider faults and crashes. The seed fixes the
//! actions and the model's replies; the scheduler decides exactly where each one lands.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::task::Poll;
use std::time::Duration;

use agent::{ApprovalStatus, Decision, Error, Event, Log, Status};
use fastrand::Rng;
use serde_json::{Value, json};
use testkit::{Reply, ScriptedModel, calls, calls_all, says};
use tokio::runtime::{Builder, Runtime};

use crate::app::{App, Setup, writes};

const SEEDS: u64 = 3;
const LIVES: usize = 6;
const STEPS_PER_LIFE: usize = 15;

fn runtime() -> Runtime {
    Builder::new_current_thread().enable_all().build().unwrap()
}

fn last_message(request: &Value) -> &Value {
    request["messages"].as_array().unwrap().last().unwrap()
}

fn any_reply(rng: &mut Rng) -> Reply {
    let title = ["a", "b", "forbidden"][rng.usize(..3)];
    let write = ("write_note", json!({ "title": title }));
    match rng.u8(..12) {
        0 => says("An answer in several words.").slowly(Duration::from_millis(1)),
        1 => says("Going silent").hanging(),
        2 => says("Breaking off").cut_off(),
        3 => Reply::error(500, "server_error", "Oops."),
        4 => writes(title).cut_off(),
        5 => calls("write_note", json!(r#"{"title": "cut o"#)),
        6 => calls_all([write, ("hang", json!({}))]),
        7 => writes(title),
        _ => calls_all([write.clone(), ("draw", json!({})), write]),
    }
}

/// What the user has done, kept outside the server.
#[derive(Default)]
struct Witness {
    clicked_approve: BTreeSet<String>,
    seen_approved: BTreeSet<String>,
    events: Vec<String>,
}

async fn act(app: &App, rng: &mut Rng, witness: &mut Witness) {
    let App { agent, user, .. } = app;
    let cards = app.cards().await;
    let action = rng.u8(..10);
    let pick = rng.usize(..60);
    let card = cards.get(pick % cards.len().max(1));
    let refusal = match (action, card) {
        (0..6, Some(card)) => {
            witness.clicked_approve.insert(card.id.clone());
            let click = || agent.decide(user, &card.id, Decision::Approve);
            let (first, second) = tokio::join!(click(), click());
            assert!(first.is_ok() != second.is_ok(), "{first:?} {second:?}");
            None
        }
        (6, Some(card)) => {
            let denial = Decision::Deny { reason: None };
            agent.decide(user, &card.id, denial).await.err()
        }
        (0 | 1 | 7, _) => agent.stop(user.id, &app.thread).await.err(),
        (8, _) => agent.retry(user, &app.thread).await.err(),
        _ => app.send("go").await.err(),
    };
    assert!(
        matches!(refusal, None | Some(Error::Busy | Error::Refused(_))),
        "{refusal:?}"
    );
}

/// Each call has one result at most, and exactly one before the thread moves on.
fn check_pairs(log: &Log) {
    let mut open = BTreeSet::new();
    for event in log.events() {
        match &**event {
            Event::Result(result) => assert!(open.remove(&result.call), "a second result"),
            Event::Done {
                status: Status::Waiting,
            } => assert!(!open.is_empty()),
            Event::User { .. } | Event::Done { .. } => assert!(open.is_empty(), "an open call"),
            Event::Reply(reply) => {
                assert!(open.is_empty(), "an open call");
                open = (0..reply.calls().count()).collect();
            }
            // The scripted model refuses a request whose calls and results do not pair up.
            Event::Error { message, .. } => assert!(!message.contains("pair up"), "{message}"),
            _ => {}
        }
    }
}

async fn check(app: &App, witness: &mut Witness) {
    let log = app.log().await;
    check_pairs(&log);
    let events = app.stored_events().await;
    assert!(events.starts_with(&witness.events), "history was rewritten");
    witness.events = events;

    let mut cards = Vec::new();
    for id in app.column("SELECT id FROM approvals").await {
        cards.push(app.agent.approval(app.user.id, &id).await.unwrap());
    }
    let with = |status| cards.iter().filter(move |card| card.status == status);
    let approved: BTreeMap<_, _> = with(ApprovalStatus::Approved)
        .map(|card| (card.id.clone(), card.card.summary.clone()))
        .collect();
    let ids: BTreeSet<_> = approved.keys().cloned().collect();
    assert!(ids.is_subset(&witness.clicked_approve) && ids.is_superset(&witness.seen_approved));
    witness.seen_approved = ids;

    let mut promised: Vec<_> = approved.into_values().collect();
    promised.sort();
    assert_eq!(app.notes().await, promised);
    let exchanges = log.exchanges(0..log.events().len());
    let told = exchanges
        .iter()
        .filter(|exchange| exchange.call.name == "write_note")
        .filter(|exchange| exchange.result.is_some_and(|result| result.ok));
    assert_eq!(told.count(), promised.len());
    if log.status().is_some() {
        let open = exchanges
            .iter()
            .filter(|exchange| exchange.result.is_none());
        assert_eq!(open.count(), with(ApprovalStatus::Pending).count());
    }
}

async fn restart(setup: &Setup, thread: &str) -> App {
    let app = setup.clone().open(thread.to_owned()).await;
    // Stands in for the seconds that a lease takes to run out, once the last commit has landed.
    app.execute("UPDATE threads SET lease_until = 0").await;
    app
}

#[test]
fn no_thread_wedges_and_only_approved_changes_are_made() {
    let outside = Runtime::new().unwrap();
    let mut history = String::new();
    for seed in 0..SEEDS {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        let mut witness = Witness::default();
        let replies = Mutex::new(rng.fork());
        let App { setup, thread, .. } = outside.block_on(async {
            let model = ScriptedModel::responding(move |request| {
                if last_message(request).to_string().contains("finish now") {
                    says("Finished.")
                } else {
                    any_reply(&mut replies.lock().unwrap())
                }
            });
            Setup::new(model.await).await.start().await
        });

        for _ in 0..LIVES {
            // Dropping the runtime ends every task where it stands, as `kill -9` does.
            runtime().block_on(async {
                let app = restart(&setup, &thread).await;
                for _ in 0..STEPS_PER_LIFE {
                    check(&app, &mut witness).await;
                    act(&app, &mut rng, &mut witness).await;
                    tokio::time::sleep(Duration::from_millis(rng.u64(..25))).await;
                }
                let last_moment = Duration::from_micros(rng.u64(..6000));
                let _ = tokio::time::timeout(last_moment, act(&app, &mut rng, &mut witness)).await;
            });
        }

        runtime().block_on(async {
            let app = restart(&setup, &thread).await;
            assert_eq!(app.say("finish now").await, Status::Finished);
            check(&app, &mut witness).await;
        });
        history.extend(witness.events);
    }
    for reached in [
        r#""name":"write_note","ok":true"#,
        "The server stopped",
        "stopped\"}}",
    ] {
        assert!(
            history.contains(reached),
            "the simulation never reached {reached}"
        );
    }
}

#[test]
fn after_a_crash_mid_answer_the_thread_keeps_the_text_says_what_happened_and_goes_on() {
    let outside = Runtime::new().unwrap();
    let setup = outside.block_on(Setup::scripted([
        says("Half of it").hanging(),
        says("All of it."),
    ]));
    let thread = runtime().block_on(async {
        let app = setup.clone().start().await;
        let start = app.send("go").await.unwrap();
        app.another_server().await.shown(start, "Half of it").await;
        app.thread
    });

    runtime().block_on(async {
        let app = setup.open(thread).await;
        app.agent.release_dead_runs().await.unwrap();
        assert_eq!(app.settle().await, Status::Failed);
        assert_eq!(app.answer().await, "Half of it");
        assert!(app.error().await.starts_with("The server stopped"));
        assert_eq!(app.retry().await, Status::Finished);
    });
}

#[test]
fn a_lease_from_a_clock_that_ran_ahead_holds_the_thread_only_while_its_server_lives() {
    let outside = Runtime::new().unwrap();
    let setup = outside.block_on(Setup::scripted([says("Half").hanging(), says("All.")]));
    let thread = runtime().block_on(async {
        let ahead = setup.clone().start().await;
        let clock = ahead.store.clock();
        clock.set(clock.now() + jiff::SignedDuration::from_hours(1));
        let start = ahead.send("go").await.unwrap();
        let other = ahead.another_server().await;
        other.shown(start, "Half").await;
        if other.store.is_shared() {
            // Long enough for the other server to shorten the lease, and for that to run out.
            tokio::time::sleep(std::time::Duration::from_secs(11)).await;
        }
        assert!(matches!(other.send("mine now").await, Err(Error::Busy)));
        ahead.thread
    });

    runtime().block_on(async {
        let app = setup.open(thread).await;
        app.agent.release_dead_runs().await.unwrap();
        assert_eq!(app.settle().await, Status::Failed);
        assert_eq!(app.retry().await, Status::Finished);
    });
}

/// Drops `work` the `waits`-th time that it has to wait.
async fn hang_up<T>(work: impl Future<Output = T>, mut waits: usize) {
    let mut work = std::pin::pin!(work);
    std::future::poll_fn(|context| match work.as_mut().poll(context) {
        Poll::Pending if waits > 0 => {
            waits -= 1;
            Poll::Pending
        }
        _ => Poll::Ready(()),
    })
    .await
}

#[tokio::test]
async fn a_client_that_hangs_up_at_any_point_leaves_the_thread_usable() {
    let model = ScriptedModel::responding(|request| {
        if last_message(request)["role"] == "user" {
            writes("a")
        } else {
            says("Noted.")
        }
    });
    let mut app = Setup::new(model.await).await.start().await;
    for waits in 0..40 {
        app.new_thread().await;
        hang_up(app.send("write"), waits).await;
        while app.cards().await.is_empty() {
            // The abandoned message may still be landing.
            if app.log().await.events().is_empty() && app.send("write").await.is_ok() {
                app.settle().await;
            }
        }
        app.settle().await;
        let card = app.cards().await.remove(0);
        let click = || app.agent.decide(&app.user, &card.id, Decision::Approve);
        hang_up(click(), waits).await;
        let again = click().await;
        assert!(
            matches!(again, Ok(_) | Err(Error::AlreadyDecided)),
            "{waits}: {again:?}"
        );
        assert_eq!(app.settle().await, Status::Finished);
        assert_eq!(app.notes().await.len(), waits + 1);
    }
}
