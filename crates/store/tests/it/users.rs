use store::Error;
use testkit::TestDatabase;

async fn hand_over(
    store: &store::Store,
    owner: &store::User,
    to: &store::User,
) -> store::Result<()> {
    store
        .delete_user_in(store.begin().await?, owner, Some(to))
        .await
}

#[tokio::test]
async fn a_server_with_users_always_has_one_owner() {
    let database = TestDatabase::new().await;
    let store = database.open(&[]).await;
    let owner = store.owner().await.unwrap();
    let ana = store.add_user("ana").await.unwrap();
    let ben = store.add_user("ben").await.unwrap();

    let left = store.delete_user(&owner).await;
    assert!(matches!(left, Err(Error::NeedsNewOwner)));
    let kept = hand_over(&store, &owner, &owner).await;
    assert!(matches!(kept, Err(Error::NeedsNewOwner)));
    let taken = hand_over(&store, &ana, &ben).await;
    assert!(matches!(taken, Err(Error::NotTheOwner(_))));
    assert_eq!(store.users().await.unwrap().len(), 3);

    hand_over(&store, &owner, &ana).await.unwrap();
    assert_eq!(store.owner().await.unwrap().name, "ana");
    let second = store.add_user("owner").await;
    assert!(matches!(second, Err(Error::UserExists(_))));
    let read_before_she_was_owner = store.delete_user(&ana).await;
    assert!(matches!(
        read_before_she_was_owner,
        Err(Error::NeedsNewOwner)
    ));

    store.delete_user(&ben).await.unwrap();
    store.delete_user(&ana).await.unwrap();
    assert_eq!(store.owner().await.unwrap().name, "owner");
}
