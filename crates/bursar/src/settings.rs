//! Settings, from the environment and from `.env`. The environment wins, and an empty value is
//! unset.

use std::collections::HashMap;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use agent::model::{Choice, Provider, SecretKey, ServerSettings};
use anyhow::{Context, Result, anyhow, bail};
use directories::ProjectDirs;
use feeds::Endpoints;
use url::Url;

use crate::dotenv;

const DEFAULT_ADDRESS: &str = "127.0.0.1:3100";
/// Where Ollama and LM Studio listen unless told otherwise.
const DEFAULT_LOCAL_MODEL_URLS: &str = "http://127.0.0.1:11434,http://127.0.0.1:1234";
const ENABLE_BANKING_URL: &str = "https://api.enablebanking.com";
const ECB_URL: &str = "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-hist.zip";

pub struct Settings {
    values: HashMap<String, String>,
}

impl Settings {
    pub fn load() -> Result<Self> {
        let mut values = dotenv::read()?;
        for (name, value) in std::env::vars_os() {
            if let Ok(name) = name.into_string()
                && let Ok(value) = value.into_string()
                && !value.trim().is_empty()
            {
                values.insert(name, value);
            }
        }
        Ok(Self { values })
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.values
            .get(name)
            .map(|value| value.trim())
            .filter(|value| !value.is_empty())
    }

    /// Expands a leading `~`, because no shell does that for `.env`.
    fn path(&self, name: &str) -> Option<PathBuf> {
        let text = self.get(name)?;
        if let Some(inside_home) = text.strip_prefix("~/")
            && let Some(home) = std::env::home_dir()
        {
            return Some(home.join(inside_home));
        }
        Some(text.into())
    }

    /// Where the server listens. If a name has several addresses, IPv4 is preferred.
    pub fn address(&self) -> Result<SocketAddr> {
        let text = self.get("BURSAR_ADDR").unwrap_or(DEFAULT_ADDRESS);
        text.to_socket_addrs()
            .ok()
            .and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6))
            .ok_or_else(|| anyhow!("BURSAR_ADDR must look like {DEFAULT_ADDRESS}, not {text:?}"))
    }

    /// The address that people open, for a server listening at `address`.
    pub fn public_url(&self, address: SocketAddr) -> Result<Url> {
        let text = match self.get("BURSAR_PUBLIC_URL") {
            Some(text) => text.to_owned(),
            None if address.ip().is_unspecified() => format!("http://localhost:{}", address.port()),
            None => format!("http://{address}"),
        };
        match Url::parse(&text) {
            Ok(url) if is_web_origin(&url) => Ok(url),
            _ => bail!(
                "BURSAR_PUBLIC_URL must look like https://money.example.org, with no path, \
                 not {text:?}"
            ),
        }
    }

    pub fn data_dir(&self) -> Result<PathBuf> {
        if let Some(folder) = self.path("BURSAR_DATA_DIR") {
            return Ok(folder);
        }
        let platform_folders = ProjectDirs::from("", "", "bursar")
            .context("there is no home folder; set BURSAR_DATA_DIR")?;
        Ok(platform_folders.data_dir().to_owned())
    }

    /// A folder of skills to use instead of those inside the binary.
    pub fn skills_dir(&self) -> Option<PathBuf> {
        self.path("BURSAR_SKILLS_DIR")
    }

    pub fn endpoints(&self) -> Result<Endpoints> {
        let url = |name: &str, default: &str| {
            let parsed = Url::parse(self.get(name).unwrap_or(default)).ok();
            let usable = parsed.filter(|url| feeds::Reach::Private.check(url).is_ok());
            usable.with_context(|| format!("{name} must look like {default}"))
        };
        Ok(Endpoints {
            enable_banking: url("BURSAR_ENABLE_BANKING_URL", ENABLE_BANKING_URL)?,
            ecb: url("BURSAR_ECB_URL", ECB_URL)?,
        })
    }

    /// The model and the keys that a user gets until they choose their own.
    pub fn models(&self, choice: Choice, secret_key: SecretKey) -> ServerSettings {
        ServerSettings {
            keys: self.provider_keys(),
            ..ServerSettings::new(choice, secret_key)
        }
    }

    /// Where Settings looks for model servers, each without a final slash.
    pub fn local_model_urls(&self) -> Result<Vec<String>> {
        let name = "BURSAR_LOCAL_MODEL_URLS";
        let list = self.get(name).unwrap_or(DEFAULT_LOCAL_MODEL_URLS);
        if list.eq_ignore_ascii_case("none") {
            return Ok(Vec::new());
        }
        let origin = |text: &str| match Url::parse(text.trim()) {
            Ok(url) if is_web_origin(&url) => Ok(url.origin().ascii_serialization()),
            _ => bail!(
                "{name} must be none, or look like {DEFAULT_LOCAL_MODEL_URLS}, with no paths, \
                 not {text:?}"
            ),
        };
        list.split(',').map(origin).collect()
    }

    pub fn model_choice(&self) -> Result<Choice> {
        let provider = match self.get("BURSAR_PROVIDER") {
            Some(name) => name
                .parse()
                .map_err(|problem| anyhow!("BURSAR_PROVIDER: {problem}"))?,
            None => Provider::default(),
        };
        let context_tokens = self
            .get("BURSAR_CONTEXT_TOKENS")
            .map(str::parse)
            .transpose()
            .context("BURSAR_CONTEXT_TOKENS must be a whole number such as 32000")?;
        let choice = Choice {
            provider,
            model: self.get("BURSAR_MODEL").map(Into::into),
            base_url: self.get("BURSAR_BASE_URL").map(Into::into),
            context_tokens,
        };
        choice.check().map_err(|problem| {
            anyhow!("BURSAR_MODEL, BURSAR_BASE_URL or BURSAR_CONTEXT_TOKENS: {problem}")
        })?;
        Ok(choice)
    }

    fn provider_keys(&self) -> HashMap<Provider, String> {
        let mut keys = HashMap::new();
        for provider in Provider::ALL {
            if let Some(variable) = provider.facts().key_variable
                && let Some(key) = self.get(variable)
            {
                keys.insert(provider, key.to_owned());
            }
        }
        keys
    }
}

fn is_web_origin(url: &Url) -> bool {
    let is_web = matches!(url.scheme(), "http" | "https");
    let is_only_origin = url.as_str() == url.origin().ascii_serialization() + "/";
    is_web && is_only_origin
}
