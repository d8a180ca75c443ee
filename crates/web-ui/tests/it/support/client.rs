//! Requests that go straight into the router, with no socket.

use axum::Router;
use axum::body::Body;
use axum::http::{HeaderMap, Method, StatusCode};
use futures::FutureExt;
use futures::future::BoxFuture;
use serde_json::Value;
use tower::ServiceExt;
use url::form_urlencoded;

pub const HOST: &str = "localhost:8080";

#[derive(Clone)]
pub struct Client {
    router: Router,
    /// Sent with every request.
    headers: HeaderMap,
}

impl Client {
    pub(super) fn new(router: Router) -> Self {
        let headers = HeaderMap::new();
        Self { router, headers }.with_header("host", HOST)
    }

    pub fn with_header(&self, name: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.insert(name, value.parse().unwrap());
        client
    }

    pub fn with_cookie_from(&self, response: &Response) -> Self {
        let set_cookie = response.header("set-cookie").expect("a cookie is set");
        let (cookie, _attributes) = set_cookie.split_once(';').unwrap();
        self.with_header("cookie", cookie)
    }

    pub fn request(&self, method: Method, path: &str) -> Request {
        let mut request = axum::http::Request::new(Body::empty());
        *request.method_mut() = method;
        *request.uri_mut() = path.parse().unwrap();
        *request.headers_mut() = self.headers.clone();
        let router = self.router.clone();
        Request { router, request }
    }

    pub fn get(&self, path: &str) -> Request {
        self.request(Method::GET, path)
    }

    pub fn post(&self, path: &str) -> Request {
        self.request(Method::POST, path)
    }

    /// The text of a page that must exist.
    pub async fn page(&self, path: &str) -> String {
        self.get(path).await.accepted().text
    }

    /// Posts a form that must be accepted.
    pub async fn submit(&self, path: &str, fields: &[(&str, &str)]) -> Response {
        self.post(path).form(fields).await.accepted()
    }
}

/// Awaiting it sends it, and reads the response to its end.
pub struct Request {
    router: Router,
    request: axum::extract::Request,
}

impl Request {
    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        let headers = self.request.headers_mut();
        headers.insert(name, value.parse().unwrap());
        self
    }

    pub fn body(mut self, body: impl Into<Body>) -> Self {
        *self.request.body_mut() = body.into();
        self
    }

    pub fn form(self, fields: &[(&str, &str)]) -> Self {
        let body = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(fields)
            .finish();
        self.header("content-type", "application/x-www-form-urlencoded")
            .body(body)
    }

    pub fn json(self, body: Value) -> Self {
        self.header("content-type", "application/json")
            .body(body.to_string())
    }

    async fn send(self) -> Response {
        let asked = format!("{} {}", self.request.method(), self.request.uri());
        let response = self.router.oneshot(self.request).await.unwrap();
        let (parts, body) = response.into_parts();
        let bytes = axum::body::to_bytes(body, usize::MAX).await.unwrap();
        Response {
            status: parts.status,
            text: String::from_utf8_lossy(&bytes).into_owned(),
            headers: parts.headers,
            asked,
        }
    }
}

impl IntoFuture for Request {
    type Output = Response;
    type IntoFuture = BoxFuture<'static, Response>;

    fn into_future(self) -> Self::IntoFuture {
        self.send().boxed()
    }
}

pub struct Response {
    pub status: StatusCode,
    pub text: String,
    headers: HeaderMap,
    /// The method and address of the request.
    asked: String,
}

impl Response {
    /// Fails the test unless the status is 2xx.
    #[track_caller]
    pub fn accepted(self) -> Self {
        let Self {
            status,
            text,
            asked,
            ..
        } = &self;
        assert!(status.is_success(), "{asked} gave {status}: {text}");
        self
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        Some(self.headers.get(name)?.to_str().unwrap())
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        match self.text.parse() {
            Ok(json) => json,
            Err(_) => panic!("{} gave no JSON: {}", self.asked, self.text),
        }
    }

    /// The id of what the API has just created.
    #[track_caller]
    pub fn id(self) -> String {
        self.accepted().json()["id"].as_str().unwrap().to_owned()
    }
}
