//! Shows how a zip or a `SKILL.md` is read: `cargo run -p skills-core --example inspect FILE`.

use std::process::ExitCode;

use skills_core::Skill;

fn main() -> ExitCode {
    if let Err(error) = inspect() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn inspect() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("Name a zip or a SKILL.md.")?;
    let skill = Skill::from_upload(&std::fs::read(path)?)?;
    for warning in &skill.warnings {
        eprintln!("warning: {warning}");
    }
    println!("{}\nmetadata: {:?}", skill.catalog_line(), skill.metadata);
    println!("files: {:?}", skill.bundled_files().collect::<Vec<_>>());
    for tool in &skill.tools {
        println!(
            "tool {}: {} {:?} {}",
            tool.name,
            tool.description,
            tool.kind,
            tool.schema()
        );
    }
    println!("\n{}", skill.body);
    Ok(())
}
