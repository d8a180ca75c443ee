//! Which model a user talks to: their own choice, else the server's.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::time::Duration;

use futures::future::join_all;
use rig_core::message::Message;
use serde_json::json;
use store::{Store, User, UserId};

use crate::error::{Error, Result};
use crate::model::choice::{ApiKey, Choice, KeySource, Selection, ServerSettings};
use crate::model::client::Model;
use crate::model::failure::Failure;
use crate::model::local::{self, LocalServer};
use crate::model::provider::Provider;
use crate::storage::models::{self, SavedChoice};
use crate::tool::spec::ToolSpec;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_KEY_BYTES: usize = 4096;

pub struct Models {
    store: Store,
    server: ServerSettings,
    /// Built on first use: loading the system's certificates is slow.
    http: OnceLock<reqwest::Result<reqwest::Client>>,
}

impl Models {
    pub(crate) fn new(store: Store, server: ServerSettings) -> Self {
        Self {
            store,
            server,
            http: OnceLock::new(),
        }
    }

    pub async fn selection(&self, user: UserId) -> Result<Selection> {
        let saved = models::find_choice(&self.store, user).await?;
        let saved = saved.unwrap_or_else(|| SavedChoice {
            choice: Choice {
                provider: self.server.choice.provider,
                ..Choice::default()
            },
            sealed_key: None,
        });
        let key = self.key_for(user, &saved);
        let chosen = saved.choice;
        let defaults = self.defaults(chosen.provider);
        Ok(Selection {
            model: chosen.model.clone().or(defaults.model),
            base_url: chosen.base_url.clone().or(defaults.base_url),
            context_tokens: chosen.context_tokens.or(defaults.context_tokens),
            key,
            chosen,
        })
    }

    fn key_for(&self, user: UserId, saved: &SavedChoice) -> ApiKey {
        let provider = saved.choice.provider;
        if let Some(sealed) = &saved.sealed_key {
            let opened = self.server.secret.open(sealed, &purpose(user, provider));
            return opened.map_or(ApiKey::Unreadable, ApiKey::Present);
        }
        // The server's key must never go to an address that a user chose.
        let has_own_address = saved.choice.base_url.is_some();
        match self.server.keys.get(&provider) {
            Some(key) if !has_own_address => ApiKey::Present(key.clone()),
            _ => ApiKey::Missing,
        }
    }

    /// What a user gets by choosing the provider and nothing else.
    pub fn defaults(&self, provider: Provider) -> Choice {
        let facts = provider.facts();
        let server = &self.server.choice;
        let mut defaults = Choice {
            provider,
            model: facts.default_model.map(String::from),
            base_url: facts.default_url.map(String::from),
            context_tokens: server.context_tokens,
        };
        if provider == server.provider {
            defaults.model = server.model.clone().or(defaults.model);
            defaults.base_url = server.base_url.clone().or(defaults.base_url);
        }
        defaults
    }

    /// The providers for which a key is at hand.
    pub async fn keys(&self, user: UserId) -> Result<HashMap<Provider, KeySource>> {
        let mut sources = HashMap::new();
        for &provider in self.server.keys.keys() {
            sources.insert(provider, KeySource::Server);
        }
        for provider in models::providers_with_keys(&self.store, user).await? {
            sources.insert(provider, KeySource::Own);
        }
        Ok(sources)
    }

    /// The base URL that the user's own key was entered for, unless that is the provider's default.
    pub async fn address_of_key(&self, user: UserId, provider: Provider) -> Result<Option<String>> {
        models::address_of_key(&self.store, user, provider).await
    }

    /// Without a `key`, the one stored for that provider stays, unless the base URL changes.
    pub async fn choose(&self, user: &User, mut choice: Choice, key: Option<&str>) -> Result<()> {
        if choice.base_url == self.defaults(choice.provider).base_url {
            choice.base_url = None;
        }
        choice.check().map_err(Error::Refused)?;
        if choice.base_url.is_some() && !user.is_owner() {
            let message = "Only the owner of this server can set a base URL.";
            return Err(Error::Refused(message.into()));
        }

        let key = key.map(str::trim).filter(|key| !key.is_empty());
        if key.is_some_and(|key| !looks_like_a_key(key)) {
            let message =
                "That is not an API key: it has spaces or unusual characters. Paste it again.";
            return Err(Error::Refused(message.into()));
        }
        let purpose = purpose(user.id, choice.provider);
        let sealed_key = key.map(|key| self.server.secret.seal(key, &purpose));
        models::save_choice(&self.store, user.id, SavedChoice { choice, sealed_key }).await
    }

    pub async fn forget_key(&self, user: UserId, provider: Provider) -> Result<()> {
        models::delete_key(&self.store, user, provider).await
    }

    /// Only the owner can use an address, so only they learn what else runs beside this server.
    pub fn may_find_local(&self, user: &User) -> bool {
        user.is_owner() && !self.server.local_addresses.is_empty()
    }

    /// Asks each of the server's own list of addresses what models it has.
    pub async fn find_local(&self, user: &User) -> Result<Vec<LocalServer>> {
        if !self.may_find_local(user) {
            let message = "Only the owner of this server can look for local models, and only at \
                the addresses in its settings.";
            return Err(Error::Refused(message.into()));
        }
        let http = self
            .http()
            .map_err(|failure| Error::Refused(failure.message))?;
        let addresses = self.server.local_addresses.iter();
        Ok(join_all(addresses.map(|address| local::look_at(address, http))).await)
    }

    /// Sends one short request with a tool in it and none of the user's data.
    pub async fn test(&self, user: UserId) -> Result<(), String> {
        self.ping(user).await.map_err(|failure| failure.message)
    }

    async fn ping(&self, user: UserId) -> Result<(), Failure> {
        let Some(model) = self.connect(user).await? else {
            return Ok(());
        };
        let messages = vec![Message::user("Reply with the word OK.")];
        let tool = ToolSpec {
            name: "ping".into(),
            description: "Does nothing.".into(),
            parameters: json!({ "type": "object", "properties": {} }),
        };
        let output_cap = model.output_cap(0);
        model
            .reply(messages, &[tool], output_cap, |_text| {})
            .await?;
        Ok(())
    }

    /// `None` for `offline`.
    pub(crate) async fn connect(&self, user: UserId) -> Result<Option<Model>, Failure> {
        let selection = self.selection(user).await.map_err(|error| {
            tracing::error!(%error, "could not read the model settings");
            Failure::lasting("The database could not be reached, so no model was asked.")
        })?;
        if selection.chosen.provider == Provider::Offline {
            return Ok(None);
        }
        let clock = self.store.clock().clone();
        let model = Model::connect(&selection, self.http()?, &self.server, clock).await?;
        Ok(Some(model))
    }

    fn http(&self) -> Result<&reqwest::Client, Failure> {
        let built = self.http.get_or_init(|| {
            reqwest::Client::builder()
                .connect_timeout(CONNECT_TIMEOUT)
                // A redirect could carry the key and the conversation to another host.
                .redirect(reqwest::redirect::Policy::none())
                .build()
        });
        built.as_ref().map_err(|error| {
            Failure::lasting(format!("The server cannot make web requests: {error}."))
        })
    }
}

fn looks_like_a_key(key: &str) -> bool {
    key.len() <= MAX_KEY_BYTES && key.bytes().all(|byte| byte.is_ascii_graphic())
}

/// Ties a sealed key to its user and provider.
fn purpose(user: UserId, provider: Provider) -> String {
    format!("{} {}", user.0, provider.id())
}
