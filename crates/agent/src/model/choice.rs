//! The settings that say which model to use: the server's, a user's, and the two combined.

use std::collections::HashMap;
use std::time::Duration;

use reqwest::Url;

use crate::model::SecretKey;
use crate::model::provider::Provider;

const MIN_CONTEXT_TOKENS: usize = 4000;
const MAX_CONTEXT_TOKENS: usize = 100_000_000;
const MAX_MODEL_NAME_BYTES: usize = 200;

/// A provider, and whatever is set apart from its defaults.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Choice {
    pub provider: Provider,
    pub model: Option<String>,
    pub base_url: Option<String>,
    pub context_tokens: Option<usize>,
}

impl Choice {
    pub fn check(&self) -> Result<(), String> {
        if let Some(url) = &self.base_url
            && !is_plain_web_address(url)
        {
            return Err("The base URL must look like http://localhost:8080/v1.".into());
        }
        if let Some(model) = &self.model
            && (model.len() > MAX_MODEL_NAME_BYTES || model.contains(char::is_control))
        {
            return Err("That is not the name of a model.".into());
        }
        if let Some(tokens) = self.context_tokens
            && !(MIN_CONTEXT_TOKENS..=MAX_CONTEXT_TOKENS).contains(&tokens)
        {
            return Err(format!(
                "The context window must be a number of tokens, at least {MIN_CONTEXT_TOKENS}."
            ));
        }
        Ok(())
    }
}

fn is_plain_web_address(text: &str) -> bool {
    let Ok(url) = Url::parse(text) else {
        return false;
    };
    matches!(url.scheme(), "http" | "https") && url.has_host() && url.query().is_none()
}

#[derive(Clone)]
pub struct ServerSettings {
    /// For users who have not chosen.
    pub choice: Choice,
    /// Each is used only once its provider is chosen, and never with a user's base URL.
    pub keys: HashMap<Provider, String>,
    pub secret: SecretKey,
    /// Where to look for local model servers when the owner asks. With none, nothing is looked at.
    pub local_addresses: Vec<String>,
    /// How long a model may stay silent.
    pub patience: Duration,
    /// The first pause before a retry; it doubles.
    pub backoff: Duration,
}

impl ServerSettings {
    pub fn new(choice: Choice, secret: SecretKey) -> Self {
        Self {
            choice,
            keys: HashMap::new(),
            secret,
            local_addresses: Vec::new(),
            patience: Duration::from_secs(300),
            backoff: Duration::from_millis(500),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeySource {
    Own,
    Server,
}

/// What is in force for one user, defaults filled in.
#[derive(Clone)]
pub struct Selection {
    /// What the user saved, or just the server's provider if they saved nothing.
    pub chosen: Choice,
    pub model: Option<String>,
    pub base_url: Option<String>,
    pub(super) context_tokens: Option<usize>,
    pub(super) key: ApiKey,
}

#[derive(Clone)]
pub(super) enum ApiKey {
    Present(String),
    Missing,
    /// The user's key was stored under another secret key.
    Unreadable,
}

impl Selection {
    /// The host that receives the conversation, with its port.
    pub fn host(&self) -> Option<String> {
        let url = Url::parse(self.base_url.as_deref()?).ok()?;
        let host = url.host_str()?;
        match url.port() {
            Some(port) => Some(format!("{host}:{port}")),
            None => Some(host.to_owned()),
        }
    }
}
