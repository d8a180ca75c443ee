//! Balances as dated facts: gaps, changes in value, and merged accounts.

use crate::support::*;

const JANUARY: &str = "2026-01-02,Kiosk,-1.00,999.00\n2026-01-09,Florist,-9.00,990.00\n";
const FEBRUARY: &str = "2026-02-02,Baker,-40.00,950.00\n2026-02-09,Tailor,-50.00,900.00\n";
const MARCH: &str = "2026-03-02,Cobbler,-10.00,890.00\n2026-03-09,Grocer,-5.00,885.00\n";

fn statement(rows: &str) -> String {
    format!("Date,Description,Amount,Balance\n{rows}")
}

/// Each account's opening balance, balance, whether that is known, and what is unexplained.
async fn figures(books: &Books) -> Value {
    let sql = "SELECT opening_balance, balance, balance_known, unexplained FROM accounts";
    books.rows(sql).await
}

async fn record(books: &Books, account: &str, date: &str, amount: &str) {
    books
        .change(async |d| {
            d.record_balance_by_name(account, None, day(date), dollars(amount))
                .await
                .map(drop)
        })
        .await;
}

#[tokio::test]
async fn a_missing_statement_is_a_gap_until_it_comes_in_whatever_order() {
    for order in [[JANUARY, MARCH], [MARCH, JANUARY]] {
        let books = Books::new().await;
        for rows in order {
            books.import("Main", &statement(rows)).await;
        }
        let with_gap = json!([[1000, 885, 1, -90]]);
        assert_eq!(figures(&books).await, with_gap);
        books.import("Main", &statement(FEBRUARY)).await;
        assert_eq!(figures(&books).await, json!([[1000, 885, 1, 0]]));
        books.undo_latest().await.unwrap();
        assert_eq!(figures(&books).await, with_gap);
    }
}

#[tokio::test]
async fn downloads_that_meet_in_the_middle_of_a_day_reconcile() {
    let books = Books::new().await;
    books.import("Main", &statement(JANUARY)).await;
    let rest = "2026-01-09,Baker,-40.00,950.00\n2026-01-20,Tailor,-50.00,900.00\n";
    books.import("Main", &statement(rest)).await;
    assert_eq!(figures(&books).await, json!([[1000, 900, 1, 0]]));
}

#[tokio::test]
async fn a_typed_balance_holds_when_earlier_rows_come_later() {
    let books = Books::new().await;
    books
        .import("Main", &csv(&["2026-02-02,Kiosk,-1.00"]))
        .await;
    assert_eq!(figures(&books).await, json!([[0, -1, 0, 0]]));
    record(&books, "Main", "2026-02-28", "50").await;
    books
        .import("Main", &csv(&["2026-01-02,Baker,-7.00"]))
        .await;
    assert_eq!(figures(&books).await, json!([[58, 50, 1, 0]]));
}

#[tokio::test]
async fn a_typed_opening_balance_is_checked_against_later_statements() {
    let books = Books::new().await;
    books
        .change(async |d| {
            d.create_account("Main", AccountKind::Checking, dollars("1200"))
                .map(drop)
        })
        .await;
    let january = books.import("Main", &statement(JANUARY)).await;
    assert_eq!(figures(&books).await, json!([[1200, 990, 1, -200]]));
    books.import("Main", &statement(FEBRUARY)).await;
    books.undo(january.change.unwrap()).await.unwrap();
    assert_eq!(figures(&books).await, json!([[1200, 900, 1, -210]]));
}

#[tokio::test]
async fn a_change_in_value_moves_net_worth_from_its_day_and_is_no_income() {
    let books = Books::new().await;
    record(&books, "Pension", "2026-01-15", "1000").await;
    record(&books, "Pension", "2026-03-01", "1100").await;
    assert_eq!(figures(&books).await, json!([[0, 1100, 1, 0]]));
    let worth = books.rows("SELECT amount FROM net_worth LIMIT 3").await;
    assert_eq!(worth, json!([[1000], [1000], [1100]]));
    let rows = books.rows("SELECT COUNT(*) FROM transactions").await;
    assert_eq!(rows, json!([[0]]));
}

#[tokio::test]
async fn cash_is_no_value_once_an_account_turns_out_to_be_an_investment() {
    let books = Books::new().await;
    books.import("Main", &statement(JANUARY)).await;
    let kind = Some(ledger::AccountKind::Investment);
    books
        .change(async |d| {
            d.record_balance_by_name("Main", kind, day("2026-02-01"), dollars("5000"))
                .await
                .map(drop)
        })
        .await;
    let sql = "SELECT amount, value_change, other_change FROM net_worth LIMIT 2";
    assert_eq!(books.rows(sql).await, json!([[-10, 0, 0], [5000, 0, 5010]]));
}

#[tokio::test]
async fn merged_accounts_have_one_balance_and_take_the_next_download_of_either() {
    let books = Books::new().await;
    books.import("Main", &statement(JANUARY)).await;
    books.import("Other", &statement(FEBRUARY)).await;
    let before = books.state().await;
    let merge = async |d: &mut Draft| {
        d.merge_accounts(d.existing_account("Other")?, d.existing_account("Main")?)
            .await
    };
    books.change(merge).await;
    books.undo_latest().await.unwrap();
    assert_eq!(books.state().await, before);

    books.change(merge).await;
    let unnamed = Options::default();
    ready(
        books
            .try_import("next.csv", &statement(MARCH), &unnamed)
            .await,
    );
    assert_eq!(figures(&books).await, json!([[1000, 885, 1, 0]]));
}

#[tokio::test]
async fn a_payment_that_another_file_dated_before_the_statement_is_no_gap() {
    let books = Books::new().await;
    let by_purchase_date = csv(&["2026-01-31,Baker,-40.00", "2026-02-09,Tailor,-50.00"]);
    books.import("Main", &by_purchase_date).await;
    assert_eq!(books.import("Main", &statement(FEBRUARY)).await.added, 0);
    assert_eq!(figures(&books).await, json!([[990, 900, 1, 0]]));
}

/// Each known balance as its day and cents, oldest first.
async fn known(books: &Books) -> Vec<String> {
    let balances = books.state().await.catalog.balances;
    let line = |balance: &KnownBalance| format!("{} {}", balance.date, balance.amount);
    let mut lines: Vec<String> = balances.iter().map(line).collect();
    lines.sort();
    lines
}

#[tokio::test]
async fn a_month_missing_inside_a_file_is_a_gap_with_its_dates() {
    let oldest_first = format!("{JANUARY}{MARCH}");
    let newest_first: Vec<&str> = oldest_first.lines().rev().collect();
    for rows in [newest_first.join("\n"), oldest_first] {
        let books = Books::new().await;
        books.import("Main", &statement(&rows)).await;
        assert_eq!(figures(&books).await, json!([[1000, 885, 1, -90]]));

        let catalog = books.state().await.catalog;
        let flow_until = |date| {
            let flows = [
                ("2026-01-02", -100),
                ("2026-01-09", -900),
                ("2026-03-02", -1000),
                ("2026-03-09", -500),
            ];
            let so_far = flows.into_iter().filter(|(on, _)| day(on) <= date);
            so_far.map(|(_, flow)| flow).sum::<i64>()
        };
        let history = BalanceHistory::of(&catalog.accounts[0], &catalog, flow_until);
        let gap = history.steps[0].days;
        assert_eq!((gap.from, gap.to), (day("2026-01-10"), day("2026-03-01")));

        books.import("Main", &statement(FEBRUARY)).await;
        assert_eq!(figures(&books).await, json!([[1000, 885, 1, 0]]));
    }
}

#[tokio::test]
async fn a_last_row_without_a_balance_gives_none() {
    for (blank_day, last_known) in [
        ("2026-01-12", "2026-01-09 99000"),
        ("2026-01-09", "2026-01-08 99900"),
    ] {
        let books = Books::new().await;
        let rows = format!("{JANUARY}{blank_day},Baker,-40.00,\n");
        books.import("Main", &statement(&rows)).await;
        assert_eq!(known(&books).await, ["2026-01-01 100000", last_known]);
    }
}

#[tokio::test]
async fn a_brokers_cash_balance_is_no_value() {
    let books = Books::new().await;
    let file = "Run Date,Action,Symbol,Quantity,Price ($),Amount ($),Cash Balance ($)\n\
                2026-01-02,DIVIDEND RECEIVED,VTI,0.000,,148.49,148.49\n\
                2026-01-05,REINVESTMENT,VTI,0.448,331.20,-148.49,0.00\n";
    books.import("Broker", file).await;
    // The dividend is still there, as shares.
    assert_eq!(figures(&books).await, json!([[0, 148.49, 0, 0]]));
}

#[tokio::test]
async fn a_file_on_record_without_balances_gives_them_when_imported_again() {
    let books = Books::new().await;
    books.import("Main", &statement(JANUARY)).await;
    // As an earlier version left it: with no balances, and no sign that the user removed them.
    let mut draft = books.draft().await;
    for balance in books.state().await.catalog.balances {
        draft.delete_balance(balance.id).unwrap();
    }
    let mut changes = draft.finish();
    changes.dismissals.clear();
    books.apply(&changes).await.unwrap();
    for _ in 0..2 {
        books.import("Main", &statement(JANUARY)).await;
        assert_eq!(
            known(&books).await,
            ["2026-01-01 100000", "2026-01-09 99000"]
        );
    }
    assert_eq!(books.state().await.imports.len(), 1);
}

#[tokio::test]
async fn a_balance_that_the_user_removed_comes_back_only_when_asked_for() {
    let books = Books::new().await;
    books.import("Main", &statement(JANUARY)).await;
    let restoring = Options {
        restore_deleted: true,
        ..into("Main")
    };
    for _ in 0..2 {
        let balances = books.state().await.catalog.balances;
        let closing = balances.iter().max_by_key(|it| it.date).unwrap();
        books.change(async |d| d.delete_balance(closing.id)).await;
        books.import("Main", &statement(JANUARY)).await;
        assert_eq!(known(&books).await, ["2026-01-01 100000"]);
        books.import_with(&statement(JANUARY), &restoring).await;
        assert_eq!(known(&books).await.len(), 2);
    }
}

#[tokio::test]
async fn a_lone_balance_in_a_title_counts_unless_it_may_be_owed() {
    let text = format!("Balance:,500.00\n{}", csv(&["2026-01-02,Kiosk,-1.00"]));
    for (account, expected) in [("Main", [501, 500, 1, 0]), ("Car loan", [0, -1, 0, 0])] {
        let books = Books::new().await;
        books.import(account, &text).await;
        assert_eq!(figures(&books).await, json!([expected]));
    }
}

#[tokio::test]
async fn a_short_silence_between_statements_is_a_gap_only_if_their_balances_differ() {
    let books = Books::new().await;
    let statement =
        |lines: [&str; 2]| format!("Date,Description,Amount,Balance\n{}", lines.join("\n"));
    let statements = [
        [
            "2026-01-02,Kiosk,-5.00,995.00",
            "2026-01-09,Kiosk,-5.00,990.00",
        ],
        [
            "2026-01-13,Deli,-9.00,981.00",
            "2026-01-20,Deli,-9.00,972.00",
        ],
        [
            "2026-01-24,Bakery,-2.00,370.00",
            "2026-01-31,Bakery,-2.00,368.00",
        ],
    ];
    for lines in statements {
        books.import("Main", &statement(lines)).await;
    }
    let reports = reports::Reports::new(books.ledger.clone());
    let snapshot = reports.snapshot(&books.user).await.unwrap();
    let gaps = snapshot.gaps(ledger::Period::until(day("2026-01-31")));
    assert_eq!(
        Vec::from_iter(gaps.iter().map(reports::Gap::in_words)),
        ["Main has nothing between 20 January 2026 and 24 January 2026"]
    );
}
