//! Turns a provider's error into plain words, and decides whether trying again can help.

use std::time::Duration;

use jiff::Timestamp;
use rig_core::ProviderError;

use crate::model::cause::{Cause, blames_output_cap};
use crate::model::complaint::Complaint;
use crate::model::connection::Endpoint;

const MAX_QUOTED_CHARS: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FailureKind {
    /// Trying again may help.
    Passing {
        retry_after: Option<Duration>,
    },
    /// The request had too many tokens.
    TooLong,
    /// The request had too many bytes.
    TooLarge,
    Lasting,
}

#[derive(Debug)]
pub struct Failure {
    pub kind: FailureKind,
    /// For the user. It never holds the key.
    pub message: String,
    /// The HTTP status, for the log.
    pub status: Option<u16>,
    /// The same request may be taken if it allows a shorter reply.
    pub lower_cap_may_help: bool,
}

impl Failure {
    pub fn lasting(message: impl Into<String>) -> Self {
        Self {
            kind: FailureKind::Lasting,
            message: message.into(),
            status: None,
            lower_cap_may_help: false,
        }
    }

    pub fn cut_off() -> Self {
        Self::lasting(
            "The answer reached the model's length limit and was cut off. Ask for less at once.",
        )
    }

    pub fn refused(endpoint: &Endpoint, reason: &str) -> Self {
        let label = endpoint.provider.facts().label;
        let reason = quote(endpoint, reason);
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
        Self::because(&Cause::TooLong, endpoint, None)
    }

    /// What went wrong and what to do, followed by whatever the provider said.
    pub fn explain(endpoint: &Endpoint, error: &ProviderError, now: Timestamp) -> Self {
        let Some(complaint) = Complaint::read(error, now) else {
            return match Cause::of_error(error) {
                Cause::Other => Self::refused(endpoint, &error.to_string()),
                // Not quoted: such an error holds the URL, and Gemini's URL holds the key.
                cause => Self::because(&cause, endpoint, None),
            };
        };

        let cause = Cause::of_complaint(&complaint);
        let mut failure = Self::because(&cause, endpoint, complaint.retry_after);
        if matches!(cause, Cause::RateLimit) && complaint.status == Some(413) {
            failure.message += " If that does not help, set a smaller context window in Settings.";
        }
        if let Some(reason) = &complaint.reason {
            failure.message += &format!(" It said: {}", quote(endpoint, reason));
        } else if let Some(status) = complaint.status {
            failure.message += &format!(" It sent HTTP status {status}.");
        }
        failure.status = complaint.status;
        failure.lower_cap_may_help =
            failure.kind == FailureKind::TooLong || blames_output_cap(&complaint);
        failure
    }

    fn because(cause: &Cause, endpoint: &Endpoint, retry_after: Option<Duration>) -> Self {
        let kind = match cause {
            Cause::Unreachable
            | Cause::ClosedEarly
            | Cause::RateLimit
            | Cause::Overloaded
            | Cause::ServerFault => FailureKind::Passing { retry_after },
            Cause::TooLong | Cause::TooLongForRateLimit => FailureKind::TooLong,
            Cause::TooLarge => FailureKind::TooLarge,
            Cause::WrongAddress
            | Cause::OversizedResponse
            | Cause::BadKey
            | Cause::NoCredit
            | Cause::NoMemory
            | Cause::NoTools
            | Cause::NoSuchModel
            | Cause::Other => FailureKind::Lasting,
        };
        Self {
            kind,
            ..Self::lasting(advice(cause, endpoint, retry_after))
        }
    }
}

fn advice(cause: &Cause, endpoint: &Endpoint, retry_after: Option<Duration>) -> String {
    let Endpoint { model, host, .. } = endpoint;
    let label = endpoint.provider.facts().label;
    match cause {
        Cause::WrongAddress => {
            format!("{host} did not answer as a model server does. Check the address in Settings.")
        }
        Cause::Unreachable => format!(
            "{label} could not be reached at {host}, or the connection broke. \
             Check that it is running, then retry."
        ),
        Cause::ClosedEarly => {
            format!("{label} closed the connection before the answer was finished.")
        }
        Cause::OversizedResponse => format!(
            "{host} sent more data than any answer needs, so it was cut off. \
             Retry, or check the address in Settings."
        ),
        Cause::BadKey => format!(
            "{label} did not accept the API key. Enter a working one in Settings, then retry."
        ),
        Cause::NoCredit => format!(
            "The {label} account has run out of credit or quota. \
             Top it up, or choose another provider in Settings."
        ),
        Cause::NoMemory => format!(
            "{label} has too little memory for {model}. \
             Choose a smaller model or context window in Settings."
        ),
        Cause::TooLong => format!(
            "This message and the active skills do not fit the context window of {model}. \
             Send a shorter message, remove a skill, \
             or check the model and its window in Settings."
        ),
        Cause::TooLongForRateLimit => format!(
            "This message and the active skills are more than the {label} account's rate limit \
             allows at once. Send a shorter message, remove a skill, or have the limit raised."
        ),
        Cause::TooLarge => format!(
            "The request is larger than {label} takes. \
             Send fewer or smaller images and PDFs, or a shorter message."
        ),
        Cause::NoTools => format!(
            "{model} cannot use tools, which this app needs. Choose another model in Settings."
        ),
        Cause::NoSuchModel => format!(
            "{label} has no model called {model} at {host}. \
             Check the model and the address in Settings."
        ),
        Cause::RateLimit => {
            let wait = match retry_after {
                Some(wait) => format!("{} seconds", wait.as_secs_f64().ceil()),
                None => "a little".into(),
            };
            format!(
                "{label} is limiting requests: its rate limit or quota was reached. \
                 Wait {wait}, then retry."
            )
        }
        Cause::Overloaded => format!("{label} is overloaded. Retry in a moment."),
        Cause::ServerFault => format!("{label} is having trouble. Retry in a moment."),
        Cause::Other => format!("{label} could not answer."),
    }
}

/// The provider's words, on one short line and without the key.
fn quote(endpoint: &Endpoint, reason: &str) -> String {
    let reason = match &endpoint.key {
        Some(key) => reason.replace(key, "[key]"),
        None => reason.to_owned(),
    };
    let words: Vec<&str> = reason.split_whitespace().collect();
    words.join(" ").chars().take(MAX_QUOTED_CHARS).collect()
}
