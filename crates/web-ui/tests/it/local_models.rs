//! Looking for local model servers. Only stand-ins that a test starts are ever looked at.

#![expect(clippy::disallowed_methods, reason = "the stand-ins are not Bursar")]

use std::sync::{Arc, Mutex};

use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::support::Site;

const FIND: &str = "/settings/local-models";

/// Gives its address.
async fn serve(router: Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, router).await });
    address
}

fn listing(path: &str, body: Value) -> Router {
    Router::new().route(path, get(async move || Json(body.clone())))
}

fn ollama() -> Router {
    let models = json!({ "models": [
        { "name": "far:cloud", "remote_host": "https://models.example" },
        { "name": "plain:1b" },
        { "name": "embedder" },
        { "name": "<b>able</b>:8b" },
    ] });
    let show = async |Json(request): Json<Value>| {
        let capabilities = match request["model"].as_str().unwrap() {
            "plain:1b" => json!(["completion"]),
            "embedder" => json!(["embedding"]),
            _ => json!(["completion", "tools"]),
        };
        Json(json!({ "capabilities": capabilities }))
    };
    listing("/api/tags", models).route("/api/show", post(show))
}

fn lm_studio() -> Router {
    let models = json!({ "models": [
        { "type": "embedding", "key": "embedder" },
        {
            "type": "llm",
            "key": "maker/loaded",
            "loaded_instances": [{ "config": { "context_length": 8192 } }],
            "capabilities": { "trained_for_tool_use": true },
        },
    ] });
    let unknown_path = async || Json(json!({ "error": "Unexpected endpoint or method." }));
    listing("/api/v1/models", models).fallback(unknown_path)
}

/// The hidden fields of each model's form.
fn offers(page: &str) -> Vec<Vec<(&str, &str)>> {
    fn attribute<'a>(tag: &'a str, name: &str) -> &'a str {
        let (_, rest) = tag.split_once(&format!("{name}=\"")).unwrap();
        rest.split_once('"').unwrap().0
    }
    let forms = page.split("<form").skip(1).map(|form| {
        let inputs = form.split("<input").skip(1);
        inputs.map(|it| (attribute(it, "name"), attribute(it, "value")))
    });
    forms.map(Iterator::collect).collect()
}

#[tokio::test]
async fn each_server_is_named_with_the_models_that_can_chat() {
    let both_lists = json!({ "models": [{ "name": "gguf" }], "data": [{ "id": "gguf" }] });
    let llama_cpp =
        listing("/api/tags", both_lists.clone()).merge(listing("/v1/models", both_lists));
    let addresses = [
        serve(ollama()).await,
        serve(lm_studio()).await,
        serve(llama_cpp).await,
    ];
    let site = Site::looking_for_models_at(&addresses).await;
    let page = site.member("owner").await.submit(FIND, &[]).await.text;

    let offered = Vec::from_iter(offers(&page).iter().map(|it| (it[0].1, it[1].1)));
    assert_eq!(
        offered,
        [
            ("ollama", "&#60;b&#62;able&#60;/b&#62;:8b"),
            ("ollama", "plain:1b"),
            ("ollama", "far:cloud"),
            ("compatible", "maker/loaded"),
            ("compatible", "gguf"),
        ]
    );
    for part in [
        &format!("Ollama at {}", addresses[0]),
        &format!("LM Studio at {}", addresses[1]),
        "Not made for tool calls",
        "Not local",
    ] {
        assert_eq!(page.matches(part).count(), 1, "{part} in {page}");
    }
}

#[tokio::test]
async fn using_a_model_saves_its_address_and_window_and_tests_it() {
    let chat = async || {
        let chunk = json!({ "choices": [{ "index": 0, "delta": { "content": "OK" }, "finish_reason": "stop" }] });
        let events = format!("data: {chunk}\n\ndata: [DONE]\n\n");
        ([("content-type", "text/event-stream")], events)
    };
    let address = serve(lm_studio().route("/v1/chat/completions", post(chat))).await;
    let site = Site::looking_for_models_at(std::slice::from_ref(&address)).await;
    let owner = site.member("owner").await;
    let page = owner.submit(FIND, &[]).await.text;

    let saved = owner.submit("/settings", &offers(&page)[0]).await;
    assert!(saved.text.contains("The model answered"), "{}", saved.text);
    let settings = owner.page("/settings").await;
    for value in ["maker/loaded", "8192", &format!("{address}/v1")] {
        assert!(settings.contains(&format!("value=\"{value}\"")), "{value}");
    }
}

#[tokio::test]
async fn what_is_no_model_server_shows_nothing_of_itself_and_leads_nowhere() {
    let elsewhere = format!("{}/api/tags", serve(ollama()).await);
    let addresses = [
        serve(Router::new().fallback(async || "a private page")).await,
        serve(Router::new().fallback(async move || Redirect::temporary(&elsewhere))).await,
        serve(Router::new().fallback(std::future::pending::<()>)).await,
    ];
    let locked = serve(Router::new().fallback(async || StatusCode::UNAUTHORIZED)).await;
    let site =
        Site::looking_for_models_at(&[&addresses[..], std::slice::from_ref(&locked)].concat())
            .await;
    let page = site.member("owner").await.submit(FIND, &[]).await.text;
    assert!(page.contains(&format!(
        "No model server answered at {}.",
        addresses.join(", ")
    )));
    assert!(page.contains(&format!("The server at {locked} wants a key")));
    assert!(
        offers(&page).is_empty() && !page.contains("private"),
        "{page}"
    );
}

#[tokio::test]
async fn nothing_is_looked_at_until_the_owner_asks_and_no_key_is_sent() {
    let requests = Arc::new(Mutex::new(Vec::new()));
    let seen = requests.clone();
    let record = async move |request: Request| {
        seen.lock().unwrap().push(request.headers().clone());
        StatusCode::NOT_FOUND.into_response()
    };
    let address = serve(Router::new().fallback(record)).await;
    let site = Site::looking_for_models_at(&[address]).await;
    let owner = site.member("owner").await;
    let guest = site.member("guest").await;
    let with_key = [("provider", "compatible"), ("key", "sk-invented")];
    owner.submit("/settings", &with_key).await;

    assert!(owner.page("/settings").await.contains(FIND));
    assert!(!guest.page("/settings").await.contains(FIND));
    let refused = guest.post(FIND).form(&[]).await;
    assert!(refused.text.contains("Only the owner"), "{}", refused.text);
    assert!(requests.lock().unwrap().is_empty());

    owner.submit(FIND, &[]).await;
    let requests = requests.lock().unwrap();
    assert!(!requests.is_empty());
    assert!(requests.iter().all(|it| !it.contains_key("authorization")));
}
