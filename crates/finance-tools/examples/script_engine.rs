//! The least that a program needs to run skills' scripts. This crate's tests start it.
//!
//! It is an example so that `bursar` stays the only binary for `cargo run` and `cargo install`.

fn main() -> std::io::Result<()> {
    finance_tools::run_script_engine()
}
