use serde_json::json;
use store::credentials::{self, Kind};

use crate::support::{Member, Site};

async fn instructions(site: &Site, member: &Member) -> String {
    let token = credentials::issue(&site.store, member.user.id, Kind::McpToken, "Test").await;
    let initialize = json!({
        "jsonrpc": "2.0",
        "id": 1,
        "method": "initialize",
        "params": {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": { "name": "test", "version": "1" },
        },
    });
    let request = site
        .stranger()
        .post("/mcp")
        .header("authorization", &format!("Bearer {}", token.unwrap()))
        .header("accept", "application/json, text/event-stream");
    let answer = request.json(initialize).await.accepted().json();
    answer["result"]["instructions"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[tokio::test]
async fn the_instructions_stay_under_2048_characters_however_many_skills_there_are() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let with_built_in_skills = instructions(&site, &owner).await;
    assert!(with_built_in_skills.contains("- subscription-audit: "));
    assert!(with_built_in_skills.chars().count() < 2048);

    let description = "Use for café bills. ".repeat(20);
    for number in 0..50 {
        let name = format!("a-skill-with-quite-a-long-name-{number}");
        let skill = format!("---\nname: {name}\ndescription: {description}\n---\nHelp.\n");
        owner.post("/api/skills").body(skill).await.accepted();
        let text = instructions(&site, &owner).await;
        assert!(text.chars().count() < 2048, "{text}");
        assert!(text.contains("Give them a chart's link too."));
        assert!(text.contains("subscription-audit") || text.ends_with("has the rest."));
    }
}
