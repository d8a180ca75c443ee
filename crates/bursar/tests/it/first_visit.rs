//! What someone sees first, wherever they live and before they connect a model.

use reqwest::Method;
use testkit::ScriptedModel;

use crate::support::html::unwrapped;
use crate::support::text::{after_last, each_between};
use crate::support::{Client, Install, PASSWORD};

#[tokio::test]
async fn the_browsers_region_gives_the_currency_and_the_dates() {
    let install = Install::new().await;
    let server = install.serve().await;
    let anonymous = Client::anonymous(&server.url);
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
        .say_in_new_thread("Log 12 for lunch on 2026-03-04")
        .await;
    let card = client.page("/approvals").await;
    assert!(
        card.contains(">04.03.2026<") && card.contains(">12,00\u{a0}€<"),
        "{card}"
    );

    let page = client.page("/activity").await;
    assert!(page.contains("Set the home currency to EUR"));
    let printed = install.run(&["undo"]).await;
    assert_eq!(
        printed.trim(),
        "Undid: Set the home currency to EUR\n\
         Totals are now in USD, not EUR. Settings > Profile changes that."
    );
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
        each_between(&pages, "data-say=\"", "\""),
        each_between(&pages, "name=\"text\" value=\"", "\""),
    ];
    assert!(
        questions.iter().all(|found| found.len() >= 4),
        "{questions:?}"
    );
    for question in questions.concat() {
        let answer = client.say_in_new_thread(question).await.text();
        assert!(!answer.contains("No AI model"), "{question}: {answer}");
    }
}

#[tokio::test]
async fn a_built_in_skills_cost_counts_the_tools_that_it_brings() {
    let model = ScriptedModel::start([testkit::says("Yes."), testkit::says("Yes.")]).await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let client = install.session(&server, "owner").await;
    let tokens_sent_for = async |text: &str| {
        client.say_in_new_thread(text).await;
        skills_core::estimate_tokens(&model.last_request().to_string())
    };
    let without_skill = tokens_sent_for("hello").await;
    let with_skill = tokens_sent_for("/edit-ledger hello").await;
    let page = client.page("/skills/edit-ledger").await;
    let (before, _) = page.split_once(" more while loaded").unwrap();
    let shown: usize = after_last(before, ' ').parse().unwrap();
    let sent = with_skill - without_skill;
    assert!(
        shown.abs_diff(sent) < sent / 5,
        "{shown} shown, {sent} sent"
    );
}
