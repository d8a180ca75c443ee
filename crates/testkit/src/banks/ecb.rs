//! The European Central Bank's file of all its rates.

use std::io::{Cursor, Write};

use axum::Router;
use axum::extract::State;
use axum::routing::get;
use jiff::civil::Weekday;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::server::Banks;

const HISTORY_DAYS: i64 = 400;

pub(super) fn routes() -> Router<Banks> {
    Router::new().route("/ecb/eurofxref-hist.zip", get(history))
}

/// Working days, the newest first. A euro always buys 1.25 dollars, 160 yen and 0.80 pounds.
async fn history(State(banks): State<Banks>) -> Vec<u8> {
    let world = banks.world();
    let mut file = "Date,USD,JPY,CYP,GBP,\n".to_owned();
    for days in world.rates_lag_days..HISTORY_DAYS {
        let day = world.days_ago(days);
        if !matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday) {
            file += &format!("{day},1.25,160,N/A,0.8,\n");
        }
    }
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default();
    archive.start_file("eurofxref-hist.csv", options).unwrap();
    archive.write_all(file.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}
