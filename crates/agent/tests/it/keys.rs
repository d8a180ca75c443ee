use agent::model::Provider::{Anthropic, Compatible};
use agent::model::{Choice, SecretKey};
use agent::{Error, Status};
use serde_json::json;
use testkit::{Reply, ScriptedModel, says};

use crate::app::{App, KEY, choice, logged};
use crate::streams::{ALL, answer, sse};

fn authorizations(model: &ScriptedModel) -> Vec<Option<String>> {
    let headers = model.headers();
    headers
        .iter()
        .map(|sent| Some(sent.get("authorization")?.to_str().unwrap().to_owned()))
        .collect()
}

#[tokio::test]
async fn keys_and_messages_stay_out_of_logs_and_keys_out_of_errors() {
    logged();
    let quoting = format!("The key {KEY} is odd.");
    for provider in ALL {
        let app = App::on(provider, [answer(provider, "A private answer.")]).await;
        assert_eq!(app.say("A private question.").await, Status::Finished);
        for fault in [
            Reply::error(400, "odd", &quoting),
            sse([json!({ "type": "error", "error": { "type": "odd", "message": quoting } })]),
            Reply::raw(200, "application/json", [quoting.clone().into_bytes()]),
            // The body is shorter than promised, so the connection breaks.
            sse([]).header("content-length", "999"),
        ] {
            let model = ScriptedModel::responding(move |_| fault.clone()).await;
            app.choose(choice(provider, &model), Some(KEY)).await;
            assert_eq!(app.say("A private question.").await, Status::Failed);
        }
        let stored = app.stored_events().await.concat();
        assert!(!stored.contains(KEY), "{stored}");
    }
    let logged = logged();
    assert!(logged.contains("a model call failed"));
    let leak = logged
        .lines()
        .find(|line| line.contains(KEY) || line.contains("A private"));
    assert_eq!(leak, None);
}

#[tokio::test]
async fn a_compatible_server_gets_an_authorization_header_only_with_a_key() {
    let app = App::scripted([says("One."), says("Two.")]).await;
    app.say("without").await;
    app.choose(choice(Compatible, &app.model), Some(KEY)).await;
    app.say("with").await;
    assert_eq!(
        authorizations(&app.model),
        [None, Some(format!("Bearer {KEY}"))]
    );
}

#[tokio::test]
async fn a_key_goes_only_to_the_address_it_was_given_for() {
    let app = App::on(Compatible, [says("Hi.")]).await;
    app.say("the server's key and address").await;
    assert_eq!(authorizations(&app.model), [Some(format!("Bearer {KEY}"))]);

    let first = ScriptedModel::responding(|_| says("Hi.")).await;
    let second = ScriptedModel::responding(|_| says("Hi.")).await;
    for (model, key) in [
        (&first, None),
        (&first, Some("own")),
        (&first, None),
        (&second, None),
    ] {
        app.choose(choice(Compatible, model), key).await;
        app.say("hello").await;
    }
    let own = Some("Bearer own".to_owned());
    assert_eq!(authorizations(&first), [None, own.clone(), own]);
    assert_eq!(authorizations(&second), [None]);
}

#[tokio::test]
async fn a_hosted_provider_at_a_users_address_is_not_called_with_the_servers_key() {
    let app = App::on(Anthropic, []).await;
    let own = ScriptedModel::start([]).await;
    app.choose(choice(Anthropic, &own), None).await;
    assert_eq!(app.say("hello").await, Status::Failed);
    assert!(app.error().await.contains("needs an API key") && own.requests().is_empty());
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = ScriptedModel::start([says("Hi.")]).await;
    let app =
        App::scripted([Reply::raw(307, "text/plain", []).header("location", &elsewhere.url())])
            .await;
    assert_eq!(app.say("hello").await, Status::Failed);
    assert!(elsewhere.requests().is_empty());
    app.assert_error_says("address").await;
}

#[tokio::test]
async fn only_the_owner_sets_a_base_url() {
    let guest = App::scripted([]).await.another_user().await;
    let own = ScriptedModel::start([]).await;
    let chosen = guest
        .agent
        .models()
        .choose(&guest.user, choice(Compatible, &own), None)
        .await;
    assert!(matches!(chosen, Err(Error::Refused(_))));
}

#[tokio::test]
async fn a_stored_key_is_encrypted_and_useless_under_another_secret() {
    let app = App::scripted([]).await;
    let chosen = Choice {
        provider: Compatible,
        ..Choice::default()
    };
    app.choose(chosen, Some(KEY)).await;
    let select = sqlx::query_scalar("SELECT sealed FROM provider_keys");
    let sealed: Vec<u8> = select.fetch_one(app.store.reader()).await.unwrap();
    assert!(!String::from_utf8_lossy(&sealed).contains(&KEY[3..11]));

    let mut setup = app.setup.clone();
    setup.settings.secret = SecretKey::random();
    let app = setup.open(app.thread).await;
    assert_eq!(app.say("hello").await, Status::Failed);
    assert!(
        app.error().await.contains("secret key has changed") && app.model.requests().is_empty()
    );
}
