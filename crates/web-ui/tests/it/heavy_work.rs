//! Each user's heavy requests run one at a time.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::Body;
use futures::future::join_all;
use serde_json::json;
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::support::Site;

const STATEMENT: &str = "Date,Description,Amount\n2026-01-20,Corner Bakery,-3.50\n";

#[tokio::test]
async fn heavy_requests_wait_for_their_own_user_and_for_nobody_else() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    let guest = site.member("guest").await;
    let upload = || owner.post("/api/files?name=a.csv");
    let file = upload().body(STATEMENT).await.id();

    let (started, has_started) = oneshot::channel();
    let (finish, may_finish) = oneshot::channel();
    let slow_body = futures::stream::once(async {
        started.send(()).unwrap();
        may_finish.await.unwrap();
        Ok::<_, Infallible>(STATEMENT)
    });
    let slow = tokio::spawn(upload().body(Body::from_stream(slow_body)).into_future());
    has_started.await.unwrap();

    let preview = json!({ "file": file, "positiveIs": "income", "dryRun": true });
    let text = "---\nname: brief\ndescription: Style\n---\nBe brief.";
    let skill = [("path", "SKILL.md"), ("text", text)];
    let heavy = [
        owner.post("/skills/_check").form(&skill),
        owner.post("/skills/_save").form(&skill),
        upload().body(STATEMENT),
        owner.get(&format!("/api/files/{file}")),
        owner.get("/settings/export/json"),
        owner.get("/chat?q=bakery"),
        owner.post("/api/imports").json(preview),
        owner.post("/import").form(&[("file", &file)]),
    ];
    let mut waiting = heavy.map(|request| tokio::spawn(request.into_future()));

    guest.get("/settings/export/json").await.accepted();
    owner.page("/import").await;
    owner.get("/chat?q=").await.accepted();
    owner.spend("2026-03-01", "5", "Kiosk").await;
    for request in &mut waiting {
        assert!(timeout(Duration::from_millis(100), request).await.is_err());
    }

    finish.send(()).unwrap();
    slow.await.unwrap().accepted();
    for response in join_all(waiting).await {
        response.unwrap().accepted();
    }
}

#[tokio::test]
async fn large_downloads_in_parallel_all_arrive_whole() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    let content = STATEMENT.repeat(20_000);
    let upload = owner.post("/api/files?name=a.csv").body(content.clone());
    let path = format!("/api/files/{}", upload.await.id());
    let length = content.len().to_string();
    for response in join_all((0..4).map(|_| owner.get(&path).into_future())).await {
        assert_eq!(response.header("content-length"), Some(length.as_str()));
        assert!(response.text == content);
    }
}
