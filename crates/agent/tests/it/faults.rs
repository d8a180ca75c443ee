use std::time::{Duration, Instant};

use agent::Status;
use agent::model::Provider::{Anthropic, Compatible, Gemini, Ollama, OpenAi, OpenRouter};
use serde_json::{Value, json};
use testkit::{Reply, says};

use crate::app::{App, Setup, text_of};
use crate::streams::{answer, anthropic, anthropic_start, chat, sse};

pub fn refusal(status: u16, body: Value) -> Reply {
    Reply::raw(status, "application/json", [body.to_string().into_bytes()])
}

pub fn error(status: u16, error: Value) -> Reply {
    refusal(status, json!({ "error": error }))
}

#[tokio::test]
async fn a_lasting_fault_gets_a_plain_message_after_one_request_and_can_be_retried() {
    let bad_key = json!({
        "code": 400,
        "status": "INVALID_ARGUMENT",
        "message": "API key not valid.",
        "details": [{ "reason": "API_KEY_INVALID" }],
    });
    let no_credit =
        json!({ "type": "invalid_request_error", "message": "Your credit balance is too low." });
    for (provider, reply, said) in [
        (
            Compatible,
            refusal(401, json!("Unauthorized")),
            "did not accept the API key",
        ),
        (Gemini, error(400, bad_key), "did not accept the API key"),
        (
            OpenAi,
            Reply::error(400, "model_not_found", "No such model."),
            "has no model called",
        ),
        (
            Ollama,
            error(404, json!("model 'qwen3:8b' not found")),
            "has no model called qwen3:8b",
        ),
        (
            Ollama,
            error(400, json!("qwen3:8b does not support tools")),
            "cannot use tools",
        ),
        (
            OpenRouter,
            Reply::error(404, "", "No endpoints found that support tool use."),
            "cannot use tools",
        ),
        (
            OpenAi,
            Reply::error(429, "insufficient_quota", "Check your plan."),
            "credit or quota",
        ),
        (Anthropic, error(400, no_credit), "credit or quota"),
        (
            OpenRouter,
            Reply::error(402, "", "Add credits."),
            "credit or quota",
        ),
        (
            Compatible,
            Reply::raw(403, "text/plain", []),
            "HTTP status 403",
        ),
        (Compatible, says(""), "empty reply"),
        (
            Compatible,
            says("<think>Only thoughts</think>"),
            "empty reply",
        ),
        (Gemini, answer(Gemini, " "), "empty reply"),
        (
            Compatible,
            chat(&[json!({ "content": "Too lo" })], "length"),
            "length limit",
        ),
        (
            Compatible,
            Reply::error(400, "odd", "Something particular."),
            "Something particular.",
        ),
        (
            Compatible,
            Reply::error(429, "", "Slow.").header("retry-after", "3600"),
            "3600 seconds",
        ),
    ] {
        let app = App::on(provider, [reply, answer(provider, "Better.")]).await;
        assert_eq!(app.say("go").await, Status::Failed, "{provider:?} {said}");
        let message = app.error().await;
        assert!(message.contains(said), "{provider:?}: {message}");
        assert_eq!(app.retry().await, Status::Finished);
        assert_eq!(app.model.requests().len(), 2);
    }
}

#[tokio::test]
async fn a_passing_fault_is_retried_without_the_user_seeing_it() {
    let overloaded = json!({
        "type": "error",
        "error": { "type": "overloaded_error", "message": "Overloaded" },
    });
    for (provider, reply) in [
        (Compatible, Reply::error(500, "server_error", "Oops.")),
        (
            Compatible,
            Reply::raw(502, "text/html", [b"<h1>Bad gateway</h1>".to_vec()]),
        ),
        (Compatible, crate::app::writes("a").cut_off()),
        (
            OpenAi,
            Reply::error(429, "rate_limit_exceeded", "Too many tokens a minute."),
        ),
        (Anthropic, refusal(529, overloaded.clone())),
        (Anthropic, sse([anthropic_start(), overloaded])),
    ] {
        let app = App::on(provider, [reply, answer(provider, "Fine.")]).await;
        app.say_and_finish("go").await;
        assert_eq!(app.log().await.events().len(), 3);
    }
}

#[tokio::test]
async fn retries_end_after_four_attempts() {
    let app = App::scripted(vec![Reply::error(503, "", "Down."); 5]).await;
    assert_eq!(app.say("go").await, Status::Failed);
    assert_eq!(app.model.requests().len(), 4);
}

#[tokio::test]
async fn retry_after_is_obeyed_in_seconds_or_as_a_date() {
    let limited = |wait| Reply::error(429, "", "Slow.").header("retry-after", wait);
    let app = App::scripted([
        limited("1"),
        limited("Thu, 01 Jan 2015 00:00:00 GMT"),
        says("Hi."),
    ])
    .await;
    let start = Instant::now();
    assert_eq!(app.say("go").await, Status::Finished);
    assert!(start.elapsed() >= Duration::from_secs(1));

    app.model
        .then([limited("Fri, 01 Jan 2100 00:00:00 GMT"), says("Too soon.")]);
    assert_eq!(app.say("again").await, Status::Failed);
}

#[tokio::test]
async fn a_silent_model_times_out() {
    let mut setup = Setup::scripted([says("").hanging()]).await;
    setup.settings.patience = Duration::from_millis(200);
    let app = setup.start().await;
    assert_eq!(app.say("go").await, Status::Failed);
    app.assert_error_says("sent nothing").await;
}

#[tokio::test]
async fn an_address_that_serves_a_web_page_is_reported_as_the_wrong_address() {
    let page = Reply::raw(200, "text/html", [b"<html>Welcome</html>".to_vec()]);
    let app = App::scripted(vec![page; 4]).await;
    assert_eq!(app.say("go").await, Status::Failed);
    app.assert_error_says("address").await;
}

#[tokio::test]
async fn an_answer_cut_off_at_the_length_limit_is_kept_with_its_usage() {
    let block = json!({ "type": "text", "text": "" });
    let deltas = vec![json!({ "type": "text_delta", "text": "Too lo" })];
    let app = App::on(Anthropic, [anthropic(vec![(block, deltas)], "max_tokens")]).await;

    assert_eq!(text_of(&app.updates_after("go").await), "Too lo");
    let log = app.log().await;
    assert_eq!(log.status(), Some(Status::Failed));
    assert_eq!(log.usage().output, 10);
}

#[tokio::test]
async fn the_connection_test_reports_what_a_chat_would() {
    let app = App::scripted([says("OK"), Reply::error(401, "", "No.")]).await;
    assert_eq!(app.agent.models().test(app.user.id).await, Ok(()));
    assert!(
        app.agent
            .models()
            .test(app.user.id)
            .await
            .unwrap_err()
            .contains("API key")
    );
}

#[tokio::test]
async fn a_response_that_never_ends_is_read_only_so_far() {
    let letters = vec![b'x'; 1 << 14];
    let comment = [b": ", &letters[..], b"\n"].concat();
    let stream = || Reply::raw(200, "text/event-stream", [b"data: ".to_vec()]);
    let error_body = Reply::raw(400, "text/plain", [b"Because ".to_vec()]);
    for (reply, said) in [
        (error_body.then_for_ever(letters.clone()), "Because xxx"),
        (stream().then_for_ever(letters), "sent more data"),
        (sse([]).then_for_ever(comment), "sent more data"),
    ] {
        let app = App::scripted([reply]).await;
        assert_eq!(app.say("go").await, Status::Failed);
        app.assert_error_says(said).await;
        assert!(app.error().await.len() < 1000);
        assert_eq!(app.model.requests().len(), 1);
    }
}
