//! What a host stores through the agent comes back as the host's own types.

use agent::{Artifact, Card, Cell, Decision, Event, Section};
use jiff::civil::{Date, date};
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

fn card_with(row: Vec<Cell>) -> Card {
    Card {
        summary: "Move a note".into(),
        sections: vec![Section::Table {
            title: "Notes".into(),
            columns: vec!["Date".into(), "Title".into()],
            rows: vec![row],
        }],
    }
}

async fn load_card(stored: &str) -> Card {
    let app = App::scripted([]).await;
    sqlx::query(
        "INSERT INTO approvals (id, user_id, call, card, payload, status, created_at) \
         VALUES ('stored', $1, '{}', $2, $3, 'pending', 0)",
    )
    .bind(app.user.id.0)
    .bind(stored)
    .bind(Vec::<u8>::new())
    .execute(app.store.writer())
    .await
    .unwrap();
    app.cards().await.remove(0).card
}

#[tokio::test]
async fn a_card_stored_with_plain_strings_for_cells_loads_them_as_text() {
    let stored = r#"{
        "summary": "Move a note",
        "sections": [{ "table": {
            "title": "Notes",
            "columns": ["Date", "Title"],
            "rows": [["2027-01-02 → 2027-01-03", "date"]]
        } }]
    }"#;
    let row = vec!["2027-01-02 → 2027-01-03".into(), "date".into()];
    assert_eq!(load_card(stored).await, card_with(row));
}

#[tokio::test]
async fn typed_cells_survive_storage_and_only_their_dates_are_rewritten() {
    let day = date(2027, 1, 2);
    let row = vec![
        Cell::Text("2027-01-02".into()),
        Cell::change(Cell::Date(day), Cell::Date(day)),
        Cell::change(Cell::Date(day), Cell::Date(date(2027, 1, 3))),
        Cell::change("".into(), Cell::Number("1,200".into())),
        Cell::Dated {
            date: day,
            text: "Seeds".into(),
        },
    ];
    let card = card_with(row.clone());
    assert_eq!(load_card(&json!(card).to_string()).await, card);

    let day_first = |date: Date| date.strftime("%d.%m.").to_string();
    let written: Vec<_> = row.iter().map(|cell| cell.written(&day_first)).collect();
    assert_eq!(
        written,
        [
            "2027-01-02",
            "02.01.",
            "02.01. → 03.01.",
            "(none) → 1,200",
            "02.01. Seeds"
        ]
    );
    let dates: Vec<_> = row.iter().map(Cell::is_date).collect();
    assert_eq!(dates, [false, true, true, false, false]);
    let numbers: Vec<_> = row.iter().map(Cell::is_number).collect();
    assert_eq!(numbers, [false, false, false, true, false]);
}
