//! The Review page in a real browser.

use serde_json::json;

use crate::support::{Browser, Install};

#[tokio::test]
#[ignore = "needs Chromium"]
async fn review_answers_a_whole_pattern_once_however_often_it_is_pressed() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    for (account, rows) in [
        (
            "Main",
            &["Harbour,-400.00", "Lakeview servicing,-150.00"][..],
        ),
        ("Joint", &["Deposit,400.00"]),
        ("Mortgage", &["Deposit,150.00"]),
    ] {
        let mut file = "Date,Payee,Amount\n".to_owned();
        for month in 1..=3 {
            file.extend(rows.iter().map(|row| format!("2026-0{month}-14,{row}\n")));
        }
        install.write("bank.csv", &file);
        let import = [
            "import",
            "bank.csv",
            "--account",
            account,
            "--kind",
            "checking",
            "--positive-is",
            "income",
        ];
        install.run(&import).await;
    }
    browser.visit("/transactions/review").await;
    browser.sees(".question .notice", "shows no interest").await;
    browser.screenshot("review").await;
    browser.click(".question summary").await;
    browser.screenshot("review-pairs").await;

    browser.hold_responses().await;
    browser.type_into(".question .primary", "\n\n").await;
    browser.click(".question .primary").await;
    browser.release_responses().await;
    browser.sees_count(".question", 1).await;
    let linked = "SELECT COUNT(counterpart_id) FROM transactions";
    assert_eq!(install.rows(linked).await, json!([[6]]));
    let listed = install
        .rows("SELECT kind, rows, amount FROM questions")
        .await;
    assert_eq!(listed, json!([["transfer", 3, 450]]));

    browser.press("Never link").await;
    browser.sees_count(".question", 0).await;
    browser.sees_count(".problem", 0).await;
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn enter_files_one_payee_and_a_second_press_leaves_the_next_alone() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    let file = "Date,Payee,Amount\n2026-01-05,Zorvex,-30.00\n2026-01-06,Zorvex Harbour,-20.00\n";
    install.write("bank.csv", file);
    install
        .run(&[
            "import",
            "bank.csv",
            "--account",
            "Main",
            "--positive-is",
            "income",
        ])
        .await;
    browser.visit("/transactions/review").await;
    // Presses Enter the moment that the next payee has the focus, as a bouncing finger would.
    let press_again = "document.querySelectorAll('.unfiled')[1].addEventListener('focusin', (e) => \
        queueMicrotask(() => { \
            const enter = { key: 'Enter', bubbles: true, cancelable: true }; \
            window.wasTaken = e.target.dispatchEvent(new KeyboardEvent('keydown', enter)); \
        }), { once: true })";
    browser.script(press_again).await;
    browser
        .type_into(".unfiled [name=category]", "Boat\n")
        .await;
    browser.sees_count(".unfiled", 1).await;
    browser.sees_value(".unfiled :focus", "Boat").await;
    assert_eq!(browser.script("return window.wasTaken").await, false);
    browser.screenshot("review-payees").await;

    browser.press("File").await;
    browser.sees("main h2", "Nothing to review").await;
    let filed = install
        .rows("SELECT DISTINCT category FROM transactions")
        .await;
    assert_eq!(filed, json!([["Boat"]]));
    browser.assert_no_errors().await;
}
