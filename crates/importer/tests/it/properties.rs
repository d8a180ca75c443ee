//! Seeded runs over invented statements of two accounts.

use fastrand::Rng;

use crate::support::*;

const SEEDS: u64 = 8;
const DAYS: i64 = 40;

#[derive(Clone)]
struct Line {
    day: i64,
    text: String,
}

/// An account's name, and its lines with running balances.
type Statement = (&'static str, Vec<Line>);

/// With equal rows on one day, equal amounts at different shops, refunds and card payments.
fn statements(rng: &mut Rng) -> [Statement; 2] {
    let shops = [
        "Slow Pour Coffee",
        "Northgate Kiosk",
        "Willowbark Pharmacy",
        "Dogear Books",
    ];
    let mut rows = [Vec::new(), Vec::new()];
    for day in 0..DAYS {
        for _ in 0..rng.usize(0..4) {
            let account = rng.usize(0..2);
            let shop = rng.choice(shops).unwrap();
            let cents = 350 * rng.i64(1..3);
            rows[account].extend(std::iter::repeat_n((day, shop, -cents), rng.usize(1..3)));
        }
        match rng.u8(0..12) {
            0 => rows[0].push((day, "Lumenworks Payroll", 90_000)),
            1 => {
                rows[0].push((day, "BANKCO EPAY", -5000 - day));
                rows[1].push((day, "PAYMENT THANK YOU", 5000 + day));
            }
            _ => {}
        }
    }
    rows[1].extend([
        (3, "Skylark Airways", -20_000),
        (33, "Skylark Airways", 15_000),
    ]);
    let lines = |mut rows: Vec<(i64, &str, i64)>| {
        rows.sort_by_key(|row| row.0);
        let mut balance = 100_000;
        let line = |(offset, payee, cents)| {
            balance += cents;
            let date = day("2026-01-01") + jiff::Span::new().days(offset);
            let [amount, balance] =
                [cents, balance].map(|n| Money::new(n, Currency::USD).decimal());
            Line {
                day: offset,
                text: format!("{date},{payee},{amount},{balance}\n"),
            }
        };
        rows.into_iter().map(line).collect()
    };
    let [main, card] = rows.map(lines);
    [("Main", main), ("Visa", card)]
}

/// Downloads of whole days that cover the statements and overlap, in any order.
fn downloads(rng: &mut Rng, statements: &[Statement]) -> Vec<Statement> {
    let mut downloads = Vec::new();
    for (account, lines) in statements {
        let mut covered = 0;
        while covered < DAYS {
            let days = covered - rng.i64(0..8)..covered + rng.i64(5..25);
            covered = days.end;
            downloads.push((
                *account,
                lines
                    .iter()
                    .filter(|line| days.contains(&line.day))
                    .cloned()
                    .collect(),
            ));
        }
    }
    downloads.retain(|download: &Statement| !download.1.is_empty());
    rng.shuffle(&mut downloads);
    downloads
}

async fn import_all(books: &Books, files: &[Statement]) -> Vec<Report> {
    let mut reports = Vec::new();
    for (account, lines) in files {
        let text: String = lines.iter().map(|line| line.text.as_str()).collect();
        reports.push(
            books
                .import(account, &format!("Date,Description,Amount,Balance\n{text}"))
                .await,
        );
    }
    reports
}

#[tokio::test]
async fn any_split_into_overlapping_downloads_gives_the_same_ledger_and_again_adds_nothing() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let statements = statements(rng);
        let whole = Books::new().await;
        let split = Books::new().await;
        let reports = import_all(&whole, &statements).await;
        assert_eq!(
            reports[0].added + reports[1].added,
            statements[0].1.len() + statements[1].1.len()
        );
        let downloads = downloads(rng, &statements);
        import_all(&split, &downloads).await;
        assert_eq!(
            split.contents().await,
            whole.contents().await,
            "seed {seed}"
        );

        let before = split.state().await;
        import_all(&split, &downloads).await;
        assert_eq!(split.state().await, before, "seed {seed}");
    }
}

#[tokio::test]
async fn undo_restores_the_ledger_exactly_and_redo_the_import() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let books = Books::new().await;
        let statements = statements(rng);
        for download in downloads(rng, &statements) {
            let before = books.state().await;
            let Some(change) = import_all(&books, &[download]).await[0].change else {
                continue;
            };
            let after = books.state().await;
            let undo = books.undo(change).await.unwrap();
            assert_eq!(books.state().await, before, "seed {seed}");
            books.undo(undo.id).await.unwrap();
            assert_eq!(books.state().await, after, "seed {seed}");
        }
    }
}

#[tokio::test]
async fn overlapping_imports_can_be_undone_in_any_order() {
    let facts = async |books: &Books| {
        books.contents().await;
        let catalog = books.state().await.catalog;
        let openings = ["Main", "Visa"]
            .map(|name| catalog.account_named(name).map_or(0, |a| a.opening_balance));
        (
            books
                .rows("SELECT account, date, payee, flow FROM transactions ORDER BY 1, 2, 3, 4")
                .await,
            openings,
        )
    };
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let books = Books::new().await;
        let empty = books.state().await;
        let statements = statements(rng);
        let downloads = downloads(rng, &statements);
        let changes = import_all(&books, &downloads)
            .await
            .into_iter()
            .map(|report| report.change);
        let mut standing: Vec<_> = changes
            .zip(downloads)
            .filter(|one| one.0.is_some())
            .collect();
        while !standing.is_empty() {
            let change = standing.remove(rng.usize(..standing.len())).0.unwrap();
            let undo = books
                .undo(change)
                .await
                .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            if rng.bool() {
                books
                    .undo(books.undo(undo.id).await.unwrap().id)
                    .await
                    .unwrap();
            }
            let rest = Books::new().await;
            import_all(
                &rest,
                &Vec::from_iter(standing.iter().map(|one| one.1.clone())),
            )
            .await;
            assert_eq!(facts(&books).await, facts(&rest).await, "seed {seed}");
        }
        assert_eq!(books.state().await, empty, "seed {seed}");
    }
}
