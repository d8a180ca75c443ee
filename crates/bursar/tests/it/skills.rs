use serde_json::{Value, json};
use skills_core::{Mode, Skill};
use testkit::{ScriptedModel, calls, says};

use crate::support::text::each_between;
use crate::support::{Browser, Install};

fn house_style(structure: &str, tone: &str) -> Vec<u8> {
    let text = format!(
        "---\nname: house-style\ndescription: Use for a status report.\n---\n{structure} Read references/tone.md.\n"
    );
    let files = [
        ("SKILL.md".to_owned(), text.into_bytes()),
        ("references/tone.md".to_owned(), tone.into()),
    ];
    Skill::from_files(None, files.into(), Mode::Strict)
        .unwrap()
        .pack()
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn browser_uploads_uses_replaces_and_deletes_a_house_style() {
    let model = ScriptedModel::start([
        says("Hello."),
        calls("load_skill", json!({ "name": "house-style" })),
        calls(
            "read_skill_file",
            json!({ "name": "house-style", "path": "references/tone.md" }),
        ),
        says("First report."),
        says("Second report."),
        says("Third report."),
    ])
    .await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.say("Hello").await;
    let chat = browser.client.current_url().await.unwrap();
    let upload = async |archive: Vec<u8>| {
        browser.visit("/skills").await;
        browser.screenshot("skills").await;
        let path = install.write("style.zip", archive);
        browser.pick_file("#skill-file", &path).await;
        browser.sees("h1", "house-style").await;
    };
    let next_request = async || {
        browser.visit(chat.path()).await;
        browser.say("A status report, please").await;
        model.last_request().to_string()
    };

    upload(house_style("Open with the risks.", "Be dry.")).await;
    browser.screenshot("skill").await;
    let request = next_request().await;
    browser
        .sees(
            ".activity summary",
            "Read the house-style skill · Read references/tone.md",
        )
        .await;
    assert!(request.contains("Open with the risks.") && request.contains("Be dry."));

    upload(house_style("Open with the totals.", "Be warm.")).await;
    let request = next_request().await;
    assert!(request.contains("Open with the totals.") && !request.contains("Open with the risks."));

    browser.visit("/skills/house-style").await;
    browser.press("Delete").await;
    browser.client.accept_alert().await.unwrap();
    browser.sees(".empty", "Teach Bursar something").await;
    let request = next_request().await;
    assert!(!request.contains("Open with the"));
    let system_prompt = model.last_request()["messages"][0].to_string();
    assert!(!system_prompt.contains("house-style"));
    browser.assert_no_errors().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn browser_writes_a_skill_and_its_tool_with_live_validation() {
    let model = ScriptedModel::start([calls("row_count", json!({})), says("None yet.")]).await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.visit("/skills").await;
    browser.press("Write one").await;
    browser
        .fill(
            "#source",
            "---\nname: Row Counter\ndescription: Counts rows.\n---\nCall row_count.",
        )
        .await;
    browser.sees("#verdict .problem", "row-counter").await;
    browser.screenshot("skill-new").await;
    browser
        .fill(
            "#source",
            "---\nname: row-counter\ndescription: Counts rows.\n---\nCall row_count.",
        )
        .await;
    browser.sees("#verdict", "Valid.").await;
    browser.press("Save").await;

    browser.fill("[name=file]", "tools.yaml\n").await;
    browser.sees("#editor label", "tools.yaml").await;
    browser
        .fill(
            "#source",
            "- {name: row_count, description: Counts., sql: SELECT COUNT(*) FROM ledger}",
        )
        .await;
    browser.sees("#verdict .problem", "no such table").await;
    browser
        .fill(
            "#source",
            "- {name: row_count, description: Counts., sql: SELECT COUNT(*) FROM transactions}",
        )
        .await;
    browser.press("Save").await;
    browser.sees(".workbench code", "row_count").await;
    browser.select("#switch-row-counter", "always-on").await;
    browser
        .find("#switch-row-counter [value=always-on][selected]")
        .await;
    browser.visit("/skills/debt-payoff").await;
    browser.screenshot("skill-built-in").await;

    browser.visit("/").await;
    browser.say("How many?").await;
    browser.sees(".activity li", "row_count 1 row").await;
}

#[tokio::test]
async fn a_skill_is_private_downloadable_and_cannot_take_a_built_in_name() {
    let install = Install::new().await;
    let server = install.serve().await;
    let owner = install.client(&server, "owner").await;
    let guest = install.client(&server, "guest").await;
    let response = owner
        .upload("/api/skills", house_style("Be brief.", "Dry."))
        .await;
    let saved: Value = response.json().await.unwrap();
    let listed: Vec<Value> = owner.get("/api/skills").await.json().await.unwrap();
    let own = listed
        .iter()
        .find(|skill| skill["source"] == "user")
        .unwrap();
    assert_eq!(own["name"], "house-style");
    assert_eq!(own["hash"], saved["hash"]);
    assert_eq!(saved["warnings"], json!([]));

    assert!(!guest.page("/api/skills").await.contains("house-style"));
    let response = guest.delete("/api/skills/house-style").await;
    assert_eq!(response.status(), 404);
    let session = install.session(&server, "owner").await;
    let download = session.get("/skills/house-style/zip").await;
    let archive = download.bytes().await.unwrap();
    assert_eq!(Skill::from_upload(&archive).unwrap().hash, saved["hash"]);

    let refused = owner
        .upload(
            "/api/skills",
            "---\nname: expense-reporter\ndescription: Mine.\n---\nMine.",
        )
        .await;
    assert_eq!(refused.status(), 422);
    assert!(refused.text().await.unwrap().contains("built-in skill"));
}

#[tokio::test]
async fn the_editor_refuses_to_overwrite_a_newer_version_or_another_skill() {
    let install = Install::new().await;
    let server = install.serve().await;
    let session = install.session(&server, "owner").await;
    let response = session
        .upload("/api/skills", house_style("First.", "Dry."))
        .await;
    let first: Value = response.json().await.unwrap();
    session
        .upload("/api/skills", house_style("Second.", "Dry."))
        .await;

    let text = "---\nname: house-style\ndescription: Mine.\n---\nThird.";
    for (name, hash, reason) in [
        (
            "house-style",
            first["hash"].as_str().unwrap(),
            "has changed",
        ),
        ("", "", "already have"),
    ] {
        let refused = session
            .form(
                "/skills/_save",
                &[
                    ("name", name),
                    ("hash", hash),
                    ("path", "SKILL.md"),
                    ("text", text),
                ],
            )
            .await;
        assert!(refused.text().await.unwrap().contains(reason));
    }
    let page = session.page("/skills/house-style").await;
    assert!(page.contains("Second."));
}

/// The manual's own files, uploaded and called.
#[tokio::test]
async fn the_skill_in_the_manual_works() {
    let manual = include_str!("../../../../docs/skills.md");
    let file = |path: &str, language: &str| {
        let blocks = each_between(manual, &format!("```{language}\n"), "```\n");
        (path.to_owned(), blocks.concat().into_bytes())
    };
    let files = [
        file("SKILL.md", "markdown"),
        file("tools.yaml", "yaml"),
        file("scripts/yearly.js", "js"),
    ];
    let skill = Skill::from_files(None, files.into(), Mode::Strict).unwrap();
    let coffee = json!({ "amount": 4.5, "type": "expense", "payee": "Corner Café" });
    let model = ScriptedModel::start([
        calls("log_transactions", json!({ "transactions": [coffee] })),
        calls("spent_at", json!({ "payee": "café" })),
        calls(
            "yearly_cost",
            json!({ "payee": "café", "visits_per_week": 2 }),
        ),
        says("Done."),
    ])
    .await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let owner = install.client(&server, "owner").await;
    let response = owner.upload("/api/skills", skill.pack()).await;
    assert_eq!(response.status(), 200);
    let asked = owner.say_in_new_thread("/habit-cost Log my coffee").await;
    owner.approve(asked.approval()).await;

    let request = model.last_request();
    let messages = request["messages"].as_array().unwrap();
    let results: Vec<Value> = messages
        .iter()
        .filter(|message| message["role"] == "tool")
        .map(|message| message["content"].as_str().unwrap().parse().unwrap())
        .collect();
    assert_eq!(results[1]["rows"], json!([[1, 4.5]]));
    assert_eq!(results[2]["yearly"], 468);
}
