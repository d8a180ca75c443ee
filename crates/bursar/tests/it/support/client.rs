//! HTTP requests as one user.

use reqwest::{Method, RequestBuilder, Response};
use serde_json::{Value, json};

use super::events::Events;
use super::html::unwrapped;
use super::text::up_to;

#[derive(Clone)]
pub struct Client {
    url: String,
    /// Sent with every request. It usually says who the user is.
    header_name: &'static str,
    header_value: String,
    http: reqwest::Client,
}

impl Client {
    pub fn new(url: &str, header: &'static str, value: &str) -> Self {
        let http = reqwest::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .redirect(reqwest::redirect::Policy::none());
        Self {
            url: url.to_owned(),
            header_name: header,
            header_value: value.to_owned(),
            http: http.build().unwrap(),
        }
    }

    pub fn anonymous(url: &str) -> Self {
        Self::new(url, "accept", "*/*")
    }

    pub fn with_token(url: &str, token: &str) -> Self {
        Self::new(url, "authorization", &format!("Bearer {token}"))
    }

    /// The same user, on another server.
    pub fn at(&self, url: &str) -> Self {
        Self {
            url: url.to_owned(),
            ..self.clone()
        }
    }

    pub fn with_cookie_from(&self, response: &Response) -> Self {
        let set_cookie = response.headers()["set-cookie"].to_str().unwrap();
        Self {
            header_name: "cookie",
            header_value: up_to(set_cookie, ";").to_owned(),
            ..self.clone()
        }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let url = if path.starts_with('/') {
            format!("{}{path}", self.url)
        } else {
            path.to_owned()
        };
        self.http
            .request(method, url)
            .header(self.header_name, &self.header_value)
    }

    pub async fn get(&self, path: &str) -> Response {
        self.request(Method::GET, path).send().await.unwrap()
    }

    pub async fn delete(&self, path: &str) -> Response {
        self.request(Method::DELETE, path).send().await.unwrap()
    }

    /// The body of a page that must exist. HTML comes [`unwrapped`].
    pub async fn page(&self, path: &str) -> String {
        let response = self.get(path).await;
        assert_eq!(response.status(), 200, "GET {path}");
        let media_type = response.headers()["content-type"].to_str().unwrap();
        let is_html = media_type.starts_with("text/html");
        let body = response.text().await.unwrap();
        if is_html { unwrapped(&body) } else { body }
    }

    pub async fn post(&self, path: &str, body: Value) -> Response {
        self.request(Method::POST, path)
            .json(&body)
            .send()
            .await
            .unwrap()
    }

    pub async fn upload(&self, path: &str, bytes: impl Into<Vec<u8>>) -> Response {
        self.request(Method::POST, path)
            .body(bytes.into())
            .send()
            .await
            .unwrap()
    }

    /// Returns the file's id.
    pub async fn upload_file(&self, name: &str, bytes: impl Into<Vec<u8>>) -> String {
        let response = self.upload(&format!("/api/files?name={name}"), bytes).await;
        assert_eq!(response.status(), 200, "uploading {name}");
        id_in(response).await
    }

    pub async fn form(&self, path: &str, fields: &[(&str, &str)]) -> Response {
        let body = url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs(fields)
            .finish();
        let request = self
            .request(Method::POST, path)
            .header("content-type", "application/x-www-form-urlencoded");
        request.body(body).send().await.unwrap()
    }

    pub async fn new_thread(&self) -> String {
        id_in(self.post("/api/threads", json!({})).await).await
    }

    /// Returns as soon as the stream opens.
    pub async fn start(&self, thread: &str, text: &str) -> Response {
        let path = format!("/api/threads/{thread}/messages");
        self.post(&path, json!({ "text": text })).await
    }

    pub async fn say(&self, thread: &str, text: &str) -> Events {
        Events::read(self.start(thread, text).await).await
    }

    pub async fn say_in_new_thread(&self, text: &str) -> Events {
        let thread = self.new_thread().await;
        self.say(&thread, text).await
    }

    pub async fn stop(&self, thread: &str) {
        let path = format!("/api/threads/{thread}/stop");
        self.post(&path, json!({})).await;
    }

    pub async fn decide(&self, approval: &str, decision: &str) -> Response {
        let path = format!("/api/approvals/{approval}");
        self.post(&path, json!({ "decision": decision })).await
    }

    pub async fn approve(&self, approval: &str) -> Events {
        Events::read(self.decide(approval, "approve").await).await
    }

    pub async fn replay(&self, thread: &str) -> Events {
        Events::read(self.get(&format!("/api/threads/{thread}/events")).await).await
    }
}

async fn id_in(response: Response) -> String {
    let created: Value = response.json().await.unwrap();
    created["id"].as_str().unwrap().to_owned()
}
