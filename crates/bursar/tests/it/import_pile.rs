//! Several files at once, and what is said of the days and rows that they lack.

use serde_json::{Value, json};

use crate::support::{Browser, Install};

const HEADER: &str = "Date,Description,Debit,Credit\n";
const DATES: &str = "SELECT date FROM transactions ORDER BY date";
/// Only the second shows that the day comes first.
const PILE: [(&str, &str); 3] = [
    ("visa.csv", "02/03/2026,Northgate Kiosk,4.00,\n"),
    ("harbor.csv", "25/03/2026,Dogear Books,20.00,\n"),
    ("harbor-2.csv", "25/03/2026,Dogear Books,20.00,\n"),
];
const TWO_AMOUNTS: &str = "2026-01-02,Lantern,-12.00,-14.10\n2026-01-03,Orchard,-8.00,-9.40\n";

async fn with_pile() -> Install {
    let install = Install::new().await;
    for (name, rows) in PILE {
        install.write(name, format!("{HEADER}{rows}"));
    }
    install.write("columns.csv", TWO_AMOUNTS);
    install
}

#[tokio::test]
async fn the_command_settles_one_file_by_another_and_goes_on_past_a_bad_one() {
    let install = with_pile().await;
    let arguments = ["import", "--json", "visa.csv", "gone.csv", "harbor.csv"];
    let output = install.try_run(&arguments).await;
    assert_eq!(output.status.code(), Some(1));
    let printed = String::from_utf8(output.stdout).unwrap();
    let results: Vec<Value> = printed.lines().map(|it| it.parse().unwrap()).collect();
    assert_eq!(results[0]["file"], "visa.csv");
    assert!(results[0]["warnings"].to_string().contains("day first"));
    assert!(results[1]["error"].is_string());
    let dates = json!([["2026-03-02"], ["2026-03-25"]]);
    assert_eq!(install.rows(DATES).await, dates);

    let arguments = ["import", "columns.csv", "harbor-2.csv"];
    let output = install.try_run(&arguments).await;
    assert_eq!(output.status.code(), Some(3));
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(
        printed.ends_with("Not imported: columns.csv\n"),
        "{printed}"
    );
    assert_eq!(install.rows(DATES).await, dates);
}

#[tokio::test]
async fn files_that_disagree_or_are_from_abroad_settle_no_dates() {
    let install = with_pile().await;
    install.run(&["import", "harbor.csv"]).await;
    let abroad = "Date,Description,Debit,Credit,Currency\n02/03/2026,Kiosk,4.00,,CAD\n";
    install.write("abroad.csv", abroad);
    let alone = install.try_run(&["import", "visa.csv"]).await;
    assert_eq!(alone.status.code(), Some(3));
    let asked = install
        .try_run(&["import", "abroad.csv", "harbor.csv"])
        .await;
    assert_eq!(asked.status.code(), Some(3));

    install.write("summit.csv", format!("{HEADER}03/26/2026,Deli,9.00,\n"));
    install.run(&["import", "summit.csv"]).await;
    let asked = install.try_run(&["import", "visa.csv", "harbor.csv"]).await;
    assert_eq!(asked.status.code(), Some(3));
}

#[tokio::test]
async fn a_file_that_names_its_currency_chooses_it_for_the_first_pile() {
    let install = with_pile().await;
    let pounds = "Date,Description,Debit,Credit,Currency\n2026-03-01,Kiosk,4.00,,GBP\n";
    install.write("pounds.csv", pounds);
    install.run(&["import", "harbor.csv", "pounds.csv"]).await;
    let currencies = install.rows("SELECT DISTINCT currency FROM accounts").await;
    assert_eq!(currencies, json!([["GBP"]]));
}

#[tokio::test]
async fn a_trips_file_does_not_choose_the_currency_by_coming_first() {
    let header = "Date,Description,Debit,Credit,Currency\n";
    let trip = format!("{header}2026-03-01,Kiosk,4.00,,EUR\n");
    let pounds = format!("{header}2026-03-02,Deli,5.00,,GBP\n2026-03-03,Deli,6.00,,GBP\n");
    for last in ["pounds.csv", "--currency=GBP"] {
        let install = with_pile().await;
        install.write("trip.csv", trip.as_str());
        install.write("pounds.csv", pounds.as_str());
        install
            .run(&["import", "trip.csv", "harbor.csv", last])
            .await;
        let sql = "SELECT original_currency, amount FROM transactions WHERE account = 'Harbor'";
        assert_eq!(install.rows(sql).await, json!([["GBP", 20]]), "{last}");
    }
}

#[tokio::test]
async fn rows_that_a_file_only_implies_are_explained() {
    let install = Install::new().await;
    let loan = "Date,Description,Amount,Principal,Interest,Escrow,Principal Balance\n\
        2026-01-01,Payment,1500.00,400.00,800.00,300.00,199600.00\n\
        2026-02-01,Payment,1500.00,402.00,798.00,300.00,199198.00\n";
    install.write("mortgage.csv", loan);
    let printed = install.run(&["import", "mortgage.csv"]).await;
    assert!(
        printed.contains("The file implies 4 more rows"),
        "{printed}"
    );
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn browser_import_all_imports_a_pile_once_and_leaves_what_still_asks() {
    let install = with_pile().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.visit("/import").await;
    for name in ["visa.csv", "columns.csv", "harbor.csv", "harbor-2.csv"] {
        let path = install.folder().join(name);
        browser.pick_file("#picker", &path).await;
    }
    browser.sees_count(".question", 2).await;
    browser.sees_count("[name=apply]", 2).await;
    browser.screenshot("import-pile").await;
    let twice = "const all = document.querySelector('#import-all'); all.click(); all.click()";
    browser.script(twice).await;
    browser.sees("#pile", "3 of 4 files are done").await;
    browser.sees_count("#pile[aria-busy=true]", 0).await;
    browser.sees_count(".question", 1).await;
    browser.sees(".statement > .notice", "day first").await;
    browser.screenshot("import-pile-done").await;
    let dates = json!([["2026-03-02"], ["2026-03-25"]]);
    assert_eq!(install.rows(DATES).await, dates);

    browser.visit("/overview").await;
    browser.sees(".notice", "has nothing after").await;
    browser.screenshot("overview-gaps").await;
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn browser_import_all_takes_the_oldest_first_and_names_unknown_balances() {
    let install = with_pile().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.visit("/import").await;
    for (month, balance) in [(1, 990), (3, 950), (2, 970)] {
        let name = format!("quayside-{month}.csv");
        let rows = format!(
            "Date,Description,Amount,Balance\n2026-0{month}-02,Kiosk,-10.00,{balance}.00\n\
             2026-0{month}-27,Deli,-10.00,{}.00\n",
            balance - 10
        );
        install.write(&name, rows);
        let path = install.folder().join(name);
        browser.pick_file("#picker", &path).await;
    }
    let without_balance = install.folder().join("harbor.csv");
    browser.pick_file("#picker", &without_balance).await;
    browser.sees_count("[name=apply]", 4).await;
    browser.click("#import-all").await;
    browser.sees("#pile", "All 4 files are done").await;
    browser.sees_count(".notice", 0).await;
    browser
        .sees(".statement > .hint", "The balance of Harbor is unknown")
        .await;
    browser.assert_no_errors().await;
}
