//! Gives each column a role, from its header and its values.

use std::cmp::Reverse;

use super::grid::Record;
use super::profile::Profile;
use super::unnamed;
use crate::Role;
use crate::words::*;

/// More different account numbers than this are other people's.
const MAX_ACCOUNTS: usize = 12;

/// The roles so far.
pub struct Casting<'a> {
    pub profiles: &'a [Profile],
    pub roles: Vec<Role>,
    /// The choice of money columns would be a guess.
    pub is_doubtful: bool,
}

pub fn detect<'a>(profiles: &'a [Profile], records: &[Record<'_>]) -> Casting<'a> {
    let mut casting = Casting {
        profiles,
        roles: vec![Role::Ignore; profiles.len()],
        is_doubtful: false,
    };
    casting.date();
    casting.named_money(records);
    if !casting.has_money() && !profiles.iter().any(|column| column.sense.any(AMOUNT)) {
        unnamed::cast_money(&mut casting, records);
    }
    casting.currency();
    casting.codes();
    casting.texts();
    casting.account();
    casting
}

impl<'a> Casting<'a> {
    /// The columns that have no role yet.
    pub fn free(&self) -> impl Iterator<Item = &'a Profile> {
        self.profiles
            .iter()
            .filter(|column| self.roles[column.at] == Role::Ignore)
    }

    fn with(&self, role: Role) -> Option<&'a Profile> {
        self.profiles
            .iter()
            .find(|column| self.roles[column.at] == role)
    }

    pub fn has_money(&self) -> bool {
        self.roles
            .iter()
            .any(|role| matches!(role, Role::Amount | Role::MoneyOut | Role::MoneyIn))
    }

    /// The leftmost of the free columns that rank highest.
    fn best<K: Ord>(&self, rank: impl Fn(&Profile) -> Option<K>) -> Option<&'a Profile> {
        let ranked = self
            .free()
            .filter_map(|column| Some((rank(column)?, column)));
        ranked
            .max_by(|(a, left), (b, right)| a.cmp(b).then(right.at.cmp(&left.at)))
            .map(|(_, column)| column)
    }

    fn cast(&mut self, role: Role, column: Option<&Profile>) {
        if let Some(column) = column {
            self.roles[column.at] = role;
        }
    }

    fn cast_best<K: Ord>(&mut self, role: Role, rank: impl Fn(&Profile) -> Option<K>) {
        self.cast(role, self.best(rank));
    }

    fn cast_all(&mut self, role: Role, fits: impl Fn(&Profile) -> bool) {
        let columns: Vec<_> = self.free().filter(|column| fits(column)).collect();
        columns
            .into_iter()
            .for_each(|column| self.cast(role, Some(column)));
    }

    /// The booking date is preferred: it is the one that balances and the bank's other formats follow.
    fn date(&mut self) {
        let most = self
            .profiles
            .iter()
            .map(|column| column.dates)
            .max()
            .unwrap_or(0);
        self.cast_best(Role::Date, |column| {
            let (sense, is_bare_number) = (column.sense, column.mostly(column.numbers));
            let rank = (
                !sense.any(DUE),
                column.dates * 2 > most,
                !sense.any(VALUE),
                sense.any(DATE),
                sense.any(POSTED),
                !is_bare_number,
            );
            (column.is_dates()
                && (sense.any(DATE)
                    || !is_bare_number
                    || !sense.any(ID | NUMBER | ACCOUNT | AMOUNT)))
            .then_some(rank)
        });
    }

    fn named_money(&mut self, records: &[Record<'_>]) {
        self.cast_best(Role::Balance, |column| {
            let fits =
                column.may_be_money() && column.sense.any(BALANCE) && !column.sense.all(IN | OUT);
            (fits && column.filled * 4 >= column.rows)
                .then_some((!column.sense.any(FOREIGN), column.is_full()))
        });
        let rank = |column: &Profile| {
            let sense = column.sense;
            // "Paid into account" holds amounts, and "Debit account" holds account numbers.
            let is_side = sense.flow().is_some() && (column.money > 0 || column.filled == 0);
            let is_other = sense.any(BALANCE | MEASURE | FEE) && !sense.any(NET)
                || !sense.any(AMOUNT) && sense.any(ID | NUMBER | CARD)
                || sense.any(ACCOUNT) && !sense.any(AMOUNT | BILLED) && !is_side;
            let rank = (
                !sense.any(FOREIGN),
                sense.any(BILLED),
                sense.any(NET),
                sense.any(AMOUNT | IN | OUT),
                !sense.any(GROSS),
                column.currency.is_some(),
            );
            (column.may_be_money() && !is_other).then_some(rank)
        };
        let side = |flow| {
            self.best(|column| {
                Some((
                    !column.sense.any(REPAYMENT),
                    column.filled > 0,
                    rank(column).filter(|_| column.sense.flow() == Some(flow))?,
                ))
            })
        };
        let (out, into) = (side(Flow::Out), side(Flow::In));
        // "Payments" are money out beside receipts, but money in beside charges.
        let is_repayments = |column: &Profile| {
            column.sense.any(REPAYMENT) && out.is_some_and(|out| out.at != column.at)
        };
        let into =
            into.or_else(|| self.best(|column| rank(column).filter(|_| is_repayments(column))));
        // A column with an unknown name that takes turns with one side is the other side.
        let partner = |side: &Profile| {
            self.free().find(|column| {
                column.at.abs_diff(side.at) == 1
                    && column.sense.is_empty()
                    && column.nonzero > 0
                    && column.may_be_money()
                    && column.fills_gaps_of(side, records) == column.nonzero
            })
        };
        let (out, into) = (
            out.or_else(|| partner(into?)),
            into.or_else(|| partner(out?)),
        );
        let pair = out.zip(into);
        let amount_rank = |column: &Profile| {
            let is_side =
                column.sense.flow().is_some() && (pair.is_some() || !column.sense.any(AMOUNT));
            let is_named =
                column.sense.any(AMOUNT | VALUE | TOTAL | BILLED) || column.sense.all(IN | OUT);
            Some((
                column.nonzero * 2 >= column.rows,
                rank(column).filter(|_| is_named && !is_side && column.has_digits > 0)?,
            ))
        };
        let amount = self.best(|column| Some((amount_rank(column)?, column.nonzero)));
        let covers = |(out, into): (&Profile, &Profile)| {
            amount.is_none_or(|amount| (out.nonzero + into.nonzero) * 10 >= amount.nonzero * 9)
        };
        if pair.is_some_and(covers) || amount.is_none() && out.is_some_and(Profile::is_full) {
            self.cast(Role::MoneyOut, out);
            self.cast(Role::MoneyIn, into);
        } else if let Some(amount) = amount.or(into.filter(|into| into.is_full())) {
            let only_out =
                amount.sense.flow() == Some(Flow::Out) && amount.negatives * 2 <= amount.numbers;
            self.cast(
                if only_out {
                    Role::MoneyOut
                } else {
                    Role::Amount
                },
                Some(amount),
            );
            // Some files have a column of amounts for each currency.
            self.cast_all(Role::Amount, |other| {
                !only_out
                    && other.sense == amount.sense
                    && other
                        .currency
                        .zip(amount.currency)
                        .is_some_and(|(a, b)| a != b)
                    && other.nonzero > 0
                    && other.fills_gaps_of(amount, records) == other.nonzero
            });
            // A rival that is named as well, or that is filled where this one is not, may be the real amount.
            let is_proven = self.with(Role::Balance).is_some() && amount.is_full();
            let is_rival = |other: &Profile| {
                let differs = |record: &Record<'_>| {
                    let size = |at| record.cell(at).trim_start_matches('-');
                    size(amount.at) != size(other.at)
                };
                let Some(rank) = amount_rank(other) else {
                    return false;
                };
                let is_equal = Some(rank) == amount_rank(amount) && amount.sense != AMOUNT;
                is_equal && !is_proven && records.iter().any(differs)
                    || !other.sense.any(FOREIGN | GROSS)
                        && !amount.sense.any(NET)
                        && other.fills_gaps_of(amount, records) > 0
            };
            let has_rival = self.free().any(is_rival);
            self.is_doubtful = has_rival;
        }
    }

    fn currency(&mut self) {
        let Some(money) = [Role::Amount, Role::MoneyOut]
            .into_iter()
            .find_map(|role| self.with(role))
        else {
            return;
        };
        // A currency column that stands by a foreign amount describes that amount, unless
        // another is named for it.
        let is_rival = |other: &&Profile| {
            other.at != money.at
                && other.may_be_money()
                && other.sense.any(AMOUNT)
                && (other.sense.any(FOREIGN) || money.sense.any(BILLED))
        };
        let distance = |currency: &Profile, amount: &Profile| {
            (currency.at.abs_diff(amount.at), amount.at > currency.at)
        };
        let profiles = self.profiles;
        let names_foreign = profiles
            .iter()
            .any(|column| column.sense.all(CURRENCY | FOREIGN));
        self.cast_best(Role::Currency, |column| {
            let is_billed = column.sense.any(BILLED | ACCOUNT);
            let is_theirs = profiles.iter().filter(is_rival).any(|rival| {
                let has_own = names_foreign && rival.sense.any(FOREIGN);
                let is_beside = rival.at + 1 == column.at
                    || rival.at == column.at + 1 && column.at.abs_diff(money.at) > 1;
                is_beside && !has_own
            });
            let is_named = column.sense.any(CURRENCY)
                || (column.sense.is_empty() || column.sense.any(VALUE))
                    && column.currencies == column.filled;
            let is_ours =
                is_billed || !is_theirs && (!column.sense.any(FOREIGN) || money.sense.any(FOREIGN));
            let fits = is_named
                && is_ours
                && column.mostly(column.currencies)
                && column.is_full()
                && money.currency.is_none();
            fits.then_some((is_billed, Reverse(distance(column, money))))
        });
    }

    fn codes(&mut self) {
        self.cast_best(Role::Status, |column| {
            let is_named = column.sense.any(PENDING)
                || column.sense.any(STATUS | POSTED) && column.statuses > 0;
            (is_named
                || column.mostly(column.statuses)
                    && column.is_full()
                    && !column.sense.any(TEXT | PAYEE | CATEGORY))
            .then_some(is_named)
        });
        let Some(amount) = self.with(Role::Amount) else {
            return;
        };
        self.cast_best(Role::Direction, |column| {
            let (sense, known) = (column.sense, column.ins + column.outs);
            let is_named = sense.all(IN | OUT)
                && column.numbers == 0
                && (!sense.any(TEXT) || column.mostly(known));
            let is_complete = known == column.filled && column.is_full();
            let fits = if sense.any(TYPE) && !sense.any(ACCOUNT | CARD) {
                known * 2 > column.rows
                    || amount.negatives == 0 && column.ins > 0 && column.outs > 0
            } else if sense.any(TEXT | PAYEE | NOTE | STATUS | ACCOUNT | CARD) {
                false
            } else {
                is_complete
                    && (column.ins > 0 && column.outs > 0
                        || column.letters > column.filled && column.distinct == 1)
                    || is_complete && column.letters == column.filled && amount.negatives == 0
            };
            (is_named && column.filled > 0 || fits).then_some((is_named && known > 0, known))
        });
    }

    fn texts(&mut self) {
        self.cast_best(Role::Category, |column| {
            (column.sense.any(CATEGORY) && column.is_text() && !column.sense.any(NUMBER | ID))
                .then_some(column.sense == CATEGORY)
        });
        self.cast_best(Role::BankId, |column| {
            let fits = column.sense.any(ID)
                && !column
                    .sense
                    .any(PAYEE | PAYER | ACCOUNT | HOLDER | NOTE | CARD | CATEGORY | TEXT);
            (fits
                && column.is_full()
                && column.distinct * 2 > column.filled
                && !column.mostly(column.texts))
            .then_some(())
        });
        let is_party = |column: &Profile| {
            column.is_text()
                && column.mostly(column.texts)
                && !column
                    .sense
                    .any(HOLDER | NUMBER | ID | CATEGORY | TYPE | BANK | CARD)
                && (!column.sense.any(ACCOUNT)
                    || column.sense.any(OTHER) && column.sense.any(PAYEE))
        };
        // A bare "Name" ahead of the other party's is the holder's own.
        let theirs = self
            .profiles
            .iter()
            .position(|column| column.sense == PAYEE | OTHER);
        // So is a name on every row, ahead of one that changes.
        let changing = self.profiles.iter().rposition(|column| {
            column.sense.any(PAYEE) && is_party(column) && column.distinct > 1 && column.is_full()
        });
        let is_own = |column: &Profile| {
            column.distinct == 1
                && (column.sense == PAYEE && theirs > Some(column.at)
                    || column.is_full() && changing > Some(column.at))
        };
        let is_prose = |column: &Profile| {
            column.is_text() && !column.sense.any(ACCOUNT | CATEGORY | TYPE | HOLDER | CARD)
        };
        let prose: Vec<&Profile> = self.free().filter(|column| is_prose(column)).collect();
        let is_vague = |column: &Profile| prose.iter().any(|other| column.says_less_than(other));
        let is_source = |column: &Profile| column.sense.all(PAYEE | SOURCE);
        self.cast_all(Role::Payee, |column| {
            column.sense.any(PAYEE)
                && is_party(column)
                && !is_own(column)
                && !is_vague(column)
                && !is_source(column)
        });
        self.cast_best(Role::Payer, |column| {
            ((column.sense.any(PAYER) || is_source(column)) && is_party(column)).then_some(())
        });
        if self.with(Role::Payee).is_none() {
            self.cast_best(Role::Payee, |column| {
                let varies = column.distinct > 1 || column.rows < 3;
                (is_prose(column) && column.sense.any(TEXT | NOTE) && !is_vague(column))
                    .then_some((varies, column.is_full(), column.sense.any(TEXT)))
            });
        }
        if self.with(Role::Payee).is_none() {
            self.cast_best(Role::Payee, |column| {
                (column.is_text() && (column.texts > 0 || column.letters > 4 * column.filled))
                    .then_some((
                        !is_vague(column),
                        is_prose(column),
                        column.mostly(column.texts),
                        column.distinct,
                        column.letters,
                    ))
            });
        }
        let is_nameless = self.profiles.iter().all(|column| column.sense.is_empty());
        self.cast_all(Role::Note, |column| {
            is_prose(column)
                && (column.sense.any(TEXT | NOTE)
                    || is_nameless
                        && column.mostly(column.texts)
                        && column.letters > 4 * column.filled)
        });
    }

    /// "Account" and "IBAN" often head the other party's, which follows the payee and keeps changing.
    fn account(&mut self) {
        let payee = self
            .with(Role::Payee)
            .map_or(usize::MAX, |column| column.at);
        self.cast_best(Role::Account, |column| {
            let sense = column.sense;
            let is_name = column.mostly(column.texts) && !sense.any(NUMBER | BANK);
            let has_repeats = column.distinct == 1
                || column.distinct <= MAX_ACCOUNTS && column.distinct * 2 <= column.rows;
            let is_own = is_name
                || has_repeats
                    && (column.at < payee || !sense.any(BANK) && column.rows > MAX_ACCOUNTS);
            let fits = sense.any(ACCOUNT)
                && !sense
                    .any(OTHER | PAYER | TYPE | HOLDER | CURRENCY | AMOUNT | BALANCE | CATEGORY)
                && (is_name || !sense.any(PAYEE));
            (fits && is_own && column.filled == column.rows)
                .then_some(Reverse(column.distinct == 1))
        });
    }
}
