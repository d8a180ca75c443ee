//! Measures a release build from outside, with a scripted model on loopback. Linux only.
//!
//! `cargo bench -p bursar` runs everything. After `--`, name some of `baseline`, `sizes`, `formats`
//! and `stress`, and any ledger sizes in rows. `BURSAR_TEST_POSTGRES` moves it to PostgreSQL.

mod baseline;
mod comparison;
mod files;
mod generated;
mod measure;
mod model;
mod requests;
mod sizes;
mod stress;
#[expect(
    dead_code,
    unused_imports,
    reason = "the end-to-end tests use the rest"
)]
#[path = "../../tests/it/support/mod.rs"]
mod support;
mod table;

const DEFAULT_SIZES: [usize; 3] = [2_000, 20_000, 200_000];

#[tokio::main]
async fn main() {
    let mut sizes: Vec<usize> = Vec::new();
    let mut parts = Vec::new();
    // Cargo passes flags of its own, such as `--bench`.
    let words = std::env::args().skip(1);
    for word in words.filter(|word| !word.starts_with('-')) {
        match word.parse() {
            Ok(size) => sizes.push(size),
            Err(_) => parts.push(word),
        }
    }
    if sizes.is_empty() {
        sizes = DEFAULT_SIZES.into();
    }
    let wants = |part: &str| parts.is_empty() || parts.iter().any(|word| word == part);

    let seed = match std::env::var("BURSAR_TEST_SEED") {
        Ok(seed) => seed.parse().unwrap(),
        Err(_) => fastrand::u64(..1_000_000),
    };
    let database = if std::env::var_os("BURSAR_TEST_POSTGRES").is_some() {
        "PostgreSQL"
    } else {
        "SQLite"
    };
    println!("On {database}, with BURSAR_TEST_SEED={seed}.");

    if wants("baseline") {
        baseline::run(seed).await;
    }
    if wants("sizes") {
        sizes::ledgers(seed, &sizes).await;
    }
    if wants("formats") {
        sizes::formats(seed, &sizes).await;
    }
    if wants("stress") {
        stress::run(seed).await;
    }
}
