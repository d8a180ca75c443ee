//! Replacing a skill, and undoing that.

use crate::support::{Member, Site};

const PAGE: &str = "/skills/brief";

fn text(body: &str) -> String {
    format!("---\nname: brief\ndescription: Use for reports.\n---\n{body}\n")
}

/// Returns the skill's hash.
async fn upload(member: &Member, body: &str) -> String {
    let saved = member.post("/api/skills").body(text(body)).await.accepted();
    saved.json()["hash"].as_str().unwrap().to_owned()
}

/// Where the Restore or Undo button in `html` posts to.
fn restore_address(html: &str) -> Option<String> {
    let (_, rest) = html.split_once("/restore?")?;
    let (query, _) = rest.split_once('"')?;
    Some(format!("{PAGE}/restore?{query}"))
}

#[tokio::test]
async fn a_replaced_skill_is_restored_once_however_often_that_is_asked() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    upload(&owner, "One sentence.").await;
    assert_eq!(restore_address(&owner.page(PAGE).await), None);
    upload(&owner, "Two sentences.").await;
    // The same text again replaces nothing.
    upload(&owner, "Two sentences.").await;

    let restore = restore_address(&owner.page(PAGE).await).unwrap();
    owner.submit(&restore, &[]).await;
    owner.submit(&restore, &[]).await;
    let page = owner.page(PAGE).await;
    assert!(page.contains("One sentence."), "{page}");

    owner.submit(&restore_address(&page).unwrap(), &[]).await;
    assert!(owner.page(PAGE).await.contains("Two sentences."));
}

#[tokio::test]
async fn a_save_in_the_editor_can_be_undone_until_the_next_change() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let hash = upload(&owner, "One sentence.").await;
    let edited = text("Two sentences.");
    let fields = [
        ("name", "brief"),
        ("hash", &hash),
        ("path", "SKILL.md"),
        ("text", &edited),
    ];
    let toast = owner.submit("/skills/_save", &fields).await;
    let undo = restore_address(&toast.text).unwrap();
    owner.submit(&undo, &[]).await;
    assert!(owner.page(PAGE).await.contains("One sentence."));

    upload(&owner, "Three sentences.").await;
    upload(&owner, "Four sentences.").await;
    assert_eq!(owner.post(&undo).await.status, 422);
    assert!(owner.page(PAGE).await.contains("Four sentences."));
}

#[tokio::test]
async fn deleting_a_skill_deletes_the_version_that_it_replaced() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    upload(&owner, "One sentence.").await;
    upload(&owner, "Two sentences.").await;
    assert_eq!(site.dump().await["replaced_skills"].len(), 1);
    owner.delete(PAGE).await;
    assert_eq!(site.dump().await["replaced_skills"].len(), 0);
}
