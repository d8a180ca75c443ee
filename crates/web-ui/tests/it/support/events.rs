//! What the API streamed of a thread.

use serde_json::Value;

use super::client::Response;

#[derive(Debug, PartialEq)]
pub struct Event {
    pub name: String,
    pub id: String,
    pub data: Value,
}

#[derive(Debug)]
pub struct Events(pub Vec<Event>);

impl Events {
    #[track_caller]
    pub fn of(response: Response) -> Self {
        let stream = response.accepted().text;
        Self(stream.split("\n\n").filter_map(parse_event).collect())
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Event> {
        self.0.iter().filter(move |event| event.name == name)
    }

    /// All that the model said.
    pub fn text(&self) -> String {
        let deltas = self.named("text").map(|event| &event.data["delta"]);
        deltas.filter_map(Value::as_str).collect()
    }

    /// The id of the first approval that was asked for.
    #[track_caller]
    pub fn approval(&self) -> String {
        self.first_id("approval")
    }

    /// The id of the first chart that was drawn.
    #[track_caller]
    pub fn chart(&self) -> String {
        self.first_id("artifact")
    }

    #[track_caller]
    fn first_id(&self, name: &str) -> String {
        match self.named(name).next() {
            Some(event) => event.data["id"].as_str().unwrap().to_owned(),
            None => panic!("no {name} in {self:?}"),
        }
    }
}

/// `None` for a comment that keeps the connection open.
fn parse_event(lines: &str) -> Option<Event> {
    let field = |prefix| lines.lines().find_map(|line| line.strip_prefix(prefix));
    Some(Event {
        name: field("event: ")?.to_owned(),
        id: field("id: ").unwrap_or_default().to_owned(),
        data: field("data: ")?.parse().unwrap(),
    })
}
