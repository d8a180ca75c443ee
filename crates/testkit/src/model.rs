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
    endless_tail: Option<Bytes>,
}

/// Streams `text` a word at a time.
pub fn says(text: &str) -> Reply {
    let words = text.split_inclusive(' ');
    Reply::streaming(words.map(|word| json!({ "content": word })), "stop")
}

pub fn calls(name: &str, arguments: Value) -> Reply {
    calls_all([(name, arguments)])
}

/// Parallel calls. Arguments given as a JSON string are sent as written, valid or not.
pub fn calls_all<'a>(calls: impl IntoIterator<Item = (&'a str, Value)>) -> Reply {
    let mut deltas = Vec::new();
    for (index, (name, arguments)) in calls.into_iter().enumerate() {
        let arguments = match arguments {
            Value::String(as_written) => as_written,
            json => json.to_string(),
        };
        let call = json!({
            "index": index,
            "id": format!("call_{}", store::random_id::<4>()),
            "type": "function",
            "function": { "name": name, "arguments": arguments },
        });
        deltas.push(json!({ "tool_calls": [call] }));
    }
    Reply::streaming(deltas, "tool_calls")
}

fn completion_chunk(delta: Value, finish_reason: Option<&str>) -> Value {
    json!({
        "id": "c",
        "object": "chat.completion.chunk",
        "model": "scripted",
        "choices": [{ "index": 0, "delta": delta, "finish_reason": finish_reason }],
    })
}

impl Reply {
    fn streaming(deltas: impl IntoIterator<Item = Value>, finish_reason: &str) -> Self {
        let mut chunks = Vec::new();
        for delta in deltas {
            chunks.push(format!("data: {}\n\n", completion_chunk(delta, None)));
        }
        let mut last = completion_chunk(json!({}), Some(finish_reason));
        last["usage"] = json!({
            "prompt_tokens": 100,
            "completion_tokens": 10,
            "total_tokens": 110,
            "prompt_tokens_details": { "cached_tokens": 40 },
        });
        // The whole ending is one chunk, so that `cut_off` removes all of it.
        chunks.push(format!("data: {last}\n\ndata: [DONE]\n\n"));
        let chunks = chunks.into_iter().map(String::into_bytes);
        Self::raw(200, "text/event-stream", chunks)
    }

    /// An error in OpenAI's shape.
    pub fn error(status: u16, code: &str, message: &str) -> Self {
        let body = json!({ "error": { "message": message, "type": code, "code": code } });
        Self::raw(status, "application/json", [body.to_string().into_bytes()])
    }

    pub fn raw(status: u16, content_type: &str, chunks: impl IntoIterator<Item = Vec<u8>>) -> Self {
        Self {
            status,
            headers: vec![("content-type", content_type.to_owned())],
            chunks: chunks.into_iter().map(Bytes::from).collect(),
            ..Self::default()
        }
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

    /// Follows the body with `chunk`, again and again, until the client hangs up.
    pub fn then_for_ever(self, chunk: Vec<u8>) -> Self {
        Self {
            endless_tail: Some(chunk.into()),
            ..self
        }
    }

    fn into_response(self) -> Response {
        let pause = self.pause;
        let tail = self.endless_tail.into_iter().cycle();
        let chunks =
            stream::iter(self.chunks.into_iter().chain(tail)).then(move |chunk| async move {
                if !pause.is_zero() {
                    tokio::time::sleep(pause).await;
                }
                Ok::<_, Infallible>(chunk)
            });
        let body = if self.hangs {
            Body::from_stream(chunks.chain(stream::pending()))
        } else {
            Body::from_stream(chunks)
        };
        let mut response = Response::builder().status(self.status);
        for (name, value) in self.headers {
            response = response.header(name, value);
        }
        response.body(body).unwrap()
    }
}

type Responder = Box<dyn Fn(&Value) -> Reply + Send + Sync>;

#[derive(Default)]
struct Script {
    queued: Mutex<VecDeque<Reply>>,
    /// Asked once the queue is empty.
    responder: Option<Responder>,
    ollama_facts: Mutex<Value>,
    received: Mutex<Vec<Request>>,
}

struct Request {
    headers: HeaderMap,
    /// Kept unparsed, which takes far less memory in a long run.
    body: Bytes,
}

impl Script {
    fn reply_to(&self, request: &Value) -> Reply {
        if !calls_and_results_pair_up(request) {
            let message = "Tool calls and results do not pair up.";
            return Reply::error(400, "unpaired_tool_call", message);
        }
        if let Some(reply) = self.queued.lock().unwrap().pop_front() {
            return reply;
        }
        match &self.responder {
            Some(respond) => respond(request),
            None => Reply::error(400, "script_ended", "The script has no more replies."),
        }
    }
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
        let listener = listener.tap_io(|socket| {
            // Without it, small chunks wait for each other. A socket that has closed needs none.
            let _ = socket.set_nodelay(true);
        });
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
        *self.script.ollama_facts.lock().unwrap() = facts;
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
        let received = self.script.received.lock().unwrap();
        received
            .iter()
            .map(|request| parse(&request.body))
            .collect()
    }

    pub fn last_request(&self) -> Value {
        let received = self.script.received.lock().unwrap();
        parse(&received.last().expect("the model was called").body)
    }

    /// The headers of each request so far.
    pub fn headers(&self) -> Vec<HeaderMap> {
        let received = self.script.received.lock().unwrap();
        received
            .iter()
            .map(|request| request.headers.clone())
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
    script.ollama_facts.lock().unwrap().to_string()
}

async fn answer(State(script): State<Arc<Script>>, headers: HeaderMap, body: Bytes) -> Response {
    let request = parse(&body);
    script
        .received
        .lock()
        .unwrap()
        .push(Request { headers, body });
    script.reply_to(&request).into_response()
}

/// Whether each call has one result, and gets it before any other message.
fn calls_and_results_pair_up(request: &Value) -> bool {
    let mut open_calls: Vec<&Value> = Vec::new();
    for message in items(&request["messages"]) {
        if message["role"] != "tool" {
            if !open_calls.is_empty() {
                return false;
            }
            open_calls.extend(items(&message["tool_calls"]).iter().map(|call| &call["id"]));
            continue;
        }
        // rig fills a missing result in with this text, which would hide the fault.
        let is_filled_in = message["content"]
            .to_string()
            .contains("No result provided");
        let call = open_calls
            .iter()
            .position(|id| **id == message["tool_call_id"]);
        match call {
            Some(call) if !is_filled_in => open_calls.remove(call),
            _ => return false,
        };
    }
    open_calls.is_empty()
}

/// Empty if it is not an array.
fn items(array: &Value) -> &[Value] {
    array.as_array().map(Vec::as_slice).unwrap_or_default()
}
