//! Times a large insert and common queries: `cargo run --release --example ledger_speed 200000`.

use std::time::Instant;

use ledger::{Currency, Door, Ledger, Money, Query, Transaction, TransactionType};

const QUERIES: [&str; 10] = [
    "SELECT category, SUM(amount) FROM transactions WHERE type = 'expense' GROUP BY category",
    "SELECT category, SUM(amount_minor) / 100.0 FROM transactions WHERE type = 'expense' GROUP BY 1",
    "SELECT month, SUM(amount) FROM transactions WHERE type = 'expense' GROUP BY month",
    "SELECT c.name, SUM(t.amount_minor) FROM transaction t JOIN category c ON c.id = t.category_id WHERE t.type = 'expense' GROUP BY c.name",
    "SELECT category, SUM(amount) FROM transactions WHERE type = 'expense' AND month = '2025-03' GROUP BY 1",
    "SELECT payee, SUM(amount) FROM transactions WHERE type = 'expense' GROUP BY 1 ORDER BY 2 DESC LIMIT 10",
    "SELECT * FROM transactions WHERE type = 'expense' ORDER BY date DESC, id DESC LIMIT 50 OFFSET 1000",
    "SELECT * FROM transactions WHERE category = 'Category 3' ORDER BY date DESC, id DESC LIMIT 50",
    "SELECT category, SUM(amount) FROM transactions WHERE type = 'expense' AND date >= '2026-10-01' GROUP BY 1",
    "SELECT COUNT(*) FROM transactions WHERE payee LIKE '%shop 12%'",
];

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let count: i64 = std::env::args().nth(1).map_or(Ok(20_000), |count| count.parse())?;
    let database = testkit::TestDatabase::new().await;
    let ledger = Ledger::new(database.open().await);
    let user = ledger.store().owner().await?;
    let mut random = fastrand::Rng::with_seed(1);
    let mut clock = Instant::now();
    let mut lap = |what: &str, runs: u32| {
        println!("{:>10.2?}  {what}", clock.elapsed() / runs);
        clock = Instant::now();
    };

    let mut draft = ledger.draft(&user).await?;
    let (account, mut last) = (draft.default_account(Currency::USD)?, 0);
    for index in 0..count {
        let date = jiff::civil::date(2020, 1, 1) + jiff::Span::new().days(index * 2500 / count);
        let flow = Money::new(-random.i64(100..20_000), Currency::USD);
        let payee = format!("Shop {}", random.u16(..500));
        let row = Transaction {
            bank_text: format!("CARD PURCHASE {payee} REF {index}"),
            category_id: draft.category(&format!("Category {}", random.u8(..20)))?,
            import_key: Some(random.i64(..)),
            payee,
            ..Transaction::new(account, date, flow, TransactionType::Expense)
        };
        last = draft.insert(row)?;
    }
    let changes = draft.finish();
    lap("draft", 1);
    ledger.apply(user.id, &changes, Door::Import).await?;
    drop(changes);
    lap("apply", 1);
    ledger.snapshot(&user).await?;
    lap("build the sandbox", 1);
    for sql in QUERIES {
        for _ in 0..10 {
            ledger.query(&user, Query::new(sql)).await?;
        }
        lap(sql, 10);
    }
    let mut draft = ledger.draft(&user).await?;
    draft.recategorize(&[last], "Another").await?;
    ledger.apply(user.id, &draft.finish(), Door::Page).await?;
    ledger.snapshot(&user).await?;
    lap("edit one row and patch the sandbox", 1);
    ledger.query(&user, Query::new("SELECT * FROM accounts")).await?;
    lap("balances", 1);
    Ok(())
}
