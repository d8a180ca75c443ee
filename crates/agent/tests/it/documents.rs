use agent::model::Provider::{Anthropic, Gemini, Ollama, OpenAi, OpenRouter};
use agent::{Error, Message, Status};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use testkit::{Reply, ScriptedModel, says};

use crate::app::{App, Setup};
use crate::streams::{answer, signed_call};

const MAX_DOCUMENT_BYTES: usize = 20 << 20;
pub const PNG: &[u8] = b"\x89PNG\r\n\x1a\nan invented picture";
pub const PDF: &[u8] = b"%PDF-1.4 an invented page";

pub async fn attach(app: &App, content: &[u8]) -> Status {
    let id = app.save_file("scan", content).await;
    let message = Message {
        text: "Read this".into(),
        files: vec![id],
    };
    app.agent
        .send(&app.user, &app.thread, message)
        .await
        .unwrap();
    app.settle().await
}

#[tokio::test]
async fn an_image_or_pdf_is_sent_for_one_turn_only() {
    for provider in [Anthropic, OpenAi, Gemini, OpenRouter] {
        for content in [PNG, PDF] {
            let replies = [
                signed_call(provider, "echo", json!({})),
                answer(provider, "Read."),
                answer(provider, "Yes."),
            ];
            let app = App::on(provider, replies).await;
            let encoded = BASE64_STANDARD.encode(content);

            assert_eq!(
                attach(&app, content).await,
                Status::Finished,
                "{}",
                app.error().await
            );
            assert_eq!(app.sent(&encoded), 1, "{provider:?}");
            app.say("thanks").await;
            assert_eq!(app.sent(&encoded), 0);
            assert_eq!(app.sent("[Attached: scan]"), 1);
        }
    }
}

#[tokio::test]
async fn a_model_that_cannot_read_a_document_is_said_to_be_unable() {
    for (provider, model, content, said) in [
        (Ollama, "qwen3:8b", PDF, "qwen3:8b cannot read PDFs"),
        (Ollama, "qwen3:8b", PNG, "qwen3:8b cannot read images"),
        (OpenAi, "o3-mini", PNG, "o3-mini cannot read images"),
    ] {
        let app = Setup::scripted([])
            .await
            .provider(provider)
            .model_named(model)
            .start()
            .await;
        app.model
            .shows(json!({ "capabilities": ["completion", "tools"] }));
        assert_eq!(attach(&app, content).await, Status::Failed);
        assert!(app.error().await.starts_with(said), "{}", app.error().await);

        app.model.then([answer(provider, "Fine.")]);
        assert_eq!(app.say("never mind").await, Status::Finished);
    }
}

#[tokio::test]
async fn files_are_private_and_bounded() {
    let app = App::scripted([]).await;
    let id = app.save_file("C:\\scans\\a.png", PNG).await;
    assert_eq!(
        app.agent.file(app.user.id, &id).await.unwrap().name,
        "a.png"
    );

    let guest = app.another_user().await;
    let message = Message {
        text: "Read this".into(),
        files: vec![id],
    };
    assert!(matches!(
        app.agent.send(&guest.user, &guest.thread, message).await,
        Err(Error::NotFound("file"))
    ));

    let huge = [PNG, &vec![0; MAX_DOCUMENT_BYTES]].concat();
    assert!(matches!(
        app.agent.save_file(app.user.id, "a.png", huge).await,
        Err(Error::TooLarge(_))
    ));
}

#[tokio::test]
async fn a_document_that_is_too_much_for_the_provider_costs_the_chat_none_of_its_history() {
    for (status, reason, advice, is_trim_tried) in [
        (413, "Too many bytes.", "smaller images and PDFs", false),
        (400, "The prompt is too long.", "do not fit", true),
    ] {
        let model = ScriptedModel::responding(move |request| {
            if request.to_string().contains(&BASE64_STANDARD.encode(PNG)) {
                Reply::error(status, "", reason)
            } else {
                says("Fine.")
            }
        });
        let app = Setup::new(model.await).await.start().await;
        app.say(&"first ".repeat(2000)).await;

        assert_eq!(attach(&app, PNG).await, Status::Failed);
        app.assert_error_says(advice).await;
        app.assert_error_says(reason).await;
        assert_eq!(app.sent("first") == 0, is_trim_tried);

        app.say_and_finish("never mind").await;
        assert_eq!(app.sent("first"), 2000);
    }
}
