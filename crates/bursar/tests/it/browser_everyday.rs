//! The pages together, as people use them.

use jiff::{Timestamp, ToSpan};
use serde_json::{Value, json};

use crate::support::text::up_to;
use crate::support::{Browser, Install};

const PAGES: [&str; 27] = [
    "/",
    "/overview",
    "/reports",
    "/reports?by=time",
    "/transactions",
    "/transactions/review",
    "/budgets",
    "/recurring",
    "/import",
    "/activity",
    "/approvals",
    "/tasks",
    "/skills",
    "/skills/debt-payoff",
    "/skills/_new",
    "/settings?provider=anthropic",
    "/settings/profile",
    "/settings/accounts",
    "/settings/connections",
    "/settings/categories",
    "/settings/payees",
    "/settings/rules",
    "/settings/rates",
    "/settings/memory",
    "/settings/access",
    "/settings/data",
    "/sign-in",
];

/// Six months up to today. The card's streaming bill rises in the last of them.
fn statements() -> [(&'static str, String); 2] {
    let today = Timestamp::now().in_tz("UTC").unwrap().date();
    let mut checking = "Date,Description,Amount\n".to_owned();
    let mut card = "Date,Description,Debit,Credit\n".to_owned();
    for ago in (0..6).rev() {
        let day = today - ago.months();
        let bill = if ago == 0 { "12.99" } else { "9.99" };
        checking +=
            &format!("{day},LARKFIELD PAYROLL,2000.00\n{day},CREDIT CARD PAYMENT,-100.00\n");
        card += &format!(
            "{day},PAYMENT - THANK YOU,,100.00\n{day},MOONREEL STREAMING {ago}8841,{bill},\n"
        );
        card += &format!(
            "{},QUILLON {ago}471,{}.00,\n",
            day - (ago * ago).days(),
            20 + ago * 7
        );
    }
    [("checking.csv", checking), ("credit card.csv", card)]
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn from_an_empty_install_to_imports_a_rule_a_budget_a_price_rise_and_an_undo() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "import").await;
    for (imported, (name, content)) in statements().into_iter().enumerate() {
        let path = install.write(name, content);
        browser.pick_file("#picker", &path).await;
        browser.click("[name=apply]").await;
        browser.sees_count("[name=undo]", imported + 1).await;
    }
    let totals = install
        .rows("SELECT type, SUM(amount) FROM transactions GROUP BY 1 ORDER BY 1")
        .await;
    assert_eq!(
        totals,
        json!([["expense", 287.94], ["income", 12000], ["transfer", 0]])
    );

    browser.press("Transactions").await;
    browser.fill("#search", "quillon").await;
    browser.sees("#totals", "6 transactions").await;
    browser.click("#tick-all").await;
    browser.fill("#bulk [name=category]", "Sport").await;
    browser.click("#bulk [name=always]").await;
    browser.press("Apply").await;
    browser.sees("[data-field=category]", "Sport").await;
    let rows = install.rows("SELECT pattern, category FROM rules").await;
    assert_eq!(rows, json!([["Quillon", "Sport"]]));

    browser.press("Budgets").await;
    browser.press("Set a budget for Sport").await;
    browser.fill("dialog [name=amount]", "50").await;
    browser.press("Save budget").await;
    browser.sees("#budgeted tr", "Sport").await;
    browser.press("Overview").await;
    browser.sees("#budgets li", "$20.00 of $50.00").await;
    browser
        .sees("#findings li", "Up from $9.99 to $12.99")
        .await;

    browser.press("Activity").await;
    browser.click(".changes tbody tr:first-child .quiet").await;
    browser
        .sees(".changes .undone", "Budget $50.00 for Sport")
        .await;
    let rows = install.rows("SELECT COUNT(*) FROM budgets").await;
    assert_eq!(rows, json!([[0]]));
    browser.assert_no_errors().await;
}

const FIND_FAULTS: &str = "
    const { violations } = await axe.run({ resultTypes: ['violations'] });
    const faults = violations
        .filter(violation => ['serious', 'critical'].includes(violation.impact))
        .map(violation => `${violation.id} at ${violation.nodes[0].target}`);
    for (const box of document.querySelectorAll('html, #scroller')) {
        if (box.scrollWidth > box.clientWidth) faults.push('too wide');
    }
    return faults;";

/// What axe-core finds serious or worse, in both themes, and whether the page is wider than a phone.
async fn faults(browser: &Browser, name: &str) -> Vec<String> {
    let axe = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../.ci/node_modules/axe-core/axe.min.js"
    );
    browser.script(&std::fs::read_to_string(axe).unwrap()).await;
    browser.screenshot(name).await;
    let mut found = Vec::new();
    for (width, scheme) in [(375, "dark"), (1280, "light")] {
        browser.look(width, scheme).await;
        let Value::Array(faults) = browser.script(FIND_FAULTS).await else {
            panic!("axe did not run")
        };
        found.extend(
            faults
                .iter()
                .map(|fault| format!("{name}, {width} {scheme}: {fault}")),
        );
    }
    found
}

#[tokio::test]
#[ignore = "needs Chromium, and `npm ci` in .ci"]
async fn every_page_is_accessible_and_fits_a_phone_with_and_without_data() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    let mut found = Vec::new();
    for state in ["empty", "sample"] {
        for page in PAGES {
            browser.visit(page).await;
            let name = format!("{state}{}", up_to(page, "?").replace('/', "-"));
            found.extend(faults(&browser, &name).await);
        }
        if state == "empty" {
            install.run(&["sample-data"]).await;
        }
    }
    browser.visit("/").await;
    browser
        .say("Show me a chart of my spending by category last year.")
        .await;
    found.extend(faults(&browser, "sample-chart").await);
    browser.say("Log a $12 lunch under Dining").await;
    browser
        .script("document.querySelector('.activity').open = true")
        .await;
    found.extend(faults(&browser, "sample-card").await);
    assert_eq!(found, Vec::<String>::new());
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_reports_choice_is_kept_when_the_next_is_made_before_it_loads() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "sample").await;
    browser.visit("/reports").await;
    let delay = "const realFetch = window.fetch;
        window.fetch = async (...request) => {
            await new Promise((resolve) => setTimeout(resolve, 1500));
            return realFetch(...request);
        };";
    browser.script(delay).await;
    let sees_report = async |query: &str| {
        let download = format!("#report a[download][href*='{query}']");
        browser.find(&download).await;
    };

    browser.select("#report-period", "last-year").await;
    browser.click("#report .tabs [href*='by=payee']").await;
    sees_report("period=last-year&compare=previous&by=payee").await;

    browser.click("#report .tabs [href*='by=group']").await;
    browser.select("#report-period", "custom").await;
    sees_report("-12-31&compare=previous&by=group").await;

    let earlier_start = "document.querySelector('#report-from').value = '2020-02-03'";
    browser.script(earlier_start).await;
    browser.press("Show").await;
    browser.select("#report-compare", "none").await;
    sees_report("-12-31&compare=none&by=group").await;
    sees_report("from=2020-02-03").await;
    browser.assert_no_errors().await;
}
