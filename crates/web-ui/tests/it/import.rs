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

#[tokio::test]
async fn import_and_undo_that_are_sent_again_show_where_the_file_stands() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let statement = "Date,Description,Debit,Credit\n2026-01-22,Deli,4.00,\n";
    let upload = owner.post("/api/files?name=bank.csv").body(statement);
    let file = upload.await.id();
    let press = async |name: &str, shown: &str| {
        let (_, rest) = shown.split_once(&format!(r#"{name}" value=""#)).unwrap();
        let (value, _) = rest.split_once('"').unwrap();
        let fields = [("file", file.as_str()), (name, value)];
        owner.submit("/import", &fields).await.text
    };
    let preview = owner.submit("/import", &[("file", &file)]).await.text;
    let done = press("apply", &preview).await;
    let again = press("apply", &preview).await;
    assert!(again.contains("imported already"), "{again}");
    assert!(!again.contains("nothing was imported"), "{again}");

    for _ in 0..2 {
        let undone = press("undo", &done).await;
        assert!(undone.contains("The import was undone."), "{undone}");
        assert!(undone.contains(r#"name="apply""#), "{undone}");
    }
}

#[tokio::test]
async fn the_overview_budgets_reports_and_chat_say_when_a_statement_is_late() {
    let site = Site::offline().await;
    site.set_clock("2026-12-20T12:00Z");
    let owner = site.member("owner").await;
    let rows: String = (1..=28)
        .map(|day| format!("2026-11-{day:02},Deli,4.00,\n"))
        .collect();
    let statement = format!("Date,Description,Debit,Credit\n{rows}");
    let upload = owner.post("/api/files?name=amex.csv").body(statement);
    let file = upload.await.id();
    let preview = owner.submit("/import", &[("file", &file)]).await.text;
    let (_, rest) = preview.split_once("name=\"apply\" value=\"").unwrap();
    let (fingerprint, _) = rest.split_once('"').unwrap();
    let fields = [("file", file.as_str()), ("apply", fingerprint)];
    owner.submit("/import", &fields).await;

    let late = "Amex has nothing after Nov 28, 2026";
    for page in ["/overview", "/budgets"] {
        assert!(owner.get(page).await.text.contains(late), "{page}");
        let covered = owner.get(&format!("{page}?month=2026-10")).await.text;
        assert!(!covered.contains(late), "{page}");
    }
    for (query, is_short) in [
        ("period=this-month", true),
        ("period=this-month&account=amex", true),
        ("period=this-month&account=Cash", false),
        ("from=2026-11-10&to=2026-11-19", false),
    ] {
        let report = owner.page(&format!("/reports?{query}")).await;
        assert_eq!(report.contains(late), is_short, "{query}");
    }
    for question in [
        "How much did I spend this month?",
        "How much did I spend this year?",
    ] {
        let answer = owner.say(question).await.text();
        assert!(
            answer.contains("nothing after 28 November 2026"),
            "{answer}"
        );
    }
}
