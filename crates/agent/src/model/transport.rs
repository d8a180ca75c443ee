//! The HTTP client that rig sends through. Unlike rig's own, it counts the bytes that it receives.

use std::future::ready;
use std::mem::take;

use async_stream::try_stream;
use bytes::Bytes;
use futures::Stream;
use rig_core::ProviderError;
use rig_core::http_client::{
    BoxedStream, Error, HttpClientExt, LazyBody, MultipartForm, Request, Response, Result,
    StreamingResponse,
};

const MAX_ERROR_BYTES: usize = 64 << 10;
/// OpenAI's last line repeats the prompt, the tools and the whole reply.
const MAX_LINE_BYTES: usize = 4 << 20;
/// Each token comes wrapped in a few hundred bytes.
const MAX_STREAM_BYTES: usize = 64 << 20;

#[derive(Debug, thiserror::Error)]
#[error("the response is too large")]
pub struct Oversized;

impl Oversized {
    pub fn caused(error: &ProviderError) -> bool {
        let ProviderError::Http(error) = error else {
            return false;
        };
        matches!(&**error, Error::Instance(cause) if cause.is::<Self>())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("only streamed requests are sent")]
struct NotStreamed;

#[derive(Clone)]
pub struct Transport(pub reqwest::Client);

impl HttpClientExt for Transport {
    fn send_streaming<T: Into<Bytes> + Send>(
        &self,
        request: Request<T>,
    ) -> impl Future<Output = Result<StreamingResponse>> + Send {
        let (head, body) = request.into_parts();
        let body: Bytes = body.into();
        let request = self.0.request(head.method, head.uri.to_string());
        stream(request.headers(head.headers).body(body))
    }

    fn send<T: Into<Bytes> + Send, U: From<Bytes> + Send + 'static>(
        &self,
        _: Request<T>,
    ) -> impl Future<Output = Result<Response<LazyBody<U>>>> + Send + 'static {
        ready(Err(Error::instance(NotStreamed)))
    }

    fn send_multipart<U: From<Bytes> + Send + 'static>(
        &self,
        _: Request<MultipartForm>,
    ) -> impl Future<Output = Result<Response<LazyBody<U>>>> + Send + 'static {
        ready(Err(Error::instance(NotStreamed)))
    }
}

async fn stream(request: reqwest::RequestBuilder) -> Result<StreamingResponse> {
    let response = request.send().await.map_err(Error::instance)?;
    let status = response.status();
    let headers = response.headers().clone();
    if !status.is_success() {
        let body = start_of_body(response, MAX_ERROR_BYTES).await;
        let body = String::from_utf8_lossy(&body).into_owned();
        return Err(Error::non_success_with_details(status, headers, body));
    }

    let body: BoxedStream = Box::pin(lines(response));
    let mut streaming = Response::new(body);
    *streaming.status_mut() = status;
    *streaming.headers_mut() = headers;
    Ok(streaming)
}

/// As much as arrives, up to `max_bytes`. The rest is never read.
pub async fn start_of_body(mut response: reqwest::Response, max_bytes: usize) -> Vec<u8> {
    let mut body = Vec::new();
    while body.len() < max_bytes
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk);
    }
    body.truncate(max_bytes);
    body
}

/// Whole lines, because rig searches an unfinished line from its start whenever more arrives.
fn lines(mut response: reqwest::Response) -> impl Stream<Item = Result<Bytes>> + Send {
    let ends_line = |byte: &u8| matches!(byte, b'\n' | b'\r');
    try_stream! {
        let mut received_bytes = 0;
        let mut line = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(Error::instance)? {
            received_bytes += chunk.len();
            for piece in chunk.split_inclusive(ends_line) {
                line.extend_from_slice(piece);
                if line.len() > MAX_LINE_BYTES || received_bytes > MAX_STREAM_BYTES {
                    Err(Error::instance(Oversized))?;
                }
                if piece.last().is_some_and(ends_line) {
                    yield Bytes::from(take(&mut line));
                }
            }
        }
        yield Bytes::from(line);
    }
}
