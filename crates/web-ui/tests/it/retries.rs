//! A message that is sent again, by someone who did not hear the answer.

use serde_json::json;
use testkit::says;

use crate::support::{Events, Member, Site};

async fn send(member: &Member, thread: &str, id: &str, text: &str) -> Events {
    let request = member.post(&format!("/api/threads/{thread}/messages"));
    Events::of(request.json(json!({ "id": id, "text": text })).await)
}

#[tokio::test]
async fn a_retry_stores_nothing_and_streams_the_same_run() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    site.model.then([says("First."), says("Second.")]);
    let thread = owner.new_thread().await;
    let (first, at_once) = tokio::join!(
        send(&owner, &thread, "a", "Hello"),
        send(&owner, &thread, "a", "Hello")
    );
    assert_eq!(first.text(), "First.");
    assert_eq!(at_once.text(), "First.");
    assert_eq!(send(&owner, &thread, "b", "Hello").await.text(), "Second.");

    let before = site.dump().await;
    assert_eq!(send(&owner, &thread, "a", "Hello").await.text(), "First.");
    assert_eq!(site.dump().await, before);
    assert_eq!(site.model.requests().len(), 2);
}

#[tokio::test]
async fn an_id_that_is_used_again_for_other_words_or_another_thread_loses_no_message() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    site.model.then(["One.", "Two.", "Three."].map(says));
    let thread = owner.new_thread().await;
    let other = owner.new_thread().await;
    assert_eq!(send(&owner, &thread, "a", "Hello").await.text(), "One.");
    assert_eq!(send(&owner, &thread, "a", "Goodbye").await.text(), "Two.");
    assert_eq!(send(&owner, &other, "a", "Hello").await.text(), "Three.");
}

#[tokio::test]
async fn a_first_message_that_is_sent_again_starts_one_chat_and_a_refused_one_starts_none() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    let fields = [("id", "a"), ("text", "Hello")];
    let (first, at_once) = tokio::join!(
        owner.submit("/chat", &fields),
        owner.submit("/chat", &fields)
    );
    let later = owner.submit("/chat", &fields).await;
    let chat = first.header("hx-redirect").unwrap();
    assert_eq!(at_once.header("hx-redirect"), Some(chat));
    assert_eq!(later.header("hx-redirect"), Some(chat));
    assert_eq!(owner.post("/chat").form(&[("text", " ")]).await.status, 422);
    assert_eq!(site.dump().await["threads"].len(), 1);
}
