//! Where requests may go. Nothing here connects to anything but a stand-in.

use feeds::{Linking, Provider, Reach};
use store::Clock;
use testkit::banks::{Banks, Outage};

use crate::support::{Books, assert_says, refusal};

#[test]
fn anyone_may_use_a_public_address_and_only_the_owner_a_private_one() {
    for (address, by_anyone, by_owner) in [
        ("https://bank.example/a", true, true),
        ("https://203.0.113.7/", true, true),
        ("https://[2001:db8::1]/", true, true),
        ("https://10.1.2.3/", false, true),
        ("https://172.31.0.1/", false, true),
        ("https://192.168.1.1/", false, true),
        ("https://100.64.0.1/", false, true),
        ("https://[fd00::1]/", false, true),
        ("https://[::ffff:10.0.0.1]/", false, true),
        ("https://[64:ff9b::a00:1]/", false, true),
        ("https://0x7f.1/", false, true),
        ("http://localhost/", false, true),
        ("http://[::1]/", false, true),
        ("http://10.1.2.3/", false, false),
        ("http://bank.example/", false, false),
        ("https://169.254.0.1/", false, false),
        ("https://[fe80::1]/", false, false),
        ("https://0.0.0.0/", false, false),
        ("file:///a", false, false),
    ] {
        let url = address.parse().unwrap();
        let allowed = [Reach::Public, Reach::Private].map(|reach| reach.check(&url).is_ok());
        assert_eq!(allowed, [by_anyone, by_owner], "{address}");
    }
}

#[tokio::test]
async fn another_users_token_for_a_loopback_server_is_refused_unsent() {
    let books = Books::new().await;
    let guest = books.store().add_user("guest").await.unwrap();
    let token = books.banks.setup_token();
    let connected = books
        .feeds
        .connect_simplefin(&guest, &token, Linking::ByUser)
        .await;
    assert_says(refusal(connected), "not on the public internet");
    assert!(books.banks.world().requests.is_empty());
}

#[tokio::test]
async fn a_redirect_to_another_server_is_not_followed() {
    let books = Books::new().await;
    books.connect(Provider::SimpleFin).await;
    let other = Banks::start(Clock::default()).await;
    books.banks.world().outage = Some(Outage::RedirectTo(other.ecb_url()));
    assert_says(books.try_sync().await.error.unwrap(), "does not follow");
    assert!(other.world().requests.is_empty());
}
