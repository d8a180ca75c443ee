//! Changing a budget around one-month amounts.

use ledger::*;

use crate::support::*;

#[derive(Clone, Copy, Debug)]
enum Set {
    From(u8, &'static str),
    Only(u8, &'static str),
}
use Set::{From, Only};

/// Makes the edits in March. Returns the amounts of January to July, and the last edit's words.
async fn after(edits: &[Set]) -> (Vec<i64>, String) {
    let books = Books::new().await;
    let clock = books.ledger.store().clock();
    clock.set("2026-03-15T12:00Z".parse().unwrap());
    let mut words = String::new();
    for &set in edits {
        let (From(month, amount) | Only(month, amount)) = set;
        let edit = BudgetEdit {
            only_this_month: matches!(set, Only(..)),
            ..budget("Food", &format!("2026-{month:02}"), money(amount, "USD"))
        };
        let mut draft = books.draft().await;
        words = draft.edit_budget(&edit).unwrap();
        books.apply(&draft.finish()).await.unwrap();
    }
    let budgets = books.read().await.catalog().await.unwrap().budgets;
    let amount_in = |month| {
        let started = budgets.iter().filter(|it| it.from_month.month() <= month);
        let latest = started.max_by_key(|it| it.from_month);
        latest.map_or(0, |it| it.amount / 100)
    };
    ((1..=7).map(amount_in).collect(), words)
}

#[tokio::test]
async fn a_change_or_removal_goes_on_past_a_one_month_amount() {
    let cases: [(&[Set], [i64; 7]); 8] = [
        (
            &[From(1, "10"), Only(3, "15"), From(3, "20")],
            [10, 10, 20, 20, 20, 20, 20],
        ),
        (
            &[From(1, "10"), Only(3, "15"), From(3, "0")],
            [10, 10, 0, 0, 0, 0, 0],
        ),
        (
            &[From(3, "10"), Only(3, "15"), From(3, "20")],
            [0, 0, 20, 20, 20, 20, 20],
        ),
        (
            &[From(1, "10"), Only(5, "15"), From(3, "20")],
            [10, 10, 20, 20, 15, 20, 20],
        ),
        (
            &[From(1, "10"), Only(5, "15"), From(3, "0")],
            [10, 10, 0, 0, 15, 0, 0],
        ),
        (
            &[From(1, "10"), Only(2, "15"), From(2, "20")],
            [10, 20, 20, 20, 20, 20, 20],
        ),
        (&[Only(5, "15"), From(3, "20")], [0, 0, 20, 20, 15, 20, 20]),
        (
            &[From(1, "10"), Only(3, "15"), Only(4, "17"), From(3, "20")],
            [10, 10, 20, 17, 20, 20, 20],
        ),
    ];
    for (edits, amounts) in cases {
        assert_eq!(after(edits).await.0, amounts, "{edits:?}");
    }
}

#[tokio::test]
async fn a_change_stops_at_the_next_lasting_one_and_says_so() {
    let (amounts, words) =
        after(&[From(1, "10"), From(7, "30"), Only(4, "15"), From(3, "20")]).await;
    assert_eq!(amounts, [10, 10, 20, 15, 20, 20, 30]);
    assert_eq!(
        words,
        "Budget $20.00 for Food from March 2026 to June 2026, except April 2026"
    );

    let (amounts, _) = after(&[From(1, "10"), From(2, "12"), From(3, "13"), From(1, "11")]).await;
    assert_eq!(amounts, [11, 12, 13, 13, 13, 13, 13]);
}

#[tokio::test]
async fn correcting_this_month_keeps_next_months_lasting_change() {
    let cases: [&[Set]; 3] = [
        &[From(1, "10"), From(4, "30"), From(3, "20"), From(3, "21")],
        &[From(1, "10"), From(3, "12"), From(4, "30"), From(3, "21")],
        &[From(1, "10"), Only(3, "15"), From(4, "30"), From(3, "21")],
    ];
    for edits in cases {
        assert_eq!(
            after(edits).await.0,
            [10, 10, 21, 30, 30, 30, 30],
            "{edits:?}"
        );
    }
}

#[tokio::test]
async fn a_lasting_change_lasts_even_between_equal_budgets() {
    let edits = [From(1, "10"), From(5, "15"), From(6, "10"), From(3, "20")];
    assert_eq!(after(&edits).await.0, [10, 10, 20, 20, 15, 10, 10]);
}

#[tokio::test]
async fn a_one_month_amount_whose_end_is_undone_is_said_to_last() {
    let books = Books::new().await;
    let edit = |month, amount| budget("Food", month, money(amount, "USD"));
    let usual = edit("2026-01", "10");
    books.change(async |d| d.edit_budget(&usual)).await;
    let from_june = edit("2026-06", "30");
    let june = books.change(async |d| d.edit_budget(&from_june)).await;
    let only_may = BudgetEdit {
        only_this_month: true,
        ..edit("2026-05", "15")
    };
    books.change(async |d| d.edit_budget(&only_may)).await;
    books.undo(june).await.unwrap();

    let words = books.draft().await.edit_budget(&edit("2026-03", "20"));
    assert_eq!(
        words.unwrap(),
        "Budget $20.00 for Food from March 2026 to April 2026"
    );
}

#[tokio::test]
async fn a_one_month_amount_does_not_hide_a_lasting_change_from_an_earlier_one() {
    let at_its_start = [From(1, "10"), From(2, "20"), Only(2, "5"), From(1, "13")];
    assert_eq!(after(&at_its_start).await.0, [13, 5, 20, 20, 20, 20, 20]);
    let just_after = [From(1, "10"), From(2, "20"), Only(3, "10"), From(1, "12")];
    assert_eq!(after(&just_after).await.0, [12, 20, 10, 20, 20, 20, 20]);
}
