use ledger::{Currency, Money, NewTransaction, TransactionType};
use serde_json::json;

use crate::support::Site;

#[tokio::test]
async fn the_overview_opens_on_the_month_that_it_is_in_the_users_time_zone() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    owner.spend("2026-03-10", "4.20", "Corner Bakery").await;
    site.set_clock("2026-03-31T20:00:00Z");
    let in_march = owner.page("/overview").await;
    assert!(in_march.contains("<strong>March 2026</strong>"));

    let region = [("currency", "USD"), ("time_zone", "Asia/Tokyo")];
    owner.submit("/settings/profile", &region).await;
    let in_april = owner.page("/overview").await;
    assert!(in_april.contains("<strong>April 2026</strong>"));
}

#[tokio::test]
async fn rollover_ends_only_when_it_is_unticked() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let set = async |more: &[(&str, &str)]| {
        let budget = [("month", "2026-03"), ("category", "Food")];
        owner.submit("/budgets", &[&budget, more].concat()).await;
        owner.rows("SELECT amount, rollover FROM budgets").await
    };
    assert_eq!(
        set(&[("amount", "10"), ("rollover", "on")]).await,
        json!([[10, 1]])
    );
    assert_eq!(set(&[("amount", "20")]).await, json!([[20, 1]]));

    let id = owner.rows("SELECT category_id FROM budgets").await;
    let editor = format!("/budgets/edit?month=2026-03&category={}", id[0][0]);
    assert!(owner.page(&editor).await.contains(r#"name="had_rollover""#));
    assert_eq!(
        set(&[("amount", "20"), ("had_rollover", "yes")]).await,
        json!([[20, 0]])
    );

    // Saving the form again must not make a one-month amount last.
    assert!(!owner.page(&editor).await.contains("checked"));
    set(&[("amount", "5"), ("only_this_month", "on")]).await;
    assert!(owner.page(&editor).await.contains("checked"));
}

#[tokio::test]
async fn two_months_that_lack_a_rate_are_not_called_the_same() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    for (date, amount) in [("2026-02-03", "900"), ("2026-03-03", "5000")] {
        let row = [
            ("type", "expense"),
            ("date", date),
            ("amount", amount),
            ("currency", "JPY"),
        ];
        owner.submit("/transactions/new", &row).await;
    }
    let page = owner.page("/overview").await;
    assert!(page.contains("It takes a rate to compare") && !page.contains("The same as"));
}

#[tokio::test]
async fn long_lists_of_plans_findings_and_accounts_are_bounded() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    site.change(&owner, async |draft| {
        for number in 0..60 {
            // A payee's digits are taken for a reference.
            let name = format!("Club {}", "x".repeat(number + 1));
            for (date, cents) in [
                ("2026-01-04", 1000),
                ("2026-02-04", 1000),
                ("2026-03-04", 1200),
            ] {
                let amount = Money::new(cents, Currency::USD);
                draft.log(&NewTransaction {
                    payee: name.clone(),
                    account: name.clone(),
                    date: Some(date.parse().unwrap()),
                    ..NewTransaction::new(amount, TransactionType::Expense)
                })?;
            }
        }
        Ok(())
    })
    .await;

    let overview = owner.page("/overview").await;
    assert_eq!(overview.matches(">Price rise<").count(), 25);
    assert!(overview.contains("25 most pressing of 60") && overview.contains("All 60 accounts"));
    for (path, lines) in [("/recurring", 50), ("/recurring?list=expenses&page=2", 10)] {
        let page = owner.page(path).await;
        assert_eq!(page.matches(r#"<th scope="row">"#).count(), lines, "{path}");
        assert!(page.matches("#forecast").count() <= 50);
    }
}
