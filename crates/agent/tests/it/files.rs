//! When uploads are deleted: by the job that sweeps unused ones, and with a thread.

use agent::{Decision, Error, File, Message, Status};
use jiff::SignedDuration;
use testkit::says;

use crate::app::{App, writes};
use crate::documents::{PDF, PNG, attach};

/// Lets the days pass, runs the jobs that are due, and returns the names of the files left.
async fn files_after(app: &App, days: i64) -> Vec<String> {
    let clock = app.store.clock();
    clock.set(clock.now() + SignedDuration::from_hours(24 * days));
    app.store.run_due_jobs(&app.agent.jobs()).await.unwrap();
    app.column("SELECT name FROM files ORDER BY name").await
}

#[tokio::test]
async fn a_file_unused_for_a_week_is_swept_for_every_user_but_not_an_image_in_a_chat() {
    let app = App::scripted([says("Seen.")]).await;
    let guest = app.another_user().await;
    let id = app.save_file("a.txt", b"Plain text").await;
    guest.save_file("b.txt", b"Plain text").await;
    attach(&app, PNG).await;
    app.save_file("c.png", PNG).await;
    app.save_file("never sent.pdf", PDF).await;

    assert_eq!(
        files_after(&app, 6).await,
        ["a.txt", "b.txt", "c.png", "never sent.pdf"]
    );
    assert_eq!(files_after(&app, 2).await, ["c.png"]);
    let swept = app.agent.file(app.user.id, &id).await;
    assert!(matches!(swept, Err(Error::NotFound("file"))));
}

#[tokio::test]
async fn using_a_file_keeps_it_for_another_week() {
    let app = App::scripted([says("Seen.")]).await;
    let attached = app.save_file("attached", b"one").await;
    let marked = app.save_file("marked", b"two").await;
    app.save_file("uploaded", b"three").await;
    app.save_file("unused", b"four").await;
    files_after(&app, 5).await;

    let message = Message {
        text: String::new(),
        files: vec![attached],
    };
    app.agent
        .send(&app.user, &app.thread, message)
        .await
        .unwrap();
    app.settle().await;
    File::mark_used(&app.store, app.user.id, &marked)
        .await
        .unwrap();
    app.save_file("uploaded", b"three").await;

    assert_eq!(
        files_after(&app, 5).await,
        ["attached", "marked", "uploaded"]
    );
    assert!(files_after(&app, 3).await.is_empty());
}

#[tokio::test]
async fn a_file_stays_while_a_waiting_card_or_the_hosts_data_refers_to_it() {
    let app = App::scripted([]).await;
    let id = app.save_file("a.txt", b"Plain text").await;
    app.model.then([writes(&id), says("Noted.")]);
    assert_eq!(app.say("note the file").await, Status::Waiting);
    assert_eq!(files_after(&app, 8).await, ["a.txt"]);

    app.decide_first_card(Decision::Approve).await;
    assert_eq!(files_after(&app, 8).await, ["a.txt"]);

    app.execute("DELETE FROM notes").await;
    assert!(files_after(&app, 1).await.is_empty());
}

#[tokio::test]
async fn uploading_a_file_again_just_before_it_is_swept_keeps_it() {
    let app = App::scripted([]).await;
    let id = app.save_file("a.txt", b"Plain text").await;
    let clock = app.store.clock();
    clock.set(clock.now() + SignedDuration::from_hours(24 * 30));

    assert_eq!(app.save_file("a.txt", b"Plain text").await, id);
    assert_eq!(files_after(&app, 0).await, ["a.txt"]);
}

/// Deletes the thread, starts another, and returns how many files are left.
async fn files_after_deleting(app: &mut App) -> usize {
    let deleting = app.agent.delete_thread(app.user.id, &app.thread);
    deleting.await.unwrap();
    app.new_thread().await;
    app.column("SELECT id FROM files").await.len()
}

#[tokio::test]
async fn images_and_pdfs_go_with_the_last_thread_that_shows_them() {
    let mut first = App::scripted(vec![says("Seen."); 4]).await;
    let mut second = first.clone();
    second.new_thread().await;
    let guest = first.another_user().await;
    attach(&first, PNG).await;
    attach(&first, PDF).await;
    attach(&second, PNG).await;
    attach(&guest, PNG).await;

    let not_theirs = guest.agent.delete_thread(guest.user.id, &first.thread);
    assert!(matches!(not_theirs.await, Err(Error::NotFound("chat"))));
    assert_eq!(files_after_deleting(&mut first).await, 2);
    assert_eq!(files_after_deleting(&mut second).await, 1);
    let owners = first.column("SELECT name FROM users WHERE id IN (SELECT user_id FROM files)");
    assert_eq!(owners.await, ["guest"]);
}

#[tokio::test]
async fn an_image_outlives_its_thread_while_a_waiting_card_or_the_hosts_data_refers_to_it() {
    let mut app = App::scripted([]).await;
    let id = app.save_file("scan", PNG).await;
    let mut other = app.clone();
    other.new_thread().await;
    app.model.then([
        writes(&id),
        says("Seen."),
        says("Not noted."),
        says("Seen."),
    ]);
    other.say("note the image").await;
    attach(&app, PNG).await;
    assert_eq!(files_after_deleting(&mut app).await, 1);

    other
        .decide_first_card(Decision::Deny { reason: None })
        .await;
    app.execute("INSERT INTO notes (title, version) SELECT id, 1 FROM files")
        .await;
    attach(&app, PNG).await;
    assert_eq!(files_after_deleting(&mut app).await, 1);

    // A card that waits in the deleted thread itself keeps nothing.
    app.execute("DELETE FROM notes").await;
    app.model.then([writes(&id)]);
    assert_eq!(attach(&app, PNG).await, Status::Waiting);
    assert_eq!(files_after_deleting(&mut app).await, 0);
}

#[tokio::test]
async fn an_image_that_an_undo_could_bring_back_outlives_every_thread() {
    let mut app = App::scripted([]).await;
    let id = app.save_file("scan", PNG).await;
    app.model.then([writes(&id), says("Noted."), says("Seen.")]);
    attach(&app, PNG).await;
    app.decide_first_card(Decision::Approve).await;
    app.execute("DELETE FROM notes").await;
    assert_eq!(files_after_deleting(&mut app).await, 1);

    attach(&app, PNG).await;
    assert_eq!(files_after_deleting(&mut app).await, 1);
}

#[tokio::test]
async fn an_image_that_is_being_attached_again_outlives_its_old_thread() {
    let mut app = App::scripted([says("Seen.")]).await;
    attach(&app, PNG).await;
    files_after(&app, 1).await;
    app.save_file("again.png", PNG).await;

    assert_eq!(files_after_deleting(&mut app).await, 1);
    assert!(files_after(&app, 8).await.is_empty());
}

#[tokio::test]
async fn an_image_goes_with_the_older_of_its_threads_too() {
    let mut older = App::scripted(vec![says("Seen."); 2]).await;
    let mut newer = older.clone();
    newer.new_thread().await;
    attach(&older, PNG).await;
    files_after(&older, 2).await;
    attach(&newer, PNG).await;
    files_after(&older, 30).await;

    assert_eq!(files_after_deleting(&mut newer).await, 1);
    assert_eq!(files_after_deleting(&mut older).await, 0);
}
