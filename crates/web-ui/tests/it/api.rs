use std::collections::BTreeSet;

use serde_json::json;
use testkit::{calls, says};

use crate::support::{Events, Site};

#[tokio::test]
async fn the_openapi_document_covers_every_api_route() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let response = owner.get("/api/openapi.json").await.accepted();
    let document = response.json();

    let paths = document["paths"].as_object().unwrap();
    let documented: BTreeSet<String> = paths.keys().cloned().collect();
    let mut served = web_ui::route_paths();
    served.retain(|path| path.starts_with("/api/"));
    assert_eq!(documented, served);

    for reference in response.text.split("#/components/schemas/").skip(1) {
        let (name, _rest) = reference.split_once('"').unwrap();
        let schema = &document["components"]["schemas"][name];
        assert!(schema.is_object(), "{name} is not defined");
    }
}

#[tokio::test]
async fn a_replay_resumes_after_any_event_with_exactly_the_rest() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    site.model.then([
        calls("run_sql", json!({ "query": "SELECT 1" })),
        says("There is one."),
    ]);
    let thread = owner.new_thread().await;
    owner.say_in(&thread, "How many?").await;

    let path = format!("/api/threads/{thread}/events");
    let Events(all) = Events::of(owner.get(&path).await);
    let names: Vec<&str> = all.iter().map(|event| event.name.as_str()).collect();
    assert_eq!(
        names,
        [
            "user",
            "tool_call",
            "tool_result",
            "text",
            "figures",
            "done"
        ]
    );
    for (index, seen) in all.iter().enumerate() {
        let Events(rest) = Events::of(owner.get(&path).header("last-event-id", &seen.id).await);
        assert_eq!(rest, all[index + 1..], "after {}", seen.name);
    }
    let garbled = owner.get(&path).header("last-event-id", "soon").await;
    assert_eq!(garbled.status, 400);
}

#[tokio::test]
async fn an_upload_that_declares_too_great_a_length_is_refused() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let length = (agent::MAX_FILE_BYTES + 1).to_string();
    let response = owner
        .post("/api/files")
        .header("content-length", &length)
        .await;
    assert_eq!(response.status, 413);
}
