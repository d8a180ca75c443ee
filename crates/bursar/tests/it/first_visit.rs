//! What someone sees first, wherever they live and before they connect a model.

use reqwest::Method;
use testkit::ScriptedModel;

use crate::support::{Client, Install, PASSWORD, unwrapped};

#[tokio::test]
async fn the_browsers_region_gives_the_currency_and_the_dates() {
    let install = Install::new().await;
    let server = install.serve().await;
    let anonymous = Client::new(&server.url, "accept", "*/*");
    let link = install.link(&server, "owner").await;
    let first = anonymous.with_cookie_from(&anonymous.get(&link).await);
    for (languages, code) in [
        ("de-DE,de;q=0.9", "EUR"),
        ("de,en-US;q=0.7", "EUR"),
        ("de-CH", "CHF"),
        ("en-GB,en;q=0.9", "GBP"),
        ("en-IN", "INR"),
        ("en-US", "USD"),
        ("ja", "JPY"),
        ("ar", "USD"),
        ("*", "USD"),
    ] {
        let request = first
            .request(Method::GET, "/welcome")
            .header("accept-language", languages);
        let page = request.send().await.unwrap().text().await.unwrap();
        assert!(
            unwrapped(&page).contains(&format!("value=\"{code}\" selected")),
            "{languages}"
        );
    }

    let form = [
        ("password", PASSWORD),
        ("currency", "EUR"),
        ("locale", "de-DE"),
    ];
    let client = first.with_cookie_from(&first.form("/welcome", &form).await);
    client
        .say(&client.new_thread().await, "Log 12 for lunch on 2026-03-04")
        .await;
    let card = client.page("/approvals").await;
    assert!(
        card.contains(">04.03.2026<") && card.contains(">12,00\u{a0}€<"),
        "{card}"
    );

    assert!(
        client
            .page("/activity")
            .await
            .contains("Set the home currency to EUR")
    );
    assert_eq!(
        install.run(&["undo"]).await.trim(),
        "Undid: Set the home currency to EUR\n\
         Totals are now in USD, not EUR. Settings > Profile changes that."
    );
}

/// The attribute values that follow `before` in a page.
fn values<'a>(page: &'a str, before: &str) -> Vec<&'a str> {
    page.split(before)
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap())
        .collect()
}

#[tokio::test]
async fn with_no_model_every_question_on_offer_is_answered() {
    let install = Install::new().await;
    let server = install.serve().await;
    let client = install.session(&server, "owner").await;
    let mut pages = client.page("/").await;
    install.run(&["sample-data"]).await;
    for path in ["/", "/overview", "/budgets", "/recurring"] {
        pages += &client.page(path).await;
    }
    let questions = [
        values(&pages, "data-say=\""),
        values(&pages, "name=\"text\" value=\""),
    ];
    assert!(
        questions.iter().all(|found| found.len() >= 4),
        "{questions:?}"
    );
    for question in questions.concat() {
        let answer = client
            .say(&client.new_thread().await, question)
            .await
            .text();
        assert!(!answer.contains("No AI model"), "{question}: {answer}");
    }
}

#[tokio::test]
async fn a_built_in_skills_cost_counts_the_tools_that_it_brings() {
    let model = ScriptedModel::start([testkit::says("Yes."), testkit::says("Yes.")]).await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let client = install.session(&server, "owner").await;
    let mut sizes = Vec::new();
    for text in ["hello", "/edit-ledger hello"] {
        client.say(&client.new_thread().await, text).await;
        sizes.push(skills_core::estimate_tokens(
            &model.last_request().to_string(),
        ));
    }
    let page = client.page("/skills/edit-ledger").await;
    let before = page.split_once(" more while loaded").unwrap().0;
    let shown: usize = before.rsplit(' ').next().unwrap().parse().unwrap();
    let sent = sizes[1] - sizes[0];
    assert!(
        shown.abs_diff(sent) < sent / 5,
        "{shown} shown, {sent} sent"
    );
}
