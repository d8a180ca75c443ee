use agent::Decision;

use super::support::{answer, ask, decide, offline, steps};
use crate::support::{App, assert_has};

#[tokio::test]
async fn a_message_with_any_part_not_understood_does_nothing() {
    let app = offline(App::with_sample_data().await).await;
    let long = "spending ".repeat(7000);
    let mut acted = Vec::new();
    for text in include_str!("declined.txt").lines().chain([long.as_str()]) {
        let log = ask(&app, text).await;
        if !steps(&log).is_empty() || !answer(&log).contains("](/") {
            acted.push(text);
        }
    }
    assert!(acted.is_empty(), "{acted:?}");
}

#[tokio::test]
async fn a_greeting_is_told_what_works() {
    let app = offline(App::new().await).await;
    for text in ["Hi!", "help", "What can you do?"] {
        assert!(
            answer(&ask(&app, text).await).starts_with("No AI model is connected"),
            "{text}"
        );
    }
}

#[tokio::test]
async fn the_walkthrough_works_from_an_empty_ledger() {
    let app = offline(App::new().await).await;
    let chart = "Show me a chart of my spending by category.";
    assert_has(answer(&ask(&app, chart).await), "no transactions yet");
    for (text, receipt) in [
        (
            "Log a $12 lunch under Dining",
            "Done: Log $12.00 under Dining.",
        ),
        (
            "log a $30 grocery purchase under Groceries",
            "Done: Log $30.00 under Groceries.",
        ),
        (
            "I spent $5 on a bus ride under Transport",
            "Done: Log $5.00 under Transport.",
        ),
    ] {
        ask(&app, text).await;
        assert_eq!(decide(&app, Decision::Approve).await, receipt);
    }

    let thread = app.thread().await;
    let log = app.chat(&thread, chart).await;
    let batch = vec!["run_sql", "run_sql", "render_chart"];
    assert_eq!(steps(&log), [vec!["load_skill"], batch.clone()]);
    assert!(log.turn_exchanges()[3].artifact.is_some());
    assert_eq!(
        answer(&log),
        "Spending by category, over all time: **$47.00** in 3 transactions.\n\n\
         | Top category | Total |\n|---|--:|\n\
         | Groceries | $30.00 |\n| Dining | $12.00 |\n| Transport | $5.00 |"
    );
    assert_eq!(steps(&app.chat(&thread, chart).await), [batch]);

    let log = ask(&app, "What's my Dining total?").await;
    assert_eq!(steps(&log), [["run_sql"]]);
    assert_eq!(
        answer(&log),
        "Spending on Dining, over all time: **$12.00** in 1 transaction."
    );
}
