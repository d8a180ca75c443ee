//! How much a model can read and write, and of which kinds.

use std::time::Duration;

use rig_core::catalog::{Catalog, ModelSpec};
use rig_core::providers::registry::ProviderId;
use serde_json::{Value, json};

use crate::model::connection::Endpoint;
use crate::model::provider::Provider;

const MAX_OUTPUT_TOKENS: usize = 16_000;
/// For a model that rig does not list.
const DEFAULT_OUTPUT_TOKENS: usize = 8000;
const DEFAULT_WINDOW: usize = 128_000;
/// Smaller, because Ollama allocates memory for the whole window.
const DEFAULT_OLLAMA_WINDOW: usize = 16_384;
const OLLAMA_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Limits {
    /// The context window, in tokens.
    pub window: usize,
    /// The part of the window that is set aside for the reply.
    pub output_tokens: usize,
    /// These two are true unless the model is known to be unable.
    pub reads_images: bool,
    pub reads_pdfs: bool,
}

impl Limits {
    /// From the window that was set, rig's list of models, and what Ollama says of its own.
    pub async fn find(
        endpoint: &Endpoint,
        set_window: Option<usize>,
        http: &reqwest::Client,
    ) -> Self {
        let listed = listed_model(endpoint);
        let is_ollama = endpoint.provider == Provider::Ollama;
        let default_window = if is_ollama {
            DEFAULT_OLLAMA_WINDOW
        } else {
            DEFAULT_WINDOW
        };
        let listed_window = listed.and_then(|spec| spec.context_window);
        let mut window = set_window
            .or(listed_window.map(|tokens| tokens as usize))
            .unwrap_or(default_window);

        let mut reads_images = true;
        // If Ollama says nothing, the chat request will say why.
        if is_ollama && let Ok(shown) = ask_ollama(endpoint, http).await {
            // Ollama lowers `num_ctx` to the model's own limit, and then drops what does not fit.
            if let Some(own_limit) = ollama_window(&shown) {
                window = window.min(own_limit);
            }
            if let Some(capabilities) = shown["capabilities"].as_array() {
                reads_images = capabilities.contains(&json!("vision"));
            }
        }

        let listed_output = listed.and_then(|spec| spec.max_output_tokens);
        let output_tokens = listed_output.map_or(DEFAULT_OUTPUT_TOKENS, |tokens| tokens as usize);
        Self {
            window,
            output_tokens: output_tokens.min(MAX_OUTPUT_TOKENS).min(window / 5),
            reads_images,
            // rig's list leaves PDFs out for some models that read them as page images.
            reads_pdfs: listed.is_none_or(|spec| spec.input.pdf || spec.input.image),
        }
    }
}

fn listed_model(endpoint: &Endpoint) -> Option<&'static ModelSpec> {
    let vendor = ProviderId::catalog(endpoint.provider.facts().vendor?)?;
    Catalog::builtin().find(vendor, &endpoint.model)
}

async fn ask_ollama(endpoint: &Endpoint, http: &reqwest::Client) -> reqwest::Result<Value> {
    let response = http
        .post(format!("{}/api/show", endpoint.base_url))
        .timeout(OLLAMA_TIMEOUT)
        .json(&json!({ "model": endpoint.model }))
        .send()
        .await?;
    response.json().await
}

fn ollama_window(shown: &Value) -> Option<usize> {
    let info = &shown["model_info"];
    let family = info["general.architecture"].as_str()?;
    let tokens = info[format!("{family}.context_length")].as_u64()?;
    Some(tokens as usize)
}
