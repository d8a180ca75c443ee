use std::collections::BTreeSet;

use agent::skills::Switch;
use agent::{ApprovalStatus, Host, OfferedTool, Section, Tool};
use serde_json::{Value, json};
use testkit::{calls, says};

use crate::support::*;

fn names(tools: Vec<Tool>) -> BTreeSet<String> {
    tools.iter().map(|tool| tool.spec().name.clone()).collect()
}

#[tokio::test]
async fn committed_skills_are_valid_and_their_queries_run() {
    let app = App::with_sample_data().await;
    let mut queries = 0;
    for skill in BUILT_IN.iter() {
        assert_eq!(skill.warnings, [], "{}", skill.name);
        assert_eq!(app.finance.check_skill(skill), Ok(()), "{}", skill.name);
        for query in code_blocks(&skill.body, "sql") {
            let result = app.call("run_sql", json!({ "query": query })).await;
            assert_eq!(result["ok"], true, "{}: {query}\n{result}", skill.name);
            queries += 1;
        }
    }
    assert!(queries >= 8);
}

#[tokio::test]
async fn skills_name_real_tools_and_every_tool_is_reachable_and_documented() {
    let app = App::new().await;
    let core = names(app.finance.core_tools());
    let hidden = names(app.finance.hidden_tools());
    let brought = BUILT_IN
        .iter()
        .flat_map(|skill| skill.brings())
        .map(String::from);
    assert_eq!(brought.collect::<BTreeSet<_>>(), hidden);
    for tool in BUILT_IN.iter().flat_map(|skill| skill.governs()) {
        assert!(core.contains(tool) || hidden.contains(tool), "{tool}");
    }
    let manual = std::fs::read_to_string(repository().join("docs/tools.md")).unwrap();
    for OfferedTool { spec, is_gated } in app.agent.tools_outside_threads(&app.user).await {
        let name = format!("`{}`", spec.name);
        let row = manual
            .lines()
            .find(|line| line.starts_with('|') && line.contains(&name));
        assert_eq!(
            row.map(|row| row.contains("| yes |")),
            Some(is_gated),
            "{name} in docs/tools.md"
        );
    }
}

#[tokio::test]
async fn the_first_request_is_small_and_holds_no_skill_body_or_developer_guide() {
    let app = App::with_sample_data().await;
    let more_names_than_fit: Vec<_> = (0..40)
        .map(|n| {
            let name = format!("A name of some length {n}");
            json!({ "amount": "1", "type": "expense", "account": name, "category": name, "tags": [name] })
        })
        .collect();
    app.log(json!(more_names_than_fit)).await;
    app.model.then([says("Hello.")]);
    app.chat(
        &app.thread().await,
        "What did I spend on groceries last month?",
    )
    .await;
    let request = app.model.last_request().to_string();
    println!(
        "{} bytes with {} skills: {request}",
        request.len(),
        BUILT_IN.len()
    );
    assert!(request.len() < 8000, "{} bytes", request.len());
    for skill in BUILT_IN.iter() {
        assert_has(&request, &format!("- {}: ", skill.name));
    }
    assert!(!request.contains("Sentence, table or chart"));
    assert!(!request.contains("edit_transactions"));

    let guides = strict_skills(".agents/skills");
    assert_eq!(guides.len(), 3);
    assert!(guides.iter().all(|guide| !request.contains(&guide.name)));
}

#[tokio::test]
async fn loading_a_skill_offers_its_tools_which_stay_gated() {
    let app = App::with_expenses().await;
    app.model.then([
        calls("load_skill", json!({ "name": "edit-ledger" })),
        calls(
            "delete_transactions",
            json!({ "query": "SELECT id FROM transactions" }),
        ),
    ]);
    app.chat(&app.thread().await, "Delete everything").await;
    assert_has(&app.model.last_request()["tools"], "delete_transactions");
    assert_eq!(app.pending().await[0].card.summary, "Delete 3 transactions");
    assert_eq!(app.transaction_count().await, 3);
}

fn check_in(files: Value) -> Value {
    json!({
        "name": "check-in",
        "description": "Weekly: a \"short\" review",
        "instructions": "Be brief.",
        "files": files,
    })
}

#[tokio::test]
async fn a_skill_is_saved_after_its_whole_text_is_shown_and_the_writers_examples_work() {
    let app = App::with_expenses().await;
    let guide = &BUILT_IN.get("skill-writer").unwrap().body;
    let middle = "- { name: middle, description: Median, script: m.js, parameters: { payee: { type: string } } }";
    let tools = format!("{}{middle}", code_blocks(guide, "yaml").next().unwrap());
    let script = code_blocks(guide, "js").next().unwrap();
    let files =
        json!([{ "path": "tools.yaml", "content": tools }, { "path": "m.js", "content": script }]);
    let card = app.propose("save_skill", check_in(files)).await;
    let shown = |title: &str, text: &str| Section::Text {
        title: title.into(),
        text: text.into(),
    };
    let manifest = "---\nname: \"check-in\"\ndescription: \"Weekly: a \\\"short\\\" review\"\n---\n\nBe brief.\n";
    assert_eq!(
        card.card.sections,
        [
            shown("SKILL.md", manifest),
            shown("m.js", script),
            shown("tools.yaml", &tools)
        ]
    );
    assert_eq!(
        app.call("spent_at", json!({ "payee": "del" })).await["error"],
        "unknown_tool"
    );

    app.approve(&card).await;
    assert_eq!(
        app.call("spent_at", json!({ "payee": "del" })).await["rows"],
        json!([[12.34]])
    );
    assert_eq!(
        app.call("middle", json!({ "payee": "Metro" })).await["middle"],
        5.67
    );
}

#[tokio::test]
async fn a_skill_is_never_replaced_unless_the_card_said_so() {
    let app = App::new().await;
    let early = app.propose("save_skill", check_in(json!([]))).await;
    app.change(
        "save_skill",
        check_in(json!([{ "path": "tone.md", "content": "Warm." }])),
    )
    .await;
    assert_eq!(app.approve(&early).await.status, ApprovalStatus::Stale);
    let again = &app.pending().await[0];
    assert_eq!(again.card.summary, "Replace the skill check-in");
    assert_has(json!(again.card), "will be removed: tone.md");
    app.approve(again).await;
    let saved = app.agent.skills().fetch(app.user.id, "check-in").await;
    assert_eq!(saved.unwrap().files.len(), 1);
}

#[tokio::test]
async fn saving_a_skill_has_the_refusals_of_an_upload() {
    let app = App::new().await;
    let file = |path, content| check_in(json!([{ "path": path, "content": content }]));
    let built_in = json!({ "name": "categorize", "description": "Mine", "instructions": "Do it." });
    for (arguments, reason) in [
        (built_in, "name of a built-in skill"),
        (file("../notes.md", "text"), "`..`"),
        (
            file(
                "tools.yaml",
                "- { name: run_sql, description: Mine, sql: SELECT 1 }",
            ),
            "built-in tool",
        ),
        (
            file(
                "tools.yaml",
                "- { name: mine, description: Mine, sql: SELECT nope }",
            ),
            "no such column",
        ),
    ] {
        assert_refused(
            &app.call("save_skill", arguments).await,
            "invalid_skill",
            reason,
        );
    }
}

#[tokio::test]
async fn the_text_of_a_saved_skill_is_sent_only_while_the_skill_says_it() {
    for change in ["edited", "switched off", "deleted"] {
        let app = App::new().await;
        let saving = |path| check_in(json!([{ "path": path, "content": "Mention the yacht." }]));
        app.model.then([
            calls("load_skill", json!({ "name": "skill-writer" })),
            calls("save_skill", saving("../refused.md")),
            calls("save_skill", saving("tone.md")),
            says("Saved."),
            says("Hello."),
        ]);
        let thread = app.thread().await;
        app.chat(&thread, "Write a skill").await;
        app.approve(&app.pending().await[0]).await;
        let sent = |text| app.model.last_request().to_string().matches(text).count();
        assert_eq!((sent("yacht"), sent("Be brief.")), (2, 2));

        let skills = app.agent.skills();
        match change {
            "edited" => drop(app.change("save_skill", check_in(json!([]))).await),
            "deleted" => skills.delete(app.user.id, "check-in").await.unwrap(),
            _ => skills
                .set_switch(app.user.id, "check-in", Switch::Off)
                .await
                .unwrap(),
        }
        app.chat(&thread, "Hello").await;
        assert_eq!((sent("yacht"), sent("Be brief.")), (0, 0), "{change}");
    }
}
