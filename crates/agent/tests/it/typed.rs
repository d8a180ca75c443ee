//! What a host stores through the agent comes back as the host's own types.

use agent::{Artifact, Decision, Event};
use serde::{Deserialize, Serialize};
use serde_json::json;
use testkit::{calls, calls_all, says};

use crate::app::App;
use crate::host::{DRAWING, Drawing, Exclamations, Note};

/// It has the shape of a [`Drawing`], so only its kind tells the two apart.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Poem(String);

impl Artifact for Poem {
    const KIND: &str = "poem";
}

async fn artifact<A: Artifact>(app: &App, id: &str) -> Option<A> {
    app.agent.artifact(app.user.id, id).await.unwrap()
}

#[tokio::test]
async fn an_artifact_is_read_only_as_its_own_kind() {
    let app = App::scripted([calls("draw", json!({})), says("Drawn.")]).await;
    app.say("draw").await;
    let id = app.column("SELECT id FROM artifacts").await.remove(0);

    assert_eq!(artifact(&app, &id).await, Some(Drawing(DRAWING.into())));
    assert_eq!(artifact::<Poem>(&app, &id).await, None);

    app.execute("UPDATE artifacts SET kind = 'poem'").await;
    assert_eq!(artifact::<Drawing>(&app, &id).await, None);
}

#[tokio::test]
async fn an_artifact_stored_without_a_kind_is_of_the_kind_that_predates_them() {
    let app = App::scripted([]).await;
    app.execute("INSERT INTO artifacts (id, user_id, body) SELECT 'old', id, '\"A\"' FROM users")
        .await;

    assert_eq!(artifact(&app, "old").await, Some(Drawing("A".into())));
    assert_eq!(artifact::<Poem>(&app, "old").await, None);
}

#[tokio::test]
async fn a_review_is_stored_with_its_reply_also_when_that_is_cut_short() {
    let app = App::scripted([says("Calm."), says("Yes! Yes!"), says("No! Wait").cut_off()]).await;
    for message in ["one", "two", "three"] {
        app.say(message).await;
    }

    let mut counts = Vec::new();
    for event in app.log().await.events() {
        if let Event::Reply(reply) = &**event {
            counts.push(reply.review::<Exclamations>().map(|review| review.count));
        }
    }
    assert_eq!(counts, [None, Some(2), Some(1)]);
}

#[tokio::test]
async fn a_decided_card_has_a_receipt_or_a_reason() {
    let writes = ["a", "b", "forbidden"].map(|title| ("write_note", json!({ "title": title })));
    let app = App::scripted([calls_all(writes), says("Noted.")]).await;
    app.say("write").await;
    let decide_next = async |decision| {
        let card = app.cards().await.remove(0);
        app.decide(&card, decision).await;
        app.agent.approval(app.user.id, &card.id).await.unwrap()
    };

    let approved = decide_next(Decision::Approve).await;
    assert_eq!(approved.receipt::<Note>().unwrap().title, "a");
    assert_eq!(approved.receipt::<Exclamations>(), None);
    assert_eq!(approved.reason(), None);

    let reason = Some("Wrong title".into());
    let denied = decide_next(Decision::Deny { reason }).await;
    assert_eq!(denied.receipt::<serde_json::Value>(), None);
    assert_eq!(denied.reason(), Some("Wrong title"));

    let refused = decide_next(Decision::Approve).await;
    assert_eq!(refused.receipt::<serde_json::Value>(), None);
    assert_eq!(refused.reason(), Some("Not that one."));
}
