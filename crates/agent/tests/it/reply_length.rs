//! How long a reply may be, and what happens to one that is longer.

use agent::Status;
use agent::model::Provider::{Anthropic, Compatible, Ollama, OpenRouter};
use serde_json::json;
use testkit::{Reply, says};

use crate::app::{App, Setup};
use crate::streams::{answer, anthropic, chat, chat_call};

#[tokio::test]
async fn a_call_cut_off_at_the_length_limit_runs_nothing_and_ends_the_run() {
    for arguments in [r#"{"title": "Tokyo, Jap"#, ""] {
        let block = json!({ "type": "tool_use", "id": "t1", "name": "echo", "input": {} });
        let delta = json!({ "type": "input_json_delta", "partial_json": arguments });
        for (provider, cut) in [
            (
                Compatible,
                chat(&[chat_call(0, "c1", "echo", arguments)], "length"),
            ),
            (
                Anthropic,
                anthropic(vec![(block, vec![delta])], "max_tokens"),
            ),
        ] {
            let app = App::on(provider, [cut, answer(provider, "Less, then.")]).await;
            assert_eq!(app.say("go").await, Status::Failed);
            app.assert_error_says("length limit").await;
            assert!(app.results().await.is_empty());
            assert_eq!(app.model.requests().len(), 1);
            app.say_and_finish("do less").await;
        }
    }
}

#[tokio::test]
async fn calls_that_keep_breaking_off_end_the_run_though_the_server_blames_no_limit() {
    let broken = |n| {
        chat(
            &[chat_call(0, "c", "echo", &format!(r#"{{"n": "{n}"#))],
            "tool_calls",
        )
    };
    let app = App::scripted((0..10).map(broken)).await;
    assert_eq!(app.say("go").await, Status::Failed);
    assert_eq!(app.codes().await, ["invalid_arguments"; 3]);
}

#[tokio::test]
async fn a_reply_may_be_as_long_as_the_model_can_write() {
    let setup = Setup::scripted([answer(Anthropic, "Hi.")]).await;
    let setup = setup.provider(Anthropic).model_named("claude-haiku-4-5");
    let app = setup.start().await;
    app.say_and_finish("hello").await;
    assert_eq!(app.model.last_request()["max_tokens"], 64_000);
}

#[tokio::test]
async fn a_cap_that_the_provider_will_not_take_is_lowered_before_anything_is_trimmed() {
    for refusal in [
        Reply::error(
            402,
            "",
            "This request requires more credits, or fewer max_tokens.",
        ),
        Reply::error(400, "", "The maximum context length is 100000 tokens."),
    ] {
        let app = App::on(OpenRouter, [says("Hi."), refusal, says("Fine.")]).await;
        app.say(&"first ".repeat(2000)).await;
        app.say_and_finish("second").await;
        assert_eq!(app.model.last_request()["max_tokens"], 16_000);
        assert_eq!(app.sent("first"), 2000);
    }
}

#[tokio::test]
async fn a_thinking_model_in_ollama_gets_what_is_left_of_its_window_and_at_least_a_third() {
    let app = App::on(Ollama, vec![answer(Ollama, "Hi."); 12]).await;
    app.model
        .shows(json!({ "capabilities": ["completion", "tools", "thinking"] }));
    let mut caps = Vec::new();
    for _ in 0..12 {
        app.say_and_finish(&"word ".repeat(800)).await;
        let request = app.model.last_request();
        caps.push(request["options"]["num_predict"].as_u64().unwrap());
    }
    assert!((12_000..16_384).contains(&caps[0]), "{caps:?}");
    assert_eq!(caps.iter().min(), Some(&(16_384 / 3)), "{caps:?}");
}
