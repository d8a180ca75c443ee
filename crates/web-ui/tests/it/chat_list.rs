//! The list of chats in the sidebar.

use testkit::says;

use crate::support::Site;

fn count_chats(list: &str) -> usize {
    list.matches("href=\"/chat/").count()
}

#[tokio::test]
async fn chats_beyond_the_first_sixty_can_be_listed() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    for number in 0..61 {
        owner.say(&format!("Hello {number}")).await;
    }
    let first = owner.page("/").await;
    assert_eq!(count_chats(&first), 60);
    assert!(first.contains("pages=2"), "{first}");

    let all = owner.page("/chat?pages=2").await;
    assert_eq!(count_chats(&all), 61);
    assert!(!all.contains("Show older chats"), "{all}");
}

#[tokio::test]
async fn a_search_finds_words_in_an_answer_but_not_in_what_is_stored_around_it() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    site.model
        .then([says("Mostly at the Épicerie."), says("Nowhere.")]);
    owner.say("Where do I shop?").await;
    owner.say("Where do I fly?").await;

    let found = owner.page("/chat?q=%C3%A9picerie").await;
    assert_eq!(count_chats(&found), 1);
    assert!(found.contains("Where do I shop?"), "{found}");
    let link = found.split('"').find(|it| it.starts_with("/chat/"));
    let opened = owner.page(&link.unwrap().replace("&#38;", "&")).await;
    assert!(opened.contains(r#"value="épicerie""#), "{opened}");
    assert!(!opened.contains("Where do I fly?"), "{opened}");
    assert_eq!(count_chats(&owner.page("/chat?q=usage").await), 0);
}
