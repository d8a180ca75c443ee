use importer::{Options, PositiveIs, Upload};
use ledger::{Ledger, Origin};
use serde_json::json;

use crate::support::{Member, Site};

const REVIEW: &str = "/transactions/review";
const FILE: &str = "/transactions/review/file";

/// Each line is `date,payee,amount`.
async fn import(site: &Site, member: &Member, lines: &[&str]) {
    let text = format!("Date,Description,Amount\n{}\n", lines.join("\n"));
    let options = Options {
        account: Some("Main".into()),
        positive_is: Some(PositiveIs::Income),
        ..Options::default()
    };
    let ledger = Ledger::new(site.store.clone());
    let upload = Upload::new("bank.csv", text.into());
    importer::import(&ledger, &member.user, &upload, &options, Origin::Cli)
        .await
        .unwrap();
}

/// Each payee on the page, with its suggestion.
async fn listed(member: &Member, path: &str) -> Vec<String> {
    let page = member.page(path).await;
    let page = page.split_whitespace().collect::<Vec<_>>().join(" ");
    let line = |form: &str| {
        let value = |name: &str| {
            let (_, rest) = form
                .split_once(&format!(r#"name="{name}" value=""#))
                .unwrap();
            rest.split('"').next().unwrap().to_owned()
        };
        format!("{}: {}", value("payee"), value("category"))
    };
    page.split(r#"class="unfiled""#).skip(1).map(line).collect()
}

fn filing<'a>(payee: &'a str, rows: &'a str, category: &'a str) -> [(&'a str, &'a str); 4] {
    [
        ("payee", payee),
        ("type", "expense"),
        ("rows", rows),
        ("category", category),
    ]
}

#[tokio::test]
async fn payees_come_largest_first_with_what_the_history_suggests() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    for (payee, amount) in [
        ("Blue Quillon", "1"),
        ("Tarn Chandlers", "1"),
        ("Firth Chandlers", "1"),
        ("Blue Zorvex", "30"),
        ("Quay Chandlers Zorvex", "28"),
        ("Blue Quillon Harbour", "20"),
        ("Skerry Chandlers", "12"),
        ("skerry chandlers", "13"),
    ] {
        owner.spend("2026-03-01", amount, payee).await;
    }
    for payee in ["Blue Quillon", "Tarn Chandlers", "Firth Chandlers"] {
        owner.submit(FILE, &filing(payee, "1", "Boat")).await;
    }
    owner.spend("2026-03-02", "2", "Blue Quillon").await;
    let expected = [
        "Blue Zorvex: ",
        "Quay Chandlers Zorvex: ",
        "skerry chandlers: Boat",
        "Blue Quillon Harbour: Boat",
        "Blue Quillon: Boat",
    ];
    assert_eq!(listed(&owner, REVIEW).await, expected);
}

#[tokio::test]
async fn a_shared_town_suggests_nothing() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    for payee in ["Tarn Denver Chandlers", "Firth Denver Sails"] {
        owner.spend("2026-03-01", "1", payee).await;
        owner.submit(FILE, &filing(payee, "1", "Boat")).await;
    }
    owner.spend("2026-03-02", "2", "City of Denver").await;
    assert_eq!(listed(&owner, REVIEW).await, ["City of Denver: "]);
}

#[tokio::test]
async fn filing_a_payee_takes_the_rows_that_were_seen_and_holds_for_later_imports() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    import(
        &site,
        &owner,
        &["2026-01-05,Zorvex,-10.00", "2026-01-09,Zorvex,-11.00"],
    )
    .await;
    let stale = owner.post(FILE).form(&filing("Zorvex", "1", "Boat")).await;
    assert_eq!(stale.status, 409);
    let unnamed = owner.post(FILE).form(&filing("Zorvex", "2", " ")).await;
    assert_eq!(unnamed.status, 422);

    owner.submit(FILE, &filing("Zorvex", "2", "Boat")).await;
    import(&site, &owner, &["2026-02-05,Zorvex,-12.00"]).await;
    let filed = "SELECT category, COUNT(*) FROM transactions GROUP BY 1";
    assert_eq!(owner.rows(filed).await, json!([["Boat", 3]]));
    assert!(owner.page(REVIEW).await.contains("Nothing to review"));
}

#[tokio::test]
async fn the_choice_holds_even_if_a_later_row_was_filed_elsewhere() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    import(
        &site,
        &owner,
        &["2026-01-05,Zorvex,-10.00", "2026-01-09,Zorvex,-11.00"],
    )
    .await;
    let exception = [("all", "1"), ("category", "Gifts")];
    owner
        .submit("/transactions/bulk?from=2026-01-09", &exception)
        .await;
    owner.submit(FILE, &filing("Zorvex", "1", "Boat")).await;
    import(&site, &owner, &["2026-02-05,Zorvex,-12.00"]).await;
    let filed = owner
        .rows("SELECT category FROM transactions ORDER BY date")
        .await;
    assert_eq!(filed, json!([["Boat"], ["Gifts"], ["Boat"]]));
}

#[tokio::test]
async fn the_list_is_bounded_and_goes_on_from_where_it_stopped() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    for number in 1..=26 {
        let payee = format!("Stall {number}");
        owner.spend("2026-03-01", &number.to_string(), &payee).await;
    }
    assert_eq!(listed(&owner, REVIEW).await.len(), 25);
    let rest = listed(&owner, &format!("{REVIEW}?skip=25")).await;
    assert_eq!(rest, ["Stall 1: "]);
    let past_the_end = format!("{REVIEW}?skip={}", usize::MAX);
    assert_eq!(listed(&owner, &past_the_end).await[0], "Stall 26: ");
}

#[tokio::test]
async fn filing_a_cheque_suggests_nothing_for_the_next_and_saves_no_rule() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    for (month, category) in [(1, "Piano"), (2, "Roof"), (3, "Boat")] {
        let cheque = format!("2026-0{month}-05,CHECK 104{month},-{month}0.00");
        import(&site, &owner, &[&cheque]).await;
        assert_eq!(listed(&owner, REVIEW).await, ["Check: "]);
        owner.submit(FILE, &filing("Check", "1", category)).await;
    }
}
