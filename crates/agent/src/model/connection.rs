//! Where a model is, and rig's client for it.

use rig_core::DynModel;
use rig_core::completion::ReplayTarget;
use rig_core::operation::Completion;
use rig_core::providers::anthropic::AnthropicConfig;
use rig_core::providers::gemini::GeminiConfig;
use rig_core::providers::ollama::OllamaConfig;
use rig_core::providers::openai::OpenAIConfig;
use rig_core::providers::openai::wire::{Auth, Dialect, OPENROUTER, Quirks};

use crate::model::provider::Provider;
use crate::model::transport::Transport;

const COMPATIBLE: Dialect = Dialect::gateway("compatible", "", "BURSAR_API_KEY")
    .with_quirks(Quirks::openai().done_without_finish_reason());

pub struct Endpoint {
    pub provider: Provider,
    pub model: String,
    pub base_url: String,
    /// The part of the URL that messages name.
    pub host: String,
    pub key: Option<String>,
}

pub struct Connection {
    pub client: DynModel<Completion>,
    /// Knows which kinds of content the provider's format can carry.
    pub wire: Box<dyn ReplayTarget + Send>,
}

/// A macro, because rig has a type for each provider.
macro_rules! connection {
    ($model:ident) => {
        Connection {
            wire: Box::new($model.wire.clone()),
            client: $model.erase(),
        }
    };
}

impl Connection {
    pub fn new(endpoint: &Endpoint, http: &reqwest::Client) -> Self {
        let key = endpoint.key.clone().unwrap_or_default();
        let url = endpoint.base_url.clone();
        let name = &endpoint.model;
        let http = Transport(http.clone());
        match endpoint.provider {
            Provider::Anthropic => {
                let config = AnthropicConfig::new(key).with_base_url(url);
                let mut model = config.connect(http).completion(name);
                model.wire = model.wire.with_prompt_caching();
                connection!(model)
            }
            Provider::OpenAi => {
                let config = OpenAIConfig::new(key).with_base_url(url);
                let model = config.connect(http).responses(name);
                connection!(model)
            }
            Provider::Gemini => {
                let config = GeminiConfig::new(key).with_base_url(url);
                let model = config.connect(http).completion(name);
                connection!(model)
            }
            Provider::Ollama => {
                let config = OllamaConfig::new().with_base_url(url);
                let model = config.connect(http).native_completion(name);
                connection!(model)
            }
            Provider::OpenRouter => {
                let config = OpenAIConfig::with_key(&OPENROUTER, key).with_base_url(url);
                let model = config.connect(http).chat(name);
                connection!(model)
            }
            // `Offline` is never connected to.
            Provider::Compatible | Provider::Offline => {
                let config = OpenAIConfig::with_key(&COMPATIBLE, key)
                    .with_auth(Auth::OptionalBearer)
                    .with_base_url(url);
                let model = config.connect(http).chat(name);
                connection!(model)
            }
        }
    }
}
