//! Set `FUZZ_ROUNDS` for a longer run.

use fastrand::Rng;
use statements::{Columns, Decimal, Options, Role};

use crate::{expectations, fixture};

/// Text that means something in one format or another.
const PIECES: [&str; 27] = [
    "\n",
    "\r",
    ",",
    ";",
    "\"",
    "<",
    ">",
    "&",
    "^",
    "-",
    ".",
    "'",
    "0",
    "99999999999999",
    "é",
    "年",
    "\u{a0}",
    "/",
    ":61:",
    "@@",
    "~",
    "--",
    "</",
    "=\"",
    " ",
    "Total",
    "<![CDATA[",
];

fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let start = rng.usize(..=bytes.len());
    let end = (start + rng.usize(..40)).min(bytes.len());
    match rng.u8(..12) {
        0 => bytes.truncate(start),
        1 | 2 => {
            bytes.drain(start..end);
        }
        3 | 4 => {
            let copy = bytes[start..end].to_vec();
            let at = rng.usize(..=bytes.len());
            bytes.splice(at..at, copy);
        }
        5 => bytes.insert(start, rng.u8(..)),
        6 | 7 if start < end => bytes[start] = rng.u8(b'0'..=b'9'),
        _ => {
            let piece = PIECES[rng.usize(..PIECES.len())];
            bytes.splice(start..start, piece.bytes());
        }
    }
}

fn read_and_check(bytes: &[u8], options: &Options) {
    // Either reader may refuse the file, as long as it does not panic.
    let _ = statements::read_ecb_rates(bytes);
    let Ok(statement) = statements::read(bytes, options) else {
        return;
    };
    for row in statement.accounts.iter().flat_map(|account| &account.rows) {
        assert!(row.date.year() >= 1899);
        assert!(row.line > 0);
        if !row.splits.is_empty() {
            let sum: Decimal = row.splits.iter().map(|split| split.amount).sum();
            assert_eq!(sum, row.amount);
        }
        let name = statements::clean_payee(&row.payee);
        assert_eq!(name.is_empty(), row.payee.is_empty());
    }
}

#[test]
fn damaged_files_never_panic_and_what_is_read_holds_together() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap());
    let mut files: Vec<Vec<u8>> = expectations().map(|(name, _)| fixture(name)).collect();
    files.push(b"Date,USD,JPY,\n2026-03-02,1.125,N/A,\n".to_vec());
    for seed in 0..rounds {
        let mut rng = Rng::with_seed(seed);
        let mut bytes = files[rng.usize(..files.len())].clone();
        for _ in 0..rng.u8(1..6) {
            mutate(&mut bytes, &mut rng);
        }
        let roles = (0..rng.u8(..9))
            .map(|_| Role::ALL[rng.usize(..Role::ALL.len())])
            .collect();
        let options = Options {
            columns: (seed % 8 == 0).then_some(Columns(roles)),
            ..Options::default()
        };
        let outcome = std::panic::catch_unwind(|| read_and_check(&bytes, &options));
        assert!(
            outcome.is_ok(),
            "seed {seed}: {}",
            String::from_utf8_lossy(&bytes)
        );
    }
}
