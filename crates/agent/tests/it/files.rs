//! The job that sweeps unused uploads.

use agent::{Decision, Error, File, Message, Status};
use jiff::SignedDuration;
use testkit::says;

use crate::app::{App, writes};

/// Lets the days pass, runs the jobs that are due, and returns the names of the files left.
async fn files_after(app: &App, days: i64) -> Vec<String> {
    let clock = app.store.clock();
    clock.set(clock.now() + SignedDuration::from_hours(24 * days));
    app.store.run_due_jobs(&app.agent.jobs()).await.unwrap();
    app.column("SELECT name FROM files ORDER BY name").await
}

#[tokio::test]
async fn a_file_unused_for_a_week_is_swept_for_every_user_and_an_image_is_not() {
    let app = App::scripted([]).await;
    let guest = app.another_user().await;
    let id = app.save_file("a.txt", b"Plain text").await;
    guest.save_file("b.txt", b"Plain text").await;
    app.save_file("c.png", b"\x89PNG\r\n\x1a\nan invented picture")
        .await;

    assert_eq!(files_after(&app, 6).await, ["a.txt", "b.txt", "c.png"]);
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
