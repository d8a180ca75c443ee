//! What saves the user, or the model, a step.

use agent::Log;
use finance_tools::figures::{Kind, trace};
use serde_json::{Value, json};
use testkit::{calls, calls_all, says};

use crate::support::*;

fn logs(amounts: &[&str], replace: bool) -> testkit::Reply {
    let row = |amount| json!({ "amount": amount, "type": "expense" });
    let rows: Vec<Value> = amounts.iter().map(row).collect();
    calls(
        "log_transactions",
        json!({ "transactions": rows, "replace": replace }),
    )
}

async fn approve_the_only_card(app: &App) -> Value {
    let pending = app.pending().await;
    assert_eq!(pending.len(), 1);
    app.model.then([says("Logged.")]);
    app.approve(&pending[0]).await;
    app.rows("SELECT group_concat(printf('%d', amount_minor), ' ' ORDER BY id) FROM transactions")
        .await[0][0]
        .clone()
}

async fn edit(app: &App, thread: &str, text: &str) -> agent::Result<Log> {
    let log = app.log_of(thread).await;
    app.agent
        .edit_message(&app.user, thread, log.turn_start(), text.into())
        .await?;
    Ok(app
        .follow(thread, agent::Cursor::at(log.events().len()))
        .await)
}

#[tokio::test]
async fn a_skill_starts_with_its_tools_and_the_model_sees_no_call_that_it_did_not_make() {
    let app = App::with_sample_data().await;
    for skill in BUILT_IN
        .iter()
        .filter(|skill| skill.starts_with().next().is_some())
    {
        let before = app.model.requests().len();
        app.model.then([
            calls("load_skill", json!({ "name": skill.name })),
            says("Done."),
        ]);
        let log = app.chat(&app.thread().await, "Go on").await;
        assert_eq!(app.model.requests().len(), before + 2);
        assert_eq!(log.turn_exchanges().len(), 1 + skill.starts_with().count());

        let request = app.model.last_request();
        let [_system, _user, _call, result] = &request["messages"].as_array().unwrap()[..] else {
            panic!("{request}");
        };
        let result: Value = serde_json::from_str(result["content"].as_str().unwrap()).unwrap();
        for tool in skill.starts_with() {
            assert_eq!(result["alreadyCalledForYou"][tool]["ok"], true, "{result}");
        }
    }
}

#[tokio::test]
async fn a_skill_that_the_user_names_is_answered_in_one_call() {
    let app = App::with_sample_data().await;
    app.model.then([says("Done.")]);
    let log = app.chat(&app.thread().await, "/subscription-audit").await;
    assert_eq!(log.turn_exchanges().len(), 1);
    let [request] = &app.model.requests()[..] else {
        panic!("one request was expected");
    };
    let request = format!("{request:?}");
    assert!(request.contains("alreadyCalledForYou"), "{request}");
}

#[tokio::test]
async fn purchases_typed_one_after_another_wait_on_one_card() {
    type Turn = (&'static str, &'static [&'static str], bool);
    let cases: [(&[Turn], &str); 8] = [
        (
            &[("lunch 12", &["12"], false), ("bus 2,75", &["2.75"], false)],
            "450 1200 275",
        ),
        (&[("another for 4.50", &["4.50"], false)], "450 450"),
        (&[("lunch 12", &["4.50", "12"], false)], "450 1200"),
        (&[("another for 4.50", &["4.50", "4.50"], false)], "450 450"),
        (&[("yes", &["4.50"], false)], "450"),
        (&[("no, 5.40", &["5.40"], true)], "540"),
        (&[("no, 5.40", &["5.40"], false)], "540"),
        (&[("same again", &["4.50"], false)], "450 450"),
    ];
    for (turns, logged) in cases {
        let app = App::new().await;
        let thread = app.thread().await;
        app.model.then([logs(&["4.50"], false)]);
        app.chat(&thread, "coffee 4.50").await;
        for (message, amounts, replace) in turns {
            app.model.then([logs(amounts, *replace)]);
            app.chat(&thread, message).await;
        }
        assert_eq!(approve_the_only_card(&app).await, logged, "{turns:?}");
    }
}

/// One call for each list of notes and amounts.
fn logs_noted(lists: &[&[(&str, &str)]]) -> testkit::Reply {
    calls_all(lists.iter().map(|rows| {
        let rows = rows.iter();
        let rows =
            rows.map(|(note, amount)| json!({ "note": note, "amount": amount, "type": "expense" }));
        (
            "log_transactions",
            json!({ "transactions": Vec::from_iter(rows) }),
        )
    }))
}

#[tokio::test]
async fn however_a_model_sends_them_no_waiting_purchase_is_doubled_or_lost() {
    let coffee = ("coffee", "4");
    let tea = ("tea", "4");
    let lunch = ("lunch", "12");
    for (message, reply, logged) in [
        (
            "lunch 12",
            logs_noted(&[&[lunch]]),
            "coffee 4, lunch 12, tea 4",
        ),
        (
            "lunch 12",
            logs_noted(&[&[lunch], &[coffee], &[tea]]),
            "coffee 4, lunch 12, tea 4",
        ),
        (
            "sorry, lunch 12",
            logs_noted(&[&[lunch]]),
            "coffee 4, lunch 12, tea 4",
        ),
        (
            "sorry, the coffee was 5",
            logs_noted(&[&[("coffee", "5")]]),
            "coffee 5, tea 4",
        ),
        (
            "oops, also a tea for 3",
            logs_noted(&[&[("tea", "3")]]),
            "coffee 4, tea 3, tea 4",
        ),
    ] {
        let app = App::new().await;
        let thread = app.thread().await;
        app.model
            .then([logs_noted(&[&[coffee], &[tea]]), reply, says("Logged.")]);
        app.chat(&thread, "coffee 4, tea 4").await;
        app.chat(&thread, message).await;
        while let Some(card) = app.pending().await.first() {
            app.approve(card).await;
        }
        let sql = "SELECT group_concat(printf('%s %d', note, amount_minor / 100), ', ' \
            ORDER BY note, amount_minor) FROM transactions";
        assert_eq!(app.rows(sql).await[0][0], logged, "{message}");
    }
}

#[tokio::test]
async fn a_skill_that_is_asked_for_again_starts_afresh() {
    let app = App::with_expenses().await;
    let thread = app.thread().await;
    let loads = calls("load_skill", json!({ "name": "net-worth" }));
    app.model
        .then([says("One."), says("Two."), loads, says("Three.")]);
    for (earlier, message) in ["/net-worth", "/net-worth", "And now?"].iter().enumerate() {
        app.chat(&thread, message).await;
        let request = app.model.last_request().to_string();
        assert_eq!(request.matches("alreadyCalledForYou").count(), earlier + 1);
    }
}

#[tokio::test]
async fn a_purchase_that_the_user_moved_on_from_does_not_come_back() {
    let app = App::new().await;
    let thread = app.thread().await;
    app.model
        .then([logs(&["4.50"], false), says("Fine."), logs(&["12"], false)]);
    for message in ["coffee 4.50", "never mind", "lunch 12"] {
        app.chat(&thread, message).await;
    }
    assert_eq!(approve_the_only_card(&app).await, "1200");
}

#[tokio::test]
async fn an_edited_message_takes_the_place_of_its_turn_unless_that_changed_something() {
    let app = App::new().await;
    let thread = app.thread().await;
    app.model
        .then(["4.50", "21", "12"].map(|amount| logs(&[amount], false)));
    app.chat(&thread, "coffee 4.50").await;
    let first_try = app.chat(&thread, "lunch 21").await.turn_start();

    let log = edit(&app, &thread, "lunch 12").await.unwrap();
    let request = app.model.last_request().to_string();
    assert!(request.contains("lunch 12") && !request.contains("lunch 21"));
    let edit_first_try = |text: &str| {
        app.agent
            .edit_message(&app.user, &thread, first_try, text.into())
    };
    edit_first_try("lunch 12").await.unwrap();
    assert!(edit_first_try("lunch 13").await.is_err());
    assert_eq!(app.log_of(&thread).await.events().len(), log.events().len());

    assert_eq!(approve_the_only_card(&app).await, "450 1200");
    assert!(edit(&app, &thread, "lunch 14").await.is_err());
}

#[tokio::test]
async fn an_amount_that_was_edited_away_supports_nothing() {
    let app = App::new().await;
    let thread = app.thread().await;
    app.model.then([says("Noted."), says("Try $900, or $600.")]);
    app.chat(&thread, "My rent is $900").await;
    let log = edit(&app, &thread, "My rent is $600").await.unwrap();
    let kinds = trace(&log, "$900, or $600").into_iter().map(|it| it.kind());
    assert_eq!(Vec::from_iter(kinds), [Kind::Unsupported, Kind::Given]);
}
