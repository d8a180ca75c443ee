//! How much a model can read and write, and of which kinds.

use std::time::Duration;

use rig_core::catalog::{Catalog, ModelSpec};
use rig_core::providers::registry::ProviderId;
use serde_json::{Value, json};

use crate::model::connection::Endpoint;
use crate::model::provider::Provider;
use crate::model::transport::start_of_body;

const MAX_RESERVED_TOKENS: usize = 16_000;
/// For a model that rig does not list.
const DEFAULT_OUTPUT_TOKENS: usize = 8000;
const DEFAULT_WINDOW: usize = 128_000;
/// Smaller, because Ollama allocates memory for the whole window.
const DEFAULT_OLLAMA_WINDOW: usize = 16_384;
const OLLAMA_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_OLLAMA_BYTES: usize = 4 << 20;

pub struct Limits {
    /// The context window, in tokens.
    pub window: usize,
    /// The part of the window that is always kept free for the reply.
    pub reserved_tokens: usize,
    /// The longest reply that the model can write.
    max_output_tokens: usize,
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
        let mut thinks_in_ollama = false;
        // If Ollama says nothing, the chat request will say why.
        if is_ollama && let Some(shown) = ask_ollama(endpoint, http).await {
            // Ollama lowers `num_ctx` to the model's own limit, and then drops what does not fit.
            if let Some(own_limit) = ollama_window(&shown) {
                window = window.min(own_limit);
            }
            if let Some(capabilities) = shown["capabilities"].as_array() {
                reads_images = capabilities.contains(&json!("vision"));
                thinks_in_ollama = capabilities.contains(&json!("thinking"));
            }
        }

        let listed_output = listed.and_then(|spec| spec.max_output_tokens);
        let mut max_output_tokens =
            listed_output.map_or(DEFAULT_OUTPUT_TOKENS, |tokens| tokens as usize);
        let mut share_of_window = window / 5;
        // Its thought and its answer come out of one allowance, in a window that is small.
        if thinks_in_ollama {
            max_output_tokens = window;
            share_of_window = window / 3;
        }
        Self {
            window,
            reserved_tokens: share_of_window
                .min(max_output_tokens)
                .min(MAX_RESERVED_TOKENS),
            max_output_tokens,
            reads_images,
            // rig's list leaves PDFs out for some models that read them as page images.
            reads_pdfs: listed.is_none_or(|spec| spec.input.pdf || spec.input.image),
        }
    }

    /// As long a reply as the model can write, in what the request leaves of the window.
    pub fn output_cap(&self, input_tokens: usize) -> usize {
        // The count is an estimate, so it gets a margin.
        let free_tokens = self.window.saturating_sub(input_tokens + input_tokens / 4);
        free_tokens.clamp(self.reserved_tokens, self.max_output_tokens)
    }
}

fn listed_model(endpoint: &Endpoint) -> Option<&'static ModelSpec> {
    let vendor = ProviderId::catalog(endpoint.provider.facts().vendor?)?;
    Catalog::builtin().find(vendor, &endpoint.model)
}

async fn ask_ollama(endpoint: &Endpoint, http: &reqwest::Client) -> Option<Value> {
    let response = http
        .post(format!("{}/api/show", endpoint.base_url))
        .timeout(OLLAMA_TIMEOUT)
        .json(&json!({ "model": endpoint.model }))
        .send()
        .await
        .ok()?;
    serde_json::from_slice(&start_of_body(response, MAX_OLLAMA_BYTES).await).ok()
}

fn ollama_window(shown: &Value) -> Option<usize> {
    let info = &shown["model_info"];
    let family = info["general.architecture"].as_str()?;
    let tokens = info[format!("{family}.context_length")].as_u64()?;
    Some(tokens as usize)
}
