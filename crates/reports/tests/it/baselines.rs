//! The days that a report compares its period with.

use ledger::Period;
use reports::period_report::Baseline;

fn period(text: &str) -> Period {
    let (from, to) = text.split_once(' ').unwrap();
    Period {
        from: from.parse().unwrap(),
        to: to.parse().unwrap(),
    }
}

#[test]
fn like_is_compared_with_like() {
    use Baseline::{Previous, Year};
    let today = "2026-03-30".parse().unwrap();
    for (baseline, asked, expected) in [
        (Previous, "2026-02-01 2026-02-28", "2026-01-01 2026-01-31"),
        (Previous, "2025-04-01 2025-06-30", "2025-01-01 2025-03-31"),
        (Previous, "2026-03-01 2026-03-31", "2026-02-01 2026-02-28"),
        (Previous, "2026-01-01 2026-12-31", "2025-01-01 2025-03-30"),
        (Previous, "2026-03-05 2026-03-14", "2026-02-23 2026-03-04"),
        (Previous, "2026-03-29 2026-04-04", "2026-03-22 2026-03-23"),
        (Year, "2025-02-01 2025-02-28", "2024-02-01 2024-02-29"),
        (Year, "2025-02-28 2025-02-28", "2024-02-28 2024-02-28"),
        (Year, "2024-02-29 2024-03-02", "2023-02-28 2023-03-02"),
        (Year, "2026-03-01 2026-03-31", "2025-03-01 2025-03-30"),
    ] {
        let days = baseline.days(period(asked), today);
        assert_eq!(days, Some(period(expected)), "{baseline:?} of {asked}");
    }
}
