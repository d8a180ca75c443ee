//! A host's review of a reply may take long.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use agent::{Agent, Event, Host, Log, Review, Tool};
use testkit::says;
use tokio::runtime::Handle;

use crate::app::App;

/// Its review blocks until another task has run. The verdict is whether one could.
struct SlowReviewer;

#[async_trait::async_trait]
impl Host for SlowReviewer {
    fn prompt(&self) -> &str {
        "Answer."
    }

    fn core_tools(&self) -> Vec<Tool> {
        Vec::new()
    }

    fn review(&self, _: &Log, _: &str) -> Option<Review> {
        let (sender, receiver) = mpsc::channel();
        Handle::current().spawn(async move { sender.send(()) });
        let other_task_ran = receiver.recv_timeout(Duration::from_secs(10)).is_ok();
        Some(Review::new(&other_task_ran))
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn other_tasks_go_on_while_a_whole_or_broken_reply_is_reviewed() {
    let mut app = App::scripted([says("Whole."), says("Broken off").cut_off()]).await;
    app.agent = Agent::new(
        app.store.clone(),
        Arc::new(SlowReviewer),
        app.setup.built_in.clone(),
        app.setup.settings.clone(),
    );
    app.say("one").await;
    app.say("two").await;

    let mut verdicts = Vec::new();
    for event in app.log().await.events() {
        if let Event::Reply(reply) = &**event {
            verdicts.push(reply.review::<bool>());
        }
    }
    assert_eq!(verdicts, [Some(true), Some(true)]);
}
