//! The one application that is registered, and the check of its signature.

use std::sync::LazyLock;

use aws_lc_rs::encoding::{AsDer, Pkcs8V1Der};
use aws_lc_rs::rsa::KeySize;
use aws_lc_rs::signature::{KeyPair, RSA_PKCS1_2048_8192_SHA256, RsaKeyPair, UnparsedPublicKey};
use axum::Router;
use axum::extract::{Request, State};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use serde_json::Value;

use super::refusal;
use crate::banks::Banks;

pub const APPLICATION_ID: &str = "0b5e7c1a-42d3-4f6e-9a81-5c2d7e90f314";
const MAX_TOKEN_SECONDS: i64 = 24 * 60 * 60;

static KEY: LazyLock<RsaKeyPair> =
    LazyLock::new(|| RsaKeyPair::generate(KeySize::Rsa2048).unwrap());

/// In PEM.
pub fn application_key() -> String {
    let der: Pkcs8V1Der = KEY.as_der().unwrap();
    let lines: Vec<String> = der
        .as_ref()
        .chunks(48)
        .map(|it| STANDARD.encode(it))
        .collect();
    let label = "PRIVATE KEY";
    format!(
        "-----BEGIN {label}-----\n{}\n-----END {label}-----\n",
        lines.join("\n")
    )
}

pub(super) fn requiring_token(routes: Router<Banks>, banks: &Banks) -> Router<Banks> {
    routes.route_layer(from_fn_with_state(banks.clone(), require_token))
}

async fn require_token(State(banks): State<Banks>, request: Request, next: Next) -> Response {
    let now = banks.world().clock.now().as_second();
    if is_signed(&request, now) == Some(true) {
        next.run(request).await
    } else {
        refusal(401, "UNAUTHORIZED_ACCESS", "Wrong signature")
    }
}

fn is_signed(request: &Request, now: i64) -> Option<bool> {
    let authorization = request.headers().get("authorization")?.to_str().ok()?;
    let (signed, signature) = authorization.strip_prefix("Bearer ")?.rsplit_once('.')?;
    let public_key = UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, KEY.public_key().as_ref());
    let signature = URL_SAFE_NO_PAD.decode(signature).ok()?;
    public_key.verify(signed.as_bytes(), &signature).ok()?;

    let decode = |part: &str| -> Option<Value> {
        serde_json::from_slice(&URL_SAFE_NO_PAD.decode(part).ok()?).ok()
    };
    let (header, claims) = signed.split_once('.')?;
    let header = decode(header)?;
    let claims = decode(claims)?;
    let lifetime = claims["iat"].as_i64()?..claims["exp"].as_i64()?;
    let is_ours = header["alg"] == "RS256" && header["kid"] == APPLICATION_ID;
    let is_for_us =
        claims["iss"] == "enablebanking.com" && claims["aud"] == "api.enablebanking.com";
    let is_current = lifetime.contains(&now) && lifetime.end - lifetime.start <= MAX_TOKEN_SECONDS;
    Some(is_ours && is_for_us && is_current)
}
