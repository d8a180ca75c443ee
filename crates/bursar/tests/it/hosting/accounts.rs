//! Commands that act on a user say which one, and do not guess.

use crate::support::{Client, Install};

async fn is_signed_in(client: &Client) -> bool {
    client.get("/api/skills").await.status() == 200
}

#[tokio::test]
async fn a_reset_needs_a_name_once_there_are_two_users() {
    let install = Install::new().await;
    let server = install.serve().await;
    let owner = install.session(&server, "owner").await;
    install.run(&["user", "add", "ana"]).await;
    let ana = install.session(&server, "ana").await;

    let message = install.refusal(&["user", "reset-password"]).await;
    assert!(message.contains("reset-password NAME") && message.contains("owner, ana"));
    assert!(is_signed_in(&ana).await);
    install.run(&["user", "reset-password", "ana"]).await;
    assert!(!is_signed_in(&ana).await && is_signed_in(&owner).await);
}

#[tokio::test]
async fn a_printed_link_says_whose_it_is() {
    let install = Install::new().await;
    for (command, user) in [
        ("sign-in-link", "owner"),
        ("user add ana", "ana"),
        ("sign-in-link ana", "ana"),
        ("sign-in-link --user ana", "ana"),
        ("user reset-password ana", "ana"),
        ("user reset-password --user ana", "ana"),
    ] {
        let arguments: Vec<&str> = command.split(' ').collect();
        let output = install.try_run(&arguments).await;
        let remarks = String::from_utf8(output.stderr).unwrap();
        assert!(
            remarks.contains(&format!("signs in as {user},")),
            "{command}: {remarks}"
        );
        let link = String::from_utf8(output.stdout).unwrap();
        assert!(
            link.starts_with("http://") && link.lines().count() == 1,
            "{command}: {link}"
        );
    }
}

#[tokio::test]
async fn after_a_handover_the_old_owners_scripts_reach_no_ledger() {
    let install = Install::new().await;
    install.run(&["token"]).await;
    install.run(&["user", "add", "ana"]).await;
    let remove = ["user", "remove", "owner", "--yes"];
    assert!(install.refusal(&remove).await.contains("--new-owner"));
    install
        .run(&[&remove[..], &["--new-owner", "ana"]].concat())
        .await;

    assert!(
        install
            .refusal(&["export"])
            .await
            .contains("handed over to ana")
    );
    let _server = install.serve().await;
    assert_eq!(install.run(&["user", "list"]).await, "ana");
}
