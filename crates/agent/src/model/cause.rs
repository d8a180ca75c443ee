//! Works out why a model call failed.

use rig_core::{ProviderError, http_client};

use crate::model::complaint::Complaint;
use crate::model::transport::Oversized;

// Providers share no error codes, so these are the words that they use for each cause.
const BAD_KEY: &[&str] = &["api_key_invalid", "invalid_api_key", "authentication_error"];
const NO_CREDIT: &[&str] = &["insufficient_quota", "credit balance", "billing_hard_limit"];
const NO_MEMORY: &[&str] = &["more system memory", "out of memory", "unable to allocate"];
const NO_SUCH_MODEL: &[&str] = &["model_not_found", "not a valid model"];
/// OpenRouter's 404 for a model that it has, but may not send this request to.
const NO_ROUTE: &[&str] = &["no endpoints", "no allowed providers", "data policy"];
const RATE_LIMIT: &[&str] = &["rate_limit"];
const OVER_RATE_LIMIT_ALONE: &[&str] = &["request too large"];
const OVERLOADED: &[&str] = &["overloaded"];
const BAD_REQUEST: &[&str] = &["invalid_", "permission_error", "policy", "content_filter"];
const OUTPUT_CAP: &[&str] = &["max_tokens", "max_output_tokens", "maxoutputtokens"];
const TOO_LONG: &[&str] = &[
    "context_length_exceeded",
    "context length",
    "context limit",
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

pub enum Cause {
    WrongAddress,
    Unreachable,
    ClosedEarly,
    OversizedResponse,
    BadKey,
    NoCredit,
    NoMemory,
    /// More tokens than the model's window holds.
    TooLong,
    /// More tokens in this one request than the account may use in a minute.
    TooLongForRateLimit,
    /// More bytes than the provider, or a proxy, takes.
    TooLarge,
    NoTools,
    NoSuchModel,
    RateLimit,
    Overloaded,
    ServerFault,
    Other,
}

impl Cause {
    /// For an error in which the provider said nothing.
    pub fn of_error(error: &ProviderError) -> Self {
        match error {
            _ if Oversized::caused(error) => Self::OversizedResponse,
            ProviderError::Http(error) => match **error {
                http_client::Error::InvalidContentType(_) => Self::WrongAddress,
                _ => Self::Unreachable,
            },
            ProviderError::Truncated => Self::ClosedEarly,
            _ => Self::Other,
        }
    }

    /// The order matters: a provider may, for one, report a lack of credit with status 429.
    pub fn of_complaint(complaint: &Complaint) -> Self {
        let mentions = |phrases| complaint.mentions(phrases);
        let status = complaint.status.unwrap_or(0);

        let is_redirect = (300..400).contains(&status);
        // Groq reports one with status 413.
        let is_rate_limit = status == 429 || mentions(RATE_LIMIT);
        let is_over_rate_limit_alone = status != 413 && mentions(OVER_RATE_LIMIT_ALONE);
        let is_unknown_model = status == 404 && !mentions(NO_ROUTE);
        // A stream began, so the request was taken. What fails after that is seldom its fault.
        let broke_in_stream = complaint.status.is_none() && !mentions(BAD_REQUEST);

        if complaint.is_refusal {
            Self::Other
        } else if is_redirect {
            Self::WrongAddress
        } else if status == 401 || mentions(BAD_KEY) {
            Self::BadKey
        } else if status == 402 || mentions(NO_CREDIT) {
            Self::NoCredit
        } else if is_rate_limit && is_over_rate_limit_alone {
            Self::TooLongForRateLimit
        } else if is_rate_limit {
            Self::RateLimit
        } else if mentions(NO_MEMORY) {
            Self::NoMemory
        } else if mentions(TOO_LONG) {
            Self::TooLong
        } else if status == 413 {
            Self::TooLarge
        } else if mentions(NO_TOOLS) {
            Self::NoTools
        } else if is_unknown_model || mentions(NO_SUCH_MODEL) {
            Self::NoSuchModel
        } else if status == 529 || mentions(OVERLOADED) {
            Self::Overloaded
        } else if matches!(status, 408 | 425 | 500..600) || broke_in_stream {
            Self::ServerFault
        } else {
            Self::Other
        }
    }
}

/// Such as OpenRouter's, when the credit that is left would not pay for the longest reply.
pub fn blames_output_cap(complaint: &Complaint) -> bool {
    complaint.mentions(OUTPUT_CAP)
}
