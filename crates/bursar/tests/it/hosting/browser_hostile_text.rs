//! Text from statements, files, skills and the model stays text, and fetches nothing.

use std::time::Duration;

use serde_json::json;
use testkit::{ScriptedModel, calls, says};

use super::household::{Household, draws, logs, skill_text};
use crate::support::{Browser, Events};

/// Short enough for a category's name. It leaves an attribute, then an element.
const MARKUP: &str = "\"'></title><img id=bait src=/bait>";

/// Whatever became an element, a link or a request. A page's own links may have the text in a query.
const TRACES: &str = "return [
    ...[...document.querySelectorAll('#bait, [src], a[href], [hx-get]')]
        .map(e => e.id + ['src', 'href', 'hx-get'].map(name => e.getAttribute(name))),
    ...performance.getEntriesByType('resource').map(e => e.name),
].filter(address => address.split('?')[0].includes('bait'))";

async fn assert_inert(browser: &Browser, page: &str) {
    assert_eq!(browser.script(TRACES).await, json!([]), "{page}");
    // A load or a script that the content security policy stopped would show here.
    assert_eq!(browser.errors().await, Vec::<String>::new(), "{page}");
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn hostile_text_stays_text_and_causes_no_request() {
    let Household {
        model,
        install,
        server,
    } = Household::new().await;
    let outside = ScriptedModel::start([]).await;
    let bait = format!("{}/bait", outside.root_url());
    let answer = format!(
        "{MARKUP} ![picture]({bait}) ![own](/bait) [link]({bait}) <{bait}> [run](javascript:bait())\n\n\
         <div hx-get=\"/bait\" hx-trigger=\"load\">x</div><script>fetch('/bait')</script>\n\n\
         <iframe src=\"{bait}\"></iframe> <meta http-equiv=refresh content=\"0;url={bait}\">\n\n\
         | a |\n|---|\n| {MARKUP} |\n\n```html\" id=\"bait\n{MARKUP}\n```\n\nlast <img id=bait src=/bait "
    );
    model.then([
        logs(MARKUP),
        calls("load_skill", json!({ "name": "expense-reporter" })),
        calls("load_skill", json!({ "name": "tricky" })),
        calls(MARKUP, json!({ "query": MARKUP })),
        draws(MARKUP),
        says(&answer).slowly(Duration::from_millis(15)).hanging(),
    ]);
    let browser = Browser::first_visit(&server, "empty").await;
    let api = install.client(&server, "owner").await;
    install.run(&["token", "--name", MARKUP]).await;
    let skill = skill_text("tricky", &format!("</textarea>{MARKUP} ![picture]({bait})"));
    assert_eq!(api.upload("/api/skills", skill).await.status(), 200);
    let name: String =
        url::form_urlencoded::byte_serialize(b"\"'><img id=bait src=bait>.csv").collect();
    let statement = "Date,Payee,Amount\n2026-01-13,<img id=bait src=/bait>,-4.50\n";
    let file = api.upload_file(&name, statement).await;
    let thread = api.new_thread().await;
    let message = json!({ "text": MARKUP, "files": [file] });
    let sent = Events::read(
        api.post(&format!("/api/threads/{thread}/messages"), message)
            .await,
    )
    .await;
    assert_eq!(sent.status(), "waiting");

    browser.visit(&format!("/chat/{thread}")).await;
    browser.sees(".card.pending td", MARKUP).await;
    browser.sees(".turn", "<img id=bait src=bait>.csv").await;
    assert_inert(&browser, "the approval card").await;
    browser.press("Approve").await;
    browser.sees("#draft", "last <img").await;
    browser.sees(".chart-mark title", MARKUP).await;
    assert_inert(&browser, "mid-stream").await;
    browser.click("#stop").await;
    browser.sees(".answer", "last <img").await;
    browser.click("[hx-get$='/data']").await;
    browser.sees("dialog[open] td", MARKUP).await;
    assert_inert(&browser, "the finished answer").await;

    let sections = browser
        .script("return [...document.querySelectorAll('#sidebar a')].map(a => a.pathname)")
        .await;
    let events = api.replay(&thread).await;
    let chart = format!("/api/artifacts/{}", events.each("artifact", "id")[0]);
    let sections = sections
        .as_array()
        .unwrap()
        .iter()
        .map(|path| path.as_str().unwrap());
    for path in sections.chain(["/skills/tricky", "/settings/access"]) {
        browser.visit(path).await;
        assert_inert(&browser, path).await;
    }
    browser.visit(&chart).await;
    let found = browser.script(TRACES).await;
    assert_eq!(found, json!([]), "the chart on its own");
    assert!(outside.requests().is_empty());
}
