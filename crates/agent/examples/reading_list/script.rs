//! A stand-in for a model. The agent talks to it over HTTP on loopback, as to a real one.

use agent::model::{Choice, Provider};
use serde_json::{Value, json};
use testkit::{Reply, ScriptedModel, calls, says};

/// Makes these three calls, one to a reply, and then answers.
pub async fn start() -> ScriptedModel {
    let model = ScriptedModel::responding(answer).await;
    model.then([
        calls("load_skill", json!({ "name": "choosing-books" })),
        calls("list_books", json!({})),
        calls(
            "add_book",
            json!({ "title": "Middlemarch", "author": "George Eliot" }),
        ),
    ]);
    model
}

/// A model learns of the user's decision from the result of its call.
fn answer(request: &Value) -> Reply {
    let was_denied = request["messages"].to_string().contains("The user denied");
    if was_denied {
        says("Then I will leave the list as it is.")
    } else {
        says("Middlemarch is on your list.")
    }
}

pub fn choice(model: &ScriptedModel) -> Choice {
    Choice {
        provider: Provider::Compatible,
        base_url: Some(model.url()),
        ..Choice::default()
    }
}
