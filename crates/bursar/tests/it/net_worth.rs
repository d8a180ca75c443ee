//! A household's net worth for each month, against plain arithmetic and against hledger.

use serde_json::json;

use crate::support::Install;

const MONTHS: std::ops::RangeInclusive<i64> = 1..=6;
const PAY: i64 = 4000;
const MORTGAGE_PAYMENT: i64 = 1500;
const ESCROW: i64 = 200;
const INVESTED: i64 = 500;
const DIVIDEND: i64 = 7;
/// The month at whose end each was valued, and its value.
const HOUSE: [(i64, i64); 2] = [(1, 300_000), (5, 310_000)];
const BROKERAGE: [(i64, i64); 2] = [(2, 20_000), (4, 19_000)];
const PENSION: [(i64, i64); 1] = [(3, 50_000)];

fn interest(month: i64) -> i64 {
    1002 - 2 * month
}

fn checking(month: i64) -> i64 {
    1000 + month * (PAY - MORTGAGE_PAYMENT - INVESTED)
}

fn owed(month: i64) -> i64 {
    let principal = |month| MORTGAGE_PAYMENT - ESCROW - interest(month);
    200_000 - (1..=month).map(principal).sum::<i64>()
}

/// The latest value, plus what came in each month since.
fn valued(values: &[(i64, i64)], monthly: i64, month: i64) -> i64 {
    let latest = values.iter().rfind(|(valued_in, _)| *valued_in <= month);
    let (since, value) = latest.unwrap_or(&(0, 0));
    value + (month - since) * monthly
}

fn assets(month: i64) -> i64 {
    let brokerage = valued(&BROKERAGE, INVESTED + DIVIDEND, month);
    checking(month) + brokerage + valued(&HOUSE, 0, month) + valued(&PENSION, 0, month)
}

async fn household() -> Install {
    let mut bank = String::from("Date,Description,Amount,Balance\n");
    let mut loan =
        String::from("Date,Description,Total Amount,Principal,Interest,Escrow,Principal Balance\n");
    let mut broker =
        String::from("Run Date,Action,Symbol,Quantity,Price ($),Amount ($),Cash Balance ($)\n");
    for month in MONTHS {
        let on = format!("2025-{month:02}");
        let end = checking(month);
        bank += &format!(
            "{on}-01,LUMENWORKS PAYROLL,{PAY},{}\n\
             {on}-02,HEARTHSTONE MORTGAGE PAYMENT,-{MORTGAGE_PAYMENT},{}\n\
             {on}-17,TRANSFER TO LARKSPUR BROKERAGE,-{INVESTED},{end}\n",
            end + INVESTED + MORTGAGE_PAYMENT,
            end + INVESTED,
        );
        loan += &format!(
            "{on}-02,Payment,{MORTGAGE_PAYMENT},{},{},{ESCROW},{}\n",
            owed(month - 1) - owed(month),
            interest(month),
            owed(month),
        );
        broker += &format!(
            "{on}-18,Electronic Funds Transfer Received,,0,,{INVESTED},{INVESTED}\n\
             {on}-20,YOU BOUGHT LARKSPUR ETF,LRK,5,100,-{INVESTED},0\n\
             {on}-25,DIVIDEND RECEIVED LARKSPUR ETF,LRK,0,,{DIVIDEND},{DIVIDEND}\n\
             {on}-26,REINVESTMENT LARKSPUR ETF,LRK,0.07,100,-{DIVIDEND},0\n"
        );
    }
    let install = Install::new().await;
    for (account, text) in [
        ("Checking", bank),
        ("Mortgage", loan),
        ("Brokerage", broker),
    ] {
        install.write("statement.csv", text);
        let options = [
            "--account",
            account,
            "--currency",
            "USD",
            "--positive-is",
            "income",
        ];
        install
            .run(&[&["import", "statement.csv"], &options[..]].concat())
            .await;
    }
    for (account, values) in [
        ("House", &HOUSE[..]),
        ("Brokerage", &BROKERAGE[..]),
        ("Pension", &PENSION[..]),
    ] {
        for (month, value) in values {
            let date = format!("2025-{month:02}-28");
            install
                .run(&["balance", account, &value.to_string(), "--date", &date])
                .await;
        }
    }
    install
}

#[tokio::test]
async fn each_month_equals_plain_arithmetic_and_a_mortgage_is_one_bill() {
    let install = household().await;
    let expected: Vec<_> = MONTHS
        .map(|month| [assets(month) - owed(month), assets(month), owed(month)])
        .collect();
    let sql = "SELECT amount, assets, debts FROM net_worth WHERE month <= '2025-06'";
    assert_eq!(install.rows(sql).await, json!(expected));

    // In March the pension is first counted, and in May the house gains.
    let saved = |month| PAY - ESCROW - interest(month);
    let sql = "SELECT saved, value_change, other_change FROM net_worth WHERE month IN ('2025-03', '2025-05')";
    let parts = json!([
        [saved(3), DIVIDEND, 50_000],
        [saved(5), DIVIDEND + 10_000, 0]
    ]);
    assert_eq!(install.rows(sql).await, parts);

    let sql = "SELECT principal_paid, interest_paid, charges_paid FROM loans";
    let paid = [owed(0) - owed(6), MONTHS.map(interest).sum(), 6 * ESCROW];
    assert_eq!(install.rows(sql).await, json!([paid]));
    let sql = "SELECT account, latest_amount, category FROM recurring WHERE type = 'expense'";
    assert_eq!(
        install.rows(sql).await,
        json!([["Checking", MORTGAGE_PAYMENT, "Mortgage"]])
    );
}

#[tokio::test]
#[ignore = "needs hledger"]
async fn hledger_reads_the_same_net_worth_for_each_month() {
    let install = household().await;
    install.run(&["export", "--output", "all.journal"]).await;
    let arguments = "-f all.journal --strict balance ^assets ^liabilities --monthly --historical --end 2025-07-01 --begin 2025-01-01 -O csv";
    let output = std::process::Command::new("hledger")
        .args(arguments.split(' '))
        .current_dir(install.folder())
        .output()
        .unwrap();
    let table = String::from_utf8(output.stdout).unwrap();
    let totals: Vec<&str> = table.lines().last().unwrap().split(',').skip(1).collect();
    let expected: Vec<String> = MONTHS
        .map(|month| format!("\"{}.00 USD\"", assets(month) - owed(month)))
        .collect();
    assert_eq!(totals, expected);
}
