//! The what-if skill's tools, against figures from the textbook formulas.

use serde_json::json;

use crate::support::*;

async fn app_in_march() -> App {
    let app = App::with_expenses().await;
    app.ledger
        .store()
        .clock()
        .set("2026-03-10T12:00Z".parse().unwrap());
    app
}

#[tokio::test]
async fn the_usual_month_is_an_average_of_whole_months() {
    let app = app_in_march().await;
    app.log(json!([
        { "amount": "7", "type": "expense", "date": "2025-12-29" },
        { "amount": "1000", "type": "income", "date": "2026-02-27" },
        { "amount": "99", "type": "expense", "date": "2026-03-02" },
    ]))
    .await;
    let usual = app.call("usual_month", json!({})).await;
    assert_eq!(
        usual["rows"],
        json!([[2, 500, 24.11, 0, 475.89, null, 845.78, 0, "Cash"]])
    );

    let loan = json!({ "action": "create", "name": "Car", "kind": "loan" });
    app.change("edit_account", loan).await;
    app.log(json!([
        { "amount": "220", "type": "transfer", "account": "Car", "date": "2026-02-03" },
        { "amount": "20", "type": "expense", "account": "Car", "date": "2026-02-03" },
    ]))
    .await;
    let usual = app.call("usual_month", json!({})).await;
    let spending_principal_and_left = &usual["rows"][0].as_array().unwrap()[2..5];
    assert_eq!(
        json!(spending_principal_and_left),
        json!([34.11, 100, 365.89])
    );
}

#[tokio::test]
async fn a_savings_plan_says_what_is_short_and_both_ways_to_close_it() {
    let app = app_in_march().await;
    let plan = json!({ "goal": 5000, "by": "2026-12", "saved": 1250, "monthly": 300 });
    assert_eq!(
        app.call("savings_plan", plan).await,
        json!({
            "ok": true, "months": 9, "balance": 3950, "isReached": false, "shortfall": 1050,
            "monthlyNeeded": 416.67, "monthsNeeded": 13, "reachedIn": "2027-04"
        })
    );
    let growing = json!({ "by": "2028-03", "saved": 1000, "yearly_return": 5 });
    assert_eq!(app.call("savings_plan", growing).await["balance"], 1102.5);
    let hopeless = app
        .call("savings_plan", json!({ "goal": 9, "monthly": -5 }))
        .await;
    assert_has(&hopeless["reachedIn"], "never");
    assert_has(
        app.call("savings_plan", json!({ "by": "2026-02" })).await,
        "next 100 years",
    );
}

#[tokio::test]
async fn repaying_wins_below_the_loans_rate_and_investing_above_it() {
    let app = app_in_march().await;
    // 470.74 a month clears 10,000 at 12% in 24 months.
    let compare = async |yearly_return: f64, payment: f64| {
        let choice = json!({
            "balance": 10000, "apr": 12, "payment": payment, "lump_sum": 10000,
            "yearly_return": yearly_return
        });
        app.call("repay_or_invest", choice).await
    };
    let no_return = compare(0.0, 470.74).await;
    assert_eq!(no_return["soonerByMonths"], 24);
    assert_eq!(no_return["interestSaved"], 1297.62);
    assert_eq!(no_return["difference"], 1297.62);
    // 1% a month is 12.68% a year.
    assert_eq!(compare(12.6, 470.74).await["endsWithMore"], "repay");
    assert_eq!(compare(12.8, 470.74).await["endsWithMore"], "invest");
    assert_has(compare(5.0, 100.0).await, "never clears");
}
