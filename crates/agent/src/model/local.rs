//! Finding the model servers that run beside this one, and what models they have.

use std::time::Duration;

use futures::future::join_all;
use reqwest::{Client, RequestBuilder, StatusCode};
use serde_json::{Value, json};

use crate::model::choice::Choice;
use crate::model::provider::Provider;
use crate::model::transport::start_of_body;

const TIMEOUT: Duration = Duration::from_secs(3);
const MAX_BYTES: usize = 4 << 20;
const MAX_MODELS: usize = 50;

/// What is at one address.
pub struct LocalServer {
    pub address: String,
    pub found: Found,
}

pub enum Found {
    Nothing,
    /// It lists nothing without a key, and none is ever sent.
    WantsKey,
    Models {
        product: &'static str,
        models: Vec<LocalModel>,
    },
}

pub struct LocalModel {
    /// What to save in order to use it.
    pub choice: Choice,
    /// True unless its server says otherwise.
    pub calls_tools: bool,
    /// Ollama passes its requests on to another host.
    pub is_remote: bool,
}

impl LocalModel {
    /// `None` if it could not be saved.
    fn new(provider: Provider, base_url: String, name: &Value) -> Option<Self> {
        let choice = Choice {
            provider,
            model: Some(name.as_str()?.into()),
            base_url: Some(base_url),
            context_tokens: None,
        };
        choice.check().ok()?;
        Some(Self {
            choice,
            calls_tools: true,
            is_remote: false,
        })
    }
}

pub(super) async fn look_at(address: &str, http: &Client) -> LocalServer {
    let probe = Probe { address, http };
    let (ollama, lm_studio, compatible) = tokio::join!(
        probe.get("/api/tags"),
        probe.get("/api/v1/models"),
        probe.get("/v1/models")
    );
    // LM Studio answers an unknown path with a success, so only the body says what this is.
    // llama.cpp imitates Ollama's list, but adds OpenAI's `data` to it.
    let (product, mut models) = if let Some(listed) = ollama.list("models")
        && ollama.list("data").is_none()
    {
        let models = join_all(listed.map(|model| probe.ollama_model(model))).await;
        ("Ollama", models.into_iter().flatten().collect())
    } else if let Some(listed) = lm_studio.list("models") {
        let models = listed.filter_map(|model| probe.lm_studio_model(model));
        ("LM Studio", models.collect())
    } else if let Some(listed) = compatible.list("data") {
        let models = listed.filter_map(|model| probe.compatible_model(&model["id"]));
        ("An OpenAI-compatible server", Vec::from_iter(models))
    } else if compatible.wants_key {
        return probe.result(Found::WantsKey);
    } else {
        return probe.result(Found::Nothing);
    };
    models.sort_by_key(|model| (model.is_remote, !model.calls_tools));
    probe.result(Found::Models { product, models })
}

struct Probe<'a> {
    address: &'a str,
    http: &'a Client,
}

impl Probe<'_> {
    fn result(&self, found: Found) -> LocalServer {
        LocalServer {
            address: self.address.into(),
            found,
        }
    }

    async fn get(&self, path: &str) -> Answer {
        Answer::to(self.http.get(format!("{}{path}", self.address))).await
    }

    /// `None` for one that cannot chat, such as an embedding model.
    async fn ollama_model(&self, listed: &Value) -> Option<LocalModel> {
        let mut model = LocalModel::new(Provider::Ollama, self.address.into(), &listed["name"])?;
        model.is_remote = listed["remote_host"].is_string();
        let request = self.http.post(format!("{}/api/show", self.address));
        let shown = Answer::to(request.json(&json!({ "model": listed["name"] }))).await;
        // Older versions do not say.
        let Some(capabilities) = shown.body["capabilities"].as_array() else {
            return Some(model);
        };
        model.calls_tools = capabilities.contains(&json!("tools"));
        capabilities.contains(&json!("completion")).then_some(model)
    }

    fn lm_studio_model(&self, listed: &Value) -> Option<LocalModel> {
        let mut model = self.compatible_model(&listed["key"])?;
        model.calls_tools = listed["capabilities"]["trained_for_tool_use"] != false;
        // The window is fixed when LM Studio loads the model, and no request can widen it.
        let window = listed["loaded_instances"][0]["config"]["context_length"].as_u64();
        model.choice.context_tokens = window.map(|tokens| tokens as usize);
        (listed["type"] == "llm").then_some(model)
    }

    fn compatible_model(&self, name: &Value) -> Option<LocalModel> {
        LocalModel::new(Provider::Compatible, format!("{}/v1", self.address), name)
    }
}

/// Empty if there was none, or it was not JSON.
#[derive(Default)]
struct Answer {
    body: Value,
    wants_key: bool,
}

impl Answer {
    async fn to(request: RequestBuilder) -> Self {
        let Ok(response) = request.timeout(TIMEOUT).send().await else {
            return Self::default();
        };
        let wants_key = response.status() == StatusCode::UNAUTHORIZED;
        let bytes = start_of_body(response, MAX_BYTES).await;
        Self {
            body: serde_json::from_slice(&bytes).unwrap_or_default(),
            wants_key,
        }
    }

    fn list(&self, field: &str) -> Option<impl Iterator<Item = &Value> + use<'_>> {
        Some(self.body[field].as_array()?.iter().take(MAX_MODELS))
    }
}
