//! Runs `examples/reading_list` as someone at the terminal would.

#[path = "../../examples/reading_list/main.rs"]
#[expect(dead_code, reason = "its `main` reads this process's arguments")]
mod reading_list;

use reading_list::{chat, open_database, script};

async fn printed_after_typing(typed: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let store = open_database(folder.path()).await.unwrap();
    let model = script::start().await;
    let mut screen = Vec::new();
    chat(
        &store,
        script::choice(&model),
        &mut typed.as_bytes(),
        &mut screen,
    )
    .await
    .unwrap();

    let has_instructions = |request: usize| {
        model.requests()[request]
            .to_string()
            .contains("Choose one book")
    };
    assert!(!has_instructions(0) && has_instructions(1));
    let screen = String::from_utf8(screen).unwrap();
    screen.lines().map(String::from).collect()
}

#[tokio::test]
async fn the_example_loads_a_skill_calls_a_tool_and_adds_the_book_once_approved() {
    assert_eq!(
        printed_after_typing("y\n").await,
        [
            "> Choose me a novel by George Eliot.",
            "  [skill: choosing-books]",
            "  [load_skill: done]",
            "  [list_books: done]",
            "Add Middlemarch by George Eliot? [y/N]   [add_book: done]",
            "Middlemarch is on your list.",
            r#"The list: ["Middlemarch"]"#,
        ]
    );
}

#[tokio::test]
async fn the_example_adds_nothing_without_a_yes() {
    assert_eq!(
        printed_after_typing("").await[4..],
        [
            "Add Middlemarch by George Eliot? [y/N]   [add_book: not done]",
            "Then I will leave the list as it is.",
            "The list: []",
        ]
    );
}

#[tokio::test]
async fn the_examples_database_has_no_finance_tables() {
    let folder = tempfile::tempdir().unwrap();
    let store = open_database(folder.path()).await.unwrap();
    let tables: Vec<String> =
        sqlx::query_scalar("SELECT name FROM sqlite_master WHERE type = 'table'")
            .fetch_all(store.reader())
            .await
            .unwrap();

    let has = |name: &str| tables.iter().any(|table| table == name);
    assert!(has("books") && has("threads"), "{tables:?}");
    for finance in [
        "accounts",
        "transactions",
        "categories",
        "budgets",
        "imports",
    ] {
        assert!(!has(finance), "{finance}");
    }
}
