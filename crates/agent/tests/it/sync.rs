use std::sync::Arc;

use agent::skills::{Catalog, store_skill};
use agent::{Error, Status};
use testkit::says;
use tracing::Instrument;

use crate::app::{App, logged, skill, skill_with};

const MAX_SKILLS_PER_USER: usize = 200;

async fn sync(app: &App) -> Arc<Catalog> {
    app.agent.skills().sync(app.user.id).await
}

fn bodies(catalog: &Catalog) -> Vec<&str> {
    catalog
        .offered()
        .iter()
        .map(|skill| skill.body.trim())
        .collect()
}

/// How many statements the database driver reports for eight syncs at once, beyond one each.
async fn fetches(app: &App) -> usize {
    const SYNCS: usize = 8;
    // The first call starts the recording.
    logged();
    let mark = store::random_id::<8>();
    let syncs = futures::future::join_all((0..SYNCS).map(|_| sync(app)));
    let catalogs = syncs.instrument(tracing::info_span!("counted", mark)).await;
    assert!(
        catalogs
            .iter()
            .all(|catalog| Arc::ptr_eq(catalog, &catalogs[0]))
    );
    // SQLite's threads log a statement just after they return its rows.
    app.store.close().await;
    let logged = logged();
    let statements = logged
        .lines()
        .filter(|line| line.contains(&mark) && line.contains("user_skills"));
    statements.count() - SYNCS
}

async fn synced_with_two_skills() -> App {
    let app = App::scripted([says("Fine.")]).await;
    app.upload(skill("a", "First a.")).await;
    app.upload(skill("b", "First b.")).await;
    assert_eq!(bodies(&*sync(&app).await), ["First a.", "First b."]);
    app
}

#[tokio::test]
async fn a_sync_costs_one_query_when_nothing_changed() {
    let app = synced_with_two_skills().await;
    app.upload(skill("a", "First a.")).await;
    assert_eq!(fetches(&app).await, 0);
}

#[tokio::test]
async fn concurrent_syncs_fetch_only_what_changed_and_only_once() {
    let app = synced_with_two_skills().await;
    app.another_server()
        .await
        .upload(skill("b", "Second b."))
        .await;
    assert_eq!(fetches(&app).await, 1);
    assert_eq!(bodies(&*sync(&app).await), ["First a.", "Second b."]);
}

#[tokio::test]
async fn a_sync_prunes_what_is_gone() {
    let app = synced_with_two_skills().await;
    app.another_server().await.delete_skill("a").await;
    assert_eq!(bodies(&*sync(&app).await), ["First b."]);
}

#[tokio::test]
async fn a_run_carries_on_with_cached_skills_when_the_sync_fails() {
    let app = synced_with_two_skills().await;
    app.execute("ALTER TABLE user_skills RENAME TO away").await;
    assert_eq!(app.say("/a").await, Status::Finished);
    assert_eq!(app.sent("First a."), 1);
}

#[tokio::test]
async fn a_damaged_archive_keeps_its_cached_copy_and_holds_no_other_skill_back() {
    let app = synced_with_two_skills().await;
    let mut tx = app.store.begin().await.unwrap();
    store_skill(
        &mut tx,
        app.user.id,
        &skill("a", "Second a."),
        b"PK damaged".into(),
    )
    .await
    .unwrap();
    tx.commit().await.unwrap();
    app.upload(skill("b", "Second b.")).await;

    assert_eq!(bodies(&*sync(&app).await), ["First a.", "Second b."]);
    assert_eq!(
        bodies(&*sync(&app.another_server().await).await),
        ["Second b."]
    );
}

#[tokio::test]
async fn the_cache_holds_no_bulk_and_evicts_other_users_when_it_is_full() {
    let app = App::scripted([]).await;
    let guest = app.another_user().await;
    let tools = "- name: run_it\n  description: Runs.\n  script: run.js\n";
    let script = "export default () => 1;";
    let padded = script.to_owned() + &" ".repeat(17 << 20);
    for (script, notes, is_kept) in [(script, &*padded, true), (&*padded, "None.", false)] {
        let files = [
            ("tools.yaml", tools),
            ("run.js", script),
            ("notes.txt", notes),
        ];
        let skill = skill_with("big", "", "Big.", &files);
        let archive = skill.pack();
        let mut tx = app.store.begin().await.unwrap();
        for user in [&app.user, &guest.user] {
            store_skill(&mut tx, user.id, &skill, archive.clone())
                .await
                .unwrap();
        }
        tx.commit().await.unwrap();

        let before = sync(&app).await;
        sync(&guest).await;
        let after = sync(&app).await;
        assert_eq!(Arc::ptr_eq(&before, &after), is_kept);
        assert_eq!(bodies(&after), ["Big."]);
    }
}

#[tokio::test]
async fn a_user_at_the_limit_can_replace_a_skill_but_not_add_one() {
    let app = App::scripted([]).await;
    let mut tx = app.store.begin().await.unwrap();
    for n in 0..MAX_SKILLS_PER_USER {
        store_skill(
            &mut tx,
            app.user.id,
            &skill(&format!("s{n}"), "Body."),
            Vec::new(),
        )
        .await
        .unwrap();
    }
    tx.commit().await.unwrap();

    app.upload(skill("s0", "New.")).await;
    let one_more = app
        .agent
        .save_skill(app.user.id, skill("extra", "Body."))
        .await;
    assert!(matches!(one_more, Err(Error::Refused(_))));
}
