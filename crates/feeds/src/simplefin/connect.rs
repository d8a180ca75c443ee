//! Claiming a setup token.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use reqwest::header::CONTENT_LENGTH;
use reqwest::{Method, StatusCode};
use store::User;
use url::Url;

use crate::connection::{Connection, Linking, Provider, State};
use crate::error::{Error, Result};
use crate::http::{Answer, Reach};
use crate::service::Feeds;

const DISABLE_IT: &str = "Disable it on SimpleFIN's site, and make a new one.";

impl Feeds {
    /// Lists the token's accounts, and imports nothing yet.
    pub async fn connect_simplefin(
        &self,
        user: &User,
        token: &str,
        linking: Linking,
    ) -> Result<Connection> {
        self.check_may_connect(user.id, None).await?;
        let access_url = self.claim(user, token).await?;
        let state = State {
            linking,
            ..State::default()
        };
        self.connect(user, Provider::SimpleFin, access_url.as_str(), state)
            .await
    }

    /// Gives a connection a new token. Its next sync finds its accounts again.
    pub async fn reconnect_simplefin(&self, user: &User, id: i64, token: &str) -> Result<()> {
        if self.connection(user.id, id).await?.provider != Provider::SimpleFin {
            return Err(Error::NotFound);
        }
        let access_url = self.claim(user, token).await?;
        self.replace_secret(user.id, id, access_url.as_str(), None)
            .await?;
        Ok(())
    }

    async fn claim(&self, user: &User, token: &str) -> Result<Url> {
        let claim_url = decode(token).ok_or_else(|| {
            Error::refused(
                "That is not a SimpleFIN setup token. Copy the whole of it, a long run of letters \
                 and digits.",
            )
        })?;
        let request = self
            .http
            .request(Reach::of(user), Method::POST, claim_url)?;
        let answer = Answer::to(request.header(CONTENT_LENGTH, "0"), Provider::SimpleFin).await?;
        if answer.status == StatusCode::FORBIDDEN {
            return Err(Error::Refused(format!(
                "This token has been used already, or never existed. If you did not use it, it may \
                 be compromised, and someone else may be reading your accounts. {DISABLE_IT}"
            )));
        }
        let may_be_used = |error| {
            Error::Unavailable(format!(
                "{error} If the token then counts as used, it may be compromised. {DISABLE_IT}"
            ))
        };
        let body = answer.successful().map_err(may_be_used)?.body;
        let access_url = parse_url(&body).ok_or_else(|| {
            Error::Refused(format!("The token's server gave no access. {DISABLE_IT}"))
        })?;
        Reach::of(user).check(&access_url)?;
        Ok(access_url)
    }
}

/// Takes either alphabet of Base64, also broken over lines.
fn decode(token: &str) -> Option<Url> {
    let joined: String = token.split_whitespace().collect();
    let standard = joined
        .trim_end_matches('=')
        .replace('-', "+")
        .replace('_', "/");
    parse_url(&STANDARD_NO_PAD.decode(standard).ok()?)
}

fn parse_url(bytes: &[u8]) -> Option<Url> {
    let url: Url = std::str::from_utf8(bytes).ok()?.trim().parse().ok()?;
    url.has_host().then_some(url)
}
