//! The Import page.

use crate::support::Site;

const TWO_AMOUNTS: &str = "2026-01-02,Lantern,-12.00,-14.10\n2026-01-03,Orchard,-8.00,-9.40\n";

#[tokio::test]
async fn columns_that_were_guessed_right_can_be_confirmed() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let upload = owner.post("/api/files?name=bank.csv").body(TWO_AMOUNTS);
    let file = upload.await.id();
    let asked = owner.submit("/import", &[("file", &file)]).await.text;
    assert!(asked.contains("Which column holds the amount?"), "{asked}");
    assert!(asked.contains("name=\"confirm_columns\""), "{asked}");

    let (_, rest) = asked.split_once("name=\"detected\" value=\"").unwrap();
    let (detected, _) = rest.split_once('"').unwrap();
    let mut fields = vec![("file", file.as_str()), ("detected", detected)];
    fields.extend(detected.split(' ').map(|role| ("column", role)));
    let unanswered = owner.submit("/import", &fields).await.text;
    assert!(unanswered.contains("Which column"), "{unanswered}");

    fields.push(("confirm_columns", "yes"));
    let confirmed = owner.submit("/import", &fields).await.text;
    assert!(confirmed.contains("name=\"apply\""), "{confirmed}");
    // So the form's later requests count as an answer too.
    assert!(!confirmed.contains("name=\"detected\""), "{confirmed}");
}
