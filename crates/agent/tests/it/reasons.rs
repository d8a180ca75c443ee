//! Each provider's errors, in the shapes that it gives them.

use std::time::{Duration, Instant};

use agent::Status;
use agent::model::Provider::{Anthropic, Compatible, Gemini, Ollama, OpenAi, OpenRouter};
use serde_json::{Value, json};
use testkit::{Reply, says};

use crate::app::App;
use crate::faults::{error, refusal};
use crate::streams::{answer, anthropic_start, sse};

/// As OpenRouter ends a stream that has failed.
fn last_chunk_with(error: Value) -> Reply {
    let choice = json!({ "index": 0, "delta": { "content": "" }, "finish_reason": "error" });
    sse([json!({ "id": "c", "error": error, "choices": [choice] })])
}

fn failed_response(code: &str, message: &str) -> Reply {
    let response = json!({
        "status": "failed",
        "instructions": "Mind the context window, and the policy.",
        "error": { "code": code, "message": message },
    });
    sse([json!({ "type": "response.failed", "response": response })])
}

#[tokio::test]
async fn the_providers_own_reason_follows_the_right_advice() {
    let no_memory = "model requires more system memory (9.1 GiB) than is available (4.0 GiB)";
    let privacy = "No endpoints found matching your data policy";
    let upstream = json!({ "error": { "message": "The image is too wide." } });
    let passed_on = |raw: Value| json!({ "code": 400, "message": "Provider returned error", "metadata": { "raw": raw } });
    let cases = [
        (
            Ollama,
            error(500, json!(no_memory)),
            "too little memory",
            no_memory,
            1,
        ),
        (
            Ollama,
            error(500, json!("runner has\nterminated")),
            "having trouble",
            "runner has terminated",
            4,
        ),
        (
            OpenRouter,
            Reply::error(404, "", privacy),
            "could not answer",
            privacy,
            1,
        ),
        (
            OpenRouter,
            error(400, passed_on(json!(upstream.to_string()))),
            "could not answer",
            "error: The image is too wide.",
            1,
        ),
        (
            OpenRouter,
            last_chunk_with(passed_on(upstream)),
            "could not answer",
            "error: The image is too wide.",
            1,
        ),
        (
            OpenAi,
            failed_response("invalid_prompt", "Flagged."),
            "could not answer",
            "Flagged.",
            1,
        ),
        (
            OpenAi,
            Reply::error(401, "", "This key was revoked."),
            "API key",
            "This key was revoked.",
            1,
        ),
        (
            Compatible,
            refusal(403, json!([{ "error": { "message": "Not here." } }])),
            "could not answer",
            "said: Not here.",
            1,
        ),
        (
            Compatible,
            Reply::raw(502, "text/html", [b"<h1>Oh</h1>".to_vec()]),
            "having trouble",
            "HTTP status 502.",
            4,
        ),
    ];
    for (provider, reply, advice, reason, requests) in cases {
        let app = App::on(provider, vec![reply; 5]).await;
        assert_eq!(app.say("go").await, Status::Failed, "{reason}");
        let message = app.error().await;
        assert!(message.contains(advice), "{message}");
        assert!(message.ends_with(reason), "{message}");
        assert_eq!(app.model.requests().len(), requests, "{message}");
    }
}

#[tokio::test]
async fn an_error_inside_a_stream_is_retried() {
    let api_error = json!({ "type": "api_error", "message": "Internal server error" });
    let anthropic_error = json!({ "type": "error", "error": api_error });
    let ollama_line = b"{\"error\":\"unexpected EOF\"}\n".to_vec();
    let disconnected = json!({ "code": "server_error", "message": "Provider disconnected" });
    for (provider, reply) in [
        (Anthropic, sse([anthropic_start(), anthropic_error])),
        (OpenAi, failed_response("server_error", "Oops.")),
        (OpenAi, failed_response("rate_limit_exceeded", "Slow.")),
        (Gemini, sse([json!({ "error": { "code": 503 } })])),
        (
            Ollama,
            Reply::raw(200, "application/x-ndjson", [ollama_line]),
        ),
        (OpenRouter, sse([json!({ "error": { "code": 502 } })])),
        (OpenRouter, last_chunk_with(disconnected.clone())),
        (Compatible, last_chunk_with(disconnected)),
        (Compatible, last_chunk_with(Value::Null)),
    ] {
        let app = App::on(provider, [reply, answer(provider, "Fine.")]).await;
        app.say_and_finish("go").await;
        assert_eq!(app.answer().await, "Fine.");
    }
}

#[tokio::test]
async fn geminis_retry_info_is_obeyed() {
    let exhausted = |delay: &str| {
        let details = json!([
            { "@type": "type.googleapis.com/google.rpc.QuotaFailure" },
            { "@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay },
        ]);
        error(
            429,
            json!({ "code": 429, "status": "RESOURCE_EXHAUSTED", "details": details }),
        )
    };
    let replies = [exhausted("0.8s"), answer(Gemini, "Hi."), exhausted("54.2s")];
    let app = App::on(Gemini, replies).await;
    let start = Instant::now();
    app.say_and_finish("go").await;
    assert!(start.elapsed() >= Duration::from_millis(800));

    assert_eq!(app.say("again").await, Status::Failed);
    app.assert_error_says("Wait 55 seconds").await;
}

const OVER_THE_LIMIT: &str = "Request too large for this model on tokens per min (TPM)";

#[tokio::test]
async fn openais_request_too_large_is_trimmed_and_not_waited_for() {
    let too_large = || Reply::error(429, "rate_limit_exceeded", OVER_THE_LIMIT);
    let app = App::on(OpenAi, [answer(OpenAi, "Hi.")]).await;
    app.say(&"first ".repeat(2000)).await;

    // Once with the model's own cap on the reply, and once with the lowest.
    app.model
        .then([too_large(), too_large(), answer(OpenAi, "Fine.")]);
    app.say_and_finish("second").await;
    assert_eq!(app.sent("first"), 0);

    app.model.then([too_large(), too_large()]);
    assert_eq!(app.say("third").await, Status::Failed);
    app.assert_error_says(OVER_THE_LIMIT).await;
}

#[tokio::test]
async fn groqs_413_is_a_rate_limit_and_trims_nothing() {
    let app = App::scripted([says("Hi.")]).await;
    app.say(&"first ".repeat(2000)).await;
    app.model.then(vec![
        Reply::error(413, "rate_limit_exceeded", OVER_THE_LIMIT);
        4
    ]);

    assert_eq!(app.say("second").await, Status::Failed);
    app.assert_error_says("is limiting requests").await;
    app.assert_error_says(OVER_THE_LIMIT).await;
    assert_eq!(app.sent("first"), 2000);
}
