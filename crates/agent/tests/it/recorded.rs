//! Replays responses recorded from the real providers, cut at arbitrary bytes.

use std::path::Path;
use std::time::Duration;

use agent::Event;
use agent::model::Provider;
use serde_json::{Value, json};
use testkit::Reply;

use crate::app::Setup;
use crate::streams::answer;

fn cut_up(mut bytes: &[u8], seed: u64) -> Vec<Vec<u8>> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut chunks = Vec::new();
    let longest = (bytes.len() / 40).max(2);
    while !bytes.is_empty() {
        let (chunk, rest) = bytes.split_at(rng.usize(1..=longest.min(bytes.len())));
        chunks.push(chunk.to_vec());
        bytes = rest;
    }
    chunks
}

async fn replay(case: &Value, bytes: &[u8], seed: u64) {
    let text = |field: &str| case[field].as_str().unwrap();
    let file = text("file");
    let expected = &case["expected"];
    let provider = match file.split('/').next().unwrap() {
        "openai-responses" => Provider::OpenAi,
        "openai-chat" => Provider::Compatible,
        other => other.parse().unwrap(),
    };
    let status = case["status"].as_u64().unwrap() as u16;
    let recorded = Reply::raw(status, text("content_type"), cut_up(bytes, seed));
    // The recorded calls are of unknown tools, so the answer after one is sent back twice.
    let answers = vec![answer(provider, "Done."); 3];
    let setup =
        Setup::scripted([vec![recorded.slowly(Duration::from_micros(1))], answers].concat());
    let app = setup
        .await
        .provider(provider)
        .model_named(text("model"))
        .start()
        .await;
    app.say("go").await;

    let log = app.log().await;
    let error = app.error().await;
    if status != 200 {
        let said = if status == 401 {
            "did not accept the API key"
        } else {
            "has no model called"
        };
        assert!(error.contains(said), "{file}: {error}");
        assert_eq!(app.model.requests().len(), 1);
        return;
    }
    let Event::Reply(reply) = &*log.events()[1] else {
        panic!("{file}: {error}")
    };
    let said = expected["text"]
        .as_str()
        .unwrap()
        .rsplit("</think>")
        .next()
        .unwrap();
    assert_eq!(reply.text(), said.trim_start(), "{file}");
    let wanted = expected["calls"]
        .as_array()
        .unwrap()
        .iter()
        .map(|call| json!([call["name"], call["arguments"]]));
    let made = reply.calls().map(|call| json!([call.name, call.arguments]));
    assert_eq!(
        made.collect::<Vec<_>>(),
        wanted.collect::<Vec<_>>(),
        "{file}"
    );
    if expected["stop"] == "length" {
        assert!(error.contains("length limit"), "{file}: {error}");
    } else {
        assert_eq!(error, "", "{file}");
    }
    let usage = &expected["usage"];
    assert_eq!(
        json!([reply.usage.input, reply.usage.output]),
        json!([usage["input_tokens"], usage["output_tokens"]]),
        "{file}"
    );
    if expected["blocks"][0] == "reasoning" {
        assert_eq!(
            app.sent("signature_REDACTED") + app.sent("encrypted_content_REDACTED"),
            1,
            "{file}"
        );
    }
}

#[tokio::test]
#[ignore = "needs ../shared"]
async fn shared_provider_streams_parse_the_same_however_they_are_cut() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/provider-streams");
    let read = |name: &str| std::fs::read(folder.join(name)).unwrap();
    let cases: Vec<Value> = serde_json::from_slice(&read("manifest.json")).unwrap();
    assert!(!cases.is_empty());
    for case in &cases {
        let bytes = read(case["file"].as_str().unwrap());
        futures::future::join_all((0..5).map(|seed| replay(case, &bytes, seed))).await;
    }
}
