use crate::support::Install;

#[tokio::test]
async fn every_line_of_the_example_dotenv_is_valid_with_any_line_ending() {
    let example = include_str!("../../../../../.env.example").lines();
    let is_setting = |line: &&str| line.starts_with("BURSAR_") && line.contains('=');
    let settings = example.filter_map(|line| line.strip_prefix('#')).filter(is_setting);
    let lines: Vec<&str> = ["# A comment"].into_iter().chain(settings).collect();
    let install = Install::new()
        .await
        .with("BURSAR_SKILLS_DIR", concat!(env!("CARGO_MANIFEST_DIR"), "/../../skills"));
    for ending in ["\n", "\r\n", "\r"] {
        install.write(".env", lines.join(ending));
        assert!(install.serve().await.link.starts_with("https://money.example.org/"), "{ending:?}");
    }
}
