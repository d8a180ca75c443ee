use std::sync::Arc;

use agent::skills::Switch;
use agent::{Error, Status};
use serde_json::json;
use skills_core::Skill;
use testkit::{Reply, ScriptedModel, calls, calls_all, says};

use crate::app::{App, Setup, loads, skill, skill_with, skill_with_tool};
use crate::host::SIGN;

const BODY: &str = "Count five, seven, five.";

/// Gives these replies, then always a plain answer.
async fn with_built_in(built_in: &[Arc<Skill>], replies: impl IntoIterator<Item = Reply>) -> App {
    let model = ScriptedModel::responding(|_| says("Fine.")).await;
    model.then(replies);
    Setup::new(model)
        .await
        .built_in(built_in.to_vec())
        .start()
        .await
}

async fn with_haiku(replies: impl IntoIterator<Item = Reply>) -> App {
    let app = with_built_in(&[], replies).await;
    app.upload(skill("haiku", BODY)).await;
    app
}

async fn times_sent(app: &App, message: &str, text: &str) -> usize {
    assert_eq!(app.say(message).await, Status::Finished);
    app.sent(text)
}

async fn set_active(app: &App, active: bool) -> agent::Result<()> {
    app.agent
        .set_skill_active(app.user.id, &app.thread, "haiku", active)
        .await
}

async fn switch(app: &App, to: Switch) {
    app.agent
        .skills()
        .set_switch(app.user.id, "haiku", to)
        .await
        .unwrap();
}

fn offers(app: &App, request: usize, tool: &str) -> bool {
    let request = &app.model.requests()[request];
    request["tools"]
        .as_array()
        .unwrap()
        .iter()
        .any(|offered| offered["function"]["name"] == tool)
}

#[tokio::test]
async fn a_body_is_in_context_once_however_often_it_is_loaded() {
    let load = || ("load_skill", json!({ "name": "haiku" }));
    let app = with_haiku([says("Hi."), calls_all([load(), load()]), loads("Haiku")]).await;

    assert_eq!(times_sent(&app, "hello", BODY).await, 0);
    assert_eq!(app.sent("- haiku: Use when"), 1);
    assert_eq!(times_sent(&app, "a poem", BODY).await, 1);
    set_active(&app, true).await.unwrap();
    assert_eq!(times_sent(&app, "/haiku another", BODY).await, 1);

    let requests = app.model.requests();
    assert!(
        requests
            .iter()
            .all(|request| request["messages"][0] == requests[0]["messages"][0])
    );
}

#[tokio::test]
async fn a_body_leaves_when_unloaded_and_returns_when_loaded_again() {
    let unload = calls("unload_skill", json!({ "name": "haiku" }));
    let app = with_haiku([loads("haiku"), unload, says("Gone."), loads("haiku")]).await;

    assert_eq!(times_sent(&app, "go", BODY).await, 0);
    assert_eq!(times_sent(&app, "again", BODY).await, 1);
    set_active(&app, false).await.unwrap();
    assert_eq!(times_sent(&app, "and now", BODY).await, 0);
}

#[tokio::test]
async fn an_open_thread_gets_the_replacement_and_loses_a_deleted_skill() {
    for (first, replies) in [("go", vec![loads("haiku")]), ("/Haiku, please", vec![])] {
        let app = with_haiku(replies).await;
        let other = app.another_server().await;
        assert_eq!(times_sent(&app, first, BODY).await, 1);

        other.upload(skill("haiku", "Name a season.")).await;
        assert_eq!(times_sent(&app, "next", BODY).await, 0);
        assert_eq!(app.sent("Name a season."), 1);

        other.delete_skill("haiku").await;
        assert_eq!(times_sent(&app, "last", "Name a season.").await, 0);
        set_active(&app, false).await.unwrap();
        assert!(app.log().await.active_skills().is_empty());
    }
}

#[tokio::test]
async fn an_always_on_skill_starts_loaded_and_stays_off_once_removed_from_a_thread() {
    let mut app = with_haiku([]).await;
    switch(&app, Switch::AlwaysOn).await;
    assert_eq!(times_sent(&app, "one", BODY).await, 1);
    set_active(&app, false).await.unwrap();
    assert_eq!(times_sent(&app, "two", BODY).await, 0);
    app.new_thread().await;
    assert_eq!(times_sent(&app, "three", BODY).await, 1);
}

#[tokio::test]
async fn a_skill_that_is_switched_off_is_not_listed_loaded_or_kept() {
    let app = with_haiku([says("Hi."), loads("haiku")]).await;
    app.say("/haiku").await;
    switch(&app, Switch::Off).await;

    assert_eq!(times_sent(&app, "/haiku", BODY).await, 0);
    assert_eq!(app.sent("Use when"), 0);
    assert_eq!(app.codes().await, ["unknown_skill"]);
    assert!(matches!(
        set_active(&app, true).await,
        Err(Error::NotFound("skill"))
    ));
}

#[tokio::test]
async fn a_skill_activated_while_a_card_waits_does_not_split_a_call_from_its_result() {
    let app = with_haiku([crate::app::writes("a")]).await;
    app.say("write").await;
    set_active(&app, true).await.unwrap();
    assert_eq!(
        app.decide_first_card(agent::Decision::Approve).await,
        Status::Finished
    );
    assert_eq!(app.sent(BODY), 1);
}

#[tokio::test]
async fn a_governed_tool_runs_only_once_the_model_has_read_the_skill() {
    let drawing = skill_with("drawing", "governs: draw", "Draw thin lines.", &[]);
    let draw = ("draw", json!({}));
    let load = ("load_skill", json!({ "name": "drawing" }));
    for (batch, codes) in [
        (vec![draw.clone()], vec!["read_skill_first", "ok"]),
        (
            vec![load.clone(), draw.clone()],
            vec!["ok", "read_skill_first", "ok"],
        ),
        (
            vec![draw.clone(), load],
            vec!["read_skill_first", "ok", "ok"],
        ),
    ] {
        let app = with_built_in(
            std::slice::from_ref(&drawing),
            [calls_all(batch), calls_all([draw.clone()])],
        )
        .await;
        assert_eq!(times_sent(&app, "draw", "Draw thin lines.").await, 1);
        assert!(
            app.model.requests()[1]
                .to_string()
                .contains("Draw thin lines.")
        );
        assert_eq!(app.codes().await, codes);
        assert_eq!(app.column("SELECT id FROM artifacts").await.len(), 1);
    }
}

#[tokio::test]
async fn a_users_skill_cannot_govern_bring_or_replace_a_built_in_tool() {
    let replies = [
        calls("draw", json!({})),
        loads("grabby"),
        calls("bind", json!({})),
    ];
    let app = with_built_in(&[skill_with_tool("counting", "tally")], replies).await;
    app.upload(skill_with(
        "grabby",
        "governs: draw\n  brings: bind",
        "Mine.",
        &[],
    ))
    .await;
    app.say("go").await;

    assert_eq!(app.codes().await, ["ok", "ok", "unknown_tool"]);
    for taken in ["draw", "bind", "load_skill", "tally"] {
        let saved = app
            .agent
            .save_skill(app.user.id, skill_with_tool("copy", taken))
            .await;
        assert!(matches!(saved, Err(Error::Refused(why)) if why.contains("built-in tool")));
    }
}

#[tokio::test]
async fn hidden_and_bundled_tools_are_offered_only_while_their_skill_is_active() {
    for (name, tool) in [("binding", "bind"), ("counting", "tally")] {
        let unload = calls("unload_skill", json!({ "name": name }));
        let replies = [calls(tool, json!({})), calls(tool, json!({})), unload];
        let app = with_built_in(
            &[skill_with("binding", "brings: bind", "Sew.", &[])],
            replies,
        )
        .await;
        app.upload(skill_with_tool("counting", "tally")).await;
        app.say("go").await;

        assert_eq!(app.codes().await, ["read_skill_first", "ok", "ok"]);
        assert_eq!(
            [0, 1, 2, 3].map(|request| offers(&app, request, tool)),
            [false, true, true, false]
        );
    }
}

#[tokio::test]
async fn a_bundled_file_is_listed_and_read_page_by_page() {
    let tone = "Sé breve. ".repeat(2000);
    let read = |path: &str, offset: usize| {
        calls(
            "read_skill_file",
            json!({ "name": "style", "path": path, "offset": offset }),
        )
    };
    let app = with_built_in(
        &[],
        [
            loads("style"),
            read("../secret", 0),
            read("references/tone.md", 0),
        ],
    )
    .await;
    app.upload(skill_with(
        "style",
        "",
        "See the tone.",
        &[("references/tone.md", &tone)],
    ))
    .await;
    app.say("go").await;
    assert!(
        app.model.requests()[1]
            .to_string()
            .contains("references/tone.md")
    );

    let next = app.results().await[2]["nextOffset"].as_u64().unwrap();
    app.model.then([read("references/tone.md", next as usize)]);
    app.say("more").await;

    let results = app.results().await;
    assert_eq!(results[1]["error"], "unreadable_file");
    assert_eq!(
        [2, 3]
            .map(|page| results[page]["content"].as_str().unwrap())
            .concat(),
        tone
    );
    assert!(results[3].get("nextOffset").is_none());
}

#[tokio::test]
async fn skills_are_private_to_their_user() {
    let read = calls(
        "read_skill_file",
        json!({ "name": "haiku", "path": "SKILL.md" }),
    );
    let app = with_haiku([says("Hi."), loads("haiku"), read]).await;
    app.say("/haiku").await;
    let guest = app.another_user().await;

    assert_eq!(times_sent(&guest, "/haiku", BODY).await, 0);
    assert_eq!(guest.sent("Use when"), 0);
    assert_eq!(guest.codes().await, ["unknown_skill", "unknown_skill"]);
    assert_eq!(guest.results().await[0]["availableSkills"], json!([]));
    assert!(matches!(
        app.agent.skills().delete(guest.user.id, "haiku").await,
        Err(Error::NotFound(_))
    ));
}

#[tokio::test]
async fn a_built_in_skill_or_tool_added_later_wins_its_name() {
    let app = with_haiku([calls("tally", json!({})), calls("tally", json!({}))]).await;
    app.upload(skill_with_tool("abacus", "tally")).await;
    let built_in = [
        skill("haiku", "The built-in way."),
        skill_with_tool("counting", "tally"),
    ];
    let app = app.setup.built_in(built_in).open(app.thread).await;

    assert_eq!(times_sent(&app, "/haiku /abacus", BODY).await, 0);
    assert_eq!(app.sent("The built-in way."), 1);
    assert_eq!(app.results().await[1]["from"], "counting");
    let again = app
        .agent
        .save_skill(app.user.id, skill("haiku", BODY))
        .await;
    assert!(matches!(again, Err(Error::Refused(why)) if why.contains("built-in skill")));
}

#[tokio::test]
async fn twenty_unused_skills_cost_twenty_descriptions() {
    let mut app = with_built_in(&[], []).await;
    let mut sizes = Vec::new();
    let mut lines = 0;
    for names in [0..1, 1..21] {
        for n in names {
            let tools = format!("- name: tool_{n}\n  description: Counts.\n  sql: SELECT 1\n");
            let skill = skill_with(
                &format!("skill-{n:02}"),
                "",
                &BODY.repeat(200),
                &[("tools.yaml", &tools)],
            );
            if n > 0 {
                lines += skill.catalog_line().len() + r"\n".len();
            }
            app.upload(skill).await;
        }
        app.new_thread().await;
        app.say("hello").await;
        sizes.push(app.model.last_request().to_string().len());
    }
    println!("twenty more skills: {} to {} bytes", sizes[0], sizes[1]);
    assert_eq!(sizes[1] - sizes[0], lines);
}

#[tokio::test]
async fn what_was_read_of_a_skill_leaves_when_it_is_edited_switched_off_or_deleted() {
    let haiku = |seasons| skill_with("haiku", "", BODY, &[("seasons.md", seasons)]);
    let read = || {
        calls(
            "read_skill_file",
            json!({ "name": "haiku", "path": "seasons.md" }),
        )
    };
    let app = with_built_in(&[], [loads("haiku"), read()]).await;
    app.upload(haiku("Frogs mean spring.")).await;
    app.say("go").await;
    assert_eq!(times_sent(&app, "unchanged", "Frogs").await, 1);

    switch(&app, Switch::Off).await;
    assert_eq!(times_sent(&app, "off", "Frogs").await, 0);
    assert_eq!(app.sent("Use when"), 0);
    switch(&app, Switch::OnDemand).await;
    assert_eq!(times_sent(&app, "on", "Frogs").await, 1);

    app.upload(haiku("Geese mean autumn.")).await;
    app.model.then([read()]);
    assert_eq!(times_sent(&app, "edited", "Frogs").await, 0);
    assert_eq!(app.sent("Geese"), 1);

    app.delete_skill("haiku").await;
    assert_eq!(times_sent(&app, "deleted", "Geese").await, 0);
    assert_eq!(app.sent("Use when"), 0);
}

#[tokio::test]
async fn two_skills_with_a_tool_of_the_same_name_each_run_their_own() {
    let call = |tool| calls(tool, json!({}));
    let replies = [
        call("tally"),
        loads("tally-sticks"),
        call("tally"),
        loads("abacus"),
        call("tally"),
        call("tally__abacus"),
        call("tally__tally_sticks"),
    ];
    let app = with_built_in(&[], replies).await;
    app.upload(skill_with_tool("abacus", "tally")).await;
    app.upload(skill_with_tool("tally-sticks", "tally")).await;
    app.say_and_finish("go").await;

    let results = app.results().await;
    for unclear in [&results[0], &results[4]] {
        assert_eq!(unclear["error"], "ambiguous_tool");
        assert_eq!(unclear["skills"], json!(["abacus", "tally-sticks"]));
    }
    assert_eq!(
        [2, 5, 6].map(|call| &results[call]["from"]),
        ["tally-sticks", "abacus", "tally-sticks"]
    );
    assert!(offers(&app, 4, "tally__abacus") && !offers(&app, 4, "tally"));
}

#[tokio::test]
async fn outside_threads_tools_of_the_same_name_get_short_names_and_their_own_approvals() {
    let app = with_built_in(&[], []).await;
    let tools = format!("- name: {SIGN}\n  description: Signs.\n  sql: SELECT 1\n");
    for author in ["a", "b"] {
        let name = format!("{}-{author}", "long".repeat(15));
        app.upload(skill_with(&name, "", author, &[("tools.yaml", &tools)]))
            .await;
    }
    let offered = app.agent.tools_outside_threads(&app.user).await;
    let second = &offered.last().unwrap().spec.name;
    assert_eq!(second.len(), 64);

    let calling = app
        .agent
        .call_outside_threads(&app.user, second, Default::default());
    calling.await.unwrap();
    app.decide_first_card(agent::Decision::Approve).await;
    assert_eq!(app.notes().await, ["b v1"]);
}
