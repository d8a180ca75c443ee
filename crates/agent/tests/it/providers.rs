use agent::model::Provider::{self, Anthropic, Compatible, Ollama, OpenAi, OpenRouter};
use agent::{Decision, Status};
use rig_core::message::AssistantMessage;
use serde_json::{Value, json};
use testkit::{calls, says};

use crate::app::{App, KEY, Setup, choice, skill_with_tool, text_of};
use crate::streams::{ALL, SIGNATURE, answer, anthropic, chat, chat_call, responses, signed_call};

async fn after_a_signed_call(provider: Provider, tool: &str, arguments: Value) -> App {
    let replies = [
        signed_call(provider, tool, arguments),
        answer(provider, "Done."),
    ];
    let setup = Setup::scripted(replies).await.provider(provider);
    let app = setup
        .built_in([skill_with_tool("counting", "tally")])
        .start()
        .await;
    app.say_and_finish("go").await;
    assert_eq!(app.codes().await, ["ok"]);
    assert_eq!(app.answer().await, "Done.");
    app
}

async fn first_request(provider: Provider) -> Value {
    after_a_signed_call(provider, "echo", json!({}))
        .await
        .model
        .requests()
        .remove(0)
}

#[tokio::test]
async fn every_provider_gets_its_signed_reasoning_back_also_after_a_restart() {
    for provider in ALL {
        let app = after_a_signed_call(provider, "echo", json!({ "n": 1 })).await;
        assert_eq!(app.sent(SIGNATURE), 1, "{provider:?}");

        app.model.then([answer(provider, "Again.")]);
        assert_eq!(
            app.another_server().await.say("more").await,
            Status::Finished
        );
        assert_eq!(app.sent(SIGNATURE), 1, "{provider:?}");
    }
}

#[tokio::test]
async fn a_changed_prefix_drops_reasoning_only_where_the_provider_binds_it() {
    for provider in ALL {
        let app = after_a_signed_call(provider, "load_skill", json!({ "name": "counting" })).await;
        let is_bound = [Anthropic, OpenAi, OpenRouter].contains(&provider);
        assert_eq!(app.sent(SIGNATURE), usize::from(!is_bound), "{provider:?}");
        if is_bound {
            // OpenAI refuses a call's item id without the reasoning item that came with it.
            assert_eq!(
                app.sent("Let me see.") + app.sent("fc_1") + app.sent("rs_1"),
                0
            );
        }
    }
}

#[tokio::test]
async fn a_thread_can_switch_between_any_two_providers_in_mid_turn() {
    let mut app = App::scripted([]).await;
    for (from, to) in ALL.into_iter().flat_map(|from| ALL.map(|to| (from, to))) {
        app.new_thread().await;
        let pick = async |provider| {
            let choice = choice(provider, &app.model);
            app.choose(choice, Some(KEY)).await;
        };
        app.model.then([
            signed_call(from, "write_note", json!({ "title": "a" })),
            answer(to, "Done."),
        ]);
        pick(from).await;
        assert_eq!(app.say("write").await, Status::Waiting);
        pick(to).await;

        let status = app
            .decide_first_card(Decision::Deny {
                reason: Some("Not today".into()),
            })
            .await;
        assert_eq!(
            status,
            Status::Finished,
            "{from:?} to {to:?}: {}",
            app.error().await
        );
        assert_eq!(app.sent("Not today"), 1);
        assert_eq!(app.sent("No result provided"), 0);
        if from != to && ![Ollama, Compatible].contains(&from) {
            assert_eq!(app.sent(SIGNATURE), 0, "{from:?} to {to:?}");
        }
    }
}

#[tokio::test]
async fn openai_is_told_not_to_store_the_conversation() {
    let request = first_request(OpenAi).await;
    assert_eq!(request["store"], false);
    assert_eq!(request["include"], json!(["reasoning.encrypted_content"]));
}

#[tokio::test]
async fn ollama_is_told_the_context_window() {
    assert_eq!(first_request(Ollama).await["options"]["num_ctx"], 16_384);
    let app = Setup::scripted([answer(Ollama, "Hi.")])
        .await
        .provider(Ollama)
        .window(8000)
        .start()
        .await;
    app.say("hello").await;
    assert_eq!(app.model.last_request()["options"]["num_ctx"], 8000);
}

#[tokio::test]
async fn the_window_is_no_larger_than_an_ollama_models_own() {
    for (limit, window) in [(8192, 8192), (131_072, 16_384)] {
        let app = App::on(Ollama, [answer(Ollama, "Hi.")]).await;
        let info = json!({ "general.architecture": "llama", "llama.context_length": limit });
        app.model.shows(json!({ "model_info": info }));
        app.say("hello").await;
        assert_eq!(app.model.last_request()["options"]["num_ctx"], window);
    }
}

#[tokio::test]
async fn claude_is_asked_to_cache_the_prefix() {
    let request = first_request(Anthropic).await;
    let last_tool = request["tools"].as_array().unwrap().last().unwrap();
    for marked in [
        &request["system"][0],
        last_tool,
        &request["messages"][0]["content"][0],
    ] {
        assert_eq!(marked["cache_control"]["type"], "ephemeral");
    }
    assert_eq!(
        first_request(OpenRouter).await["cache_control"]["type"],
        "ephemeral"
    );
}

#[tokio::test]
async fn usage_is_the_providers_own_and_a_listed_model_has_a_cost() {
    for provider in ALL {
        let app = App::on(provider, [answer(provider, "Hi.")]).await;
        app.say("hello").await;
        let usage = app.log().await.usage();
        let cached = if provider == Ollama { 0 } else { 40 };
        assert_eq!(usage.input, 100, "{provider:?}");
        assert_eq!(usage.cached, cached, "{provider:?}");
        assert_eq!(usage.output, 10, "{provider:?}");
        assert_eq!(
            usage.cost.is_some_and(|cost| cost > 0.0),
            provider.needs_key(),
            "{provider:?}"
        );
    }
}

#[tokio::test]
async fn cut_off_arguments_are_never_run() {
    let arguments = r#"{"title": "Tokyo, Jap"#;
    let block = json!({ "type": "tool_use", "id": "t1", "name": "echo", "input": {} });
    let delta = json!({ "type": "input_json_delta", "partial_json": arguments });
    for (provider, cut) in [
        (
            Compatible,
            chat(&[chat_call(0, "c1", "echo", arguments)], "tool_calls"),
        ),
        (Anthropic, anthropic(vec![(block, vec![delta])], "tool_use")),
    ] {
        let app = App::on(provider, [cut, answer(provider, "Sorry.")]).await;
        app.say_and_finish("go").await;
        assert_eq!(app.codes().await, ["invalid_arguments"], "{provider:?}");
        assert_eq!(app.sent("Send the call again"), 1);
    }
}

#[tokio::test]
async fn openais_phase_stays_when_its_reasoning_is_dropped() {
    let remark_and_call = responses(&[
        json!({ "type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": SIGNATURE }),
        json!({
            "type": "message",
            "id": "msg_1",
            "role": "assistant",
            "status": "completed",
            "phase": "commentary",
            "content": [{ "type": "output_text", "text": "One moment.", "annotations": [] }],
        }),
        json!({
            "type": "function_call",
            "id": "fc_1",
            "call_id": "call_1",
            "name": "load_skill",
            "arguments": r#"{"name":"counting"}"#,
            "status": "completed",
        }),
    ]);
    let app = App::on(OpenAi, [remark_and_call, answer(OpenAi, "Done.")]).await;
    app.upload(skill_with_tool("counting", "tally")).await;
    app.say_and_finish("go").await;

    let remark = &app.model.last_request()["input"][1];
    assert_eq!(remark["content"][0]["text"], "One moment.");
    assert_eq!(remark["phase"], "commentary");
    assert_eq!(
        [SIGNATURE, "rs_1", "msg_1", "fc_1"].map(|text| app.sent(text)),
        [0; 4]
    );
}

#[tokio::test]
async fn small_models_loose_arguments_are_understood() {
    let meant = json!({ "ok": true, "title": "7", "stars": 3, "tags": ["x"] });
    for arguments in [
        json!({ "title": 7, "stars": "3", "tags": "x" }),
        json!({ "title": "7", "stars": 3.0, "tags": "[\"x\"]", "extra": null }),
        json!(json!(r#"{"title": "7", "stars": " 3.0", "tags": ["x"]}"#).to_string()),
    ] {
        let app = App::scripted([calls("write_note", arguments.clone()), says("Done.")]).await;
        assert_eq!(app.say("go").await, Status::Waiting, "{arguments}");
        app.decide_first_card(Decision::Approve).await;
        assert_eq!(app.results().await[0], meant);
    }
}

#[tokio::test]
async fn an_optional_argument_left_blank_counts_as_left_out() {
    for blank in ["", "null", "None"] {
        let call = calls("write_note", json!({ "title": "a", "stars": blank }));
        assert_eq!(
            App::scripted([call]).await.say("go").await,
            Status::Waiting,
            "{blank:?}"
        );
    }
}

#[tokio::test]
async fn a_wrong_argument_goes_back_as_an_error_that_names_it() {
    let app = App::scripted([
        calls("write_note", json!({ "title": "a", "stars": "many" })),
        says("Oh."),
    ])
    .await;
    app.say("go").await;
    assert!(
        app.results().await[0]["message"]
            .as_str()
            .unwrap()
            .starts_with("stars: ")
    );
}

#[tokio::test]
async fn calls_with_the_same_id_or_none_each_get_their_own_result() {
    for id in ["same", ""] {
        let batch = || {
            chat(
                &[0, 1].map(|n| chat_call(n, id, "echo", &format!(r#"{{"n":{n}}}"#))),
                "stop",
            )
        };
        let app = App::scripted([batch(), batch(), says("Done.")]).await;
        assert_eq!(
            app.say("go").await,
            Status::Finished,
            "{id:?}: {}",
            app.error().await
        );
        let request = app.model.last_request();
        let results = request["messages"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|sent| sent["role"] == "tool");
        let results: Vec<_> = results
            .map(|sent| sent["content"].as_str().unwrap())
            .collect();
        assert_eq!(
            results,
            [r#"{"ok":true,"n":0}"#, r#"{"ok":true,"n":1}"#].repeat(2)
        );
    }
}

#[tokio::test]
async fn think_tags_reach_neither_the_answer_nor_the_next_request() {
    for (text, is_streamed_clean) in [
        ("<think>A secret plan.</think>\n\nHello.", true),
        ("A secret plan.\n</think>\n\nHello.", false),
    ] {
        let letters: Vec<_> = text
            .chars()
            .map(|letter| json!({ "content": letter }))
            .collect();
        let app = App::scripted([chat(&letters, "stop"), says("Use </think> to close it.")]).await;
        let streamed = text_of(&app.updates_after("hi").await);

        assert_eq!(streamed, if is_streamed_clean { "Hello." } else { text });
        assert_eq!(app.answer().await, "Hello.");
        app.say("how do I close the tag?").await;
        assert_eq!(app.sent("secret"), 0);
        assert_eq!(app.sent("Hello."), 1);
        assert_eq!(app.answer().await, "Use </think> to close it.");
    }
}

/// Threads already in people's databases look like this. Never regenerate it.
#[tokio::test]
async fn events_stored_in_format_1_still_load_with_their_signatures() {
    let app = Setup::scripted([answer(Anthropic, "Yes.")])
        .await
        .provider(Anthropic);
    let app = app.model_named("claude-sonnet-4-6").start().await;
    let fixture = include_str!("../fixtures/events-format-1.jsonl");
    for (place, body) in (0_i64..).zip(fixture.lines()) {
        let insert = sqlx::query(
            "INSERT INTO events (thread_id, seq, user_id, body) VALUES ($1, $2, $3, $4)",
        );
        let insert = insert
            .bind(&app.thread)
            .bind(place)
            .bind(app.user.id.0)
            .bind(body);
        insert.execute(app.store.writer()).await.unwrap();
    }

    let log = app.log().await;
    let written: Vec<_> = log
        .events()
        .iter()
        .map(|event| serde_json::to_string(event).unwrap())
        .collect();
    assert_eq!(written, fixture.lines().collect::<Vec<_>>());
    assert_eq!(app.say("still there?").await, Status::Finished);
    assert_eq!(app.sent("call_9af37922"), 2);
    assert_eq!(app.sent("Noted."), 1);

    // rig replays a signature only while the block's stored fingerprint still matches.
    let stored: Value = serde_json::from_str(fixture.lines().nth(1).unwrap()).unwrap();
    let message: AssistantMessage =
        serde_json::from_value(stored["reply"]["message"].clone()).unwrap();
    assert_eq!(
        message.content[0].native_item().unwrap()["signature"],
        SIGNATURE
    );
}
