//! Which account a file goes to when the user names none, and what a new one is called.

use crate::support::*;

/// With running balances from `opening`. Each row is a month and day of 2026, a text and dollars.
fn statement(opening: i64, rows: &[(&str, &str, i64)]) -> String {
    let mut text = String::from("Date,Description,Amount,Balance\n");
    let mut balance = opening;
    for (day, payee, amount) in rows {
        balance += amount;
        text += &format!("2026-{day},{payee},{amount}.00,{balance}.00\n");
    }
    text
}

/// The account that each file goes to.
async fn accounts_of(files: &[(&str, &str)]) -> Vec<String> {
    let books = Books::new().await;
    let options = Options {
        account: None,
        ..into("")
    };
    let mut names = Vec::new();
    for (name, text) in files {
        let mut report = ready(books.try_import(name, text, &options).await).report;
        names.push(report.accounts.remove(0).name);
    }
    names
}

/// In both orders.
async fn are_one_account(a: (&str, &str), b: (&str, &str)) -> bool {
    let forwards = accounts_of(&[a, b]).await;
    let backwards = accounts_of(&[b, a]).await;
    assert_eq!(forwards[0] == forwards[1], backwards[0] == backwards[1]);
    forwards[0] == forwards[1]
}

const MARCH: [(&str, &str, i64); 2] = [("03-03", "Kiosk", -10), ("03-25", "Florist", -20)];
const APRIL: [(&str, &str, i64); 2] = [("04-02", "Bakery", -7), ("04-20", "Milepost", -8)];

#[tokio::test]
async fn a_file_that_goes_on_from_a_balance_continues_its_account_unless_that_is_zero() {
    for (between, is_one) in [(712, true), (0, false)] {
        let march = statement(between + 30, &MARCH);
        let april = statement(between, &APRIL);
        let found = are_one_account(("harbor.csv", &march), ("joint.csv", &april)).await;
        assert_eq!(found, is_one, "{between}");
    }
}

#[tokio::test]
async fn other_balances_on_the_same_days_are_another_account() {
    let first = statement(500, &MARCH);
    let other_rows = statement(900, &[("03-10", "Bakery", -7), ("03-28", "Milepost", -8)]);
    let same_rows = statement(900, &MARCH);
    for second in [other_rows, same_rows] {
        assert!(!are_one_account(("stmt.csv", &first), ("stmt (1).csv", &second)).await);
    }
}

#[tokio::test]
async fn one_shared_row_with_its_balance_shows_one_account() {
    let first = statement(500, &MARCH);
    let second = statement(495, &[("03-20", "Bakery", -5), MARCH[1], APRIL[0]]);
    assert!(are_one_account(("harbor.csv", &first), ("joint.csv", &second)).await);
    // Two accounts may be opened with the same sum.
    let unrelated = statement(500, &[("03-03", "Bakery", -7), ("03-28", "Milepost", -8)]);
    assert!(!are_one_account(("harbor.csv", &first), ("joint.csv", &unrelated)).await);
}

#[tokio::test]
async fn a_missing_statement_starts_no_second_account() {
    let march = statement(500, &MARCH);
    let june = statement(321, &[("06-02", "Kiosk", -7), ("06-20", "Milepost", -8)]);
    assert!(are_one_account(("stmt.csv", &march), ("stmt (1).csv", &june)).await);

    let other = statement(900, &[("03-10", "Bakery", -7), ("03-28", "Ninepin", -8)]);
    let files = [
        ("stmt.csv", &*march),
        ("stmt.csv", &other),
        ("stmt.csv", &june),
    ];
    assert_eq!(
        accounts_of(&files).await,
        ["Checking", "Checking 2", "Checking"]
    );

    let month = |opening, [first, second, third]: [&str; 3]| {
        let rows = [
            (first, "Lumenworks", 900),
            (second, "Kiosk", -9),
            (third, "Florist", -20),
        ];
        statement(opening, &rows)
    };
    let march = month(500, ["03-01", "03-09", "03-21"]);
    let june = month(777, ["06-01", "06-11", "06-19"]);
    assert!(are_one_account(("harbor.csv", &march), ("joint.csv", &june)).await);
    assert!(!are_one_account(("harbor.csv", &march), ("savings.csv", &june)).await);
}

#[tokio::test]
async fn a_new_account_is_named_by_what_tells_it() {
    let march = statement(500, &MARCH);
    for (file, account) in [
        ("Transactions for March.csv", "Checking"),
        ("AccountHistory (2).csv", "Checking"),
        ("Umsaetze_2026.csv", "Checking"),
        ("3f2a9c1e-77ab-4c0d-9e21-5b6fa0d4c8e3.csv", "Checking"),
        ("export_9f3ab27c.csv", "Checking"),
        ("activity_4417.csv", "Checking 4417"),
        ("statement_for_HARBOR.csv", "Harbor"),
        ("Quayside_PaymentHistory.csv", "Quayside"),
        ("HSB_MyPocket4417_ytd.csv", "HSB MyPocket 4417"),
    ] {
        assert_eq!(accounts_of(&[(file, &march)]).await, [account], "{file}");
    }
}

#[tokio::test]
async fn a_second_account_is_told_from_the_first_by_its_kind() {
    let checking = statement(500, &MARCH);
    let savings = statement(
        900,
        &[("03-10", "Transfer in", 70), ("03-31", "Interest paid", 2)],
    );
    for (name, expected) in [
        ("stmt.csv", ["Checking", "Savings"]),
        ("harbor.csv", ["Harbor", "Harbor Savings"]),
    ] {
        assert_eq!(
            accounts_of(&[(name, &checking), (name, &savings)]).await,
            expected
        );
    }
}

#[tokio::test]
async fn a_new_account_is_named_by_a_title_a_plan_or_the_start_of_a_joined_name() {
    let rows = "Date,Description,Debit,Credit\n2026-03-02,Kiosk,4.00,\n";
    for (file, title, expected) in [
        (
            "export.csv",
            "Account Name:,FlexDirect ****12345",
            "FlexDirect 2345",
        ),
        ("401k.csv", "", "401k"),
        ("HarborDataExport.csv", "", "Harbor"),
    ] {
        let books = Books::new().await;
        let text = format!("{title}\n{rows}");
        let preview = ready(books.try_import(file, &text, &Options::default()).await);
        assert_eq!(preview.report.accounts[0].name, expected);
    }
}
