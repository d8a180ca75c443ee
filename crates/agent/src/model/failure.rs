//! Turns a provider's error into plain words, and decides whether trying again can help.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use rig_core::{ErrorKind, ProviderError};
use serde_json::Value;

use crate::model::connection::Endpoint;

const MAX_QUOTED_CHARS: usize = 300;

// Providers share no error codes, so these are the words that they use for each cause.
const BAD_KEY: &[&str] = &["api_key_invalid", "invalid_api_key", "authentication_error"];
const NO_CREDIT: &[&str] = &["insufficient_quota", "credit balance", "billing_hard_limit"];
const NO_SUCH_MODEL: &[&str] = &["model_not_found", "not a valid model"];
const TOO_LONG: &[&str] = &[
    "context_length_exceeded",
    "context length",
    "context window",
    "context size",
    "prompt is too long",
    "prompt too long",
    "input is too long",
    "too many tokens",
    "exceeds the maximum number of tokens",
];
const NO_TOOLS: &[&str] = &[
    "does not support tools",
    "support tool use",
    "tools is not supported",
    "function calling is not enabled",
    "--enable-auto-tool-choice",
    "requires --jinja",
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FailureKind {
    /// Trying again may help.
    Passing {
        retry_after: Option<Duration>,
    },
    /// The history did not fit the model's window.
    TooLong,
    Lasting,
}

#[derive(Debug)]
pub struct Failure {
    pub kind: FailureKind,
    /// For the user. It never holds the key.
    pub message: String,
    /// The HTTP status, for the log.
    pub status: Option<u16>,
}

impl Failure {
    pub fn lasting(message: impl Into<String>) -> Self {
        Self {
            kind: FailureKind::Lasting,
            message: message.into(),
            status: None,
        }
    }

    pub fn cut_off() -> Self {
        Self::lasting(
            "The answer reached the model's length limit and was cut off. Ask for less at once.",
        )
    }

    pub fn refused(endpoint: &Endpoint, reason: &str) -> Self {
        let reason = match &endpoint.key {
            Some(key) => reason.replace(key, "[key]"),
            None => reason.to_owned(),
        };
        let reason: String = reason.chars().take(MAX_QUOTED_CHARS).collect();
        let label = endpoint.provider.facts().label;
        Self::lasting(format!("{label} could not answer: {reason}"))
    }

    pub fn silent(endpoint: &Endpoint, waited: Duration) -> Self {
        Self::lasting(format!(
            "{} sent nothing for {} seconds. Retry, or choose a faster model.",
            endpoint.model,
            waited.as_secs()
        ))
    }

    pub fn empty(endpoint: &Endpoint) -> Self {
        Self::lasting(format!(
            "{} gave an empty reply. Retry, or choose another model in Settings.",
            endpoint.model
        ))
    }

    pub fn too_long(endpoint: &Endpoint) -> Self {
        let message = format!(
            "This message and the active skills do not fit the context window of {}. \
             Send a shorter message, remove a skill, \
             or check the model and its window in Settings.",
            endpoint.model
        );
        Self {
            kind: FailureKind::TooLong,
            ..Self::lasting(message)
        }
    }

    pub fn explain(endpoint: &Endpoint, error: &ProviderError, now: Timestamp) -> Self {
        let Endpoint { model, host, .. } = endpoint;
        let label = endpoint.provider.facts().label;
        let retry_after = retry_after(error, now);
        let passing = |message: String| Self {
            kind: FailureKind::Passing { retry_after },
            ..Self::lasting(message)
        };

        let mut failure = match Cause::of(error) {
            Cause::WrongAddress => Self::lasting(format!(
                "{host} did not answer as a model server does. Check the address in Settings."
            )),
            // The error's own text is not quoted: it holds the URL, and Gemini's URL holds the key.
            Cause::Unreachable => passing(format!(
                "{label} could not be reached at {host}, or the connection broke. \
                 Check that it is running, then retry."
            )),
            Cause::ClosedEarly => passing(format!(
                "{label} closed the connection before the answer was finished."
            )),
            Cause::BadKey => Self::lasting(format!(
                "{label} did not accept the API key. Enter a working one in Settings, then retry."
            )),
            Cause::NoCredit => Self::lasting(format!(
                "The {label} account has run out of credit or quota. \
                 Top it up, or choose another provider in Settings."
            )),
            Cause::TooLong => Self::too_long(endpoint),
            Cause::NoTools => Self::lasting(format!(
                "{model} cannot use tools, which this app needs. Choose another model in Settings."
            )),
            Cause::NoSuchModel => Self::lasting(format!(
                "{label} has no model called {model} at {host}. \
                 Check the model and the address in Settings."
            )),
            Cause::RateLimit => {
                let wait = match retry_after {
                    Some(wait) => format!("{} seconds", wait.as_secs()),
                    None => "a little".into(),
                };
                passing(format!(
                    "{label} is limiting requests: its rate limit or quota was reached. \
                     Wait {wait}, then retry."
                ))
            }
            Cause::Overloaded => passing(format!(
                "{label} is overloaded or having trouble. Retry in a moment."
            )),
            Cause::Other { reason } => Self::refused(endpoint, &reason),
        };
        failure.status = error.report().http_status;
        failure
    }
}

enum Cause {
    WrongAddress,
    Unreachable,
    ClosedEarly,
    BadKey,
    NoCredit,
    TooLong,
    NoTools,
    NoSuchModel,
    RateLimit,
    Overloaded,
    Other { reason: String },
}

impl Cause {
    /// The order matters: a provider may, for one, report a lack of credit with status 429.
    fn of(error: &ProviderError) -> Self {
        let report = error.report();
        let status = report.http_status.unwrap_or(0);
        let body = report.provider_response_body().unwrap_or(&report.message);
        let code = report.code.as_deref().unwrap_or_default();
        let words = format!("{code} {body}").to_lowercase();
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));

        let is_transport_error = report.kind == ErrorKind::Http;
        let is_redirect = (300..400).contains(&status);
        let is_a_web_page = is_transport_error && mentions(&["invalid content type"]);
        let is_rate_limit = status == 429;
        // A limit on tokens per minute is worded much like a full window.
        let is_too_long = status == 413 || (mentions(TOO_LONG) && !is_rate_limit);

        if is_redirect || is_a_web_page {
            Self::WrongAddress
        } else if is_transport_error {
            Self::Unreachable
        } else if matches!(error, ProviderError::Truncated) {
            Self::ClosedEarly
        } else if status == 401 || mentions(BAD_KEY) {
            Self::BadKey
        } else if status == 402 || mentions(NO_CREDIT) {
            Self::NoCredit
        } else if is_too_long {
            Self::TooLong
        } else if mentions(NO_TOOLS) {
            Self::NoTools
        } else if status == 404 || mentions(NO_SUCH_MODEL) {
            Self::NoSuchModel
        } else if is_rate_limit {
            Self::RateLimit
        } else if report.retryable || mentions(&["overloaded"]) {
            Self::Overloaded
        } else {
            let reason = reason_in(body, status);
            Self::Other { reason }
        }
    }
}

/// The provider's own words, wherever in the body it puts them.
fn reason_in(body: &str, status: u16) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let fields = [&json["error"]["message"], &json["error"], &json["message"]];
    let reason = fields.into_iter().find_map(Value::as_str).unwrap_or(body);
    if reason.trim().is_empty() {
        return format!("HTTP status {status}");
    }
    reason.trim().to_owned()
}

/// The header holds seconds or a date.
fn retry_after(error: &ProviderError, now: Timestamp) -> Option<Duration> {
    let report = error.report();
    let header = report.provider_response_headers()?.get("retry-after")?;
    let header = header.to_str().ok()?;
    let seconds = match header.trim().parse() {
        Ok(seconds) => seconds,
        Err(_) => {
            let date = DateTimeParser::new().parse_timestamp(header).ok()?;
            date.duration_since(now).as_secs_f64().max(0.0)
        }
    };
    Duration::try_from_secs_f64(seconds).ok()
}
