//! What the Reports page calls its periods and its columns.

use ledger::text::counted;
use ledger::{Month, Period, TransactionType};
use reports::listing::Dimension;
use reports::period_report::{Baseline, Step};

use crate::page::Page;

pub fn heading(dimension: Dimension) -> &'static str {
    match dimension {
        Dimension::Category => "Category",
        Dimension::Group => "Group",
        Dimension::Payee => "Payee",
        Dimension::Tag => "Tag",
        Dimension::Account => "Account",
        Dimension::Member => "Member",
    }
}

/// `12 other payees`.
pub fn others(count: usize, dimension: Dimension) -> String {
    let many = match dimension {
        Dimension::Category => "other categories".to_owned(),
        _ => format!("other {dimension}s"),
    };
    counted(count, &format!("other {dimension}"), &many)
}

pub fn step_heading(step: Step) -> &'static str {
    match step {
        Step::Day => "Day",
        Step::Month => "Month",
        Step::Year => "Year",
    }
}

pub fn kind_label(kind: TransactionType) -> &'static str {
    match kind {
        TransactionType::Income => "Income",
        _ => "Spending",
    }
}

pub fn baseline_label(baseline: Baseline) -> &'static str {
    match baseline {
        Baseline::Previous => "Period before",
        Baseline::Year => "Year before",
        Baseline::None => "Nothing",
    }
}

/// A whole year or month by its name, and anything else by its days.
pub fn period_name(days: Period, page: &Page) -> String {
    let month = Month::of(days.from);
    if days.from == days.from.first_of_year() && days.to == days.from.last_of_year() {
        days.from.year().to_string()
    } else if days == month.days() {
        month.name()
    } else if days.from == days.to {
        page.date(days.from)
    } else {
        format!("{} – {}", page.date(days.from), page.date(days.to))
    }
}
