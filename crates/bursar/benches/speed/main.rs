//! Measures a release build from outside, with a scripted model on loopback. Linux only.
//!
//! `cargo bench -p bursar` runs everything. After `--`, name some of `baseline`, `sizes`, `formats`
//! and `stress`, and any ledger sizes in rows. `BURSAR_TEST_POSTGRES` moves it to PostgreSQL.

mod baseline;
mod files;
mod measure;
mod model;
mod sizes;
mod stress;
#[expect(dead_code, reason = "the end-to-end tests use the rest")]
#[path = "../../tests/it/support/mod.rs"]
mod support;

const SIZES: [usize; 3] = [2_000, 20_000, 200_000];

#[tokio::main]
async fn main() {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let mut rows: Vec<usize> = arguments
        .iter()
        .filter_map(|word| word.parse().ok())
        .collect();
    let wants = {
        let names_no_part = rows.len() == arguments.len();
        move |part: &str| names_no_part || arguments.iter().any(|word| word == part)
    };
    if rows.is_empty() {
        rows = SIZES.into();
    }
    let seed = std::env::var("BURSAR_TEST_SEED")
        .map_or_else(|_| fastrand::u64(..1_000_000), |seed| seed.parse().unwrap());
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
        sizes::ledgers(seed, &rows).await;
    }
    if wants("formats") {
        sizes::formats(seed, &rows).await;
    }
    if wants("stress") {
        stress::run(seed).await;
    }
}
