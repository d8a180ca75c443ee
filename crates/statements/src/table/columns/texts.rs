//! Finds the category, the bank's id, the payee, the payer and the notes.

use super::assignment::Assignment;
use crate::Role;
use crate::table::apps::groups;
use crate::table::profile::Profile;
use crate::words::sense::*;

/// A column with this few values, beside a description with several times as many, holds kinds of payment.
const MAX_KINDS: usize = 8;
const TIMES_AS_VARIED: usize = 4;
/// Cells with no more letters than this, on average, are codes.
const LETTERS_IN_CODE: usize = 4;
/// With fewer rows, a description can be the same throughout by chance.
const ROWS_TO_EXPECT_VARIETY: usize = 3;

pub fn assign(columns: &mut Assignment<'_>) {
    columns.assign_best(Role::Category, CategoryRank::of);
    columns.assign_first(Role::BankId, is_bank_id);

    let profiles = columns.profiles;
    let prose: Vec<&Profile> = columns.free().filter(|column| is_prose(column)).collect();
    let is_vague = |column: &Profile| prose.iter().any(|other| says_less(column, other));
    let is_source_name = |column: &Profile| column.header.all(PAYEE | SOURCE);

    columns.assign_all(Role::Payee, |column| {
        column.header.any(PAYEE)
            && holds_parties(column)
            && !is_holders_name(column, profiles)
            && !is_vague(column)
            && !is_source_name(column)
    });
    columns.assign_first(Role::Payer, |column| {
        (column.header.any(PAYER) || is_source_name(column)) && holds_parties(column)
    });
    // With no column that is named as the payee, a description will do, and failing that any text.
    if columns.with(Role::Payee).is_none() {
        columns.assign_best(Role::Payee, |column| {
            DescriptionRank::of(column, is_vague(column))
        });
    }
    if columns.with(Role::Payee).is_none() {
        columns.assign_best(Role::Payee, |column| {
            AnyTextRank::of(column, is_vague(column))
        });
    }

    let no_header_is_known = profiles.iter().all(|column| column.header.is_empty());
    columns.assign_all(Role::Note, |column| {
        let looks_like_note =
            no_header_is_known && column.is_mostly_words() && is_longer_than_codes(column);
        is_prose(column) && (column.header.any(TEXT | NOTE) || looks_like_note)
    });
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CategoryRank {
    is_plainly_named: bool,
    is_not_group: bool,
}

impl CategoryRank {
    fn of(column: &Profile) -> Option<Self> {
        let is_named = column.header.any(CATEGORY) && !column.header.any(NUMBER | ID);
        (is_named && column.is_text()).then_some(Self {
            is_plainly_named: column.header == CATEGORY,
            is_not_group: !groups::names_group(&column.name),
        })
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DescriptionRank {
    varies: bool,
    is_full: bool,
    is_not_just_note: bool,
}

impl DescriptionRank {
    fn of(column: &Profile, is_vague: bool) -> Option<Self> {
        (is_prose(column) && column.header.any(TEXT | NOTE) && !is_vague).then_some(Self {
            varies: column.distinct > 1 || column.rows < ROWS_TO_EXPECT_VARIETY,
            is_full: column.is_full(),
            is_not_just_note: column.header.any(TEXT),
        })
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct AnyTextRank {
    is_specific: bool,
    is_prose: bool,
    is_mostly_words: bool,
    distinct: usize,
    letters: usize,
}

impl AnyTextRank {
    fn of(column: &Profile, is_vague: bool) -> Option<Self> {
        let has_words = column.texts > 0 || is_longer_than_codes(column);
        (column.is_text() && has_words).then_some(Self {
            is_specific: !is_vague,
            is_prose: is_prose(column),
            is_mostly_words: column.is_mostly_words(),
            distinct: column.distinct,
            letters: column.letters,
        })
    }
}

fn is_bank_id(column: &Profile) -> bool {
    let identifies_something_else = column
        .header
        .any(PAYEE | PAYER | ACCOUNT | HOLDER | NOTE | CARD | CATEGORY | TEXT);
    let is_named = column.header.any(ID) && !identifies_something_else;
    let is_mostly_unique = column.mostly(column.distinct);
    is_named && column.is_full() && is_mostly_unique && !column.is_mostly_words()
}

/// Whether a column is text that may describe each transaction.
fn is_prose(column: &Profile) -> bool {
    column.is_text() && !column.header.any(ACCOUNT | CATEGORY | TYPE | HOLDER | CARD)
}

fn is_longer_than_codes(column: &Profile) -> bool {
    column.letters > LETTERS_IN_CODE * column.filled
}

/// Whether a column may hold the names of people and shops.
fn holds_parties(column: &Profile) -> bool {
    let header = column.header;
    let names_something_else = header.any(HOLDER | NUMBER | ID | CATEGORY | TYPE | BANK | CARD);
    // "Account name" is the user's, and "Counterparty account name" is not.
    let names_own_account = header.any(ACCOUNT) && !header.all(OTHER | PAYEE);
    column.is_text() && column.is_mostly_words() && !names_something_else && !names_own_account
}

/// A name that never changes is the holder's own when the other party's follows it.
fn is_holders_name(column: &Profile, profiles: &[Profile]) -> bool {
    let counterparty = profiles.iter().find(|other| other.header == PAYEE | OTHER);
    let is_bare_name_before_counterparty =
        column.header == PAYEE && counterparty.is_some_and(|other| other.index > column.index);
    let is_changing_name = |other: &Profile| {
        other.header.any(PAYEE) && holds_parties(other) && other.distinct > 1 && other.is_full()
    };
    let is_before_changing_name =
        column.is_full() && profiles[column.index + 1..].iter().any(is_changing_name);
    column.distinct == 1 && (is_bare_name_before_counterparty || is_before_changing_name)
}

/// Whether `column` says how money moved, and `other` says more about with whom.
fn says_less(column: &Profile, other: &Profile) -> bool {
    let other_is_informative = other.is_mostly_words()
        && !other.mostly(other.payment_kinds)
        && other.filled * 2 >= column.rows;
    if !other_is_informative {
        return false;
    }
    let other_is_description = other.header.any(TEXT | PAYEE);
    if column.mostly(column.payment_kinds) {
        let wins_tie = other.distinct == column.distinct && other_is_description;
        return other.distinct > column.distinct || wins_tie;
    }
    // Kinds of payment in words that we do not know still show by how few they are.
    let may_be_kinds = !column.header.any(PAYEE) && (1..=MAX_KINDS).contains(&column.distinct);
    may_be_kinds && other_is_description && other.distinct >= column.distinct * TIMES_AS_VARIED
}
