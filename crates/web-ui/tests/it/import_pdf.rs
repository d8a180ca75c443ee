//! PDF statements on the Import page, in the API and in chat.

use serde_json::json;
use testkit::says;

use crate::support::Site;

const STATEMENT: &[u8] = include_bytes!("../../../pdf-text/tests/fixtures/statement.pdf");
const LOCKED: &[u8] = include_bytes!("../../../pdf-text/tests/fixtures/locked.pdf");
const MISPRINTED: &[u8] = include_bytes!("../../../pdf-text/tests/fixtures/misprinted.pdf");
const SCAN: &[u8] = include_bytes!("../../../pdf-text/tests/fixtures/scan.pdf");
const PDF_IN_BASE64: &str = "JVBERi";
const PASSWORD: &str = "tide-pool-7";

#[tokio::test]
async fn a_password_is_asked_for_and_never_stored() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let file = owner
        .post("/api/files?name=march.pdf")
        .body(LOCKED)
        .await
        .id();
    let asked = owner.submit("/import", &[("file", &file)]).await.text;
    assert!(asked.contains("type=\"password\""), "{asked}");

    let mut fields = vec![("file", file.as_str()), ("pdf_password", PASSWORD)];
    let preview = owner.submit("/import", &fields).await.text;
    assert!(preview.contains("agree to the cent"), "{preview}");
    let (_, rest) = preview.split_once("name=\"apply\" value=\"").unwrap();
    fields.push(("apply", rest.split_once('"').unwrap().0));
    owner.submit("/import", &fields).await;

    let flows = owner
        .rows("SELECT flow FROM transactions ORDER BY date")
        .await;
    assert_eq!(flows, json!([[-4.5], [200], [-58.05]]));
    assert!(!format!("{:?}", site.dump().await).contains(PASSWORD));

    let again = json!({ "file": file, "password": PASSWORD });
    assert_eq!(
        owner.post("/api/imports").json(again).await.json()["duplicates"],
        3
    );
}

#[tokio::test]
async fn a_misprint_and_a_scan_each_get_their_reason() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    for (pdf, reason) in [
        (MISPRINTED, "On page 1, the balance after"),
        (SCAN, "is a scan"),
    ] {
        let file = owner.post("/api/files?name=march.pdf").body(pdf).await.id();
        let page = owner.submit("/import", &[("file", &file)]).await.text;
        assert!(
            page.contains(reason) && !page.contains("name=\"apply\""),
            "{page}"
        );
    }
}

#[tokio::test]
async fn in_chat_the_model_is_sent_a_scan_but_not_a_statement() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    for (pdf, is_sent) in [(STATEMENT, false), (SCAN, true)] {
        site.model.then([says("Seen.")]);
        let file = owner.post("/api/files?name=march.pdf").body(pdf).await.id();
        let path = format!("/api/threads/{}/messages", owner.new_thread().await);
        owner
            .post(&path)
            .json(json!({ "text": "Here", "files": [file] }))
            .await;
        let request = site.model.last_request().to_string();
        assert_eq!(request.contains(PDF_IN_BASE64), is_sent);
        assert_eq!(request.contains("Attached statement"), !is_sent);
    }
}
