use std::fs;

use testkit::TestDatabase;

#[tokio::test]
async fn deleting_a_user_removes_abandoned_scratch_files_and_nothing_else() {
    let database = TestDatabase::new().await;
    let folder = database.folder();
    let store = database.open(&[]).await.with_data_folder(folder.into());
    let user = store.add_user("guest").await.unwrap();
    let in_use = store.scratch_beside(&folder.join("backup")).unwrap();
    let abandoned = folder.join(".bursar-Ab3xYz/scratch.db");
    let unrelated = folder.join(".bursar-notes/ideas.txt");
    for file in [&abandoned, &unrelated] {
        fs::create_dir(file.parent().unwrap()).unwrap();
        fs::write(file, "private").unwrap();
    }
    let stray_pointer = folder.join(".bursar-other.path");
    fs::write(
        stray_pointer,
        folder.join(".bursar-notes").to_str().unwrap(),
    )
    .unwrap();

    store.delete_user(&user).await.unwrap();
    assert!(!abandoned.exists());
    assert!(in_use.file.exists() && unrelated.exists());
}
