//! The Accounts page, and balances on the other pages.

use serde_json::json;

use crate::support::Site;

#[tokio::test]
async fn an_unknown_balance_is_asked_for_and_a_gap_is_named() {
    let site = Site::new().await;
    site.set_clock("2026-03-20T12:00:00Z");
    let owner = site.member("owner").await;
    owner.spend("2026-03-10", "12", "Lantern").await;
    for page in ["/accounts", "/overview", "/settings/accounts"] {
        assert!(owner.page(page).await.contains("Balance unknown"), "{page}");
    }
    let caveat = "no balance is known for 1 account below";
    assert!(owner.page("/accounts").await.contains(caveat));

    let id = &owner.rows("SELECT id FROM accounts").await[0][0];
    let record = format!("/accounts/{id}/balance");
    for (date, amount) in [("2026-03-01", "100"), ("2026-03-15", "80")] {
        let fields = [("date", date), ("amount", amount)];
        owner.submit(&record, &fields).await.accepted();
    }
    let list = owner.page("/accounts").await;
    assert!(!list.contains("Balance unknown"), "{list}");
    assert!(!list.contains(caveat), "{list}");
    assert!(list.contains("No transaction explains -$8.00"), "{list}");
    let breakdown = owner.page(&format!("/accounts/{id}")).await;
    for line in ["$100.00", "-$12.00", "Unexplained", "$80.00"] {
        assert!(breakdown.contains(line), "{line} in {breakdown}");
    }

    owner.spend("2026-03-12", "8", "Orchard").await;
    assert!(owner.page("/accounts").await.contains("Reconciles"));
}

#[tokio::test]
async fn the_import_preview_asks_for_a_balance_that_nothing_gives() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let upload = owner.post("/api/files?name=bank.csv");
    let statement = "Date,Description,Amount\n2026-01-22,Lantern,-12.00\n";
    let file = upload.body(statement).await.id();
    let asked = owner.submit("/import", &[("file", &file)]).await.text;
    assert!(asked.contains("The balance is unknown"), "{asked}");

    let mistyped = [("file", file.as_str()), ("closing_balance", "lots")];
    let refused = owner.submit("/import", &mistyped).await.text;
    assert!(refused.contains("value=\"lots\""), "{refused}");

    let (_, rest) = asked.split_once("name=\"apply\" value=\"").unwrap();
    let (fingerprint, _) = rest.split_once('"').unwrap();
    let fields = [
        ("file", file.as_str()),
        ("closing_balance", "88"),
        ("apply", fingerprint),
    ];
    owner.submit("/import", &fields).await.accepted();
    let sql = "SELECT opening_balance, balance, balance_known FROM accounts";
    assert_eq!(owner.rows(sql).await, json!([[100, 88, 1]]));
}

#[tokio::test]
async fn a_ledger_of_values_alone_has_an_overview_and_a_sold_house_stays_in_its_history() {
    let site = Site::new().await;
    site.set_clock("2026-08-20T12:00:00Z");
    let owner = site.member("owner").await;
    for (name, kind, amount) in [("Cottage", "asset", "300000"), ("Lender", "loan", "1000")] {
        let fields = [
            ("name", name),
            ("kind", kind),
            ("currency", "USD"),
            ("amount", amount),
            ("date", "2026-01-15"),
        ];
        owner.submit("/accounts", &fields).await.accepted();
    }
    let overview = owner.page("/overview").await;
    assert!(
        overview.contains("$299,000.00") && overview.contains("7 months old"),
        "{overview}"
    );

    let id = &owner
        .rows("SELECT id FROM accounts WHERE name = 'Cottage'")
        .await[0][0];
    let close = format!("/accounts/{id}/close");
    let too_early = owner.post(&close).form(&[("date", "2026-01-01")]).await;
    assert!(too_early.text.contains("cannot close before"));
    owner
        .submit(&close, &[("date", "2026-07-10")])
        .await
        .accepted();
    for path in ["/overview", "/transactions/new", "/recurring/new"] {
        assert!(!owner.page(path).await.contains("Cottage"), "{path}");
    }
    assert!(
        owner
            .page("/overview?month=2026-06")
            .await
            .contains("Cottage")
    );
    let worth = "SELECT amount FROM net_worth WHERE month >= '2026-06'";
    assert_eq!(
        owner.rows(worth).await,
        json!([[299_000], [-1000], [-1000]])
    );

    owner
        .submit(&format!("/accounts/{id}/reopen"), &[])
        .await
        .accepted();
    assert_eq!(
        owner.rows(worth).await,
        json!([[299_000], [299_000], [299_000]])
    );
}

#[tokio::test]
async fn a_loan_that_is_kept_by_hand_counts_from_its_day_and_stays_a_debt() {
    let site = Site::new().await;
    site.set_clock("2026-08-20T12:00:00Z");
    let owner = site.member("owner").await;
    owner.spend("2026-01-10", "12", "Lantern").await;
    let loan = [
        ("name", "Lender"),
        ("kind", "loan"),
        ("currency", "USD"),
        ("amount", "8000"),
        ("date", "2026-02-15"),
    ];
    owner.submit("/accounts", &loan).await.accepted();
    assert!(owner.page("/accounts").await.contains("name=\"owed\""));

    let ids = owner
        .rows("SELECT id FROM accounts WHERE kind = 'loan'")
        .await;
    let record = format!("/accounts/{}/balance", ids[0][0]);
    let later = [("date", "2026-03-15"), ("amount", "7500"), ("owed", "yes")];
    owner.submit(&record, &later).await.accepted();
    let worth = "SELECT amount, other_change FROM net_worth WHERE month <= '2026-03'";
    let expected = json!([[-12, 0], [-8012, -8000], [-7512, 500]]);
    assert_eq!(owner.rows(worth).await, expected);
    for path in ["/accounts", "/overview"] {
        let page = owner.page(path).await;
        assert!(page.contains("5 months old"), "{page}");
        assert!(!page.contains("statement may be missing") && !page.contains("Does not reconcile"));
    }
}
