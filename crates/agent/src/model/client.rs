//! One streamed reply from any provider, with retries.

use std::time::Duration;

use futures::StreamExt;
use rig_core::catalog::{Catalog, ModelSpec};
use rig_core::completion::{
    CacheRetention, CompletionRequest, CompletionResponse, Media, OnUnsupported, Place,
    ReplayTarget, ToolDefinition,
};
use rig_core::message::{
    AssistantContent, Message, StopReason, ToolName, UserContent, turn_delivered_no_answer,
};
use rig_core::operation::Completion;
use rig_core::providers::anthropic::AnthropicConfig;
use rig_core::providers::gemini::GeminiConfig;
use rig_core::providers::ollama::OllamaConfig;
use rig_core::providers::openai::OpenAIConfig;
use rig_core::providers::openai::wire::{Auth, Dialect, OPENROUTER, Quirks};
use rig_core::providers::registry::ProviderId;
use rig_core::streaming::{Item, StreamEvent};
use rig_core::{DynModel, ProviderError};
use rig_reqwest::ReqwestClient;
use serde_json::{Value, json};
use tracing::instrument::WithSubscriber;
use tracing::{Dispatch, Instrument};

use super::{
    Failure, FailureKind, Provider, Selection, ServerSettings, answer_in, without_thinking,
};
use crate::{Reply, ToolSpec, Usage};

const ATTEMPTS: u32 = 4;
/// A longer `Retry-After` is shown to the user instead of waited for.
const MAX_RETRY_WAIT: Duration = Duration::from_secs(30);
const MAX_OUTPUT_TOKENS: usize = 16_000;
/// Ends a server that ignores the limit on tokens.
const MAX_REPLY_BYTES: usize = 512 << 10;
/// For models that rig does not list. Ollama allocates memory for the whole window.
const OLLAMA_WINDOW: usize = 16_384;
const UNKNOWN_WINDOW: usize = 128_000;

const COMPATIBLE: Dialect = Dialect::gateway("compatible", "", "BURSAR_API_KEY")
    .with_quirks(Quirks::openai().done_without_finish_reason());

pub(crate) struct Model {
    pub(super) provider: Provider,
    pub(super) name: String,
    pub(super) key: Option<String>,
    pub(super) host: String,
    /// The context window, in tokens.
    pub window: usize,
    lacks_vision: bool,
    listed: Option<&'static ModelSpec>,
    rig: DynModel<Completion>,
    wire: Box<dyn ReplayTarget + Send>,
    patience: Duration,
    backoff: Duration,
}

impl Model {
    pub(super) async fn connect(
        selection: &Selection,
        key: Option<String>,
        http: reqwest::Client,
        server: &ServerSettings,
    ) -> Result<Self, Failure> {
        let provider = selection.chosen.provider;
        let facts = provider.facts();
        let missing =
            |what| Failure::plain(format!("{} needs {what}. Add it in Settings.", facts.label));
        let base_url = selection
            .base_url
            .as_deref()
            .ok_or_else(|| missing("a base URL"))?
            .trim_end_matches('/')
            .to_owned();
        // A server that hosts one model takes any name.
        let name = selection.model.clone().unwrap_or_else(|| "default".into());
        if provider.needs_key() && key.is_none() {
            return Err(missing("an API key"));
        }

        let (secret, url, client) = (
            key.clone().unwrap_or_default(),
            base_url.clone(),
            ReqwestClient::from(http.clone()),
        );
        macro_rules! erased {
            ($model:expr) => {{
                let model = $model;
                (
                    Box::new(model.wire.clone()) as Box<dyn ReplayTarget + Send>,
                    model.erase(),
                )
            }};
        }
        let (wire, rig) = match provider {
            Provider::Anthropic => {
                let mut model = AnthropicConfig::new(secret)
                    .with_base_url(url)
                    .connect(client)
                    .completion(&name);
                model.wire = model.wire.with_prompt_caching();
                erased!(model)
            }
            Provider::OpenAi => erased!(
                OpenAIConfig::new(secret)
                    .with_base_url(url)
                    .connect(client)
                    .responses(&name)
            ),
            Provider::Gemini => erased!(
                GeminiConfig::new(secret)
                    .with_base_url(url)
                    .connect(client)
                    .completion(&name)
            ),
            Provider::Ollama => erased!(
                OllamaConfig::new()
                    .with_base_url(url)
                    .connect(client)
                    .native_completion(&name)
            ),
            Provider::OpenRouter => erased!(
                OpenAIConfig::with_key(&OPENROUTER, secret)
                    .with_base_url(url)
                    .connect(client)
                    .chat(&name)
            ),
            Provider::Compatible | Provider::Offline => {
                erased!(
                    OpenAIConfig::with_key(&COMPATIBLE, secret)
                        .with_auth(Auth::OptionalBearer)
                        .with_base_url(url)
                        .connect(client)
                        .chat(&name)
                )
            }
        };
        let listed = facts
            .vendor
            .and_then(ProviderId::catalog)
            .and_then(|vendor| Catalog::builtin().find(vendor, &name));
        let window = selection
            .context_tokens
            .or(listed.and_then(|spec| Some(spec.context_window? as usize)));
        let window = window.unwrap_or(if provider == Provider::Ollama {
            OLLAMA_WINDOW
        } else {
            UNKNOWN_WINDOW
        });
        let shown = match provider {
            Provider::Ollama => ollama_facts(&http, &base_url, &name)
                .await
                .unwrap_or_default(),
            _ => Value::Null,
        };
        // Ollama lowers `num_ctx` to the model's own limit, and then drops what does not fit.
        let family = shown["model_info"]["general.architecture"]
            .as_str()
            .unwrap_or_default();
        let limit = shown["model_info"][format!("{family}.context_length")].as_u64();
        let window = limit.map_or(window, |limit| window.min(limit as usize));
        let lacks_vision = shown["capabilities"]
            .as_array()
            .is_some_and(|all| !all.contains(&json!("vision")));
        let (host, patience, backoff) = (
            selection.host().unwrap_or_default(),
            server.patience,
            server.backoff,
        );
        Ok(Self {
            provider,
            name,
            key,
            host,
            window,
            lacks_vision,
            listed,
            rig,
            wire,
            patience,
            backoff,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    fn output_budget(&self) -> usize {
        let most = self
            .listed
            .and_then(|spec| spec.max_output_tokens)
            .map_or(MAX_OUTPUT_TOKENS / 2, |most| most as usize);
        most.min(MAX_OUTPUT_TOKENS).min(self.window / 5)
    }

    pub fn input_budget(&self) -> usize {
        self.window - self.output_budget()
    }

    /// rig, and Ollama itself, would swap a document that the model cannot read for a placeholder.
    pub fn reads(&self, document: &UserContent) -> bool {
        match document {
            UserContent::Image(image) => {
                self.wire.accepts(&self.name).user_images
                    && self
                        .wire
                        .encodes(&self.name, Media::Image(image, Place::User))
                    && !self.lacks_vision
            }
            UserContent::Document(pdf) => {
                // rig's list leaves PDFs out for some models that read them as page images.
                self.wire.encodes(&self.name, Media::Document(pdf))
                    && self
                        .listed
                        .is_none_or(|spec| spec.input.pdf || spec.input.image)
            }
            _ => false,
        }
    }

    /// `show` gets the text as it arrives. Once it has had any, a failure is not retried.
    /// An answer that reached the limit on tokens comes back as partial, since it was paid for.
    pub async fn reply(
        &self,
        messages: Vec<Message>,
        tools: &[ToolSpec],
        show: impl Fn(&str) + Sync,
    ) -> Result<Reply, Failure> {
        let request = self.request(messages, tools);
        let mut attempt = 1;
        loop {
            let span = tracing::info_span!(
                "chat",
                gen_ai.operation.name = "chat",
                gen_ai.provider.name = self
                    .provider
                    .facts()
                    .vendor
                    .unwrap_or(self.provider.facts().id),
                gen_ai.request.model = self.name,
                gen_ai.usage.input_tokens = tracing::field::Empty,
                gen_ai.usage.output_tokens = tracing::field::Empty,
                gen_ai.usage.cache_read.input_tokens = tracing::field::Empty,
                "error.type" = tracing::field::Empty,
            );
            let mut shown = 0;
            // rig logs whole requests, and providers' errors, which can quote the key.
            let unlogged = self
                .stream(request.clone(), &show, &mut shown)
                .with_subscriber(Dispatch::none());
            let streamed = unlogged.instrument(span.clone()).await;
            let mut failure = match streamed.and_then(|response| self.accept(response)) {
                Ok(reply) => {
                    span.record("gen_ai.usage.input_tokens", reply.usage.input);
                    span.record("gen_ai.usage.output_tokens", reply.usage.output);
                    span.record("gen_ai.usage.cache_read.input_tokens", reply.usage.cached);
                    return Ok(reply);
                }
                Err(failure) => failure,
            };
            span.record("error.type", tracing::field::debug(failure.kind));
            tracing::warn!(parent: &span, attempt, status = failure.status, "a model call failed");
            if shown > 0 {
                failure.kind = FailureKind::Lasting;
            }
            let backoff =
                (self.backoff * (1 << (attempt - 1))).mul_f64(0.75 + fastrand::f64() / 2.0);
            match failure.kind {
                FailureKind::Passing { retry_after }
                    if attempt < ATTEMPTS && retry_after <= Some(MAX_RETRY_WAIT) =>
                {
                    tokio::time::sleep(retry_after.unwrap_or(backoff)).await;
                }
                _ => return Err(failure),
            }
            attempt += 1;
        }
    }

    fn request(&self, messages: Vec<Message>, tools: &[ToolSpec]) -> CompletionRequest {
        let tools = tools.iter().filter_map(|tool| {
            Some(ToolDefinition::new(
                ToolName::new(&tool.name).ok()?,
                &tool.description,
                tool.parameters.clone(),
            ))
        });
        let request = CompletionRequest::from(messages)
            .tools(tools.collect())
            .max_tokens(self.output_budget() as u64)
            .on_unsupported(OnUnsupported::Ignore);
        match self.provider {
            // OpenAI would otherwise keep the conversation.
            Provider::OpenAi => request.additional_params(json!({ "store": false })),
            // Ollama would otherwise drop the start of a long prompt without a word.
            Provider::Ollama => request.additional_params(json!({ "num_ctx": self.window })),
            Provider::OpenRouter => request.cache(CacheRetention::Short),
            Provider::Compatible => request.accept_unknown_finish_reasons(true),
            _ => request,
        }
    }

    async fn stream(
        &self,
        request: CompletionRequest,
        show: &impl Fn(&str),
        shown: &mut usize,
    ) -> Result<CompletionResponse, Failure> {
        let explain = |error: ProviderError| Failure {
            status: error.report().http_status,
            ..self.explain(&error)
        };
        let mut stream = self.rig.stream(request).map_err(explain)?;
        let (mut text, mut bytes) = (String::new(), 0);
        while let Some(item) = tokio::time::timeout(self.patience, stream.next())
            .await
            .map_err(|_| self.silent(self.patience))?
        {
            match item.map_err(explain)? {
                Item::Event(StreamEvent::Text { text: more, .. }) => {
                    bytes += more.len();
                    text += &more;
                    let visible = without_thinking(&text);
                    if visible.len() > *shown {
                        show(&visible[*shown..]);
                        *shown = visible.len();
                    }
                }
                Item::Event(
                    StreamEvent::Reasoning { text: more, .. }
                    | StreamEvent::Arguments { json: more, .. },
                ) => bytes += more.len(),
                _ => {}
            }
            if bytes > MAX_REPLY_BYTES {
                return Err(Failure::cut_off());
            }
        }
        stream.finish().await.map_err(explain)
    }

    fn accept(&self, response: CompletionResponse) -> Result<Reply, Failure> {
        let usage = Usage {
            input: response.usage.input_tokens.unwrap_or(0),
            cached: response.usage.cached_input_tokens.unwrap_or(0),
            output: response.usage.output_tokens.unwrap_or(0),
            cost: response.usage.cost.map(|cost| cost.total),
        };
        let has_calls = response.tool_calls().next().is_some();
        match response.stop() {
            StopReason::Error(reason) | StopReason::Aborted(reason) => {
                return Err(self.refused(&reason));
            }
            StopReason::Length if !has_calls => {
                return Ok(Reply {
                    partial: true,
                    usage,
                    ..Reply::saying(response.text())
                });
            }
            _ => {}
        }
        let is_empty = turn_delivered_no_answer(&response.choice)
            || (!has_calls && answer_in(&response.text()).is_empty());
        let Some(Message::Assistant(mut message)) = response.message().filter(|_| !is_empty) else {
            return Err(self.empty());
        };
        // A call cut off before its first argument looks like a call that takes none.
        if matches!(response.stop(), StopReason::Length)
            && let Some(AssistantContent::ToolCall(call)) = message.content.last_mut()
            && call.function.arguments.is_empty()
        {
            call.function.invalid_arguments.get_or_insert_default();
        }
        Ok(Reply::new(message, usage))
    }
}

/// What Ollama says of one of its models. If it says nothing, the chat request will say why.
async fn ollama_facts(http: &reqwest::Client, base_url: &str, model: &str) -> Option<Value> {
    let show = http
        .post(format!("{base_url}/api/show"))
        .timeout(Duration::from_secs(10));
    show.json(&json!({ "model": model }))
        .send()
        .await
        .ok()?
        .json()
        .await
        .ok()
}
