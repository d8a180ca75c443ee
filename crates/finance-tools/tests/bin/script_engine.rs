//! Runs scripts for this crate's tests, which have no `bursar` binary to start.

fn main() -> std::io::Result<()> {
    finance_tools::run_script_engine()
}
