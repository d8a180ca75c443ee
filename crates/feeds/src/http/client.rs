//! Requests that are bounded in bytes and time, and go only where their [`Reach`] allows.

use std::error::Error as StdError;
use std::net::SocketAddr;
use std::sync::OnceLock;
use std::time::Duration;

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::redirect::Policy;
use reqwest::{Client, Method, RequestBuilder, StatusCode};
use serde::de::DeserializeOwned;
use url::Url;

use super::reach::{Reach, out_of_reach};
use crate::connection::Provider;
use crate::error::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// For the whole request. A provider may be waiting for a bank.
const TIMEOUT: Duration = Duration::from_secs(120);
const MAX_BYTES: usize = 32 << 20;
const MAX_REDIRECTS: usize = 3;

/// Its clients are built on first use, since that reads the system's certificates.
#[derive(Default)]
pub(crate) struct Http {
    public: OnceLock<reqwest::Result<Client>>,
    private: OnceLock<reqwest::Result<Client>>,
}

impl Http {
    /// Credentials in `url` are sent as Basic authentication.
    pub fn request(&self, reach: Reach, method: Method, url: Url) -> Result<RequestBuilder> {
        reach.check(&url)?;
        let cell = match reach {
            Reach::Public => &self.public,
            Reach::Private => &self.private,
        };
        match cell.get_or_init(|| build_client(reach)) {
            Ok(client) => Ok(client.request(method, url)),
            Err(error) => Err(Error::Refused(format!(
                "The server cannot make web requests: {error}."
            ))),
        }
    }
}

fn build_client(reach: Reach) -> reqwest::Result<Client> {
    let within_origin = Policy::custom(|attempt| {
        let visited = attempt.previous();
        let stays = visited
            .iter()
            .all(|url| url.origin() == attempt.url().origin());
        if stays && visited.len() <= MAX_REDIRECTS {
            attempt.follow()
        } else {
            attempt.stop()
        }
    });
    Client::builder()
        .user_agent(concat!("Bursar/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(TIMEOUT)
        .redirect(within_origin)
        // A proxy would resolve names itself, unchecked.
        .no_proxy()
        .dns_resolver(Resolver(reach))
        .build()
}

/// The addresses that it has checked are the ones that are connected to.
struct Resolver(Reach);

#[derive(Debug, thiserror::Error)]
#[error("the host has no address that may be called")]
struct OutOfReach;

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let reach = self.0;
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let allowed: Vec<SocketAddr> = found.filter(|it| reach.allows(it.ip())).collect();
            if allowed.is_empty() {
                return Err(OutOfReach.into());
            }
            Ok(Box::new(allowed.into_iter()) as Addrs)
        })
    }
}

pub(crate) struct Answer {
    provider: Provider,
    pub status: StatusCode,
    pub body: Vec<u8>,
}

impl Answer {
    /// Sends the request. Any status is an answer.
    pub async fn to(request: RequestBuilder, provider: Provider) -> Result<Self> {
        let failed = |error| transport_error(&error, provider);
        let mut response = request.send().await.map_err(failed)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            if body.len() + chunk.len() > MAX_BYTES {
                return Err(unavailable(provider, "sent too large an answer"));
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Self {
            provider,
            status: response.status(),
            body,
        })
    }

    /// Refuses a status that the caller has no better words for.
    pub fn successful(self) -> Result<Self> {
        if self.status.is_success() {
            Ok(self)
        } else if self.status.is_redirection() {
            let problem = "pointed to another address, which Bursar does not follow";
            Err(unavailable(self.provider, problem))
        } else {
            let problem = format!("answered with the status {}", self.status.as_u16());
            Err(unavailable(self.provider, &problem))
        }
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.body).map_err(|_| self.unreadable())
    }

    pub fn unreadable(&self) -> Error {
        unavailable(self.provider, "sent an answer that Bursar cannot read")
    }
}

fn transport_error(error: &reqwest::Error, provider: Provider) -> Error {
    let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
    if causes.any(|cause| cause.is::<OutOfReach>()) {
        out_of_reach()
    } else if error.is_timeout() {
        unavailable(provider, "took too long to answer")
    } else {
        unavailable(provider, "could not be reached")
    }
}

fn unavailable(provider: Provider, problem: &str) -> Error {
    Error::Unavailable(format!("{} {problem}. Try again later.", provider.label()))
}
