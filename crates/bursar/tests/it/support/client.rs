//! HTTP requests as one user, and the events that come back.

use reqwest::{Method, RequestBuilder, Response};
use serde_json::{Value, json};

use super::unwrapped;

#[derive(Clone)]
pub struct Client {
    url: String,
    credential: (&'static str, String),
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
            credential: (header, value.to_owned()),
            http: http.build().unwrap(),
        }
    }

    /// The same user, on another server.
    pub fn at(&self, url: &str) -> Self {
        Self {
            url: url.to_owned(),
            ..self.clone()
        }
    }

    pub fn with_cookie_from(&self, response: &Response) -> Self {
        let cookie = response.headers()["set-cookie"]
            .to_str()
            .unwrap()
            .split(';')
            .next()
            .unwrap();
        Self {
            credential: ("cookie", cookie.to_owned()),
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
            .header(self.credential.0, &self.credential.1)
    }

    pub async fn get(&self, path: &str) -> Response {
        self.request(Method::GET, path).send().await.unwrap()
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
        let created: Value = self
            .post("/api/threads", json!({}))
            .await
            .json()
            .await
            .unwrap();
        created["id"].as_str().unwrap().to_owned()
    }

    /// Returns as soon as the stream opens.
    pub async fn start(&self, thread: &str, text: &str) -> Response {
        self.post(
            &format!("/api/threads/{thread}/messages"),
            json!({ "text": text }),
        )
        .await
    }

    pub async fn say(&self, thread: &str, text: &str) -> Events {
        Events::read(self.start(thread, text).await).await
    }

    pub async fn decide(&self, approval: &str, decision: &str) -> Response {
        self.post(
            &format!("/api/approvals/{approval}"),
            json!({ "decision": decision }),
        )
        .await
    }

    pub async fn approve(&self, approval: &str) -> Events {
        Events::read(self.decide(approval, "approve").await).await
    }

    pub async fn replay(&self, thread: &str) -> Events {
        Events::read(self.get(&format!("/api/threads/{thread}/events")).await).await
    }
}

/// Each event's name, id and data.
#[derive(Debug)]
pub struct Events(pub Vec<(String, String, Value)>);

impl Events {
    pub async fn read(response: Response) -> Self {
        let (status, body) = (response.status(), response.text().await.unwrap());
        assert_eq!(status, 200, "{body}");
        Self::parse(&body)
    }

    pub fn parse(body: &str) -> Self {
        let events = body.split("\n\n").filter_map(|block| {
            let field = |name| block.lines().find_map(|line| line.strip_prefix(name));
            Some((
                field("event: ")?.to_owned(),
                field("id: ").unwrap_or_default().to_owned(),
                field("data: ")?.parse().ok()?,
            ))
        });
        Self(events.collect())
    }

    /// One field of each event of that name.
    pub fn each(&self, name: &str, field: &str) -> Vec<&str> {
        self.0
            .iter()
            .filter(|event| event.0 == name)
            .filter_map(|event| event.2[field].as_str())
            .collect()
    }

    pub fn text(&self) -> String {
        self.each("text", "delta").concat()
    }

    /// How the last run ended.
    pub fn status(&self) -> &str {
        self.each("done", "status")
            .last()
            .unwrap_or_else(|| panic!("no done event in {self:?}"))
    }

    pub fn approval(&self) -> &str {
        self.each("approval", "id")
            .first()
            .unwrap_or_else(|| panic!("no approval in {self:?}"))
    }
}
