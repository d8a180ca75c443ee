fn main() {
    let embeds_skills = std::env::var_os("CARGO_FEATURE_EMBEDDED_SKILLS").is_some();
    println!(
        "cargo::rerun-if-changed={}",
        if embeds_skills {
            "../../skills"
        } else {
            "build.rs"
        }
    );
}
