use std::time::Duration;

use agent::model::Provider;
use agent::{Cursor, Error, Event, Status, Update, Usage};
use futures::TryStreamExt;
use serde_json::json;
use testkit::{Reply, calls, calls_all, says};

use crate::app::{App, text_of};
use crate::host::{DRAWING, Drawing, PROMPT};

const MAX_MESSAGE_BYTES: usize = 64 << 10;

#[tokio::test]
async fn a_plain_turn_streams_its_answer_and_records_usage() {
    let app = App::scripted([says("Hello there, friend.")]).await;
    let updates = app.updates_after("Say hello").await;

    assert_eq!(text_of(&updates), "Hello there, friend.");
    let Some(Update::Event { event, .. }) = updates.last() else {
        panic!("{updates:?}")
    };
    assert!(matches!(
        **event,
        Event::Done {
            status: Status::Finished
        }
    ));
    assert_eq!(
        app.log().await.usage(),
        Usage {
            input: 100,
            cached: 40,
            output: 10,
            cost: None
        }
    );
    assert_eq!(
        app.agent.threads(app.user.id, "HELLO", 10).await.unwrap()[0].title,
        "Say hello"
    );
    assert_eq!(app.sent(&app.user.today(app.store.clock()).to_string()), 1);
}

#[tokio::test]
async fn with_no_skills_only_the_date_follows_the_prompt_and_each_request_extends_the_last() {
    let app = App::scripted([calls("echo", json!({})), says("One."), says("Two.")]).await;
    app.say("first").await;
    app.say("second").await;

    let requests = app.model.requests();
    let prompt = requests[0]["messages"][0]["content"][0]["text"].as_str();
    let dates = prompt.unwrap().strip_prefix(PROMPT).unwrap().trim();
    assert!(dates.starts_with("Today is ") && !dates.contains('\n'));
    for pair in requests.windows(2) {
        let messages = |index: usize| pair[index]["messages"].as_array().unwrap();
        assert!(messages(1).starts_with(messages(0)));
        assert_eq!(pair[0]["tools"], pair[1]["tools"]);
    }
}

#[tokio::test]
async fn parallel_calls_run_side_by_side_and_each_gets_its_own_result() {
    let batch = [
        ("meet", json!({ "n": 1 })),
        ("missing", json!({})),
        ("meet", json!({ "n": 2 })),
    ];
    let app = App::scripted([calls_all(batch), says("Done.")]).await;

    assert_eq!(app.say("go").await, Status::Finished);
    assert_eq!(app.codes().await, ["ok", "unknown_tool", "ok"]);
    assert_eq!(app.results().await[2], json!({ "ok": true, "n": 2 }));
}

#[tokio::test]
async fn stopping_mid_answer_keeps_what_was_shown() {
    let app = App::scripted([says("Half an answer").hanging(), says("Fine.")]).await;
    app.shown(app.send("go").await.unwrap(), "Half an answer")
        .await;

    assert_eq!(app.stop().await, Status::Stopped);
    assert_eq!(app.answer().await, "Half an answer");
    assert_eq!(app.say("go on").await, Status::Finished);
    assert_eq!(app.sent("Half an answer [interrupted]"), 1);
}

#[tokio::test]
async fn stopping_during_a_tool_answers_every_call() {
    let batch = calls_all([("hang", json!({})), ("write_note", json!({ "title": "a" }))]);
    let app = App::scripted([batch, says("Fine.")]).await;
    app.send("go").await.unwrap();
    while app.results().await.is_empty() {}

    assert_eq!(app.stop().await, Status::Stopped);
    assert_eq!(app.codes().await, ["stopped", "stopped"]);
    assert_eq!(app.retry().await, Status::Finished);
}

#[tokio::test]
async fn stopping_works_before_the_first_word_and_while_waiting_to_retry() {
    let limited = Reply::error(429, "rate_limit", "Slow down.").header("retry-after", "29");
    for reply in [says("").hanging(), limited] {
        let app = App::scripted([reply]).await;
        app.send("go").await.unwrap();
        while app.model.requests().is_empty() {
            tokio::task::yield_now().await;
        }
        assert_eq!(app.stop().await, Status::Stopped);
        assert_eq!(app.model.requests().len(), 1);
    }
}

#[tokio::test]
async fn a_running_thread_is_busy_on_every_server_and_any_of_them_can_stop_it() {
    let app = App::scripted([says("Still going").hanging()]).await;
    let other = app.another_server().await;
    other
        .shown(app.send("go").await.unwrap(), "Still going")
        .await;

    for server in [&app, &other] {
        assert!(matches!(server.send("again").await, Err(Error::Busy)));
        assert!(matches!(
            server.agent.retry(&app.user, &app.thread).await,
            Err(Error::Busy)
        ));
    }
    assert_eq!(other.stop().await, Status::Stopped);
    assert_eq!(other.answer().await, "Still going");
}

#[tokio::test]
async fn retry_asks_again_without_the_broken_answer() {
    let app = App::scripted([says("A broken start").cut_off(), says("Whole.")]).await;
    assert_eq!(app.say("go").await, Status::Failed);
    assert_eq!(app.retry().await, Status::Finished);

    assert_eq!(app.model.requests()[0], app.model.requests()[1]);
    assert!(matches!(
        app.agent.retry(&app.user, &app.thread).await,
        Err(Error::Refused(_))
    ));
}

#[tokio::test]
async fn a_follower_resumes_mid_answer_from_any_cursor_on_any_server() {
    let answer = "Één twee drie vier vijf zes";
    let app = App::scripted([says(answer).slowly(Duration::from_millis(150))]).await;
    let other = app.another_server().await;
    let start = app.send("count").await.unwrap();
    app.shown(start, "Één twee").await;

    let resume = async |server: &App, text: usize| {
        let index = start.index + 1;
        let updates = server.follow(Cursor { index, text }).await;
        assert_eq!(text_of(&updates), answer[text..]);
        let events = updates.iter().filter_map(|update| match update {
            Update::Event { index, .. } => Some(*index),
            Update::Text { .. } => None,
        });
        assert_eq!(events.collect::<Vec<_>>(), [1, 2]);
    };
    let mut followers = Vec::new();
    for (bytes_seen, _) in answer.char_indices() {
        followers.push(resume(&app, bytes_seen));
        followers.push(resume(&other, bytes_seen));
    }
    futures::future::join_all(followers).await;
    assert_eq!(text_of(&app.follow(start).await), answer);
}

#[tokio::test]
async fn a_run_ends_after_25_model_calls_and_can_be_continued() {
    let app = App::scripted((0..25).map(|n| calls("echo", json!({ "n": n })))).await;
    app.model.then([says("At last.")]);

    assert_eq!(app.say("go").await, Status::Failed);
    assert_eq!(app.model.requests().len(), 25);
    app.assert_error_says("25 steps").await;
    assert_eq!(app.retry().await, Status::Finished);
}

#[tokio::test]
async fn only_the_same_failing_call_three_times_ends_a_run() {
    let app =
        App::scripted([1, 2, 3, 1, 1, 1].map(|n| calls("write_note", json!({ "n": n })))).await;

    assert_eq!(app.say("go").await, Status::Failed);
    assert_eq!(app.model.requests().len(), 5);
    app.assert_error_says("same failing call to write_note")
        .await;
}

#[tokio::test]
async fn a_tool_that_panics_fails_the_run_and_not_the_thread() {
    let app = App::scripted([calls("explode", json!({})), says("Fine.")]).await;
    assert_eq!(app.say("go").await, Status::Failed);
    assert_eq!(app.say("again").await, Status::Finished);
}

#[tokio::test]
async fn an_artifact_reaches_the_user_and_never_the_model() {
    let app = App::scripted([calls("draw", json!({})), says("Drawn."), says("Yes.")]).await;
    app.say("draw").await;
    let app = app.another_server().await;
    assert_eq!(app.say("still there?").await, Status::Finished);

    let log = app.log().await;
    let id = log.exchanges(0..log.events().len())[0].artifact.unwrap();
    let drawing = app.agent.artifact(app.user.id, id).await.unwrap();
    assert_eq!(drawing, Some(Drawing(DRAWING.into())));
    assert!(!json!(app.model.requests()).to_string().contains(DRAWING));
    let guest = app.another_user().await.user.id;
    assert!(matches!(
        app.agent.artifact::<Drawing>(guest, id).await,
        Err(Error::NotFound(_))
    ));
}

#[tokio::test]
async fn another_users_thread_does_not_exist_even_while_it_runs() {
    let app = App::scripted([says("Private").hanging()]).await;
    app.shown(app.send("go").await.unwrap(), "Private").await;
    let guest = app.another_user().await.user;
    let App { agent, thread, .. } = &app;

    let following = agent.follow(guest.id, thread, Cursor::at(0));
    for error in [
        agent.send(&guest, thread, "hi".into()).await.err(),
        agent.retry(&guest, thread).await.err(),
        agent.stop(guest.id, thread).await.err(),
        agent.thread(guest.id, thread).await.err(),
        following.try_concat().await.err(),
        agent.rename_thread(guest.id, thread, "Mine").await.err(),
        agent.delete_thread(guest.id, thread).await.err(),
    ] {
        assert!(matches!(error, Some(Error::NotFound("chat"))), "{error:?}");
    }
    assert_eq!(app.log().await.status(), None);
}

#[tokio::test]
async fn deleting_a_running_thread_leaves_nothing_behind() {
    let app = App::scripted([says("Going").hanging()]).await;
    app.shown(app.send("go").await.unwrap(), "Going").await;
    app.agent
        .delete_thread(app.user.id, &app.thread)
        .await
        .unwrap();
    app.agent.shut_down().await;
    assert!(app.stored_events().await.is_empty());
}

#[tokio::test]
async fn odd_messages_are_stored_as_typed_or_refused_whole() {
    let app = App::scripted([says("A \0 too.")]).await;
    assert!(matches!(app.send(" \n").await, Err(Error::Refused(_))));
    assert!(matches!(
        app.send(&"x".repeat(MAX_MESSAGE_BYTES + 1)).await,
        Err(Error::TooLarge(_))
    ));
    assert!(app.stored_events().await.is_empty());

    assert_eq!(app.say("a \0 and a '").await, Status::Finished);
    assert_eq!(app.sent(r"a \u0000 and a '"), 1);
    assert_eq!(app.answer().await.as_str(), "A \0 too.");
}

#[tokio::test]
async fn offline_asks_the_host_and_no_server() {
    let app = App::on(Provider::Offline, []).await;
    assert_eq!(app.say("hello").await, Status::Finished);
    assert_eq!(app.answer().await, "No model is connected.");
    assert!(app.model.requests().is_empty());
}
