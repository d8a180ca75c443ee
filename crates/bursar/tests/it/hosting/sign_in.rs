use reqwest::{Method, Response};
use serde_json::json;

use super::household::{dump, strings};
use crate::support::text::after_last;
use crate::support::{Client, Install, PASSWORD, Server};

async fn sign_in(server: &Server, name: &str, password: &str) -> Response {
    Client::anonymous(&server.url)
        .form("/sign-in", &[("name", name), ("password", password)])
        .await
}

async fn is_signed_in(client: &Client) -> bool {
    client.get("/api/skills").await.status() == 200
}

/// The secret in a dialog that shows one once.
async fn secret_in(response: Response) -> String {
    let page = response.text().await.unwrap();
    let mut words = page.split(|c: char| !c.is_ascii_hexdigit());
    words
        .find(|word| word.len() == 48)
        .unwrap_or_else(|| panic!("no secret in {page}"))
        .into()
}

#[tokio::test]
async fn the_printed_link_works_once_and_stops_being_printed() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Client::anonymous(&server.url);
    browser
        .request(Method::HEAD, &server.link)
        .send()
        .await
        .unwrap();
    let (one, other) = tokio::join!(browser.get(&server.link), browser.get(&server.link));
    let mut statuses = [one.status().as_u16(), other.status().as_u16()];
    statuses.sort();
    assert_eq!(statuses, [303, 401]);

    let unused = install.link(&server, "owner").await;
    install.session(&server, "owner").await;
    assert_eq!(browser.get(&unused).await.status(), 401);
    server.kill().await;
    assert!(!install.serve().await.link.contains("sign-in"));
}

#[tokio::test]
async fn a_session_has_a_safe_cookie_and_ends_by_sign_out_or_with_time() {
    let install = Install::new()
        .await
        .with("BURSAR_PUBLIC_URL", "https://money.example.org");
    let server = install.serve().await;
    let other = install.session(&server, "owner").await;
    let response = sign_in(&server, " Owner ", PASSWORD).await;
    let cookie = response.headers()["set-cookie"].to_str().unwrap();
    assert!(
        cookie.ends_with("; HttpOnly; SameSite=Lax; Secure; Path=/; Max-Age=2592000"),
        "{cookie}"
    );
    let session = other.with_cookie_from(&response);

    for (origin, status) in [
        ("https://money.example.org", 200),
        ("http://money.example.org", 403),
    ] {
        let write = session
            .request(Method::POST, "/api/threads")
            .header("origin", origin);
        let write = write
            .header("host", "money.example.org")
            .bearer_auth("the proxy's own");
        assert_eq!(write.send().await.unwrap().status(), status, "{origin}");
    }
    let stored = format!("{:?}", dump(&install).await);
    assert!(stored.contains("$argon2id$") && !stored.contains(PASSWORD));
    assert!(!stored.contains(&cookie["bursar_session=".len()..][..48]));

    session.form("/sign-out", &[]).await;
    assert!(!is_signed_in(&session).await && is_signed_in(&other).await);
    let age = sqlx::query("UPDATE credentials SET expires_at = expires_at - 2592000001");
    age.execute(install.open_store().await.writer())
        .await
        .unwrap();
    assert!(!is_signed_in(&other).await);
}

#[tokio::test]
async fn signing_in_leads_only_to_this_site() {
    let install = Install::new().await;
    let server = install.serve().await;
    let owner = install.session(&server, "owner").await;
    for (next, to) in [
        ("https://bank.example/", "/"),
        ("//bank.example", "/"),
        ("/\\bank.example", "/"),
        ("/.//bank.example", "/"),
        ("/skills?a=1", "/skills?a=1"),
    ] {
        let response = owner
            .form(
                "/sign-in",
                &[("name", "owner"), ("password", PASSWORD), ("next", next)],
            )
            .await;
        assert_eq!(response.headers()["hx-redirect"], to, "{next}");
    }
}

#[tokio::test]
async fn guessing_is_limited_alike_for_any_name_and_a_reset_lets_the_user_back_in() {
    let install = Install::new().await;
    let server = install.serve().await;
    let old = install.session(&server, "owner").await;
    for name in ["owner", "nobody"] {
        let guesses =
            futures::future::join_all((0..14).map(|_| sign_in(&server, name, "a guess"))).await;
        let count = |status: u16| {
            guesses
                .iter()
                .filter(|guess| guess.status() == status)
                .count()
        };
        assert_eq!(count(401), 10, "{name}");
        assert_eq!(count(429), 4, "{name}");
    }
    assert_eq!(sign_in(&server, "OWNER", PASSWORD).await.status(), 429);

    let link = install.run(&["user", "reset-password"]).await;
    assert!(!is_signed_in(&old).await);
    assert_eq!(sign_in(&server, "owner", PASSWORD).await.status(), 401);
    let opened = old
        .get(&format!("/sign-in/{}", after_last(&link, '/')))
        .await;
    let welcomed = old.with_cookie_from(&opened);
    let response = welcomed.get("/settings").await;
    assert_eq!(response.headers()["location"], "/welcome");
    let response = welcomed
        .form("/welcome", &[("password", "short"), ("currency", "USD")])
        .await;
    assert_eq!(response.status(), 422);
    welcomed
        .form(
            "/welcome",
            &[("password", "a new password"), ("currency", "USD")],
        )
        .await;
    let response = sign_in(&server, "owner", "a new password").await;
    assert_eq!(response.status(), 204);
}

#[tokio::test]
async fn changing_a_password_needs_the_old_one_and_signs_other_devices_out() {
    let install = Install::new().await;
    let server = install.serve().await;
    let phone = install.session(&server, "owner").await;
    let laptop = install.session(&server, "owner").await;
    let change = async |current| {
        laptop
            .form(
                "/settings/password",
                &[("current", current), ("password", "a new password")],
            )
            .await
    };
    assert_eq!(change("a guess").await.status(), 401);
    assert!(is_signed_in(&phone).await);
    let laptop = laptop.with_cookie_from(&change(PASSWORD).await);
    assert!(is_signed_in(&laptop).await && !is_signed_in(&phone).await);
}

#[tokio::test]
async fn a_token_is_named_stored_hashed_kept_out_of_settings_and_revocable() {
    let install = Install::new().await;
    let server = install.serve().await;
    let owner = install.session(&server, "owner").await;
    let created = owner
        .form("/settings/tokens", &[("name", "Nightly import")])
        .await;
    let secret = secret_in(created).await;
    let script = Client::with_token(&server.url, &secret);
    assert_eq!(script.post("/api/threads", json!({})).await.status(), 200);
    let response = script
        .form("/settings/tokens", &[("name", "Another")])
        .await;
    assert_eq!(response.status(), 303);
    let as_cookie = Client::new(&server.url, "cookie", &format!("bursar_session={secret}"));
    assert!(!is_signed_in(&as_cookie).await);

    let page = owner.page("/settings/access").await;
    assert!(page.contains("Nightly import") && !page.contains(&secret));
    assert!(!format!("{:?}", dump(&install).await).contains(&secret));
    let query = "SELECT id FROM credentials WHERE kind = 'api-token'";
    let id = strings(&install.open_store().await, query).await.remove(0);
    owner.delete(&format!("/settings/credentials/{id}")).await;
    assert!(!is_signed_in(&script).await);
}

#[tokio::test]
async fn only_the_owner_invites_and_an_invitation_admits_one_person() {
    let install = Install::new().await;
    let server = install.serve().await;
    let owner = install.session(&server, "owner").await;
    let secret = secret_in(owner.form("/settings/invitations", &[]).await).await;
    let visitor = Client::anonymous(&server.url);
    let link = format!("/invite/{secret}");
    visitor.page(&link).await;
    let response = visitor.get(&format!("/sign-in/{secret}")).await;
    assert_eq!(response.status(), 401);
    let response = visitor.form(&link, &[("name", "Owner")]).await;
    assert_eq!(response.status(), 422);

    let (one, other) = tokio::join!(
        visitor.form(&link, &[("name", "one")]),
        visitor.form(&link, &[("name", "other")])
    );
    let (admitted, refused) = if one.status() == 204 {
        (one, other)
    } else {
        (other, one)
    };
    assert_eq!(refused.status(), 401);
    assert_eq!(install.run(&["user", "list"]).await.lines().count(), 2);
    let guest = visitor.with_cookie_from(&admitted);
    let choices = [("password", PASSWORD), ("currency", "EUR")];
    let guest = guest.with_cookie_from(&guest.form("/welcome", &choices).await);
    assert_eq!(guest.form("/settings/invitations", &[]).await.status(), 403);
}
