//! Who gets in: invitations, new links, removal, and handing the server over.

use crate::support::{Client, Member, PASSWORD, Site};

const CONFIRMED: [(&str, &str); 1] = [("password", PASSWORD)];

/// The path of the link in the dialog that this form opens.
async fn link_from(owner: &Member, path: &str) -> String {
    let dialog = owner.submit(path, &CONFIRMED).await.text;
    let (_, rest) = dialog.split_once("/invite/").unwrap();
    let (secret, _) = rest.split_once('<').unwrap();
    format!("/invite/{secret}")
}

/// In a browser that has never been here.
async fn open_as(site: &Site, link: &str, name: &str) -> Client {
    let accepted = site.stranger().submit(link, &[("name", name)]).await;
    site.stranger().with_cookie_from(&accepted)
}

async fn can_sign_in(site: &Site, name: &str, password: &str) -> bool {
    let form = [("name", name), ("password", password)];
    site.stranger().post("/sign-in").form(&form).await.status == 204
}

async fn names(site: &Site) -> Vec<String> {
    let users = site.store.users().await.unwrap();
    users.into_iter().map(|user| user.name).collect()
}

fn address_of(member: &Member) -> String {
    format!("/settings/people/{}", member.user.id.0)
}

#[tokio::test]
async fn an_invitation_lets_its_user_back_in_until_they_have_a_password() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let link = link_from(&owner, "/settings/invitations").await;
    open_as(&site, &link, "Ana").await;

    assert!(site.stranger().page(&link).await.contains(r#"value="ana""#));
    for other in ["ben", "owner"] {
        let refused = site.stranger().post(&link).form(&[("name", other)]).await;
        assert_eq!(refused.status, 401, "{other}");
    }
    let back = open_as(&site, &link, "ana").await;
    let choices = [("password", PASSWORD), ("currency", "EUR")];
    back.submit("/welcome", &choices).await;

    assert!(can_sign_in(&site, "ana", PASSWORD).await);
    assert_eq!(site.stranger().get(&link).await.status, 401);
    assert_eq!(names(&site).await, ["owner", "ana"]);
}

#[tokio::test]
async fn a_new_link_from_the_owner_replaces_a_password_and_keeps_the_ledger() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let ana = site.member("ana").await;
    ana.spend("2026-03-10", "4.20", "Corner Bakery").await;
    let path = address_of(&ana) + "/link";

    let earlier = link_from(&owner, &path).await;
    let link = link_from(&owner, &path).await;
    assert_eq!(site.stranger().get(&earlier).await.status, 401);
    assert_eq!(ana.get("/budgets").await.status, 303);
    assert!(!can_sign_in(&site, "ana", PASSWORD).await);
    assert!(can_sign_in(&site, "owner", PASSWORD).await);

    let back = open_as(&site, &link, "ana").await;
    let saved = back
        .submit("/welcome", &[("password", "a new password")])
        .await;
    let list = back.with_cookie_from(&saved).page("/transactions").await;
    assert!(list.contains("Corner Bakery"));
    assert!(can_sign_in(&site, "ana", "a new password").await);
}

#[tokio::test]
async fn only_the_owner_with_their_password_removes_someone_or_makes_their_link() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let ana = site.member("ana").await;
    let ben = site.member("ben").await;
    assert!(
        owner
            .page("/settings/access")
            .await
            .contains(&address_of(&ana))
    );
    assert_eq!(ben.get(&address_of(&ana)).await.status, 403);
    for action in ["/link", "/remove"] {
        let path = address_of(&ana) + action;
        assert_eq!(ben.post(&path).form(&CONFIRMED).await.status, 403);
        let guess = [("password", "a guess")];
        assert_eq!(owner.post(&path).form(&guess).await.status, 401);
        let own = address_of(&owner) + action;
        assert_eq!(owner.post(&own).form(&CONFIRMED).await.status, 404);
    }
    assert_eq!(ana.get("/budgets").await.status, 200);

    owner
        .submit(&(address_of(&ana) + "/remove"), &CONFIRMED)
        .await;
    assert_eq!(names(&site).await, ["owner", "ben"]);
    assert_eq!(ana.get("/budgets").await.status, 303);
}

#[tokio::test]
async fn the_owner_leaves_only_by_handing_the_server_over() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let ana = site.member("ana").await;
    let ben = site.member("ben").await;
    let leave = async |member: &Member, new_owner: &str| {
        let form = [("password", PASSWORD), ("new_owner", new_owner)];
        let request = member.post("/settings/delete-everything");
        request.form(&form).await.status
    };
    assert!(
        owner
            .page("/settings/data")
            .await
            .contains("<option>ana</option>")
    );
    assert!(!ben.page("/settings/data").await.contains("new_owner"));
    for nobody_else in ["", "unknown", "owner"] {
        assert_eq!(leave(&owner, nobody_else).await, 422, "{nobody_else}");
    }
    assert_eq!(leave(&ben, "ana").await, 422);
    let cannot_sign_in = site.store.add_user("invited").await.unwrap();
    assert_eq!(leave(&owner, "invited").await, 422);
    site.store.delete_user(&cannot_sign_in).await.unwrap();

    assert_eq!(leave(&owner, "ana").await, 204);
    assert_eq!(names(&site).await, ["ana", "ben"]);
    let link = link_from(&ana, "/settings/invitations").await;
    let second_owner = site.stranger().post(&link).form(&[("name", "owner")]).await;
    assert_eq!(second_owner.status, 422);

    assert_eq!(leave(&ben, "").await, 204);
    assert_eq!(leave(&ana, "").await, 204);
    assert!(names(&site).await.is_empty());
}

#[tokio::test]
async fn every_hint_for_getting_in_asks_for_the_users_name() {
    let site = Site::new().await;
    let stranger = site.stranger();
    let form = stranger.page("/sign-in").await;
    assert!(form.contains("bursar user reset-password NAME"));
    let used_link = stranger.get("/sign-in/unknown").await;
    assert!(used_link.text.contains("bursar sign-in-link NAME"));
    let no_token = stranger.get("/api/changes").await;
    assert!(no_token.text.contains("bursar token --user NAME"));
}

#[tokio::test]
async fn every_page_offers_to_sign_out() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    for path in ["/", "/overview", "/settings"] {
        assert!(owner.page(path).await.contains("/sign-out"), "{path}");
    }
    let signed_out = owner.submit("/sign-out", &[]).await;
    let cookie = signed_out.header("set-cookie").unwrap();
    assert!(cookie.starts_with("bursar_session=;") && cookie.contains("Max-Age=0"));
    assert!(
        !cookie.contains("Secure"),
        "a browser would ignore it over HTTP"
    );
    assert_eq!(owner.get("/overview").await.status, 303);
}
