//! Turns a provider's error into plain words, and decides whether trying again can help.

use std::time::Duration;

use rig_core::{ErrorKind, ProviderError};
use serde_json::Value;

use super::Model;

const MAX_QUOTED_CHARS: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum FailureKind {
    Passing {
        retry_after: Option<Duration>,
    },
    /// The history did not fit the model's window.
    TooLong,
    Lasting,
}

#[derive(Debug)]
pub(crate) struct Failure {
    pub kind: FailureKind,
    /// For the user. It never holds the key.
    pub message: String,
    /// The HTTP status, for the log.
    pub status: Option<u16>,
}

impl Failure {
    pub fn plain(message: impl Into<String>) -> Self {
        Self {
            kind: FailureKind::Lasting,
            message: message.into(),
            status: None,
        }
    }

    pub fn cut_off() -> Self {
        Self::plain(
            "The answer reached the model's length limit and was cut off. Ask for less at once.",
        )
    }
}

impl Model {
    pub(super) fn explain(&self, error: &ProviderError) -> Failure {
        let (label, model, host) = (self.provider.facts().label, &self.name, &self.host);
        let report = error.report();
        let body = report.provider_response_body().unwrap_or(&report.message);
        let clues = format!("{} {body}", report.code.as_deref().unwrap_or_default()).to_lowercase();
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| clues.contains(phrase));
        let status = report.http_status.unwrap_or(0);
        let retry_after = report
            .provider_response_headers()
            .and_then(|headers| retry_after(headers.get("retry-after")?.to_str().ok()?));
        let passing = |message: String| Failure {
            kind: FailureKind::Passing { retry_after },
            ..Failure::plain(message)
        };

        let is_transport = report.kind == ErrorKind::Http;
        if (300..400).contains(&status) || (is_transport && mentions(&["invalid content type"])) {
            Failure::plain(format!(
                "{host} did not answer as a model server does. Check the address in Settings."
            ))
        } else if is_transport {
            // A transport error's text holds the URL, and Gemini's URL holds the key.
            passing(format!(
                "{label} could not be reached at {host}, or the connection broke. Check that it is running, then retry."
            ))
        } else if matches!(error, ProviderError::Truncated) {
            passing(format!(
                "{label} closed the connection before the answer was finished."
            ))
        } else if status == 401
            || mentions(&["api_key_invalid", "invalid_api_key", "authentication_error"])
        {
            Failure::plain(format!(
                "{label} did not accept the API key. Enter a working one in Settings, then retry."
            ))
        } else if status == 402
            || mentions(&["insufficient_quota", "credit balance", "billing_hard_limit"])
        {
            Failure::plain(format!(
                "The {label} account has run out of credit or quota. Top it up, or choose another provider in Settings."
            ))
        } else if status != 429 && (status == 413 || mentions(&OVERFLOW)) {
            Failure {
                kind: FailureKind::TooLong,
                ..self.too_long()
            }
        } else if mentions(&NO_TOOLS) {
            Failure::plain(format!(
                "{model} cannot use tools, which this app needs. Choose another model in Settings."
            ))
        } else if status == 404 || mentions(&["model_not_found", "not a valid model"]) {
            Failure::plain(format!(
                "{label} has no model called {model} at {host}. Check the model and the address in Settings."
            ))
        } else if status == 429 {
            let wait = retry_after.map_or("a little".into(), |wait| {
                format!("{} seconds", wait.as_secs())
            });
            passing(format!(
                "{label} is limiting requests: its rate limit or quota was reached. Wait {wait}, then retry."
            ))
        } else if report.retryable || mentions(&["overloaded"]) {
            passing(format!(
                "{label} is overloaded or having trouble. Retry in a moment."
            ))
        } else {
            let json: Value = serde_json::from_str(body).unwrap_or_default();
            let reasons = [&json["error"]["message"], &json["error"], &json["message"]];
            match reasons
                .iter()
                .find_map(|reason| reason.as_str())
                .unwrap_or(body)
                .trim()
            {
                "" => self.refused(&format!("HTTP status {status}")),
                reason => self.refused(reason),
            }
        }
    }

    pub(super) fn refused(&self, reason: &str) -> Failure {
        let reason = self
            .key
            .as_deref()
            .map_or_else(|| reason.to_owned(), |key| reason.replace(key, "[key]"));
        let reason: String = reason.chars().take(MAX_QUOTED_CHARS).collect();
        Failure::plain(format!(
            "{} could not answer: {reason}",
            self.provider.facts().label
        ))
    }

    pub(super) fn silent(&self, waited: Duration) -> Failure {
        Failure::plain(format!(
            "{} sent nothing for {} seconds. Retry, or choose a faster model.",
            self.name,
            waited.as_secs()
        ))
    }

    pub(super) fn empty(&self) -> Failure {
        Failure::plain(format!(
            "{} gave an empty reply. Retry, or choose another model in Settings.",
            self.name
        ))
    }

    pub(crate) fn too_long(&self) -> Failure {
        Failure::plain(format!(
            "This message and the active skills do not fit the context window of {}. \
             Send a shorter message, remove a skill, or check the model and its window in Settings.",
            self.name
        ))
    }
}

const OVERFLOW: [&str; 9] = [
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

const NO_TOOLS: [&str; 6] = [
    "does not support tools",
    "support tool use",
    "tools is not supported",
    "function calling is not enabled",
    "--enable-auto-tool-choice",
    "requires --jinja",
];

/// The header holds seconds or a date.
fn retry_after(header: &str) -> Option<Duration> {
    let until_date = || {
        let date = jiff::fmt::rfc2822::DateTimeParser::new()
            .parse_timestamp(header)
            .ok()?;
        Some(
            date.duration_since(jiff::Timestamp::now())
                .as_secs_f64()
                .max(0.0),
        )
    };
    Duration::try_from_secs_f64(header.trim().parse().ok().or_else(until_date)?).ok()
}
