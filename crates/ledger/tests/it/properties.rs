use fastrand::Rng;
use ledger::*;
use reports::{Query, Reports};

use crate::support::*;

const NAMES: [&str; 6] = ["Dining", "dining", "Café", "Rent", "Travel", ""];

/// One random step. Many are refused, as a user's would be.
async fn step(draft: &mut Draft, random: &mut Rng, rows: &[Transaction]) -> Result<()> {
    let name = NAMES[random.usize(..NAMES.len())];
    let date = day("2026-01-01") + jiff::Span::new().days(random.i64(0..90));
    let mut pick = || random.choice(rows).map_or(TransactionId(0), |row| row.id);
    let (a, b) = (pick(), pick());
    let category = random
        .choice(&draft.catalog().categories)
        .map_or(CategoryId(0), |category| category.id);
    let account = random
        .choice(&draft.catalog().accounts)
        .map_or(AccountId(0), |account| account.id);
    match random.u8(..22) {
        0..6 => {
            let code = ["USD", "USD", "JPY", "KWD"][random.usize(..4)];
            let new = NewTransaction {
                account: ["Bank", "Visa", "Cash"][random.usize(..3)].into(),
                date: Some(date),
                ..spent_in(code, ["10", "-10", "33"][random.usize(..3)], name)
            };
            draft.log(&new).map(drop)
        }
        6 => draft.recategorize(&[a, b], name).await.map(drop),
        7 => {
            let edit = TransactionEdit {
                date: Some(date),
                amount: Some(money("10", "USD")),
                ..Default::default()
            };
            draft.edit(&[a], &edit).await
        }
        8 => draft.split(a, &[part("3", name), part("7", "Gifts")]).await,
        9..12 => draft.link(a, b).await,
        12 => draft.delete(&[a]).await,
        13 => {
            draft
                .set_rate(date, Currency::USD, Currency::JPY, "149.37".parse()?)
                .await
        }
        14 => draft.rename_category(category, name),
        15 => draft.delete_category(category).await,
        16 => {
            let amount = Money::new(100, draft.catalog().home());
            draft.edit_budget(&budget(name, &Month::of(date).to_string(), amount))?;
            draft.set_rule("shop", name, "")
        }
        17 => {
            draft
                .merge_categories(category, draft.existing_category(name)?)
                .await
        }
        18 => {
            draft
                .merge_accounts(account, draft.existing_account("Bank")?)
                .await
        }
        19 => {
            let yen = Money::new(random.i64(1400..1600), Currency::JPY);
            draft
                .log_transfer(&transfer("Bank", money("10", "USD"), "Yen", yen))
                .await
                .map(drop)
        }
        20 => draft.unlink(a).await,
        _ if random.bool() => draft.delete_account(account).await,
        _ => draft.set_home_currency(Currency::JPY),
    }
}

async fn change_at_random(books: &Books, random: &mut Rng) {
    let rows = books.read().await.all().await.unwrap();
    loop {
        let mut draft = books.draft().await;
        let outcome = step(&mut draft, random, &rows)
            .await
            .and(step(&mut draft, random, &rows).await);
        let changes = draft.finish();
        match outcome {
            Ok(()) if !changes.is_empty() => return drop(books.apply(&changes).await.unwrap()),
            Ok(()) | Err(Error::Invalid(_) | Error::NoSuchRow { .. }) => {}
            Err(error) => panic!("{error}"),
        }
    }
}

#[tokio::test]
async fn undo_restores_the_ledger_exactly() {
    for seed in 0..4 {
        let books = Books::new().await;
        let mut random = Rng::with_seed(seed);
        let mut states = Vec::new();
        for _ in 0..40 {
            states.push(books.state().await);
            change_at_random(&books, &mut random).await;
        }
        while let Some(state) = states.pop() {
            books.undo_latest().await.unwrap();
            assert_eq!(books.state().await, state, "seed {seed}");
        }
    }
}

#[tokio::test]
async fn undo_and_redo_in_any_order_do_their_work_or_change_nothing() {
    for seed in 0..4 {
        let books = Books::new().await;
        let mut random = Rng::with_seed(seed);
        for _ in 0..40 {
            change_at_random(&books, &mut random).await;
            let recent = books.read().await.activity(None, 6).await.unwrap();
            let before = books.state().await;
            match books.undo(random.choice(&recent).unwrap().id).await {
                Ok(_) => assert_rates_follow_links(&books.state().await, seed),
                Err(Error::Conflict(_) | Error::AlreadyUndone) => {
                    assert_eq!(books.state().await, before, "seed {seed}");
                }
                Err(error) => panic!("seed {seed}: {error}"),
            }
        }
    }
}

/// Each link's day has a rate, and each rate from a transfer has its link.
fn assert_rates_follow_links(state: &ChangeSet, seed: u64) {
    let rows: Vec<&Transaction> = afters(&state.transactions).collect();
    let other_side = |row: &Transaction| {
        rows.iter()
            .find(|other| Some(other.id) == row.counterpart_id)
    };
    let implied: Vec<Rate> = rows
        .iter()
        .filter_map(|row| implied_rate(row, other_side(row)?))
        .collect();
    for rate in &implied {
        assert!(
            state.rates.iter().any(|edit| edit.id() == rate.id),
            "seed {seed}: {rate:?}"
        );
    }
    for rate in afters(&state.rates) {
        assert!(
            rate.source != RateSource::Transfer || implied.contains(rate),
            "seed {seed}: {rate:?}"
        );
    }
}

#[tokio::test]
async fn a_sandbox_patched_from_another_process_equals_a_rebuilt_one() {
    let books = Books::new().await;
    let mut random = Rng::with_seed(11);
    let watcher = Reports::new(Ledger::new(
        books.database.open(&[ledger::MIGRATIONS]).await,
    ));
    for round in 0..80 {
        change_at_random(&books, &mut random).await;
        let rebuilt = Reports::new(books.ledger.clone());
        for sql in [
            "SELECT * FROM transactions WHERE NOT rate_missing ORDER BY id",
            "SELECT id, category, original_amount FROM transactions WHERE rate_missing ORDER BY id",
            "SELECT * FROM accounts WHERE NOT rate_missing",
            "SELECT * FROM categories, rules",
        ] {
            let patched = watcher.query(&books.user, Query::new(sql)).await.unwrap();
            assert_eq!(
                patched,
                rebuilt.query(&books.user, Query::new(sql)).await.unwrap(),
                "round {round}"
            );
        }
        assert_eq!(
            watcher.overview(&books.user).await.unwrap(),
            rebuilt.overview(&books.user).await.unwrap()
        );
    }
}

#[tokio::test]
async fn sandbox_sums_equal_exact_integer_sums() {
    for (code, largest) in [
        ("USD", 10_000_000),
        ("JPY", 1_000_000),
        ("KWD", 900_000),
        ("IDR", 900_000_000_000),
    ] {
        let books = Books::new().await;
        let mut random = Rng::with_seed(3);
        let code = currency(code);
        let mut draft = books.draft().await;
        let account = draft
            .create_account("Cash", AccountKind::Cash, Money::new(0, code))
            .unwrap();
        let mut sums = [0; 12];
        for index in 0..2400 {
            let flow = Money::new(random.i64(-largest..largest), code);
            let date = jiff::civil::date(2026, (index % 12 + 1) as i8, 1);
            sums[index % 12] += flow.minor;
            draft
                .insert(Transaction::new(
                    account,
                    date,
                    flow,
                    TransactionType::Income,
                ))
                .unwrap();
        }
        books.apply(&draft.finish()).await.unwrap();
        let rows = books
            .rows("SELECT SUM(amount), SUM(amount_minor) FROM transactions GROUP BY month")
            .await;
        for (month, sum) in sums.into_iter().enumerate() {
            let exact: f64 = Money::new(sum, code).decimal().parse().unwrap();
            assert_eq!(
                (rows[month][0].as_f64(), rows[month][1].as_i64()),
                (Some(exact), Some(sum))
            );
        }
    }
}
