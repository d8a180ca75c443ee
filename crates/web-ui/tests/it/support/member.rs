//! A signed-in user, and what tests often have one do.

use std::ops::Deref;

use axum::http::Method;
use serde_json::{Value, json};
use store::User;

use super::client::Client;
use super::events::Events;

pub const PASSWORD: &str = "correct horse battery";

/// It is also a [`Client`] with the user's session, which opens the pages and the API.
pub struct Member {
    pub user: User,
    client: Client,
}

impl Deref for Member {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Member {
    pub(super) async fn welcome(user: User, newcomer: Client) -> Self {
        let fields = [("password", PASSWORD), ("currency", "USD")];
        let welcomed = newcomer.submit("/welcome", &fields).await;
        let client = newcomer.with_cookie_from(&welcomed);
        Self { user, client }
    }

    /// Returns the secret of the invitation's link.
    pub async fn invite_to_ledger(&self) -> String {
        let dialog = self.submit("/settings/sharing/invitations", &[]).await.text;
        let (_, rest) = dialog.split_once("/invite/").unwrap();
        rest.split_once('<').unwrap().0.to_owned()
    }

    pub async fn join(&self, host: &Self) {
        let link = format!("/join/{}", host.invite_to_ledger().await);
        self.submit(&link, &[]).await;
    }

    /// From the ledger that the two share.
    pub async fn remove(&self, member: &Self) {
        let path = format!("/settings/members/{}", member.user.id.0);
        self.submit(&path, &[("password", PASSWORD)]).await;
    }

    pub async fn new_thread(&self) -> String {
        self.post("/api/threads").await.id()
    }

    /// Sends a message in a new thread, and waits for the run to end or to ask for approval.
    pub async fn say(&self, text: &str) -> Events {
        self.say_in(&self.new_thread().await, text).await
    }

    pub async fn say_in(&self, thread: &str, text: &str) -> Events {
        let request = self.post(&format!("/api/threads/{thread}/messages"));
        Events::of(request.json(json!({ "text": text })).await)
    }

    /// Approves what a run asked for, and waits for the rest of the run.
    pub async fn approve(&self, asked: &Events) -> Events {
        let request = self.post(&format!("/api/approvals/{}", asked.approval()));
        Events::of(request.json(json!({ "decision": "approve" })).await)
    }

    /// Adds an expense by the form on the Transactions page. Returns its id.
    pub async fn spend(&self, date: &str, amount: &str, payee: &str) -> String {
        let fields = [
            ("type", "expense"),
            ("date", date),
            ("amount", amount),
            ("payee", payee),
        ];
        self.submit("/transactions/new", &fields).await;
        self.rows("SELECT MAX(id) FROM transactions").await[0][0].to_string()
    }

    /// Opens the form at `path`, and sends it with these fields changed.
    pub async fn edit(&self, path: &str, fields: &[(&str, &str)]) {
        let form = self.page(path).await;
        let (_, rest) = form.split_once(r#"name="was" value=""#).unwrap();
        let (escaped, _) = rest.split_once('"').unwrap();
        let was = escaped.replace("&#34;", "\"");
        self.submit(path, &[fields, &[("was", &was)]].concat())
            .await;
    }

    pub async fn delete(&self, path: &str) {
        self.request(Method::DELETE, path).await.accepted();
    }

    /// The rows of a query on this user's ledger.
    pub async fn rows(&self, query: &str) -> Value {
        let request = self.post("/api/query").json(json!({ "query": query }));
        request.await.accepted().json()["rows"].take()
    }
}
