//! Requests in the name of a user's application.

use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::signature::{RSA_PKCS1_SHA256, RsaKeyPair};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use jiff::Timestamp;
use reqwest::{Method, RequestBuilder, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use super::application::Application;
use crate::connection::Provider;
use crate::error::{Error, Result};
use crate::feed::quotation;
use crate::http::{Answer, Http, Reach};
use crate::service::Feeds;

/// Longer than any sync. A day is the most that is accepted.
const TOKEN_SECONDS: i64 = 6 * 60 * 60;
/// In case this server's clock is ahead.
const BACKDATED_SECONDS: i64 = 60;

pub(super) struct Api<'a> {
    http: &'a Http,
    root: &'a Url,
    token: String,
}

impl<'a> Api<'a> {
    pub fn new(feeds: &'a Feeds, application: &Application) -> Result<Self> {
        let token = sign_token(application, feeds.store().clock().now()).ok_or_else(|| {
            Error::refused(
                "That is not an application's private key. Paste all of the .pem file, from its \
                 BEGIN line to its END line.",
            )
        })?;
        Ok(Self {
            http: &feeds.http,
            root: &feeds.endpoints.enable_banking,
            token,
        })
    }

    pub async fn get(&self, path: &[&str], query: &[(&str, &str)]) -> Result<Answer> {
        send(self.request(Method::GET, path, query)?).await
    }

    pub async fn post(&self, path: &[&str], body: &Value) -> Result<Answer> {
        send(self.request(Method::POST, path, &[])?.json(body)).await
    }

    pub async fn delete(&self, path: &[&str]) -> Result<Answer> {
        send(self.request(Method::DELETE, path, &[])?).await
    }

    fn request(
        &self,
        method: Method,
        path: &[&str],
        query: &[(&str, &str)],
    ) -> Result<RequestBuilder> {
        let mut url = self.root.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path);
        }
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        // The address is one of the server's settings, and not a user's.
        let request = self.http.request(Reach::Private, method, url)?;
        Ok(request.bearer_auth(&self.token))
    }
}

async fn send(request: RequestBuilder) -> Result<Answer> {
    Answer::to(request, Provider::EnableBanking).await
}

/// What was asked for, or else the refusal in Enable Banking's words, followed by `advice`.
pub(super) fn read<T: DeserializeOwned>(answer: Answer, advice: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Refusal {
        message: String,
    }
    let may_pass = [StatusCode::REQUEST_TIMEOUT, StatusCode::TOO_MANY_REQUESTS];
    if answer.status.is_client_error()
        && !may_pass.contains(&answer.status)
        && let Ok(refusal) = answer.json::<Refusal>()
    {
        let said = quotation(&refusal.message);
        return Err(Error::Refused(format!(
            "Enable Banking says: {said} {advice}"
        )));
    }
    answer.successful()?.json()
}

/// A bank's own code may be anywhere among the details of a general one.
pub(super) fn fails_with(answer: &Answer, codes: &[&str]) -> bool {
    if answer.status.is_success() {
        return false;
    }
    let body = String::from_utf8_lossy(&answer.body);
    codes.iter().any(|code| body.contains(code))
}

/// A JSON Web Token. `None` if the key is not an RSA key in PEM.
fn sign_token(application: &Application, now: Timestamp) -> Option<String> {
    let key = parse_key(&application.key)?;
    let issued_at = now.as_second() - BACKDATED_SECONDS;
    let header = json!({ "typ": "JWT", "alg": "RS256", "kid": application.id });
    let claims = json!({
        "iss": "enablebanking.com",
        "aud": "api.enablebanking.com",
        "iat": issued_at,
        "exp": issued_at + TOKEN_SECONDS,
    });
    let encode = |part: Value| URL_SAFE_NO_PAD.encode(part.to_string());
    let signed = format!("{}.{}", encode(header), encode(claims));

    let mut signature = vec![0; key.public_modulus_len()];
    let random = SystemRandom::new();
    key.sign(
        &RSA_PKCS1_SHA256,
        &random,
        signed.as_bytes(),
        &mut signature,
    )
    .ok()?;
    Some(format!("{signed}.{}", URL_SAFE_NO_PAD.encode(signature)))
}

/// Takes PKCS #8 or PKCS #1, with or without its line breaks.
fn parse_key(pem: &str) -> Option<RsaKeyPair> {
    let (_, rest) = pem.split_once("PRIVATE KEY-----")?;
    let (body, _) = rest.split_once("-----END")?;
    let joined: String = body.split_whitespace().collect();
    let der = STANDARD.decode(joined).ok()?;
    let key = RsaKeyPair::from_pkcs8(&der).or_else(|_| RsaKeyPair::from_der(&der));
    key.ok()
}
