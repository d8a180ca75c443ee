//! The server-sent events of the JSON API.

use reqwest::Response;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub name: String,
    pub id: String,
    pub data: Value,
}

impl Event {
    /// `None` for a block that holds no event, such as a keep-alive.
    fn parse(block: &str) -> Option<Self> {
        let field = |prefix| block.lines().find_map(|line| line.strip_prefix(prefix));
        Some(Self {
            name: field("event: ")?.to_owned(),
            id: field("id: ").unwrap_or_default().to_owned(),
            data: field("data: ")?.parse().ok()?,
        })
    }
}

#[derive(Debug)]
pub struct Events {
    pub all: Vec<Event>,
}

impl Events {
    pub async fn read(response: Response) -> Self {
        let status = response.status();
        let body = response.text().await.unwrap();
        assert_eq!(status, 200, "{body}");
        let all = body.split("\n\n").filter_map(Event::parse).collect();
        Self { all }
    }

    /// One field of each event of that name.
    pub fn each(&self, name: &str, field: &str) -> Vec<&str> {
        self.all
            .iter()
            .filter(|event| event.name == name)
            .filter_map(|event| event.data[field].as_str())
            .collect()
    }

    pub fn text(&self) -> String {
        self.each("text", "delta").concat()
    }

    pub fn without_text(&self) -> Vec<&Event> {
        self.all
            .iter()
            .filter(|event| event.name != "text")
            .collect()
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
