//! Reads what a provider said was wrong, wherever in its response it puts each part.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use rig_core::ProviderError;
use rig_core::completion::CompletionResponse;
use serde_json::{Value, json};

pub struct Complaint {
    /// `None` for an error inside a stream, unless it names a status itself.
    pub status: Option<u16>,
    /// The provider's own words. They may quote the key.
    pub reason: Option<String>,
    pub retry_after: Option<Duration>,
    /// The provider blocked the content.
    pub is_refusal: bool,
    lowercase_json: String,
}

impl Complaint {
    /// `None` if the error is not something that the provider said.
    pub fn read(error: &ProviderError, now: Timestamp) -> Option<Self> {
        let response = error.provider_response()?;
        let body = serde_json::from_str(&response.body).unwrap_or_else(|_| json!(response.body));
        let error = error_in(&body);
        // OpenAI's failed response repeats the prompt and the tools, whose words prove nothing.
        let whole_error = body.pointer("/response/error").unwrap_or(&body);

        let http_status = response.status.filter(|status| !status.is_success());
        let header_wait = response
            .headers
            .as_ref()
            .and_then(|headers| wait_in_header(headers, now));
        Some(Self {
            status: http_status
                .map(|status| status.as_u16())
                .or_else(|| status_in(error)),
            reason: reason_in(error),
            retry_after: header_wait.or_else(|| wait_in_retry_info(error)),
            is_refusal: response.refusal,
            lowercase_json: whole_error.to_string().to_lowercase(),
        })
    }

    pub fn mentions(&self, phrases: &[&str]) -> bool {
        phrases
            .iter()
            .any(|phrase| self.lowercase_json.contains(phrase))
    }
}

/// OpenRouter puts an error in the last chunk of a reply, where rig does not take it for one.
pub fn error_inside(response: &CompletionResponse) -> Option<ProviderError> {
    let choice = &response.raw["choices"][0];
    let error = [&response.raw["error"], &choice["error"]]
        .into_iter()
        .find(|error| error.is_object());
    match error {
        Some(error) => Some(ProviderError::from_provider_body(error.to_string())),
        None if choice["finish_reason"] == "error" => Some(ProviderError::from_provider_body("")),
        None => None,
    }
}

/// The error itself, out of its envelope.
fn error_in(body: &Value) -> &Value {
    ["/error", "/response/error", "/0/error"]
        .into_iter()
        .filter_map(|path| body.pointer(path))
        .find(|error| !error.is_null())
        .unwrap_or(body)
}

fn status_in(error: &Value) -> Option<u16> {
    let code = u16::try_from(error["code"].as_u64()?).ok()?;
    (400..600).contains(&code).then_some(code)
}

fn reason_in(error: &Value) -> Option<String> {
    let own = words_of(error);
    // OpenRouter's own message is often just "Provider returned error".
    let passed_on = match &error["metadata"]["raw"] {
        Value::String(raw) => {
            let body = serde_json::from_str(raw).unwrap_or_else(|_| json!(raw));
            words_of(error_in(&body))
        }
        body => words_of(error_in(body)),
    };
    match (own, passed_on) {
        (Some(own), Some(passed_on)) => Some(format!("{own}: {passed_on}")),
        (own, passed_on) => own.or(passed_on),
    }
}

/// `None` for nothing, and for a proxy's web page.
fn words_of(error: &Value) -> Option<String> {
    let text = [error, &error["message"], &error["detail"]]
        .into_iter()
        .find_map(Value::as_str);
    let words = match text {
        Some(text) => text.trim().to_owned(),
        None if error.is_null() => return None,
        None => error.to_string(),
    };
    let is_readable = !words.is_empty() && !words.starts_with('<');
    is_readable.then_some(words)
}

/// The header holds seconds or a date.
fn wait_in_header(headers: &HeaderMap, now: Timestamp) -> Option<Duration> {
    let header = headers.get(RETRY_AFTER)?.to_str().ok()?;
    let seconds = match header.trim().parse() {
        Ok(seconds) => seconds,
        Err(_) => {
            let date = DateTimeParser::new().parse_timestamp(header).ok()?;
            date.duration_since(now).as_secs_f64().max(0.0)
        }
    };
    Duration::try_from_secs_f64(seconds).ok()
}

/// Gemini sends no header. One of its error's details has a delay such as "17.5s".
fn wait_in_retry_info(error: &Value) -> Option<Duration> {
    let mut details = error["details"].as_array()?.iter();
    let delay = details.find_map(|detail| detail["retryDelay"].as_str())?;
    let seconds = delay.strip_suffix('s')?.parse().ok()?;
    Duration::try_from_secs_f64(seconds).ok()
}
