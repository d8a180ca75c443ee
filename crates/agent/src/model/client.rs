//! One streamed reply from any provider, with retries.

use std::time::Duration;

use futures::StreamExt;
use rig_core::ProviderError;
use rig_core::completion::{
    CacheRetention, CompletionRequest, CompletionResponse, Media, OnUnsupported, Place,
    ToolDefinition,
};
use rig_core::message::{Message, StopReason, ToolName, UserContent, turn_delivered_no_answer};
use rig_core::streaming::{Item, StreamEvent};
use serde_json::json;
use store::Clock;
use tracing::instrument::WithSubscriber;
use tracing::{Dispatch, Instrument, Span};

use crate::model::choice::{ApiKey, Selection, ServerSettings};
use crate::model::complaint::error_inside;
use crate::model::connection::{Connection, Endpoint};
use crate::model::failure::{Failure, FailureKind};
use crate::model::limits::Limits;
use crate::model::provider::Provider;
use crate::model::thinking::{answer_in, without_thinking};
use crate::thread::event::{Reply, Usage};
use crate::tool::spec::ToolSpec;

const MAX_ATTEMPTS: u32 = 4;
/// A longer `Retry-After` is shown to the user instead of waited for.
const MAX_RETRY_WAIT: Duration = Duration::from_secs(30);
/// Ends a server that ignores the limit on tokens.
const MAX_REPLY_BYTES: usize = 512 << 10;

pub struct Model {
    endpoint: Endpoint,
    connection: Connection,
    limits: Limits,
    patience: Duration,
    backoff: Duration,
    clock: Clock,
}

impl Model {
    pub async fn connect(
        selection: &Selection,
        http: &reqwest::Client,
        server: &ServerSettings,
        clock: Clock,
    ) -> Result<Self, Failure> {
        let endpoint = endpoint(selection)?;
        let limits = Limits::find(&endpoint, selection.context_tokens, http).await;
        Ok(Self {
            connection: Connection::new(&endpoint, http),
            endpoint,
            limits,
            patience: server.patience,
            backoff: server.backoff,
            clock,
        })
    }

    pub fn name(&self) -> &str {
        &self.endpoint.model
    }

    /// The context window, in tokens.
    pub fn window(&self) -> usize {
        self.limits.window
    }

    /// How many tokens a request can hold.
    pub fn input_budget(&self) -> usize {
        self.limits.window - self.limits.reserved_tokens
    }

    /// How long a reply can be, after a request of about this many tokens.
    pub fn output_cap(&self, input_tokens: usize) -> usize {
        self.limits.output_cap(input_tokens)
    }

    pub fn too_long(&self) -> Failure {
        Failure::too_long(&self.endpoint)
    }

    /// rig, and Ollama itself, would swap a document that the model cannot read for a placeholder.
    pub fn reads(&self, document: &UserContent) -> bool {
        let wire = &self.connection.wire;
        match document {
            UserContent::Image(image) => {
                let can_be_sent = wire.accepts(self.name()).user_images
                    && wire.encodes(self.name(), Media::Image(image, Place::User));
                can_be_sent && self.limits.reads_images
            }
            UserContent::Document(pdf) => {
                let can_be_sent = wire.encodes(self.name(), Media::Document(pdf));
                can_be_sent && self.limits.reads_pdfs
            }
            _ => false,
        }
    }

    /// `show` gets the text as it arrives. Once it has had any, a failure is not retried.
    /// A reply that reached `output_cap` comes back as partial, since it was paid for.
    pub async fn reply(
        &self,
        messages: Vec<Message>,
        tools: &[ToolSpec],
        output_cap: usize,
        show: impl Fn(&str) + Sync,
    ) -> Result<Reply, Failure> {
        let request = self.request(messages, tools);
        let capped_at = |tokens: usize| request.clone().max_tokens(tokens as u64);
        let lowest_cap = self.limits.reserved_tokens;
        match self.ask_with_retries(capped_at(output_cap), &show).await {
            // Providers count the cap against the window, the rate limit or the credit.
            Err(failure) if failure.lower_cap_may_help && output_cap > lowest_cap => {
                self.ask_with_retries(capped_at(lowest_cap), &show).await
            }
            outcome => outcome,
        }
    }

    async fn ask_with_retries(
        &self,
        mut request: CompletionRequest,
        show: &(impl Fn(&str) + Sync),
    ) -> Result<Reply, Failure> {
        let mut attempt = 1;
        loop {
            let failure = match self.attempt(attempt, request.clone(), show).await {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            match self.pause_before_retry(&failure, attempt) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => return Err(failure),
            }
            // A last resort: the cap may be what the rate limit has no room for.
            if failure.status == Some(429) && attempt + 1 == MAX_ATTEMPTS {
                request = request.max_tokens(self.limits.reserved_tokens as u64);
            }
            attempt += 1;
        }
    }

    /// `None` if there is to be no retry.
    fn pause_before_retry(&self, failure: &Failure, attempt: u32) -> Option<Duration> {
        let FailureKind::Passing { retry_after } = failure.kind else {
            return None;
        };
        if attempt >= MAX_ATTEMPTS {
            return None;
        }
        if let Some(asked_for) = retry_after {
            return (asked_for <= MAX_RETRY_WAIT).then_some(asked_for);
        }
        let doubled = self.backoff * 2_u32.pow(attempt - 1);
        // A quarter either way, so that runs that failed together do not retry together.
        let jitter = 0.75 + fastrand::f64() / 2.0;
        Some(doubled.mul_f64(jitter))
    }

    async fn attempt(
        &self,
        attempt: u32,
        request: CompletionRequest,
        show: &(impl Fn(&str) + Sync),
    ) -> Result<Reply, Failure> {
        let span = self.span();
        let mut shown_bytes = 0;
        let streamed = self
            .stream(request, show, &mut shown_bytes)
            // rig logs whole requests, and providers' errors, which can quote the key.
            .with_subscriber(Dispatch::none())
            .instrument(span.clone())
            .await;
        match streamed.and_then(|response| self.reply_in(response)) {
            Ok(reply) => {
                span.record("gen_ai.usage.input_tokens", reply.usage.input);
                span.record("gen_ai.usage.output_tokens", reply.usage.output);
                span.record("gen_ai.usage.cache_read.input_tokens", reply.usage.cached);
                Ok(reply)
            }
            Err(failure) => {
                span.record("error.type", tracing::field::debug(failure.kind));
                let status = failure.status;
                tracing::warn!(parent: &span, attempt, status, "a model call failed");
                if shown_bytes > 0 {
                    return Err(Failure::lasting(failure.message));
                }
                Err(failure)
            }
        }
    }

    fn span(&self) -> Span {
        let facts = self.endpoint.provider.facts();
        tracing::info_span!(
            "chat",
            gen_ai.operation.name = "chat",
            gen_ai.provider.name = facts.vendor.unwrap_or(facts.id),
            gen_ai.request.model = self.name(),
            gen_ai.usage.input_tokens = tracing::field::Empty,
            gen_ai.usage.output_tokens = tracing::field::Empty,
            gen_ai.usage.cache_read.input_tokens = tracing::field::Empty,
            "error.type" = tracing::field::Empty,
        )
    }

    fn request(&self, messages: Vec<Message>, tools: &[ToolSpec]) -> CompletionRequest {
        let tools = tools.iter().filter_map(|tool| {
            let name = ToolName::new(&tool.name).ok()?;
            Some(ToolDefinition::new(
                name,
                &tool.description,
                tool.parameters.clone(),
            ))
        });
        let request = CompletionRequest::from(messages)
            .tools(tools.collect())
            .on_unsupported(OnUnsupported::Ignore);
        match self.endpoint.provider {
            // OpenAI would otherwise keep the conversation.
            Provider::OpenAi => request.additional_params(json!({ "store": false })),
            // Ollama would otherwise drop the start of a long prompt without a word.
            Provider::Ollama => request.additional_params(json!({ "num_ctx": self.window() })),
            Provider::OpenRouter => request.cache(CacheRetention::Short),
            Provider::Compatible => request.accept_unknown_finish_reasons(true),
            Provider::Anthropic | Provider::Gemini | Provider::Offline => request,
        }
    }

    async fn stream(
        &self,
        request: CompletionRequest,
        show: &impl Fn(&str),
        shown_bytes: &mut usize,
    ) -> Result<CompletionResponse, Failure> {
        let explain =
            |error: ProviderError| Failure::explain(&self.endpoint, &error, self.clock.now());
        let mut stream = self.connection.client.stream(request).map_err(explain)?;
        let mut text = String::new();
        let mut received_bytes = 0;
        loop {
            let Ok(next) = tokio::time::timeout(self.patience, stream.next()).await else {
                return Err(Failure::silent(&self.endpoint, self.patience));
            };
            let Some(item) = next else {
                break;
            };
            match item.map_err(explain)? {
                Item::Event(StreamEvent::Text { text: more, .. }) => {
                    received_bytes += more.len();
                    text += &more;
                    let visible = without_thinking(&text);
                    if visible.len() > *shown_bytes {
                        show(&visible[*shown_bytes..]);
                        *shown_bytes = visible.len();
                    }
                }
                Item::Event(
                    StreamEvent::Reasoning { text: more, .. }
                    | StreamEvent::Arguments { json: more, .. },
                ) => received_bytes += more.len(),
                _ => {}
            }
            if received_bytes > MAX_REPLY_BYTES {
                return Err(Failure::cut_off());
            }
        }
        let response = stream.finish().await.map_err(explain)?;
        match error_inside(&response) {
            Some(error) => Err(explain(error)),
            None => Ok(response),
        }
    }

    /// A response that is a refusal, or says nothing, is a failure.
    fn reply_in(&self, response: CompletionResponse) -> Result<Reply, Failure> {
        if let StopReason::Error(reason) | StopReason::Aborted(reason) = response.stop() {
            return Err(Failure::refused(&self.endpoint, &reason));
        }
        let usage = Usage {
            input: response.usage.input_tokens.unwrap_or(0),
            cached: response.usage.cached_input_tokens.unwrap_or(0),
            output: response.usage.output_tokens.unwrap_or(0),
            cost: response.usage.cost.map(|cost| cost.total),
        };
        // Only its text is kept. A call that was cut off would be cut off again if asked for.
        if response.stop() == StopReason::Length {
            let mut reply = Reply::saying(response.text());
            reply.partial = true;
            reply.usage = usage;
            return Ok(reply);
        }

        let has_calls = response.tool_calls().next().is_some();
        let only_thinks = !has_calls && answer_in(&response.text()).is_empty();
        if only_thinks || turn_delivered_no_answer(&response.choice) {
            return Err(Failure::empty(&self.endpoint));
        }
        let Some(Message::Assistant(message)) = response.message() else {
            return Err(Failure::empty(&self.endpoint));
        };
        Ok(Reply::new(message, usage))
    }
}

/// Fails, with what to do about it, if a setting that the provider needs is missing.
fn endpoint(selection: &Selection) -> Result<Endpoint, Failure> {
    let provider = selection.chosen.provider;
    let missing = |what: &str| {
        let label = provider.facts().label;
        Failure::lasting(format!("{label} needs {what}. Add it in Settings."))
    };
    let key = match &selection.key {
        ApiKey::Present(key) => Some(key.clone()),
        ApiKey::Missing if provider.needs_key() => return Err(missing("an API key")),
        ApiKey::Missing => None,
        ApiKey::Unreadable => {
            return Err(Failure::lasting(
                "The stored API key cannot be read, because the server's secret key has changed. \
                 Enter it again in Settings.",
            ));
        }
    };
    let Some(base_url) = &selection.base_url else {
        return Err(missing("a base URL"));
    };
    Ok(Endpoint {
        provider,
        // A server that hosts one model takes any name.
        model: selection.model.clone().unwrap_or_else(|| "default".into()),
        base_url: base_url.trim_end_matches('/').to_owned(),
        host: selection.host().unwrap_or_default(),
        key,
    })
}
