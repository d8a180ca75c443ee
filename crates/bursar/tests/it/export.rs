//! Leaving with everything.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::site::Site;
use crate::support::Install;

const CARD: &str = "Card; (old): #1";
const FORMULA: &str = "=HYPERLINK(\"x\",\"y\")";

/// Names that mean something to a spreadsheet or to hledger, in three currencies.
async fn awkward_ledger() -> Site {
    let site = Site::new().await;
    site.account("Main", "checking", "USD", "1000.50").await;
    site.account(CARD, "card", "USD", "-20").await;
    site.account("Card- (old)- #1", "card", "KWD", "1.005")
        .await;
    site.account("Euro", "savings", "EUR", "").await;
    let on_card = [
        ("account", CARD),
        ("category", "@Food: out"),
        ("note", "-a; date:x | b"),
    ];
    site.add(FORMULA, "12.30", &on_card).await;
    let refund = [&on_card[..], &[("type", "refund")]].concat();
    site.add(FORMULA, "2.30", &refund).await;
    site.add(
        "Employer",
        "900",
        &[("account", "Main"), ("type", "income")],
    )
    .await;
    site.add(
        "(open * ; bracket",
        "0.125",
        &[("account", "Card- (old)- #1")],
    )
    .await;
    let id = site
        .add("Izakaya", "1801", &[("account", CARD), ("currency", "JPY")])
        .await;
    let parts = [["1000", "Food", "date:soon [2020/1/1]"], ["", "Drink", ""]];
    assert_eq!(site.split(&id, &parts).await.status(), 200);
    let out = [("type", "transfer-out"), ("account", "Main")];
    let in_euros = [("other_account", "Euro"), ("other_amount", "100")];
    site.add("", "110", &[out, in_euros].concat()).await;
    let to_card = [&out[..], &[("other_account", CARD)]].concat();
    site.add("", "15", &to_card).await;
    site.add("Broker", "40", &out).await;
    let rate = [
        ("base", "USD"),
        ("quote", "JPY"),
        ("value", "149.7"),
        ("date", "2026-03-01"),
    ];
    site.save("/settings/rates", &rate).await;
    site
}

#[tokio::test]
async fn the_csv_holds_no_formula_and_imports_back() {
    let site = awkward_ledger().await;
    let csv = site.install.run(&["export"]).await;
    let line = r#""2026-03-10","Card; (old): #1","'=HYPERLINK(""x"",""y"")","'@Food: out","expense",-12.30,"USD","'-a; date:x | b""#;
    assert!(csv.contains(line), "{csv}");
    let page = site.client.page("/settings/export/csv").await;
    assert!(page.contains(line));

    let fresh = Install::new().await;
    fresh.write("all.csv", csv);
    fresh.run(&["import", "all.csv"]).await;
    let query = "SELECT date, original_flow_minor, original_currency, type, category \
                 FROM transactions ORDER BY 2, 3";
    assert_eq!(fresh.rows(query).await, site.install.rows(query).await);
}

#[tokio::test]
async fn the_json_holds_the_whole_ledger_in_a_file_that_only_its_owner_reads() {
    let site = awkward_ledger().await;
    site.save("/settings/memory", &[("fact", "Paid weekly")])
        .await;
    let path = site.install.write("all.json", "an older export");
    let printed = site.install.run(&["export", "--output", "all.json"]).await;
    assert_eq!(printed, "");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let all: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(
        all["decimals"],
        json!({ "EUR": 2, "JPY": 0, "KWD": 3, "USD": 2 })
    );
    assert_eq!(all["transactions"].as_array().unwrap().len(), 10);
    assert_eq!(all["transactions"][0]["payee"], FORMULA);
    assert_eq!(all["transactions"][4]["parts"][1]["flow"], -801);
    assert_eq!(all["accounts"][0]["opening_balance"], 100_050);
    assert_eq!(all["memories"][0]["fact"], "Paid weekly");
    let rates = all["rates"].as_array().unwrap();
    assert!(rates.iter().any(|rate| rate["value"] == "149.7"));
}

/// Each account's balance, by hledger's strict reading of the export.
async fn balances_by_hledger(install: &Install, accounts: &[&str]) -> BTreeMap<String, String> {
    install
        .run(&["export", "--format", "journal", "--output", "all.journal"])
        .await;
    let output = std::process::Command::new("hledger")
        .args([
            "-f",
            "all.journal",
            "--strict",
            "balance",
            "--empty",
            "--no-total",
            "-O",
            "csv",
        ])
        .args(accounts)
        .current_dir(install.folder())
        .env("LC_ALL", "C.UTF-8")
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let text = String::from_utf8(output.stdout).unwrap();
    let lines = text
        .lines()
        .skip(1)
        .filter_map(|line| line.trim_matches('"').split_once("\",\""));
    lines
        .map(|(account, balance)| (account.into(), balance.into()))
        .collect()
}

#[tokio::test]
#[ignore = "needs hledger"]
async fn hledger_reads_the_same_balances() {
    let site = awkward_ledger().await;
    assert_eq!(
        json!(balances_by_hledger(&site.install, &["expenses", "income", "transfers"]).await),
        json!({
            "equity:transfers": "40.00 USD",
            "expenses:@Food- out": "10.00 USD",
            "expenses:Drink": "801 JPY",
            "expenses:Food": "1000 JPY",
            "expenses:Uncategorized": "0.125 KWD",
            "income:Uncategorized": "-900.00 USD",
        })
    );

    site.install.run(&["sample-data"]).await;
    let read = balances_by_hledger(&site.install, &["^assets", "^liabilities"]).await;
    let amount = |text: &String| text.split(' ').next().unwrap().parse::<f64>().unwrap();
    let mut read: Vec<f64> = read.values().map(amount).collect();
    read.sort_by(f64::total_cmp);
    let own = site
        .install
        .rows("SELECT balance FROM accounts ORDER BY 1")
        .await;
    let own: Vec<[f64; 1]> = serde_json::from_value(own).unwrap();
    assert_eq!(read, own.concat());
}
