//! Hosts a cooking skill: `cargo run -p skills-core --example recipes`.

use serde_json::json;
use skills_core::{Mode, Registry, Skill, estimate_tokens};

const SKILL: &str = "---
name: bread-baker
description: Use when someone wants to bake bread or scale a dough.
---
Give weights in grams. Call scale_dough for amounts, and read references/oven.md for times.
";

const TOOLS: &str = "
- name: scale_dough
  description: Flour and water for some loaves.
  parameters:
    loaves: { type: integer, minimum: 1 }
    hydration: { type: number, default: 0.7 }
  script: scripts/scale.js
";

const SCRIPT: &str =
    "export default (a) => ({ flour: 500 * a.loaves, water: 500 * a.loaves * a.hydration });";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let files = [
        ("SKILL.md", SKILL),
        ("tools.yaml", TOOLS),
        ("scripts/scale.js", SCRIPT),
        ("references/oven.md", "Bake at 230 °C for 40 minutes."),
    ];
    let files = files
        .map(|(path, text)| (path.to_owned(), text.into()))
        .into();
    let written = Skill::from_files(Some("bread-baker"), files, Mode::Strict)?;

    // A skill travels as a zip.
    let uploaded = Skill::from_upload(&written.pack())?;
    let registry = Registry::default().with([uploaded.into()]);

    // At first the model sees only the name and the description.
    let prompt = registry.prompt("You help in the kitchen.");
    println!("{prompt}\n(about {} tokens)\n", estimate_tokens(&prompt));

    // The rest is served when it asks.
    let skill = registry.get("bread-baker").ok_or("no such skill")?;
    println!("load_skill: {}", skill.body);
    println!(
        "read_skill_file: {}",
        skill.read_text("references/oven.md", 0, 4096)?.text
    );
    println!(
        "scale_dough: {}",
        json!(skill.tools[0].bind(&json!({ "loaves": "3" }))?)
    );
    Ok(())
}
