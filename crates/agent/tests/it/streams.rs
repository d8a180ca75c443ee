//! Small invented streams in each provider's own format.

use agent::model::Provider::{self, Anthropic, Gemini, Ollama, OpenAi, OpenRouter};
use serde_json::{Value, json};
use testkit::Reply;

pub const ALL: [Provider; 6] = [
    Anthropic,
    OpenAi,
    Gemini,
    OpenRouter,
    Ollama,
    Provider::Compatible,
];
/// Base64, as Gemini's must be.
pub const SIGNATURE: &str = "c2lnbmVkIGhlcmUh";

pub fn sse(events: impl IntoIterator<Item = Value>) -> Reply {
    let frames = events
        .into_iter()
        .map(|event| match event["type"].as_str() {
            Some(name) => format!("event: {name}\ndata: {event}\n\n"),
            None => format!("data: {event}\n\n"),
        });
    Reply::raw(200, "text/event-stream", frames.map(String::into_bytes))
}

pub fn anthropic_start() -> Value {
    let usage = json!({ "input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 1 });
    let message = json!({
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": [],
        "usage": usage,
    });
    json!({ "type": "message_start", "message": message })
}

/// Each block is its opening and its deltas.
pub fn anthropic(blocks: Vec<(Value, Vec<Value>)>, stop: &str) -> Reply {
    let mut events = vec![anthropic_start()];
    for (index, (block, deltas)) in blocks.into_iter().enumerate() {
        events
            .push(json!({ "type": "content_block_start", "index": index, "content_block": block }));
        for delta in deltas {
            events.push(json!({ "type": "content_block_delta", "index": index, "delta": delta }));
        }
        events.push(json!({ "type": "content_block_stop", "index": index }));
    }
    events.push(json!({
        "type": "message_delta",
        "delta": { "stop_reason": stop },
        "usage": { "output_tokens": 10 },
    }));
    events.push(json!({ "type": "message_stop" }));
    sse(events)
}

pub fn responses(items: &[Value]) -> Reply {
    let mut events = Vec::new();
    for (index, item) in items.iter().enumerate() {
        for name in ["response.output_item.added", "response.output_item.done"] {
            events.push(json!({ "type": name, "output_index": index, "item": item }));
        }
    }
    let usage = json!({
        "input_tokens": 100,
        "input_tokens_details": { "cached_tokens": 40 },
        "output_tokens": 10,
        "total_tokens": 110,
    });
    let response = json!({
        "id": "resp_1",
        "object": "response",
        "status": "completed",
        "output": items,
        "usage": usage,
    });
    events.push(json!({ "type": "response.completed", "response": response }));
    sse(events)
}

fn gemini(parts: Value) -> Reply {
    let usage = json!({
        "promptTokenCount": 100,
        "cachedContentTokenCount": 40,
        "candidatesTokenCount": 10,
        "totalTokenCount": 110,
    });
    let candidate =
        json!({ "content": { "role": "model", "parts": parts }, "finishReason": "STOP" });
    sse([json!({ "candidates": [candidate], "usageMetadata": usage })])
}

fn ollama(message: Value) -> Reply {
    let end = json!({
        "model": "m",
        "message": { "role": "assistant", "content": "" },
        "done": true,
        "done_reason": "stop",
        "prompt_eval_count": 100,
        "eval_count": 10,
    });
    let lines = [
        json!({ "model": "m", "message": message, "done": false }),
        end,
    ];
    Reply::raw(
        200,
        "application/x-ndjson",
        lines.map(|line| format!("{line}\n").into_bytes()),
    )
}

pub fn chat(deltas: &[Value], finish: &str) -> Reply {
    let chunk = |delta: &Value, finish: Option<&str>| {
        let choice = json!({ "index": 0, "delta": delta, "finish_reason": finish });
        json!({ "id": "c", "choices": [choice] })
    };
    let mut chunks: Vec<Value> = deltas.iter().map(|delta| chunk(delta, None)).collect();
    chunks.push(chunk(&json!({}), Some(finish)));
    sse(chunks)
}

pub fn chat_call(index: usize, id: &str, tool: &str, arguments: &str) -> Value {
    let function = json!({ "name": tool, "arguments": arguments });
    json!({
        "tool_calls": [{ "index": index, "id": id, "type": "function", "function": function }],
    })
}

/// Uses 100 tokens in, 40 of them cached, and 10 out.
pub fn answer(provider: Provider, text: &str) -> Reply {
    match provider {
        Anthropic => {
            let deltas = vec![json!({ "type": "text_delta", "text": text })];
            anthropic(
                vec![(json!({ "type": "text", "text": "" }), deltas)],
                "end_turn",
            )
        }
        OpenAi => {
            let content = json!([{ "type": "output_text", "text": text, "annotations": [] }]);
            responses(&[json!({
                "type": "message",
                "id": "msg_1",
                "role": "assistant",
                "status": "completed",
                "content": content,
            })])
        }
        Gemini => gemini(json!([{ "text": text }])),
        Ollama => ollama(json!({ "role": "assistant", "content": text })),
        _ => testkit::says(text),
    }
}

/// Reasoning that holds [`SIGNATURE`], then a call.
pub fn signed_call(provider: Provider, tool: &str, arguments: Value) -> Reply {
    let id = format!("call_{}", store::random_id::<4>());
    let text = arguments.to_string();
    match provider {
        Anthropic => {
            let thinking = vec![
                json!({ "type": "thinking_delta", "thinking": "Let me see." }),
                json!({ "type": "signature_delta", "signature": SIGNATURE }),
            ];
            let call = json!({ "type": "tool_use", "id": id, "name": tool, "input": {} });
            let blocks = vec![
                (
                    json!({ "type": "thinking", "thinking": "", "signature": "" }),
                    thinking,
                ),
                (
                    call,
                    vec![json!({ "type": "input_json_delta", "partial_json": text })],
                ),
            ];
            anthropic(blocks, "tool_use")
        }
        OpenAi => responses(&[
            json!({
                "type": "reasoning",
                "id": "rs_1",
                "summary": [],
                "encrypted_content": SIGNATURE,
            }),
            json!({
                "type": "function_call",
                "id": "fc_1",
                "call_id": id,
                "name": tool,
                "arguments": text,
                "status": "completed",
            }),
        ]),
        Gemini => gemini(json!([
            { "text": "Let me see.", "thought": true },
            { "functionCall": { "name": tool, "args": arguments }, "thoughtSignature": SIGNATURE },
        ])),
        Ollama => {
            let call = json!({ "id": id, "function": { "name": tool, "arguments": arguments } });
            ollama(json!({
                "role": "assistant",
                "content": "",
                "thinking": SIGNATURE,
                "tool_calls": [call],
            }))
        }
        OpenRouter => {
            let detail = json!({
                "type": "reasoning.text",
                "format": "anthropic-claude-v1",
                "index": 0,
                "text": "Let me see.",
                "signature": SIGNATURE,
            });
            let reasoning = json!({ "reasoning": "Let me see.", "reasoning_details": [detail] });
            chat(&[reasoning, chat_call(0, &id, tool, &text)], "tool_calls")
        }
        _ => chat(
            &[
                json!({ "reasoning_content": SIGNATURE }),
                chat_call(0, &id, tool, &text),
            ],
            "tool_calls",
        ),
    }
}
