use std::sync::Arc;

use agent::Decision::{Approve, Deny};
use agent::model::Provider;
use agent::{ApprovalStatus, Called, Error, Status};
use serde_json::json;
use skills_core::Skill;
use testkit::{Reply, ScriptedModel, calls, calls_all, says};

use crate::app::{App, choice, skill_with, writes};
use crate::host::SIGN;

fn writes_both(first: &str, second: &str) -> Reply {
    calls_all([first, second].map(|title| ("write_note", json!({ "title": title }))))
}

async fn waiting_on(reply: Reply) -> App {
    let app = App::scripted([reply, says("Noted.")]).await;
    assert_eq!(app.say("write").await, Status::Waiting);
    assert!(app.notes().await.is_empty());
    app
}

#[tokio::test(flavor = "multi_thread")]
async fn approving_many_times_at_once_on_two_servers_applies_once() {
    let app = waiting_on(writes("a")).await;
    let other = app.another_server().await;
    let card = app.cards().await.remove(0);

    let clicks =
        [&app, &other, &app, &other].map(|on| on.agent.decide(&app.user, &card.id, Approve));
    let outcomes = futures::future::join_all(clicks).await;
    let refused = outcomes
        .iter()
        .filter(|outcome| matches!(outcome, Err(Error::AlreadyDecided)));

    assert_eq!(refused.count(), 3, "{outcomes:?}");
    assert_eq!(app.settle().await, Status::Finished);
    assert_eq!(app.notes().await, ["a v1"]);
    assert_eq!(app.model.requests().len(), 2);
}

#[tokio::test]
async fn two_cards_are_decided_one_by_one_and_a_denial_carries_its_reason() {
    let app = waiting_on(writes_both("a", "b")).await;
    let cards = app.cards().await;

    assert_eq!(app.decide(&cards[1], Approve).await, Status::Waiting);
    assert_eq!(app.notes().await, ["b v1"]);
    assert_eq!(app.model.requests().len(), 1);

    let denial = Deny {
        reason: Some("Wrong title".into()),
    };
    assert_eq!(app.decide(&cards[0], denial).await, Status::Finished);
    assert_eq!(app.notes().await, ["b v1"]);
    assert_eq!(app.codes().await, ["denied", "ok"]);
    assert_eq!(app.sent("Wrong title"), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn two_cards_approved_at_once_both_apply_and_resume_one_run() {
    let app = waiting_on(writes_both("a", "b")).await;
    let other = app.another_server().await;
    let cards = app.cards().await;
    let clicks = [(&app, &cards[0]), (&other, &cards[1])];
    let clicks = clicks.map(|(on, card)| on.agent.decide(&app.user, &card.id, Approve));
    futures::future::try_join_all(clicks).await.unwrap();

    assert_eq!(app.settle().await, Status::Finished);
    assert_eq!(app.notes().await, ["a v1", "b v1"]);
    assert_eq!(app.model.requests().len(), 2);
}

#[tokio::test]
async fn a_stale_card_is_previewed_again_and_needs_a_new_approval() {
    let app = waiting_on(writes("a")).await;
    let old = app.cards().await.remove(0);
    app.execute("INSERT INTO notes VALUES ('a', 1)").await;

    assert_eq!(app.decide(&old, Approve).await, Status::Waiting);
    let status = app
        .agent
        .approval(app.user.id, &old.id)
        .await
        .unwrap()
        .status;
    assert_eq!(status, ApprovalStatus::Stale);
    assert_eq!(app.notes().await.len(), 1);

    let new = app.cards().await.remove(0);
    assert_eq!(new.card.summary, "a v2");
    assert_eq!(app.decide(&new, Approve).await, Status::Finished);
    assert_eq!(app.notes().await, ["a v1", "a v2"]);
}

#[tokio::test]
async fn a_change_refused_halfway_is_rolled_back_and_the_model_is_told() {
    let app = waiting_on(writes("forbidden")).await;
    assert_eq!(app.decide_first_card(Approve).await, Status::Finished);
    assert!(app.notes().await.is_empty());
    assert_eq!(app.codes().await, ["forbidden"]);
}

#[tokio::test]
async fn a_database_fault_leaves_the_card_to_be_approved_later() {
    let app = waiting_on(writes("a")).await;
    let card = app.cards().await.remove(0);
    app.execute("ALTER TABLE notes RENAME TO away").await;
    assert!(matches!(
        app.agent.decide(&app.user, &card.id, Approve).await,
        Err(Error::Database(_))
    ));

    app.execute("ALTER TABLE away RENAME TO notes").await;
    assert_eq!(app.decide(&card, Approve).await, Status::Finished);
    assert_eq!(app.notes().await, ["a v1"]);
}

#[tokio::test]
async fn a_new_message_or_a_stop_withdraws_pending_cards() {
    for (by_message, code) in [(true, "superseded"), (false, "stopped")] {
        let app = waiting_on(writes_both("a", "b")).await;
        let card = app.cards().await.remove(0);
        if by_message {
            assert_eq!(app.say("never mind").await, Status::Finished);
        } else {
            assert_eq!(app.stop().await, Status::Stopped);
        }

        assert_eq!(app.codes().await, [code, code]);
        let late = app.agent.decide(&app.user, &card.id, Approve).await;
        assert!(matches!(late, Err(Error::AlreadyDecided)));
        assert!(app.notes().await.is_empty() && app.cards().await.is_empty());
    }
}

#[tokio::test]
async fn approving_after_a_restart_resumes_with_the_users_own_provider() {
    let app = App::scripted([]).await;
    let own = ScriptedModel::start([writes("a"), says("Noted.")]).await;
    app.choose(choice(Provider::Compatible, &own), None).await;
    app.say("write").await;

    let app = app.another_server().await;
    assert_eq!(app.decide_first_card(Approve).await, Status::Finished);
    assert_eq!(app.notes().await, ["a v1"]);
    assert_eq!(own.requests().len(), 2);
    assert_eq!(app.model.requests().len(), 0);
}

#[tokio::test]
async fn only_its_owner_can_see_or_decide_a_card() {
    let app = waiting_on(writes("a")).await;
    let guest = app.another_user().await;
    let card = app.cards().await.remove(0);

    assert!(guest.cards().await.is_empty());
    assert!(matches!(
        app.agent.approval(guest.user.id, &card.id).await,
        Err(Error::NotFound(_))
    ));
    assert!(matches!(
        app.agent.decide(&guest.user, &card.id, Approve).await,
        Err(Error::NotFound(_))
    ));
}

#[tokio::test]
async fn a_call_from_outside_any_thread_is_gated_too() {
    let app = App::scripted([]).await;
    let arguments = json!({ "title": "a" }).as_object().unwrap().clone();
    let called = app
        .agent
        .call_outside_threads(&app.user, "write_note", arguments)
        .await
        .unwrap();
    let Called::Pending { approval, .. } = called else {
        panic!("{called:?}")
    };
    assert!(app.notes().await.is_empty());

    assert_eq!(
        app.agent
            .decide(&app.user, &approval, Approve)
            .await
            .unwrap(),
        None
    );
    assert_eq!(app.notes().await, ["a v1"]);
}

fn signing_skill(name: &str, signature: &str) -> Arc<Skill> {
    let tools = format!("- name: {SIGN}\n  description: Signs.\n  sql: SELECT 1\n");
    skill_with(name, "", signature, &[("tools.yaml", &tools)])
}

async fn waiting_on_a_bundled_tool() -> App {
    let app = App::scripted([calls(SIGN, json!({})), says("Signed.")]).await;
    app.upload(signing_skill("other", "Not this")).await;
    app.upload(signing_skill("signing", "First")).await;
    assert_eq!(app.say("/signing").await, Status::Waiting);
    app
}

#[tokio::test]
async fn a_gated_tool_that_a_skill_bundles_can_be_approved_on_any_server() {
    let app = waiting_on_a_bundled_tool().await.another_server().await;
    assert_eq!(app.decide_first_card(Approve).await, Status::Finished);
    assert_eq!(app.codes().await, ["ok"]);
    assert_eq!(app.notes().await, ["First v1"]);
}

#[tokio::test]
async fn a_bundled_tools_card_is_previewed_again_if_its_skill_was_replaced() {
    let app = waiting_on_a_bundled_tool().await;
    app.upload(signing_skill("signing", "Second")).await;

    assert_eq!(app.decide_first_card(Approve).await, Status::Waiting);
    assert!(app.notes().await.is_empty());
    assert_eq!(app.cards().await[0].card.summary, "Sign as Second");
    assert_eq!(app.decide_first_card(Approve).await, Status::Finished);
    assert_eq!(app.notes().await, ["Second v1"]);
}

#[tokio::test]
async fn a_bundled_tools_card_changes_nothing_if_its_skill_was_deleted() {
    let app = waiting_on_a_bundled_tool().await;
    app.delete_skill("signing").await;

    assert_eq!(app.decide_first_card(Approve).await, Status::Finished);
    assert_eq!(app.codes().await, ["unknown_tool"]);
    assert!(app.notes().await.is_empty());
}
