fn main() {
    // `include_dir!` does not tell Cargo which files it reads.
    if std::env::var_os("CARGO_FEATURE_EMBEDDED_SKILLS").is_some() {
        println!("cargo::rerun-if-changed=../../skills");
    } else {
        println!("cargo::rerun-if-changed=build.rs");
    }
}
