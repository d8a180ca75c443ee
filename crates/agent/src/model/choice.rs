//! Which model a user talks to: their own choice, else the server's.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::time::Duration;

use reqwest::Url;
use rig_core::message::Message;
use store::{Store, User, UserId};

use super::{Failure, Model, Provider, SecretKey};
use crate::{Error, Result, ToolSpec};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const MIN_CONTEXT_TOKENS: usize = 4000;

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
        let is_plain = |url: &Url| {
            matches!(url.scheme(), "http" | "https") && url.has_host() && url.query().is_none()
        };
        if self
            .base_url
            .as_ref()
            .is_some_and(|url| !Url::parse(url).is_ok_and(|url| is_plain(&url)))
        {
            Err("The base URL must look like http://localhost:8080/v1.".into())
        } else if self
            .model
            .as_ref()
            .is_some_and(|model| model.len() > 200 || model.contains(char::is_control))
        {
            Err("That is not the name of a model.".into())
        } else if self
            .context_tokens
            .is_some_and(|tokens| !(MIN_CONTEXT_TOKENS..=100_000_000).contains(&tokens))
        {
            Err(format!(
                "The context window must be a number of tokens, at least {MIN_CONTEXT_TOKENS}."
            ))
        } else {
            Ok(())
        }
    }
}

#[derive(Clone)]
pub struct ServerSettings {
    /// For users who have not chosen.
    pub choice: Choice,
    /// Each is used only once its provider is chosen, and never with a user's base URL.
    pub keys: HashMap<Provider, String>,
    pub secret: SecretKey,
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
    /// An error if the stored key cannot be decrypted.
    key: Result<Option<String>, ()>,
}

impl Selection {
    /// The host that receives the conversation, with its port.
    pub fn host(&self) -> Option<String> {
        let url = Url::parse(self.base_url.as_deref()?).ok()?;
        Some(format!(
            "{}{}",
            url.host_str()?,
            url.port()
                .map(|port| format!(":{port}"))
                .unwrap_or_default()
        ))
    }
}

pub struct Models {
    store: Store,
    server: ServerSettings,
    /// Built on first use: loading the system's certificates is slow.
    http: OnceLock<reqwest::Result<reqwest::Client>>,
}

type ChoiceRow = (
    String,
    Option<String>,
    Option<String>,
    Option<i64>,
    Option<Vec<u8>>,
);

impl Models {
    pub(crate) fn new(store: Store, server: ServerSettings) -> Self {
        Self {
            store,
            server,
            http: OnceLock::new(),
        }
    }

    pub async fn selection(&self, user: UserId) -> Result<Selection> {
        let row: Option<ChoiceRow> = sqlx::query_as(
            "SELECT c.provider, model, c.base_url, context_tokens, sealed FROM model_choices c \
             LEFT JOIN provider_keys k ON k.user_id = c.user_id AND k.provider = c.provider WHERE c.user_id = $1",
        )
        .bind(user.0)
        .fetch_optional(self.store.reader())
        .await?;
        let (chosen, sealed) = match row {
            None => (
                Choice {
                    provider: self.server.choice.provider,
                    ..Choice::default()
                },
                None,
            ),
            Some((provider, model, base_url, tokens, sealed)) => {
                let context_tokens = tokens.map(|tokens| tokens as usize);
                (
                    Choice {
                        provider: provider.parse().unwrap_or_default(),
                        model,
                        base_url,
                        context_tokens,
                    },
                    sealed,
                )
            }
        };
        let defaults = self.defaults(chosen.provider);
        let key = match sealed {
            Some(sealed) => self
                .server
                .secret
                .open(&sealed, &purpose(user, chosen.provider))
                .map(Some)
                .ok_or(()),
            None => Ok(self
                .server
                .keys
                .get(&chosen.provider)
                .filter(|_| chosen.base_url.is_none())
                .cloned()),
        };
        Ok(Selection {
            model: chosen.model.clone().or(defaults.model),
            base_url: chosen.base_url.clone().or(defaults.base_url),
            context_tokens: chosen.context_tokens.or(defaults.context_tokens),
            key,
            chosen,
        })
    }

    /// What a user gets by choosing the provider and nothing else.
    pub fn defaults(&self, provider: Provider) -> Choice {
        let server = Some(&self.server.choice)
            .filter(|server| server.provider == provider)
            .cloned()
            .unwrap_or_default();
        let facts = provider.facts();
        Choice {
            provider,
            model: server.model.or(facts.default_model.map(Into::into)),
            base_url: server.base_url.or(facts.default_url.map(Into::into)),
            context_tokens: self.server.choice.context_tokens,
        }
    }

    /// The providers for which a key is at hand.
    pub async fn keys(&self, user: UserId) -> Result<HashMap<Provider, KeySource>> {
        let select = sqlx::query_scalar("SELECT provider FROM provider_keys WHERE user_id = $1");
        let own: Vec<String> = select.bind(user.0).fetch_all(self.store.reader()).await?;
        let own = own
            .iter()
            .filter_map(|name| Some((name.parse().ok()?, KeySource::Own)));
        Ok(self
            .server
            .keys
            .keys()
            .map(|&provider| (provider, KeySource::Server))
            .chain(own)
            .collect())
    }

    /// Without a `key`, the one stored for that provider stays, unless the base URL changes.
    pub async fn choose(&self, user: &User, mut choice: Choice, key: Option<&str>) -> Result<()> {
        choice.base_url = choice
            .base_url
            .filter(|url| Some(url) != self.defaults(choice.provider).base_url.as_ref());
        choice.check().map_err(Error::Refused)?;
        if choice.base_url.is_some() && !user.is_owner() {
            return Err(Error::Refused(
                "Only the owner of this server can set a base URL.".into(),
            ));
        }
        let key = key.map(str::trim).filter(|key| !key.is_empty());
        if key
            .is_some_and(|key| key.len() > 4096 || !key.bytes().all(|byte| byte.is_ascii_graphic()))
        {
            return Err(Error::Refused(
                "That is not an API key: it has spaces or unusual characters. Paste it again."
                    .into(),
            ));
        }
        let (provider, mut tx) = (choice.provider.facts().id, self.store.begin().await?);
        // A key goes only to the address that it was entered for.
        sqlx::query("DELETE FROM provider_keys WHERE user_id = $1 AND provider = $2 AND (base_url <> $3 OR $4 = 1)")
            .bind(user.id.0)
            .bind(provider)
            .bind(choice.base_url.as_deref().unwrap_or_default())
            .bind(i64::from(key.is_some()))
            .execute(&mut *tx)
            .await?;
        if let Some(key) = key {
            sqlx::query("INSERT INTO provider_keys (user_id, provider, base_url, sealed) VALUES ($1, $2, $3, $4)")
                .bind(user.id.0)
                .bind(provider)
                .bind(choice.base_url.as_deref().unwrap_or_default())
                .bind(self.server.secret.seal(key, &purpose(user.id, choice.provider)))
                .execute(&mut *tx)
                .await?;
        }
        sqlx::query(
            "INSERT INTO model_choices (user_id, provider, model, base_url, context_tokens) VALUES ($1, $2, $3, $4, $5) \
             ON CONFLICT (user_id) DO UPDATE SET provider = $2, model = $3, base_url = $4, context_tokens = $5",
        )
        .bind(user.id.0)
        .bind(provider)
        .bind(choice.model)
        .bind(choice.base_url)
        .bind(choice.context_tokens.map(|tokens| tokens as i64))
        .execute(&mut *tx)
        .await?;
        Ok(tx.commit().await?)
    }

    pub async fn forget_key(&self, user: UserId, provider: Provider) -> Result<()> {
        let delete = sqlx::query("DELETE FROM provider_keys WHERE user_id = $1 AND provider = $2");
        Ok(delete
            .bind(user.0)
            .bind(provider.facts().id)
            .execute(self.store.writer())
            .await
            .map(drop)?)
    }

    /// Sends one short request with a tool in it and none of the user's data.
    pub async fn test(&self, user: UserId) -> Result<(), String> {
        let Some(model) = self
            .connect(user)
            .await
            .map_err(|failure| failure.message)?
        else {
            return Ok(());
        };
        let parameters = serde_json::json!({ "type": "object", "properties": {} });
        let tool = ToolSpec {
            name: "ping".into(),
            description: "Does nothing.".into(),
            parameters,
        };
        let replied = model
            .reply(
                vec![Message::user("Reply with the word OK.")],
                &[tool],
                |_| {},
            )
            .await;
        replied.map(drop).map_err(|failure| failure.message)
    }

    /// `None` for `offline`.
    pub(crate) async fn connect(&self, user: UserId) -> Result<Option<Model>, Failure> {
        let selection = self.selection(user).await.map_err(|error| {
            tracing::error!(%error, "could not read the model settings");
            Failure::plain("The database could not be reached, so no model was asked.")
        })?;
        if selection.chosen.provider == Provider::Offline {
            return Ok(None);
        }
        let changed = "The stored API key cannot be read, because the server's secret key has changed. Enter it again in Settings.";
        let key = selection
            .key
            .clone()
            .map_err(|()| Failure::plain(changed))?;
        let http = self.http.get_or_init(|| {
            // A redirect could carry the key and the conversation to another host.
            reqwest::Client::builder()
                .connect_timeout(CONNECT_TIMEOUT)
                .redirect(reqwest::redirect::Policy::none())
                .build()
        });
        let http = http.as_ref().map_err(|error| {
            Failure::plain(format!("The server cannot make web requests: {error}."))
        })?;
        Model::connect(&selection, key, http.clone(), &self.server)
            .await
            .map(Some)
    }
}

fn purpose(user: UserId, provider: Provider) -> String {
    format!("{} {}", user.0, provider.facts().id)
}
