//! A model server on loopback that speaks OpenAI chat completions.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::HeaderMap;
use axum::response::Response;
use axum::serve::ListenerExt;
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::task::JoinHandle;

/// One HTTP response. Start from [`says`], [`calls`], [`Reply::error`] or [`Reply::raw`].
#[derive(Clone, Default)]
pub struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    chunks: Vec<Bytes>,
    pause: Duration,
    hangs: bool,
}

/// Streams `text` a word at a time.
pub fn says(text: &str) -> Reply {
    Reply::streaming(
        text.split_inclusive(' ')
            .map(|word| json!({ "content": word })),
        "stop",
    )
}

pub fn calls(name: &str, arguments: Value) -> Reply {
    calls_all([(name, arguments)])
}

/// Parallel calls. Arguments given as a JSON string are sent as written, valid or not.
pub fn calls_all<'a>(calls: impl IntoIterator<Item = (&'a str, Value)>) -> Reply {
    let deltas = calls.into_iter().enumerate().map(|(index, (name, arguments))| {
        let arguments = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
        let id = format!("call_{}", store::random_id::<4>());
        let function = json!({ "name": name, "arguments": arguments });
        json!({ "tool_calls": [{ "index": index, "id": id, "type": "function", "function": function }] })
    });
    Reply::streaming(deltas, "tool_calls")
}

impl Reply {
    fn streaming(deltas: impl Iterator<Item = Value>, finish_reason: &str) -> Self {
        let chunk = |delta: Value, finish_reason: Option<&str>| {
            let choice = json!({ "index": 0, "delta": delta, "finish_reason": finish_reason });
            json!({ "id": "c", "object": "chat.completion.chunk", "model": "scripted", "choices": [choice] })
        };
        let mut last = chunk(json!({}), Some(finish_reason));
        last["usage"] = json!({
            "prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110,
            "prompt_tokens_details": { "cached_tokens": 40 },
        });
        let events = deltas.map(|delta| format!("data: {}\n\n", chunk(delta, None)));
        let end = format!("data: {last}\n\ndata: [DONE]\n\n");
        Self::raw(
            200,
            "text/event-stream",
            events.chain([end]).map(String::into_bytes),
        )
    }

    /// An error in OpenAI's shape.
    pub fn error(status: u16, code: &str, message: &str) -> Self {
        let body = json!({ "error": { "message": message, "type": code, "code": code } });
        Self::raw(status, "application/json", [body.to_string().into_bytes()])
    }

    pub fn raw(status: u16, content_type: &str, chunks: impl IntoIterator<Item = Vec<u8>>) -> Self {
        let chunks = chunks.into_iter().map(Bytes::from).collect();
        Self {
            status,
            chunks,
            ..Self::default()
        }
        .header("content-type", content_type)
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    /// Waits before each chunk.
    pub fn slowly(self, pause: Duration) -> Self {
        Self { pause, ..self }
    }

    /// Closes the stream before its end.
    pub fn cut_off(mut self) -> Self {
        self.chunks.pop();
        self
    }

    /// Goes silent before the end of the stream.
    pub fn hanging(self) -> Self {
        Self {
            hangs: true,
            ..self.cut_off()
        }
    }

    fn into_response(self) -> Response {
        let Self {
            status,
            headers,
            chunks,
            pause,
            hangs,
        } = self;
        let chunks = stream::iter(chunks).then(move |chunk| async move {
            if !pause.is_zero() {
                tokio::time::sleep(pause).await;
            }
            Ok::<_, Infallible>(chunk)
        });
        let body = Body::from_stream(chunks.chain(stream::pending().take(usize::from(hangs))));
        let response = Response::builder().status(status);
        headers
            .into_iter()
            .fold(response, |response, (name, value)| {
                response.header(name, value)
            })
            .body(body)
            .unwrap()
    }
}

type Responder = Box<dyn Fn(&Value) -> Reply + Send + Sync>;

#[derive(Default)]
struct Script {
    queued: Mutex<VecDeque<Reply>>,
    responder: Option<Responder>,
    shown: Mutex<Value>,
    received: Mutex<Vec<(HeaderMap, Bytes)>>,
}

/// Like a real provider, it refuses a history whose tool calls and results do not pair up.
pub struct ScriptedModel {
    root: String,
    script: Arc<Script>,
    server: JoinHandle<()>,
}

impl ScriptedModel {
    /// Gives these replies in order, then errors.
    pub async fn start(replies: impl IntoIterator<Item = Reply>) -> Self {
        Self::serve(Script {
            queued: Mutex::new(replies.into_iter().collect()),
            ..Script::default()
        })
        .await
    }

    /// Works each reply out from the request's body.
    pub async fn responding(responder: impl Fn(&Value) -> Reply + Send + Sync + 'static) -> Self {
        Self::serve(Script {
            responder: Some(Box::new(responder)),
            ..Script::default()
        })
        .await
    }

    async fn serve(script: Script) -> Self {
        let script = Arc::new(script);
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let root = format!("http://{}", listener.local_addr().unwrap());
        let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
        let router = Router::new()
            .route("/api/show", axum::routing::post(show))
            .fallback(answer)
            .layer(DefaultBodyLimit::disable())
            .with_state(script.clone());
        let server = tokio::spawn(async { axum::serve(listener, router).await.unwrap() });
        Self {
            root,
            script,
            server,
        }
    }

    /// Adds replies to the end of the script.
    pub fn then(&self, replies: impl IntoIterator<Item = Reply>) {
        self.script.queued.lock().unwrap().extend(replies);
    }

    /// What it says of its model when asked as Ollama is. That request is not recorded.
    pub fn shows(&self, facts: Value) {
        *self.script.shown.lock().unwrap() = facts;
    }

    /// The address with no path. Every path is answered.
    pub fn root_url(&self) -> &str {
        &self.root
    }

    /// The value for `BURSAR_BASE_URL`.
    pub fn url(&self) -> String {
        format!("{}/v1", self.root)
    }

    /// The body of each request so far.
    pub fn requests(&self) -> Vec<Value> {
        self.script
            .received
            .lock()
            .unwrap()
            .iter()
            .map(|(_, body)| parse(body))
            .collect()
    }

    pub fn last_request(&self) -> Value {
        parse(
            &self
                .script
                .received
                .lock()
                .unwrap()
                .last()
                .expect("the model was called")
                .1,
        )
    }

    /// The headers of each request so far.
    pub fn headers(&self) -> Vec<HeaderMap> {
        self.script
            .received
            .lock()
            .unwrap()
            .iter()
            .map(|(headers, _)| headers.clone())
            .collect()
    }
}

impl Drop for ScriptedModel {
    fn drop(&mut self) {
        self.server.abort();
    }
}

fn parse(body: &[u8]) -> Value {
    serde_json::from_slice(body).unwrap_or_default()
}

async fn show(State(script): State<Arc<Script>>) -> String {
    script.shown.lock().unwrap().to_string()
}

async fn answer(State(script): State<Arc<Script>>, headers: HeaderMap, body: Bytes) -> Response {
    let request = parse(&body);
    script.received.lock().unwrap().push((headers, body));
    if !calls_and_results_pair_up(&request) {
        return Reply::error(
            400,
            "unpaired_tool_call",
            "Tool calls and results do not pair up.",
        )
        .into_response();
    }
    let queued = script.queued.lock().unwrap().pop_front();
    queued
        .or_else(|| script.responder.as_ref().map(|respond| respond(&request)))
        .unwrap_or_else(|| Reply::error(400, "script_ended", "The script has no more replies."))
        .into_response()
}

fn calls_and_results_pair_up(request: &Value) -> bool {
    let mut unanswered: Vec<&Value> = Vec::new();
    for message in request["messages"].as_array().into_iter().flatten() {
        if message["role"] == "tool" {
            let Some(index) = unanswered
                .iter()
                .position(|id| **id == message["tool_call_id"])
            else {
                return false;
            };
            unanswered.remove(index);
            // rig fills a missing result in with this text, which would hide the fault.
            if message["content"]
                .to_string()
                .contains("No result provided")
            {
                return false;
            }
        } else if unanswered.is_empty() {
            unanswered.extend(
                message["tool_calls"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(|call| &call["id"]),
            );
        } else {
            return false;
        }
    }
    unanswered.is_empty()
}
