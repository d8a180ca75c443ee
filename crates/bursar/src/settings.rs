//! Settings, from the environment and from `.env`. The environment wins, and an empty value is unset.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use agent::model::{Choice, Provider};
use anyhow::{Context, Result, anyhow, bail};
use url::Url;

const DEFAULT_ADDRESS: &str = "127.0.0.1:3100";

pub struct Settings(HashMap<String, String>);

impl Settings {
    pub fn load() -> Result<Self> {
        let mut values = match std::fs::read(".env") {
            Ok(bytes) => parse_dotenv(
                &encoding_rs::UTF_8
                    .decode(&bytes)
                    .0
                    .replace("\r\n", "\n")
                    .replace('\r', "\n"),
            )?,
            // A folder of that name is usually a Python virtual environment.
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::IsADirectory) => {
                HashMap::new()
            }
            Err(error) => return Err(error).context("cannot read .env"),
        };
        let ambient = std::env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        values.extend(ambient.filter(|(_, value)| !value.trim().is_empty()));
        Ok(Self(values))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0
            .get(name)
            .map(|value| value.trim())
            .filter(|value| !value.is_empty())
    }

    pub fn address(&self) -> Result<SocketAddr> {
        let text = self.get("BURSAR_ADDR").unwrap_or(DEFAULT_ADDRESS);
        let addresses = text
            .to_socket_addrs()
            .ok()
            .and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
        addresses
            .ok_or_else(|| anyhow!("BURSAR_ADDR must look like {DEFAULT_ADDRESS}, not {text:?}"))
    }

    /// The address that people open, for a server listening at `address`.
    pub fn public_url(&self, address: SocketAddr) -> Result<Url> {
        let text = match self.get("BURSAR_PUBLIC_URL") {
            Some(text) => text.to_owned(),
            None if address.ip().is_unspecified() => format!("http://localhost:{}", address.port()),
            None => format!("http://{address}"),
        };
        let is_origin = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && url.as_str() == url.origin().ascii_serialization() + "/"
        };
        let url = Url::parse(&text).ok().filter(is_origin);
        url.ok_or_else(|| anyhow!("BURSAR_PUBLIC_URL must look like https://money.example.org, with no path, not {text:?}"))
    }

    pub fn data_dir(&self) -> Result<PathBuf> {
        let platform = || {
            directories::ProjectDirs::from("", "", "bursar").map(|dirs| dirs.data_dir().to_owned())
        };
        self.path("BURSAR_DATA_DIR")
            .or_else(platform)
            .context("there is no home folder; set BURSAR_DATA_DIR")
    }

    /// No shell expands a `~` written in `.env`.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        let text = self.get(name)?;
        let in_home = text
            .strip_prefix("~/")
            .zip(std::env::home_dir())
            .map(|(rest, home)| home.join(rest));
        Some(in_home.unwrap_or_else(|| text.into()))
    }

    pub fn model(&self) -> Result<Choice> {
        let provider = self
            .get("BURSAR_PROVIDER")
            .map(str::parse)
            .transpose()
            .map_err(|problem| anyhow!("BURSAR_PROVIDER: {problem}"))?;
        let tokens = self
            .get("BURSAR_CONTEXT_TOKENS")
            .map(str::parse)
            .transpose();
        let choice = Choice {
            provider: provider.unwrap_or_default(),
            model: self.get("BURSAR_MODEL").map(Into::into),
            base_url: self.get("BURSAR_BASE_URL").map(Into::into),
            context_tokens: tokens
                .context("BURSAR_CONTEXT_TOKENS must be a whole number such as 32000")?,
        };
        choice.check().map_err(|problem| {
            anyhow!("BURSAR_MODEL, BURSAR_BASE_URL or BURSAR_CONTEXT_TOKENS: {problem}")
        })?;
        Ok(choice)
    }

    pub fn provider_keys(&self) -> HashMap<Provider, String> {
        let key = |provider: Provider| {
            Some((
                provider,
                self.get(provider.facts().key_variable?)?.to_owned(),
            ))
        };
        Provider::ALL.into_iter().filter_map(key).collect()
    }
}

fn parse_dotenv(text: &str) -> Result<HashMap<String, String>> {
    let mut values = HashMap::new();
    for entry in dotenvy::from_read_iter(text.as_bytes()) {
        match entry {
            Ok((name, value)) => values.insert(name.to_uppercase(), value),
            // The line may hold a key, so only its number is shown.
            Err(dotenvy::Error::LineParse(part, _)) => {
                let line = text
                    .find(part.trim())
                    .map_or(0, |at| text[..at].matches('\n').count())
                    + 1;
                bail!(
                    ".env, line {line}: write NAME=value, and put a value with spaces or backslashes in single quotes"
                )
            }
            Err(error) => return Err(error).context("cannot read .env"),
        };
    }
    Ok(values)
}
