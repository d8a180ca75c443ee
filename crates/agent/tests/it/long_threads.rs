use agent::{Event, Status};
use serde_json::{Value, json};
use skills_core::estimate_tokens;
use testkit::{Reply, ScriptedModel, calls, says};

use crate::app::{App, Setup, loads, skill};

const BODY: &str = "Count five, seven, five.";
const LEFT_OUT: &str = "Earlier messages were left out";

fn messages(request: &Value) -> &[Value] {
    request["messages"].as_array().unwrap()
}

fn tokens(request: &Value) -> usize {
    let contents = messages(request)
        .iter()
        .map(|message| message["content"].to_string());
    contents
        .map(|content| estimate_tokens(&content))
        .sum::<usize>()
        + estimate_tokens(&request["tools"].to_string())
}

/// Calls `long` when asked to look, and refuses a request larger than `limit`.
async fn chatty(limit: usize) -> Setup {
    let model = ScriptedModel::responding(move |request| {
        if tokens(request) > limit {
            Reply::error(400, "context_length_exceeded", "Too long.")
        } else if messages(request).last().unwrap()["content"]
            .to_string()
            .contains("look")
        {
            calls("long", json!({}))
        } else {
            says(&"An_answer_of_some_length_".repeat(6))
        }
    });
    Setup::new(model.await).await
}

async fn trims(app: &App) -> usize {
    app.log()
        .await
        .events()
        .iter()
        .filter(|event| matches!(***event, Event::Trimmed { .. }))
        .count()
}

#[tokio::test]
async fn two_hundred_turns_stay_inside_8000_tokens_with_a_prefix_that_seldom_changes() {
    let app = chatty(usize::MAX)
        .await
        .window(8000)
        .built_in([skill("haiku", BODY)])
        .start()
        .await;
    app.model.then([loads("haiku")]);
    let mut early = Vec::new();
    for turn in 0..200 {
        let look = if turn % 10 == 5 { ", look" } else { "" };
        app.updates_after(&format!("Turn {turn}{look}")).await;
        if turn == 20 {
            early = app.stored_events().await;
        }
    }

    let requests = app.model.requests();
    assert_eq!(requests.len(), 221);
    assert_eq!(app.error().await, "");
    for request in &requests[1..] {
        assert!(tokens(request) + request["max_tokens"].as_u64().unwrap() as usize <= 8000);
        assert_eq!(request.to_string().matches(BODY).count(), 1);
    }
    let changes = requests
        .windows(2)
        .filter(|pair| !messages(&pair[1]).starts_with(messages(&pair[0])))
        .count();
    println!(
        "{changes} of {} requests changed the prefix",
        requests.len()
    );
    assert_eq!(changes, trims(&app).await);
    assert!((1..=25).contains(&changes), "{changes}");
    assert_eq!(
        [LEFT_OUT, "Turn 0", "Turn 190"].map(|text| app.sent(text)),
        [1, 0, 1]
    );
    assert!(app.stored_events().await.starts_with(&early));
}

#[tokio::test]
async fn old_results_go_before_any_turn_does() {
    let app = chatty(usize::MAX).await.window(8000).start().await;
    app.say("The very first message").await;
    while trims(&app).await == 0 {
        assert_eq!(app.say("look").await, Status::Finished);
    }
    assert_eq!(
        [LEFT_OUT, "The very first message"].map(|text| app.sent(text)),
        [0, 1]
    );
    assert!(app.sent("This result was left out") > 3 && app.sent("a long result") == 150);
}

#[tokio::test]
async fn a_large_skill_leaves_room_for_the_latest_turns() {
    let large = skill("large", &"Mind the little things. ".repeat(640));
    let app = chatty(usize::MAX)
        .await
        .window(8000)
        .built_in([large])
        .start()
        .await;
    app.say("/large").await;
    let mut turn = 0;
    while trims(&app).await == 0 {
        turn += 1;
        assert_eq!(app.say(&format!("Turn {turn}.")).await, Status::Finished);
    }
    assert_eq!(app.sent(LEFT_OUT), 1);
    assert_eq!(app.sent(&format!("Turn {}.", turn - 1)), 1);
}

#[tokio::test]
async fn a_context_overflow_error_shrinks_the_history_and_retries() {
    let app = chatty(2500).await.start().await;
    for _ in 0..12 {
        app.say_and_finish("look").await;
    }
    assert!(
        app.model
            .requests()
            .iter()
            .any(|request| tokens(request) > 2500)
    );
}

#[tokio::test]
async fn a_message_that_cannot_fit_is_refused_and_the_thread_goes_on() {
    for setup in [chatty(usize::MAX).await.window(8000), chatty(6000).await] {
        let app = setup.start().await;
        app.say("The very first message").await;
        assert_eq!(app.say(&"word ".repeat(12_000)).await, Status::Failed);
        app.assert_error_says("do not fit the context window").await;
        assert_eq!(app.say("Something short").await, Status::Finished);
    }
}

#[tokio::test]
async fn a_larger_window_brings_the_earlier_turns_back() {
    let app = chatty(usize::MAX).await.window(4000).start().await;
    app.say("The very first message").await;
    while app.sent(LEFT_OUT) == 0 {
        assert_eq!(app.say(&"word ".repeat(300)).await, Status::Finished);
    }
    let app = app.setup.window(100_000).open(app.thread).await;
    app.say("And now?").await;
    assert_eq!(
        [LEFT_OUT, "The very first message"].map(|text| app.sent(text)),
        [0, 1]
    );
}

#[tokio::test]
async fn a_413_for_text_alone_shrinks_the_history_and_retries() {
    let app = App::scripted([says("Hi."), Reply::raw(413, "text/html", []), says("Fine.")]).await;
    app.say(&"first ".repeat(2000)).await;
    app.say_and_finish("second").await;
    assert_eq!([LEFT_OUT, "first"].map(|text| app.sent(text)), [1, 0]);
}
